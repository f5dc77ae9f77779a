/** The literal parts of a title, with any text between each and the next. A plain title has one. */
export type Template = string[];

const COMPUTED = String.raw`[$#]\{(?:[^{}]|\{[^{}]*\})*\}`;
/** What `each` fills in: printf's marks, and `$field`. */
const FILLED_IN = String.raw`%%|%[sdifjoOpcv#$]|\$(?:#|[\p{L}\p{N}_]+(?:\.[\p{L}\p{N}_]+)*)`;
const PLACEHOLDER = new RegExp(`(${COMPUTED}|${FILLED_IN})`, 'u');

export function templateOf(title: string, parameterised: boolean | undefined): Template {
  if (!parameterised) return [title];
  const parts = [''];
  title.split(PLACEHOLDER).forEach((piece, index) => {
    if (index % 2 === 1 && piece !== '%%') parts.push('');
    else parts.push(`${parts.pop()}${index % 2 === 1 ? '%' : piece}`);
  });
  return parts;
}

export function joinTemplates(templates: Template[], separator: string): Template {
  return templates.reduce((joined, [first = '', ...rest]) => [
    ...joined.slice(0, -1),
    `${joined.at(-1)}${separator}${first}`,
    ...rest,
  ]);
}

export function fills(template: Template, text: string): boolean {
  const [first = '', last = ''] = [template[0], template.at(-1)];
  if (template.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of template.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found === -1) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Undefined for a plain title. */
export function literalLength(templates: Template[]): number | undefined {
  return templates.some((template) => template.length > 1) ? templates.flat().join('').trim().length : undefined;
}

/** The words that stay whole however the templates are filled. */
export function fixedWords(templates: Template[]): string {
  const parts = templates.flatMap((template) =>
    template.map((part, index) => {
      const trimmed = index > 0 ? part.replace(/^[\p{L}\p{N}]+/u, '') : part;
      return index < template.length - 1 ? trimmed.replace(/(?<![\p{L}\p{N}])[\p{L}\p{N}]+$/u, '') : trimmed;
    }),
  );
  return parts.join(' ');
}
