import { readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import ts from 'typescript';
import { packageFile } from '../../src/files/package.js';
import { writeAtomically } from '../../src/files/write.js';

const ENTRY = packageFile('src/index.ts');

/** Where the declarations of a file go in `lib/`. npm would not pack a folder that is named `node_modules`. */
function placeOf(file: string): string {
  const path = relative(packageFile('src'), file).replaceAll('\\', '/');
  return path.replace(/^.*node_modules\//, 'packages/').replace(/(\.d)?\.([cm]?ts)$/, '.d.$2');
}

function compilerOptions(): ts.CompilerOptions {
  const { config } = ts.readConfigFile(packageFile('tsconfig.json'), (file) => ts.sys.readFile(file)) as {
    config: object;
  };
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, packageFile());
  // Checking the types is left to `npm run types`.
  return { ...options, declaration: true, emitDeclarationOnly: true, noCheck: true };
}

function declarationsOf(program: ts.Program, file: string): string {
  const source = program.getSourceFile(file);
  if (!source || source.isDeclarationFile) return readFileSync(file, 'utf8');
  let text: string | undefined;
  const { diagnostics } = program.emit(source, (_name, emitted) => (text = emitted));
  if (text !== undefined) return text;
  const reasons = diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
  throw new Error(`The declarations of ${file} cannot be written. ${reasons.join('\n')}`);
}

/** Stands for every name of a file. */
const ALL = '*';

/** A statement of a declaration file, or one name of an import or export. */
interface Part {
  names: string[];
  text: string;
  /** Each name that it uses, with the module if that is another. */
  uses: { name: string; from?: string }[];
}

function usesOf(node: ts.Node): Part['uses'] {
  const uses: Part['uses'] = [];
  const visit = (inner: ts.Node): void => {
    if (ts.isIdentifier(inner)) uses.push({ name: inner.text });
    if (ts.isImportTypeNode(inner))
      uses.push({ name: inner.qualifier?.getText().split('.')[0] ?? ALL, from: inner.argument.getText().slice(1, -1) });
    ts.forEachChild(inner, visit);
  };
  visit(node);
  return uses;
}

/** The names that a file takes from its `import * as space`. */
function membersOf({ name, parent }: ts.NamespaceImport): string[] {
  const members: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node) && node.text === name.text && node !== name)
      members.push(ts.isQualifiedName(node.parent) ? node.parent.right.text : ALL);
    ts.forEachChild(node, visit);
  };
  visit(parent.getSourceFile());
  return members;
}

function linkParts(node: ts.ImportDeclaration | ts.ExportDeclaration): Part[] {
  const from = node.moduleSpecifier?.getText().slice(1, -1);
  const list = ts.isImportDeclaration(node) ? node.importClause?.namedBindings : node.exportClause;
  const hasDefault = ts.isImportDeclaration(node) && node.importClause?.name;
  if (!list || hasDefault || !('elements' in list)) {
    const used = list && !hasDefault && ts.isNamespaceImport(list) ? membersOf(list) : [ALL];
    const uses = used.map((name) => ({ name, from }));
    return [{ names: usesOf(node).map(({ name }) => name), text: node.getText(), uses }];
  }
  const [before, after] = [
    node.getText().slice(0, list.getStart() - node.getStart()),
    node.getText().slice(list.end - node.getStart()),
  ];
  return list.elements.map((item) => ({
    names: [item.name.text],
    text: `${before}{ ${item.getText()} }${after}`,
    uses: [{ name: (item.propertyName ?? item.name).text, from }],
  }));
}

function partsOf(text: string): Part[] {
  return ts.createSourceFile('a.d.ts', text, ts.ScriptTarget.Latest, true).statements.flatMap((node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return linkParts(node);
    const declared = ts.isVariableStatement(node)
      ? node.declarationList.declarations
      : [node as ts.DeclarationStatement];
    return {
      names: declared.flatMap(({ name }) => name?.getText() ?? []),
      text: node.getFullText().trim(),
      uses: usesOf(node),
    };
  });
}

/**
 * Writes into `lib/` the declarations that the library's exports use, and no others. A user has none of our
 * dependencies, not even Node's types, so those of other packages are copied too. Returns the files that it read.
 */
export function writeDeclarations(out: string): string[] {
  const options = compilerOptions();
  const program = ts.createProgram([ENTRY], options);
  const files = new Map<string, { parts: Part[]; asked: Set<string>; used: Set<Part> }>();

  function resolve(name: string, file: string): string {
    const { resolvedModule } = ts.resolveModuleName(
      name,
      file,
      options,
      ts.sys,
      undefined,
      undefined,
      ts.ModuleKind.ESNext,
    );
    if (!resolvedModule) throw new Error(`The library's types need "${name}" in ${file}, which cannot ship.`);
    return resolvedModule.resolvedFileName;
  }

  function use(file: string, name: string): void {
    const found = files.get(file) ?? {
      parts: partsOf(declarationsOf(program, file)),
      asked: new Set(),
      used: new Set(),
    };
    files.set(file, found);
    if (found.asked.has(name) || found.asked.has(ALL)) return;
    found.asked.add(name);
    // A statement with no name of its own, such as `export *`, may give any.
    for (const part of found.parts.filter(({ names }) => name === ALL || names.length === 0 || names.includes(name))) {
      found.used.add(part);
      for (const { name, from } of part.uses) {
        if (from === undefined) {
          use(file, name);
          continue;
        }
        const target = resolve(from, file);
        use(target, name);
        if (from.startsWith('.')) continue;
        const path = posix.relative(posix.dirname(placeOf(file)), placeOf(target)).replace(/\.d\.([cm]?)ts$/, '.$1js');
        part.text = part.text.replace(/(?<=(?:from |import\()['"])[^'"]+/g, (text) =>
          text === from ? `./${path}` : text,
        );
      }
    }
  }

  use(ENTRY.replaceAll('\\', '/'), ALL);
  for (const [file, { parts, used }] of files) {
    const texts = parts.filter((part) => used.has(part)).map(({ text }) => text);
    writeAtomically(join(out, 'lib', placeOf(file)), `${texts.join('\n')}\nexport {};\n`);
  }
  return [...files.keys()];
}
