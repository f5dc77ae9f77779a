import type { Element } from 'hast';
import { element } from '../format.js';
import { proseOf } from './inline.js';
import type { Line } from './paragraphs.js';

const RULE = /^\+(?:[-=]{2,}\+){2,}$/;

/** A table drawn with `+---+` and `|`, if every line of it has its bars in the same columns. */
export function tableOf(lines: Line[]): Element | undefined {
  const top = lines[0]?.text ?? '';
  if (!RULE.test(top)) return undefined;
  const bars = Array.from(top.matchAll(/\+/g), (match) => match.index);
  const bands: Line[][] = [];
  for (const line of lines) {
    if (RULE.test(line.text)) bands.push([]);
    else if (bars.every((column) => line.text[column] === '|') && line.text.length === top.length)
      bands.at(-1)?.push(line);
    else return undefined;
  }
  const filled = bands.filter((band) => band.length > 0);
  if (filled.length < 2) return undefined;

  // Older tables rule off only the header, and part their rows by an empty line or not at all.
  const isEmpty = (line: Line): boolean => /^[| ]*$/.test(line.text);
  const rows = filled.flatMap((band, index) => {
    if (index === 0 || filled.length > 2) return [band];
    const spaced = band.some(isEmpty);
    const parted: Line[][] = [[]];
    for (const line of band) {
      if (spaced ? isEmpty(line) : line.text.slice(1, bars[1]).trim() !== '') parted.push([]);
      if (!isEmpty(line)) parted.at(-1)?.push(line);
    }
    return parted.filter((row) => row.length > 0);
  });
  const cellsOf = (row: Line[], tag: string): Element[] =>
    bars.slice(1).map((end, column) => {
      const parts = row.map((line) => ({ ...line, text: line.text.slice((bars[column] ?? 0) + 1, end).trim() }));
      return element(tag, proseOf(parts.filter(({ text }) => text !== '')));
    });
  return element(
    'table',
    rows.map((row, index) => element('tr', cellsOf(row, index === 0 ? 'th' : 'td'))),
  );
}
