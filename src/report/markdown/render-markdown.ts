import { resolve } from 'node:path';
import { relativePath } from '../../files/paths.js';
import type { Matrix } from '../../model/matrix.js';
import { markdownUrl } from './escape.js';
import { withMarker } from './marker.js';
import { loadTemplate } from './template.js';
import { markdownView } from './view.js';

export interface MarkdownOptions {
  /** The folder of the project. By default, the working folder. */
  root?: string;
  /** Where the file will be, from `root`. Links are relative to it. By default, directly in `root`. */
  out?: string;
  /** The path of a Handlebars template, from `root`, to use in place of the built-in one. */
  template?: string;
}

/** The text of the Markdown matrix. It writes nothing. */
export async function renderMarkdown(matrix: Matrix, options: MarkdownOptions = {}): Promise<string> {
  const { root = '.', out, template } = options;
  const folder = out === undefined ? resolve(root) : resolve(root, out, '..');
  const links = new Map<string, string>();
  const linkTo = (file: string): string => {
    const link =
      links.get(file) ?? markdownUrl(relativePath(folder, resolve(root, file)).replace(/[%#?:&]/g, encodeURIComponent));
    links.set(file, link);
    return link;
  };
  const render = await loadTemplate(template && resolve(root, template));
  return withMarker(`${render(markdownView(matrix, linkTo)).trimEnd()}\n`);
}
