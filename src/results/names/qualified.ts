import type { Test } from '../../model/test.js';
import type { Located, Namer } from './naming.js';

/** What a runner puts after a method's name for one of its cases. */
const CASE = /^(?:$|\s?[([{<]|[/@#]| with data set )/;

const dotted = (name: string): string => name.replace(/\.py(?=::)|::|[$+\\/#]/g, '.').replaceAll('..', '.');

/** A class as reported, without the arguments of a parameterised or generic one, or GoogleTest's prefix and type number. */
function reportedClasses(container: string, test: Test): string[] {
  const plain = dotted(container.replace(/[(<[`].*?(?:[)>\]]|$)/g, ''));
  return test.language === 'cpp' ? container.split('/') : [plain];
}

/** Each end of a class's full name that still holds `least` parts, the longest first. */
function ends(qualified: string, least: number): string[] {
  const parts = qualified.split('.');
  return parts.slice(0, Math.max(1, parts.length - least + 1)).map((_, index) => parts.slice(index).join('.'));
}

/** Tests that are methods of a class, or functions of a module: Python, the JVM, .NET, PHP, Swift and GoogleTest. */
export const qualified: Namer = (test) => {
  const isPython = test.language === 'python';
  const namespace = isPython ? test.file.replace(/\.py$/, '').replaceAll('/', '.') : test.namespace;
  const owners = [[namespace ?? [], ...test.groups].flat().join('.'), ...(test.heirs ?? [])].map(dotted);
  const names = [test.name, ...(test.aliases ?? [])];
  const isOwn = (rest: string): boolean =>
    names.some((name) => rest.startsWith(name) && CASE.test(rest.slice(name.length)));

  /** How surely the result is of this class and method, or 0. */
  function placeIn(owner: string, least: number, { result, container }: Located): number {
    const classes = container && container !== result.name ? reportedClasses(container, test) : [];
    const reported = [result.name, ...(result.aliases ?? [])];
    for (const [index, end] of ends(owner, least).entries()) {
      // Python's root may lie above the project's, and Swift puts a module first that the source does not name.
      const open = index === 0 && (isPython || !namespace);
      const named = classes.some((name) => name === end || (open && name.endsWith(`.${end}`)));
      const spelt = reported.some(
        (name) => dotted(name).startsWith(`${end}.`) && isOwn(dotted(name).slice(end.length + 1)),
      );
      const bare = end === '' && classes.every((name) => !name.includes('.'));
      if (spelt || ((named || bare) && reported.some(isOwn)))
        return end.split('.').length * 2 + Number(index === 0 && (spelt || classes.includes(end)));
    }
    return 0;
  }

  return {
    keys: names,
    fit(located) {
      const places = owners.map((owner, index) =>
        placeIn(owner, (index === 0 ? test.groups.length : 1) + Number(isPython), located),
      );
      const [place, inFile] = [Math.max(...places), located.files?.includes(test.file)];
      // An inherited test may be reported under the file of either class.
      if (place === 0 || (inFile === false && !test.heirs)) return undefined;
      return { place };
    },
  };
};
