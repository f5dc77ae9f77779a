import { join } from 'node:path';
import { sha256 } from '../files/hash.js';
import { decodeText, readBytesIfExists } from '../files/read.js';
import type { Finding } from '../model/finding.js';
import type { RequirementsFile } from '../model/requirement.js';
import { requirementsFile } from '../project/layout.js';
import { specKey, type Project, type Spec } from '../project/project.js';
import { parseRequirements } from '../project/requirements-file.js';
import { inputDigest, matchesDigest, sameValue, type InputDigest } from './digest.js';
import { unfollowedIn, wholePages } from '../project/includes.js';
import { originOf, readSpecInput } from './spec-pages.js';
import { includeFindings, unclosedFindings, unreadFiles } from './unread.js';

export interface CurrentRequirements {
  file: RequirementsFile;
  /** `out-of-date`, when the stored file differs or the quote of an `extra` left the spec. */
  findings: Finding[];
  /** `unread-page`. Unlike those findings, these leave the stored file fit for use. */
  unread: Finding[];
}

/** Without `file`, the stored one will do. */
type Cached = Partial<Pick<CurrentRequirements, 'file' | 'findings'>>;

/** The stored file, if its digest shows that `extract` would write it again. It then needs no validation either. */
function unchangedFile(text: string, inputs: InputDigest, origin: object): RequirementsFile | undefined {
  try {
    const file = JSON.parse(text) as RequirementsFile;
    const isSameOrigin = sameValue({ ...file.source, pages: undefined }, origin);
    return isSameOrigin && matchesDigest(file, inputs) ? file : undefined;
  } catch {
    return undefined; // Reading it in full will say what is wrong.
  }
}

/** What `extract` would write now. The parsers load only when the stored file's digest does not match. */
export async function currentRequirements(
  project: Project,
  spec: Spec,
  onProgress?: (step: string) => void,
): Promise<CurrentRequirements> {
  const path = requirementsFile(specKey(spec));
  const input = readSpecInput(project, spec);
  const inputs = inputDigest(spec, input.pages);
  const bytes = readBytesIfExists(join(project.root, path), path);
  const slot = `requirements-${specKey(spec)}`;
  const key = JSON.stringify([spec, input.lock, inputs, bytes && sha256(bytes)]);
  const known = project.cache.read<Cached>(slot, key);
  const withoutParsing = (file: RequirementsFile, findings: Finding[] = []): CurrentRequirements => ({
    file,
    findings,
    unread: [
      ...unreadFiles(spec, input.folder, input.otherFiles(), input.lock),
      ...unclosedFindings(input.folder, file.digest?.unclosed),
      ...includeFindings(input.folder, unfollowedIn(wholePages(input.pages, spec.exclude))),
    ],
  });
  if (known?.file) return withoutParsing(known.file, known.findings);
  const text = bytes && decodeText(bytes, path);
  if (known && text) return withoutParsing(JSON.parse(text) as RequirementsFile);
  const unchanged = text && unchangedFile(text, inputs, originOf(spec, input.lock));
  // The digest does not cover `allowEmpty`, which decides only whether this is an error.
  if (unchanged && (spec.allowEmpty || unchanged.requirements.length > 0)) {
    project.cache.write(slot, key, {});
    return withoutParsing(unchanged);
  }

  const previous = text === undefined ? undefined : parseRequirements(text, path);
  const { extractFrom } = await import('./extract-spec.js');
  const { isEarlierReading, outOfDate } = await import('./out-of-date.js');
  const { file, findings: lost, unread } = await extractFrom(project.root, spec, { ...input, previous }, onProgress);
  // `extract` would write nothing until these are fixed. They name lines of the configuration, which no key covers.
  if (lost.length > 0) return { file, findings: lost, unread };
  const finding = previous && isEarlierReading(previous, file) ? undefined : outOfDate(path, previous, file);
  const findings = finding ? [finding] : [];
  project.cache.write(slot, key, { file, findings });
  return { file, findings, unread };
}
