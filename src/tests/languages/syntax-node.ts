import type * as TreeSitter from '@vscode/tree-sitter-wasm';

export interface Tree {
  text: string;
  rootNode: Node;
}

/**
 * A node of a syntax tree, with tree-sitter's names for its members. Each question to tree-sitter is a call into
 * WebAssembly, and for a parent a search from the root, so the answers are kept.
 */
export class Node {
  readonly id: number;
  readonly startIndex: number;
  readonly tree: Tree;
  private readonly raw: TreeSitter.Node;
  private knownParent: Node | null | undefined;
  private knownType: string | undefined;
  private knownEnd: number | undefined;
  private knownNamedChildren: Node[] | undefined;

  /** The root is made from the text that was parsed, and any other node from its tree. */
  constructor(raw: TreeSitter.Node, source: Tree | string, parent?: Node) {
    this.id = raw.id;
    this.startIndex = raw.startIndex;
    this.tree = typeof source === 'string' ? { text: source, rootNode: this } : source;
    this.raw = raw;
    this.knownParent = parent;
  }

  private wrap(raw: TreeSitter.Node | null, parent?: Node): Node | null {
    return raw && new Node(raw, this.tree, parent);
  }

  private wrapAll(raws: (TreeSitter.Node | null)[], parent?: Node): Node[] {
    const nodes: Node[] = [];
    raws.forEach((raw) => raw && nodes.push(new Node(raw, this.tree, parent)));
    return nodes;
  }

  get type(): string {
    return (this.knownType ??= this.raw.type);
  }

  get endIndex(): number {
    return (this.knownEnd ??= this.raw.endIndex);
  }

  get text(): string {
    return this.tree.text.slice(this.startIndex, this.endIndex);
  }

  get startPosition(): TreeSitter.Point {
    return this.raw.startPosition;
  }

  get endPosition(): TreeSitter.Point {
    return this.raw.endPosition;
  }

  get parent(): Node | null {
    return (this.knownParent ??= this.wrap(this.raw.parent));
  }

  get children(): Node[] {
    return this.wrapAll(this.raw.children, this);
  }

  get namedChildren(): Node[] {
    return (this.knownNamedChildren ??= this.wrapAll(this.raw.namedChildren, this));
  }

  get firstNamedChild(): Node | null {
    return this.wrap(this.raw.firstNamedChild, this);
  }

  get previousNamedSibling(): Node | null {
    return this.wrap(this.raw.previousNamedSibling, this.knownParent ?? undefined);
  }

  childForFieldName(name: string): Node | null {
    return this.wrap(this.raw.childForFieldName(name), this);
  }

  childrenForFieldName(name: string): Node[] {
    return this.wrapAll(this.raw.childrenForFieldName(name), this);
  }

  descendantsOfType(types: string | string[]): Node[] {
    return this.wrapAll(this.raw.descendantsOfType(types));
  }

  descendantForIndex(start: number, end = start): Node | null {
    return this.wrap(this.raw.descendantForIndex(start, end));
  }
}
