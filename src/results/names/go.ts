import { posix } from 'node:path';
import { dotted, fills, fixedWords, joinTemplates, literalLength, templateOf, type Namer } from './naming.js';

const ESCAPES: Record<string, string | undefined> = { '\x07': '\\a', '\b': '\\b' };

function escape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, digits] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(digits, '0')}`;
}

/** As package `testing` rewrites a subtest's name. */
function rewrite(name: string): string {
  return /^[!-~]*$/.test(name) ? name : name.replace(/\p{White_Space}/gu, '_').replace(/\p{C}/gu, escape);
}

/** Go adds #01, #02 and so on to a name that comes again under one parent. A name may also end so by itself. */
function readingsOf(name: string): string[] {
  return name.includes('#') ? [name, name.replace(/#\d{2,}$/, ''), name.replace(/#\d{2,}(?=\/|$)/g, '')] : [name];
}

export const go: Namer = (test, { unit }) => {
  const folder = posix.dirname(unit?.path ?? test.file);
  const importPath = unit && posix.join(unit.name, folder);
  const templates = [...test.groups, test.name].map((title) =>
    templateOf(title, test.parameterised && title.includes('${')).map(rewrite),
  );
  const whole = joinTemplates(templates, '/');
  const below = joinTemplates([whole, ['', '']], '/');
  const cases = (test.cases ?? []).map((name) => {
    // The name of a row is a value, so `$x` or `%s` in it stands for nothing else.
    const own = [...templates.slice(0, -1), [rewrite(name)]];
    return { name, whole: joinTemplates(own, '/'), literal: literalLength(own) };
  });
  const ordered = test.groups.length > 0 || undefined;

  return {
    keys: [fixedWords(templates)],
    containers: [dotted(importPath ?? folder), 'command-line-arguments'],
    fit({ result, container }) {
      const inPackage = importPath
        ? container === importPath
        : folder === '.' || `/${container}`.endsWith(`/${folder}`);
      if (container && container !== 'command-line-arguments' && !inPackage) return undefined;
      const place = container && inPackage && (importPath || folder !== '.') ? folder.length + 1 : 1;
      const names = readingsOf(result.name);
      for (const name of names) {
        const known = cases.find((item) => fills(item.whole, name));
        if (known) return { place, literal: known.literal, case: known.name };
      }
      if (templates.at(-1)?.length === 1 && names.some((name) => fills(below, name)))
        return { place, within: true, literal: templates.flat().join('').length };
      return names.some((name) => fills(whole, name))
        ? { place, literal: literalLength(templates), ordered }
        : undefined;
    },
  };
};
