import type { Located, Namer } from './naming.js';

/** A test binary that may hold a file, and the file's module path within it. */
interface Home {
  kind: string;
  /** Absent for the library, and where any binary of the kind may include the file. */
  binary?: string;
  modules: string[];
}

const snake = (name: string): string => name.replaceAll('-', '_');

function homesOf(path: string): Home[] {
  const [kind = 'src', ...rest] = path.replace(/\.rs$/, '').split('/');
  const modules = (parts: string[]): string[] =>
    /^(?:mod|lib|main)$/.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
  if (kind === 'src' && rest[0] !== 'bin') return [{ kind, modules: modules(rest) }];
  const [binary, ...inner] = kind === 'src' ? rest.slice(1) : rest;
  const own = { kind, binary: snake(binary ?? ''), modules: modules(inner) };
  return kind === 'src' ? [own] : [own, { kind, modules: modules(rest) }];
}

/** cargo names a binary's root source and its file; nextest writes `crate`, `crate::test` or `crate::bin/name`. */
function isHome({ kind, binary }: Home, crate: string | undefined, { result, container }: Located): boolean {
  if (!container) return true;
  const [first = '', second] = snake(container).split('::');
  const isCrate = crate === undefined || first === snake(crate);
  if (result.target !== undefined) {
    const target = result.target.replaceAll('\\', '/');
    return target.startsWith(`${kind}/`) && (binary !== undefined ? first === binary : kind !== 'src' || isCrate);
  }
  if (!isCrate) return false;
  if (kind === 'src') return binary === undefined ? !second || second.startsWith('bin/') : second === `bin/${binary}`;
  return second !== undefined && (binary === undefined || second.replace(/^\w+\//, '') === binary);
}

export const rust: Namer = (test, { unit }) => {
  const path = unit?.path ?? test.file.replace(/^.*\/(?=(?:src|tests|benches|examples)\/)/, '');
  const homes = homesOf(path);
  const isDoctest = test.groups[0] === 'doc';
  return {
    keys: [isDoctest ? `line ${test.line}` : test.name],
    fit(located) {
      const { name } = located.result;
      if (isDoctest) {
        const named = [path, test.file].some((file) => name.replaceAll('\\', '/').startsWith(`${file} - `));
        return named && name.includes(`(line ${test.line})`) ? { place: 1 } : undefined;
      }
      for (const home of homes) {
        const full = [...home.modules, ...test.groups, test.name].join('::');
        const fits = name === full || (test.parameterised && name.startsWith(`${full}::`));
        if (fits && isHome(home, unit?.name, located)) return { place: 1 };
      }
      return undefined;
    },
  };
};
