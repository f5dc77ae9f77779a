import { join } from 'node:path';
import { openCache, type Cache } from '../files/cache.js';
import { parseDataFile } from '../files/data-file.js';
import { keyOf, locate, parseTree, repeatedKey } from '../files/json5-tree.js';
import { asOnDisk, findUpward, namesIn } from '../files/paths.js';
import { readText } from '../files/read.js';
import { InputError } from '../model/input-error.js';
import { didYouMean } from '../model/phrases.js';
import { configSchema, type Config, type SpecConfig } from './config.js';
import { CONFIG_FILE, pinFolder } from './layout.js';
import { withForwardSlashes } from './slashes.js';

export interface Spec extends SpecConfig {
  name: string;
  /** Where its pages are, relative to the root: `dir`, which may name one page, or the pin's folder. */
  location: string;
}

export interface PinnedSpec extends Spec {
  repo: string;
  ref: string;
}

export interface Project {
  /** The absolute path of the folder that holds the configuration. */
  root: string;
  config: Config;
  specs: Spec[];
  cache: Cache;
}

export function isPinned(spec: Spec): spec is PinnedSpec {
  return spec.repo !== undefined;
}

function sourceProblem({ repo, ref, path, dir }: SpecConfig): string | undefined {
  if (dir !== undefined) return (repo ?? ref ?? path) === undefined ? undefined : 'has both dir and a repository';
  if (repo === undefined) return 'does not say where its pages are';
  return ref === undefined ? 'has a repo but no ref' : undefined;
}

/** The project that `configText` describes, whether or not that text is on disk yet. */
export function projectFrom(root: string, configText: string): Project {
  const config = withForwardSlashes(parseDataFile(configText, CONFIG_FILE, configSchema));
  const repeated = repeatedKey(parseTree(configText, CONFIG_FILE));
  if (repeated) {
    const { line, column } = repeated.loc.start;
    const remedy = 'Merge the two into one.';
    throw new InputError(`"${keyOf(repeated)}" is given twice.`, { file: CONFIG_FILE, line, column, remedy });
  }
  const specs = Object.entries(config.specs).map(([name, spec]): Spec => {
    const problem = sourceProblem(spec);
    if (problem) {
      throw new InputError(`The spec "${name}" ${problem}.`, {
        file: CONFIG_FILE,
        ...locate(configText, ['specs', name]),
        remedy: 'Give it either repo and ref, or dir for pages in this repository.',
      });
    }
    const dir = spec.dir?.replace(/(.)\/+$/, '$1');
    return { ...spec, name, location: dir === undefined ? pinFolder(name) : asOnDisk(root, dir) };
  });
  return { root, config, specs, cache: openCache(root) };
}

/** Reads the nearest configuration, from `cwd` upward. */
export function loadProject(cwd: string): Project {
  const root = findUpward(cwd, CONFIG_FILE);
  if (root === undefined) {
    const misnamed = namesIn(cwd).find((name) => /^\.?spec-matrix\.json[5c]?(?:\.txt)?$/i.test(name));
    throw new InputError(`There is no ${CONFIG_FILE} in this folder or above it.`, {
      remedy: misnamed
        ? `Rename ${misnamed} to ${CONFIG_FILE}.`
        : 'Run `spec-matrix init` to set one up; `spec-matrix init --help` has examples.',
    });
  }
  return projectFrom(root, readText(join(root, CONFIG_FILE), CONFIG_FILE));
}

export function findSpec(project: Project, name: string): Spec {
  const spec = project.specs.find((candidate) => candidate.name === name);
  if (spec) return spec;
  const names = project.specs.map((candidate) => candidate.name);
  throw new InputError(`There is no spec "${name}".`, {
    file: CONFIG_FILE,
    remedy: `${didYouMean(name, names)}The specs are: ${names.join(', ')}.`,
  });
}
