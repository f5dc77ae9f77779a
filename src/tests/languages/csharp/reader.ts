import type { Node } from '@vscode/tree-sitter-wasm';
import { spellOut, type Draft, type Outline, type TestClass } from '../classes/outline.js';
import {
  childrenOf,
  draft,
  fieldText,
  linesOf,
  readAnnotation,
  stringAfter,
  unconditional,
  withoutStrings,
  type Annotation,
} from '../classes/syntax.js';
import type { TestSource, TreeReader } from '../language.js';

/** Attributes that libraries derive from these keep the ending, as `SkippableFact` does. */
const TEST = /(Fact|Theory|TestMethod)$|^(Test|TestCase|TestCaseSource)$/;
const FAMILY = /Theory$|^(TestCase|TestCaseSource|DataTestMethod|DataRow|DynamicData)$/;
const ROW = /^(InlineData|MemberData|ClassData|TestCase|TestCaseSource|DataRow|DynamicData)$/;
const SKIP_CALL =
  /^(?:Assert\.(?:Skip|Ignore|Inconclusive)\(|(?:Assert\.SkipWhen|Skip\.If)\(\s*true\s*[,)]|(?:Assert\.SkipUnless|Skip\.IfNot)\(\s*false\s*[,)])/;
const USING = /^[ \t]*(?:global\s+)?using\s+(?:(\w+)\s*=\s*)?([\w.]+)\s*;/gm;

function skips({ name, args }: Annotation): boolean {
  if (name === 'Ignore' || name === 'Explicit') return true;
  const code = withoutStrings(args);
  if (/\bSkip(When|Unless)\s*=/.test(code)) return false;
  return /\b(Skip|Ignore|IgnoreReason|IgnoreMessage)\s*=(?!\s*null\b)|\bExplicit\s*=\s*true/.test(code);
}

/** A test with rows is skipped only when all of them are. */
function isSkipped(attributes: Annotation[], row: RegExp): boolean {
  const rows = attributes.filter(({ name }) => row.test(name));
  return attributes.some((item) => !row.test(item.name) && skips(item)) || (rows.length > 0 && rows.every(skips));
}

function headOf(node: Node): { attributes: Annotation[]; words: string[] } {
  const attributes = childrenOf(node, /^attribute_list$/).flatMap((list) => childrenOf(list, /^attribute$/));
  return { attributes: attributes.map(readAnnotation), words: childrenOf(node, /^modifier$/).map(({ text }) => text) };
}

/**
 * The grammar reads `#if` only around whole members and statements, so directives are blanked. So is `#if false`, and
 * a later branch that holds no test, as it often repeats half a statement.
 */
function prepare(text: string): string {
  if (!/^[ \t]*#/m.test(text)) return text;
  const parts = text.split(/^([ \t]*#[ \t]*(?:if|elif|else|endif)\b.*)$/m);
  const open: { hidden: boolean; taken: boolean }[] = [];
  const blank = (part: string): string => part.replace(/[^\n]/g, ' ');
  const prepared = parts.map((part, index) => {
    if (index % 2 === 0) return open.some(({ hidden }) => hidden) ? blank(part) : part;
    const taken = !/#\s*if/.test(part) && (open.pop()?.taken ?? false);
    const declares = /^\s*\[\w*(Fact|Theory|Test)[^]*[{;]/m.test(parts[index + 1] ?? '');
    const hidden = /if\s+false\s*$/.test(part) || (taken && !declares);
    if (!/#\s*endif/.test(part)) open.push({ hidden, taken: taken || !hidden });
    return blank(part);
  });
  return prepared.join('');
}

function readFile(root: Node, { text }: TestSource): Outline {
  const imports = new Map<string, string>();
  const opens: string[] = [];
  for (const [, alias, name = ''] of text.matchAll(USING)) {
    if (alias) imports.set(alias, name);
    else opens.push(name);
  }
  const declarations: Draft[] = [];
  const classes: TestClass[] = [];

  function readMethod(node: Node, namespace: string, owner: TestClass | undefined): void {
    const { attributes, words } = headOf(node);
    const name = fieldText(node, 'name').replace(/^@/, '');
    if (words.includes('override') || words.includes('new')) owner?.members.push(name);
    if (attributes.length === 0) return;
    const body = node.childForFieldName('body');
    const aborts = /Skip|Ignore|Inconclusive/.test(body?.text ?? '') && unconditional(body, SKIP_CALL) !== undefined;
    const names = attributes.map((item) => item.name);
    if (owner && aborts && names.some((item) => /^((OneTime)?SetUp|TestInitialize)$/.test(item))) owner.mark = 'skip';
    const parameters = node.childForFieldName('parameters');
    const aliases = attributes.flatMap((item) =>
      stringAfter(
        item.args,
        item.name.endsWith('TestMethod') ? /^(?=")|\bDisplayName\s*=\s*/ : /\b(DisplayName|TestName)\s*=\s*/,
      ),
    );
    const test = { groups: owner?.path ?? [], name, ...linesOf(node), headEnd: linesOf(parameters ?? node).endLine };
    const mark = aborts || isSkipped(attributes, ROW) ? 'skip' : undefined;
    const onlyIf = names.some((item) => TEST.test(item)) ? undefined : names;
    const family = names.some((item) => FAMILY.test(item)) || childrenOf(parameters).length > 0;
    declarations.push(draft({ ...test, namespace, aliases, mark, onlyIf }, family));
  }

  function readClass(node: Node, namespace: string, outer: TestClass | undefined): void {
    const { attributes, words } = headOf(node);
    const bases = childrenOf(childrenOf(node, /^base_list$/)[0]).flatMap(
      (base) => /^[\w.]+/.exec(base.text.replace('global::', '')) ?? [],
    );
    const own: TestClass = {
      path: [...(outer?.path ?? []), fieldText(node, 'name')],
      namespace,
      bases: bases.map((base) => spellOut(base, imports)),
      runs: !words.includes('abstract') && node.type !== 'interface_declaration',
      mark: isSkipped(attributes, /^TestFixture$/) ? 'skip' : undefined,
      parameterised: attributes.some(
        ({ name, args }) => /^TestFixture(Source)?$/.test(name) && /^(?!\w+\s*=)./.test(args),
      ),
      partial: words.includes('partial'),
      members: [],
    };
    classes.push(own);
    readBody(node.childForFieldName('body'), namespace, own);
  }

  function readBody(body: Node | null, around: string, owner: TestClass | undefined): void {
    let namespace = around;
    for (const node of childrenOf(body)) {
      const named = (): string => [around, fieldText(node, 'name')].filter(Boolean).join('.');
      if (node.type === 'file_scoped_namespace_declaration') namespace = named();
      else if (node.type === 'namespace_declaration') readBody(node.childForFieldName('body'), named(), owner);
      else if (/^(class|record|struct|interface)_declaration$/.test(node.type)) readClass(node, namespace, owner);
      else if (node.type === 'method_declaration') readMethod(node, namespace, owner);
      else if (node.type === 'ERROR') readBody(node, namespace, owner);
    }
  }

  readBody(root, '', undefined);
  return { declarations, classes, opens };
}

export const reader: TreeReader = { prepare, declarations: readFile };
