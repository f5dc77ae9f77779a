import { posix } from 'node:path';
import { groupBy } from '../model/collections.js';
import type { Report } from '../model/result.js';
import type { Located } from './names/naming.js';

const SOURCE_FILE = /^\S.*\.(?:[cm]?[jt]sx?|bats|py|rb|php|zig)$/;

function normalise(path: string): string {
  const plain = path.startsWith('file://')
    ? decodeURI(path.slice('file://'.length).replace(/%(?![\da-f]{2})/gi, '%25'))
    : path;
  return posix.normalize(plain.normalize().replaceAll('\\', '/')).replace(/^(?:\.\.?\/)+/, '');
}

/** Tests may have been compiled before they ran. */
const sourceName = (path: string): string => path.replace(/\.[cm]?[jt]sx?$/, '.js');
const isAbsolute = (path: string): boolean => /^(?:\/|[a-z]:\/)/i.test(path);

/** Makes the function that tells which test files each result of a report may come from. */
export function locator(testFiles: string[]): (report: Report) => Located[] {
  const byName = groupBy(testFiles, (file) => sourceName(posix.basename(file).normalize()));
  const namesakes = (path: string): string[] => {
    const all = byName.get(sourceName(posix.basename(path))) ?? [];
    const same = all.filter((file) => posix.extname(file) === posix.extname(path));
    return same.length > 0 ? same : all;
  };
  const endsIn = (path: string, end: string): boolean =>
    `/${sourceName(path.normalize())}`.endsWith(`/${sourceName(end.normalize())}`);
  const folderAbove = (path: string, file: string): string =>
    sourceName(path).slice(0, -sourceName(file.normalize()).length);

  return (report) => {
    const written = new Set(
      report.results.flatMap(({ file, container, groups }) => file ?? [container ?? [], groups?.[0] ?? []].flat()),
    );
    const paths = new Map([...written].map((text) => [text, normalise(text)]));
    // The folder where the project stood is the one that explains most paths, and the shorter of two that explain as many.
    const roots = groupBy(
      [...paths.values()].filter(isAbsolute).flatMap((path) =>
        namesakes(path)
          .filter((file) => endsIn(path, file))
          .map((file) => folderAbove(path, file)),
      ),
      (root) => root,
    );
    const [root] =
      [...roots].sort(([a, some], [b, others]) => others.length - some.length || a.length - b.length)[0] ?? [];

    function filesAt(path: string): string[] {
      const candidates = namesakes(path);
      if (isAbsolute(path)) return candidates.filter((file) => endsIn(path, file) && folderAbove(path, file) === root);
      // A relative path starts where the runner ran: likely a folder above the report, the nearest first.
      for (let folder = posix.dirname(report.file); ; folder = posix.dirname(folder)) {
        const file = candidates.find(
          (candidate) => endsIn(posix.join(folder, path), candidate) && endsIn(candidate, posix.join(folder, path)),
        );
        if (file) return [file];
        if (folder === posix.dirname(folder)) break;
      }
      const within = candidates.filter((file) => endsIn(file, path));
      return within.length > 0
        ? within
        : candidates.filter(
            (file) =>
              endsIn(path, file) &&
              candidates.length === 1 &&
              /^(?:dist|build|lib|out)\/$/.test(folderAbove(path, file)),
          );
    }

    const known = new Map([...paths].map(([text, path]) => [text, filesAt(path)]));
    return report.results.map((result): Located => {
      const { file, container, name, groups = [] } = result;
      const namesFile = container !== undefined && container !== name && SOURCE_FILE.test(container);
      if (file !== undefined)
        return {
          result,
          files: known.get(file),
          groups,
          container: namesFile && endsIn(normalise(file), normalise(container)) ? undefined : container,
        };
      if (namesFile) return { result, files: known.get(container), groups };
      const files = known.get(groups[0] ?? '');
      return files?.length ? { result, files, groups: groups.slice(1), container } : { result, groups, container };
    });
  };
}
