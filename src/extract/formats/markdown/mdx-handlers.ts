import type { Element, ElementContent } from 'hast';
import type { Nodes, Paragraph } from 'mdast';
import type { Handlers, State } from 'mdast-util-to-hast';
import type {} from 'remark-mdx';
import { element, hidden, textAt } from '../format.js';

type Jsx = Extract<Nodes, { type: 'mdxJsxFlowElement' | 'mdxJsxTextElement' }>;
type Script = Extract<Nodes, { type: 'mdxFlowExpression' | 'mdxTextExpression' | 'mdxjsEsm' }>;

const TITLE_ATTRIBUTES = ['title', 'label', 'name', 'path', 'summary'];

const lineOf = (node: Nodes): number => node.position?.start.line ?? 1;

/** An HTML tag keeps its meaning. A component is only a box around its children, since nothing is run. */
function jsx(state: State, node: Jsx, inline: boolean): Element {
  const attributes: Record<string, string> = {};
  for (const attribute of node.attributes) {
    if (attribute.type === 'mdxJsxAttribute' && typeof attribute.value === 'string') {
      // Only the parser may say what is set aside.
      if (!/^data-?aside$/i.test(attribute.name)) attributes[attribute.name] = attribute.value;
    }
  }
  const name = node.name ?? '';
  const children = state.all(node);
  const dataTitle = TITLE_ATTRIBUTES.map((key) => attributes[key]).find(Boolean);
  const result = /^[a-z][a-z\d]*$/.test(name)
    ? element(name, children, attributes)
    : inline
      ? element('span', children)
      : element('div', children, { dataBox: name.toLowerCase(), dataTitle, href: attributes.href });
  return { ...result, position: node.position };
}

function script(_state: State, node: Script): ElementContent {
  const value = node.value.trim();
  if (/^(?:\/\*.*\*\/|\/\/.*|)$/s.test(value)) return hidden('comment', node.value, lineOf(node));
  const literal = /^(["'`])((?:(?!\1)[^\\])*)\1$/.exec(value)?.[2];
  if (literal !== undefined) return textAt(literal, lineOf(node));
  return node.type === 'mdxTextExpression'
    ? textAt(`{${node.value}}`, lineOf(node))
    : hidden('code', node.value, lineOf(node));
}

/** MDX treats components that have a paragraph to themselves as blocks, even when each is written on one line. */
function paragraph(state: State, node: Paragraph): Element {
  const { children } = node;
  const onlyJsx = children.every(
    (child) => child.type === 'mdxJsxTextElement' || (child.type === 'text' && /^\s*\n\s*$/.test(child.value)),
  );
  const content = onlyJsx
    ? children.flatMap((child) =>
        child.type === 'mdxJsxTextElement' ? jsx(state, child, false) : textAt(' ', lineOf(child)),
      )
    : state.all(node);
  return state.applyData(node, { ...element(onlyJsx ? 'div' : 'p', content), position: node.position });
}

export const MDX_HANDLERS: Handlers = {
  paragraph,
  mdxJsxFlowElement: (state, node: Jsx) => jsx(state, node, false),
  mdxJsxTextElement: (state, node: Jsx) => jsx(state, node, true),
  mdxFlowExpression: script,
  mdxTextExpression: script,
  mdxjsEsm: script,
};
