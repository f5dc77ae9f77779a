import type { Element } from 'hast';
import { element } from '../format.js';
import { proseOf } from './inline.js';
import { KEYWORD, type Line } from './lines.js';

const RULE = /^\+(?:[-=]{2,}\+)+$/;

/** A table drawn with `+---+` and `|`. Boxes that could as well be a diagram are a table only if they hold a key word. */
export function tableOf(lines: Line[]): Element | undefined {
  const top = lines[0]?.text ?? '';
  const rules = lines.filter(({ text }) => RULE.test(text));
  if (!RULE.test(top) || lines.some(({ text }) => !/^[+|].*[+|]$/.test(text))) return undefined;
  const corners = rules.flatMap(({ text }) => Array.from(text.matchAll(/\+/g), (match) => match.index));
  const bars = [...new Set(corners)].sort((a, b) => a - b);
  const bands: Line[][] = [];
  for (const line of lines) {
    if (RULE.test(line.text)) bands.push([]);
    // A rule across only some columns ends no row.
    else
      bands.at(-1)?.push({
        ...line,
        text: line.text.replace(/\+(?:[-=]{2,}\+)+/g, (rule) => rule.replace(/[-=]/g, ' ').replaceAll('+', '|')),
      });
  }
  const filled = bands.filter((band) => band.length > 0);
  const isAligned = ({ text }: Line): boolean => text.length === top.length && bars.every((at) => text[at] === '|');
  const isPlain = filled.length > 1 && bars.length > 2 && (top.includes('=') || filled.flat().every(isAligned));
  if (!isPlain && !lines.some(({ text }) => KEYWORD.test(text))) return undefined;

  // Older tables rule off only the header, and part their rows by an empty line or not at all.
  const isEmpty = (line: Line): boolean => /^[| ]*$/.test(line.text);
  const startsRow = ({ text }: Line): boolean =>
    text.slice(1, bars[1]).trim() !== '' && !/\| +\p{Ll}+ \p{Ll}+ .*\. *\|$/u.test(text.slice(bars[1]));
  const rows = filled.flatMap((band, index) => {
    if ((index === 0 && filled.length > 1) || filled.length > 2 || bars.length < 3) return [band];
    const spaced = band.some(isEmpty);
    const parted: Line[][] = [[]];
    for (const line of band) {
      if (spaced ? isEmpty(line) : startsRow(line)) parted.push([]);
      if (!isEmpty(line)) parted.at(-1)?.push(line);
    }
    return parted.filter((row) => row.length > 0);
  });
  const cellsOf = (row: Line[], tag: string): Element[] => {
    const edges = bars.filter((at) => row.every(({ text }) => text[at] === '|'));
    // Wide characters or a slip of the hand put the bars out of line, and then only their order counts.
    const inLine = row.every(({ text }) => text.length === top.length);
    const texts = row.map(({ text }) =>
      inLine ? edges.slice(1).map((end, at) => text.slice((edges[at] ?? 0) + 1, end)) : text.slice(1, -1).split('|'),
    );
    const length = texts.reduce((most, cells) => Math.max(most, cells.length), 0);
    return Array.from({ length }, (_, column) => {
      const parts = row.map((line, at) => ({ ...line, text: texts[at]?.[column]?.trim() ?? '' }));
      const colSpan = inLine ? bars.indexOf(edges[column + 1] ?? 0) - bars.indexOf(edges[column] ?? 0) : 1;
      return element(tag, proseOf(parts.filter(({ text }) => text !== '')), colSpan > 1 ? { colSpan } : {});
    });
  };
  return element(
    'table',
    rows.map((row, index) => element('tr', cellsOf(row, index === 0 && filled.length > 1 ? 'th' : 'td'))),
  );
}
