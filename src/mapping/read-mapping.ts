import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached } from '../files/cache.js';
import { sha256 } from '../files/hash.js';
import { decodeText, readBytes } from '../files/read.js';
import { explainSystemError } from '../files/system-error.js';
import { compareText } from '../model/collections.js';
import { InputError } from '../model/input-error.js';
import { mappingFile, mappingFolder, requirementsFile } from '../project/layout.js';
import { specKey, type Project, type Spec } from '../project/project.js';
import type { ParsedMapping } from './parse-mapping.js';

const MAPPING = /^[^.].*\.json5?$/i;

/** What is known to be no mapping. */
const NO_MAPPING = [
  /^(readme|licen[cs]e|codeowners)(\.(txt|rst|adoc))?$|\.(md|markdown)$/i,
  // Of tools and systems.
  /^\.(git|gitkeep|keep|gitignore|gitattributes|editorconfig|prettier(rc(\.\w+)?|ignore)|idea|vscode|DS_Store)$/,
  /^(thumbs\.db|desktop\.ini)$|^\._|^\.spec-matrix-\d+-/i,
  // Of an editor, while a file is open.
  /^\..*\.(sw[a-p]|kate-swp|un~)$|^\.#|^#.*#$/,
];
const BACKUP = /(\.~\d+~|~|\.bak|\.orig)$/i;

/** A backup is left out only beside its original, since otherwise it may be all that there is. */
function isLeftOut(name: string, siblings: string[]): boolean {
  return (
    NO_MAPPING.some((sign) => sign.test(name)) || (BACKUP.test(name) && siblings.includes(name.replace(BACKUP, '')))
  );
}

/** A folder that cannot be listed must not pass for an empty one, or an editor would start a new mapping over the old. */
function namesIn(root: string, folder: string): string[] {
  try {
    const names = readdirSync(join(root, folder)).sort(compareText);
    return names.filter((name) => !isLeftOut(name, names));
  } catch (error) {
    throw explainSystemError(error, 'read', folder);
  }
}

function isFolder(root: string, file: string): boolean {
  try {
    return statSync(join(root, file)).isDirectory();
  } catch (error) {
    throw explainSystemError(error, 'read', file);
  }
}

/** Links are followed, and `above` stops a loop of them. */
function filesBelow(root: string, folder: string, above: string[] = []): string[] {
  const names = namesIn(root, folder);
  const real = realpathSync(join(root, folder));
  if (above.includes(real)) return [];
  return names.flatMap((name) => {
    const file = `${folder}/${name}`;
    const below = isFolder(root, file) ? filesBelow(root, file, [...above, real]) : undefined;
    if (below ? below.length === 0 || !name.startsWith('.') : MAPPING.test(name)) return below ?? file;
    throw new InputError(`This ${below ? 'folder' : 'file'} is in a mapping folder, and is not read as a mapping.`, {
      file,
      remedy: `Give it a name that ${name.startsWith('.') ? 'does not start with a dot' : 'ends in .json5'}, or move it out of the folder.`,
    });
  });
}

/** Whether this is named like a mapping, and is neither the mapping nor the requirements of any spec. */
function isMisnamed(file: string, all: string[], specs: Spec[]): boolean {
  const name = posix.basename(file);
  if (specs.some((spec) => file === requirementsFile(specKey(spec)))) return false;
  // A spec that is out of the configuration for now still has its requirements here.
  const [, owner] = /^(.+)\.mapping(?:\.[jJ][sS][oO][nN]5?)?$/.exec(name) ?? [];
  if (owner && (specs.some((spec) => spec.name === owner) || all.includes(requirementsFile(owner)))) return false;
  const [stem, ...rest] = name.toLowerCase().replace(/^\./, '').split('.');
  const ofSpec = specs.some((spec) => spec.name.toLowerCase() === stem);
  if (ofSpec && /^(map|json[5c]$)/.test(rest[0] ?? '')) return true;
  return /[._-]mapp?ings?(\.json[5c]?)?$|^mappings?\.json[5c]$/i.test(name);
}

/**
 * The mapping files of a spec, in the order in which their rules apply: the single file, then the folder's. A file that
 * may be meant as one and would not be read is an error, since a rule could take the place of its entries.
 */
export function mappingFiles({ root, specs }: Project, { name }: Spec): string[] {
  const folder = mappingFolder(name);
  const parent = posix.dirname(folder);
  if (!existsSync(join(root, parent))) return [];
  const beside = namesIn(root, parent).map((one) => `${parent}/${one}`);
  const misnamed = beside.find((file) => isMisnamed(file, beside, specs));
  if (misnamed) {
    const meant = specs.find((spec) => posix.basename(misnamed).toLowerCase().includes(spec.name.toLowerCase()));
    throw new InputError("This is named like a mapping, and is not read as any spec's.", {
      file: misnamed,
      remedy: `Name it ${mappingFile(meant?.name ?? name)}, put its files in ${mappingFolder(meant?.name ?? name)}/, or move it out of ${parent}/.`,
    });
  }
  return [
    ...beside.filter((file) => file !== folder && file.replace(/\.json5?$/i, '') === folder),
    ...(beside.includes(folder) ? filesBelow(root, folder).sort(compareText) : []),
  ];
}

export function readMapping(project: Project, spec: Spec): Promise<ParsedMapping> {
  const files = mappingFiles(project, spec).map((file) => ({
    file,
    bytes: readBytes(join(project.root, file), file, 'mapping file'),
  }));
  const key = files.map(({ file, bytes }) => `${sha256(bytes)} ${file}`).join('\n');
  return cached(project.cache, `mapping-${spec.name}`, key, async () => {
    const { parseMapping } = await import('./parse-mapping.js');
    return parseMapping(files.map(({ file, bytes }) => ({ file, text: decodeText(bytes, file) })));
  });
}
