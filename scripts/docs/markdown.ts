/** Help is plain text, apart from its code spans. */
export const plain = (help: string): string =>
  help.replace(/`[^`]*`|[\\<*_[]/g, (found) => (found.length > 1 ? found : `\\${found}`));

export const code = (text: string): string => `\`${text}\``;

export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}
