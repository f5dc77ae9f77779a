import { blank } from '../masked-text.js';

const NOT_CODE =
  /\/\/(?:\\\n|.)*|\/\*[^]*?(?:\*\/|$)|R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)|"(?:\\[^]|[^"\\\n])*"|\b\d[\w']*|'(?:\\.|[^'\\\n])+'/g;

/** The code without its comments, literals, macro definitions and the branches that are never compiled. */
export function maskCpp(text: string): string {
  const code = text
    .replace(NOT_CODE, (found) => (/^\d+$/.test(found) ? found : blank(found)))
    .replace(/^[ \t]*#[ \t]*define\b(?:\\\n|.)*/gm, blank);
  const branches: { dead: boolean; settled: boolean }[] = [];
  const lines = code.split('\n').map((line) => {
    const [, directive, rest = ''] = /^\s*#\s*(if|elif|else|endif)(.*)/.exec(line) ?? [];
    const wasDead = branches.some(({ dead }) => dead);
    const settled = directive && directive !== 'if' ? (branches.pop()?.settled ?? false) : false;
    if (directive && directive !== 'endif') {
      const condition = rest.replace(/[\s()]/g, '');
      const [never, always] = [/^(?:0|false)(?:&&[^|]*)?$/.test(condition), /^(?:1|true)$/.test(condition)];
      branches.push({ dead: settled || never, settled: settled || always });
    }
    return wasDead && !directive ? blank(line) : line;
  });
  return lines.join('\n');
}
