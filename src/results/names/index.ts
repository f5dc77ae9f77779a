import { go } from './go.js';
import { either, type Located, type Namer } from './naming.js';
import { qualified } from './qualified.js';
import { rust } from './rust.js';
import { titled } from './titled.js';

/** Zig's runner writes `module.test.name`. */
const zig: Namer = (test) => ({
  keys: [test.name],
  fit({ result, files }) {
    const module = test.file.replace(/^.*\/|\.zig$/g, '');
    const spelt = ['test', 'decltest'].some((kind) =>
      `.${result.name}`.endsWith(`.${[module, ...test.groups, kind, test.name].join('.')}`),
    );
    return spelt && files?.includes(test.file) !== false ? { place: 2 } : undefined;
  },
});

/** Pest writes "`group` → it works with data set …". */
const pest: Namer = (test, surroundings) => {
  const namings = [test.name, ...(test.aliases ?? [])].map((name) => titled(false)({ ...test, name }, surroundings));
  const plain = (located: Located): Located => {
    const name = located.result.name.replace(/`([^`]*)` → /g, '$1 > ');
    const result = { ...located.result, name: name.replace(/ (?:with data set |@ repetition ).*$/s, '') };
    return { ...located, result };
  };
  const { keys, fit } = either(...namings.map((naming) => () => naming))(test, surroundings);
  return { keys, fit: (located) => fit(plain(located)) };
};

/** Catch2 and doctest put the type after the title of a template. */
const typed: Namer = (test, surroundings) => {
  const [outer = '', ...inner] = [...test.groups, test.name];
  const withType = (title: string): Namer => {
    const path = [title, ...inner];
    const row = { ...test, groups: path.slice(0, -1), name: path.at(-1) ?? '', parameterised: true } as const;
    return () => titled(false)(row, surroundings);
  };
  return either(...(test.parameterised ? [`${outer} - \${}`, `${outer}<\${}>`] : []).map(withType))(test, surroundings);
};

/** On the console, Swift Testing gives a test's display name or else its function, and never its suite. */
const swift: Namer = (test, surroundings) => {
  const naming = qualified(test, surroundings);
  const isNamed = (name: string): boolean =>
    test.aliases?.includes(name) ?? name.replace(/\((?:[^\s():]+:)*\)$|`/g, '') === test.name.replaceAll('`', '');
  return {
    ...naming,
    fit(located) {
      const { name, aliases: [func] = [] } = located.result;
      if (located.container !== undefined || located.files) return naming.fit(located);
      return isNamed(name) && (func?.replaceAll('`', '').startsWith(`${test.name}(`) ?? true)
        ? { place: 1 }
        : undefined;
    },
  };
};

/** By language. Any other goes by its titles. */
const NAMERS: Record<string, Namer | undefined> = {
  javascript: titled(true),
  python: qualified,
  java: qualified,
  kotlin: qualified,
  csharp: qualified,
  php: either(qualified, pest),
  swift,
  cpp: either(qualified, titled(false), typed),
  ruby: either(qualified, titled(false)),
  zig: either(zig, titled(false)),
  go,
  rust,
};

const BY_TITLES = titled(false);

export function namerOf(language: string): Namer {
  return NAMERS[language] ?? BY_TITLES;
}
