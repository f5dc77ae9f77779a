// Each function lists one part of the public surface as it is now: under each key, the names that it has.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { COMMAND_TABLE, COMMANDS } from '../../src/cli/commands/index.js';
import { packageFile } from '../../src/files/package.js';
import { STATUSES } from '../../src/model/entry.js';
import { FINDING_CODES } from '../../src/model/finding.js';
import { OUTCOMES } from '../../src/model/test.js';
import { probeFacts } from '../../src/suites/mcp/probe/stored.js';
import { commitAll, git } from '../helpers/git.js';
import { sandbox } from '../helpers/sandbox.js';
import { connect } from '../agent/connect.js';
import { FIXTURES } from '../probe/servers.js';
import { withBodies, withRevisions } from './version-1.js';

async function library() {
  const file = packageFile('dist/lib/index.d.ts');
  const program = ts.createProgram([file], { noLib: true, noResolve: true, types: [] });
  const checker = program.getTypeChecker();
  const declared = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const { bin, exports } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
  return {
    values: Object.keys(await import('../../src/index.js')),
    declarations: declared.map(({ name }) => name),
    'entry points': Object.keys(exports),
    executables: Object.keys(bin),
    schemas: readdirSync(packageFile('dist/schemas')),
  };
}

function commands() {
  const namesOf = ({ flags, choices = [] }) => {
    const { long } = new Option(flags);
    return [long, ...choices.map((choice) => `${long}=${choice}`)];
  };
  const all = [{ ...COMMAND_TABLE['spec-matrix'], name: 'spec-matrix' }, ...COMMANDS];
  return Object.fromEntries(all.map(({ name, options }) => [name, options.flatMap(namesOf)]));
}

const words = () => ({ findings: FINDING_CODES, statuses: STATUSES, outcomes: OUTCOMES, probe: probeFacts().checks });

async function tools() {
  const connected = await connect(sandbox().root, { flags: ['--allow-probe'] });
  return Object.fromEntries(
    connected.tools.flatMap(({ name, inputSchema, outputSchema }) => [
      [`${name} takes`, Object.keys(inputSchema.properties ?? {})],
      [`${name} gives`, Object.keys(outputSchema.properties)],
    ]),
  );
}

async function site() {
  const filesOf = async (box) => {
    await box.run('site');
    return globSync('**/*.{html,json,svg}', { cwd: box.path('public'), ignore: 'assets/**' });
  };
  return { files: await filesOf(withBodies()), 'files with revisions': await filesOf(withRevisions()) };
}

/** The fields of a value and of the objects in it, to this depth. The items of a list count as one. */
function fieldsOf(value, path, depth, found) {
  if (Array.isArray(value)) for (const item of value) fieldsOf(item, path, depth, found);
  else if (typeof value === 'object' && value !== null && depth > 0) {
    found[path] = [...new Set([...(found[path] ?? []), ...Object.keys(value)])];
    for (const [name, inner] of Object.entries(value)) fieldsOf(inner, `${path}.${name}`, depth - 1, found);
  }
}

/** A repository with the tags `v1` and `v2`. */
function upstream() {
  const box = sandbox();
  for (const [tag, end] of Object.entries({ v1: '.', v2: ' now.' })) {
    box.write({ 'spec/a.md': `A server MUST close each idle stream${end}` });
    git(box.root, ['update-ref', `refs/tags/${tag}`, commitAll(box.root)]);
  }
  return box.root;
}

async function json() {
  const [box, fresh, found] = [withBodies(), sandbox(), {}];
  const note = async (where, name, argv, depth = 2) => {
    const [command, ...rest] = argv;
    fieldsOf((await where.run(...(command ? [command] : []), '--json', ...rest)).json, name, depth, found);
  };
  await note(box, 'check', ['check'], 3);
  await note(box, 'spec-matrix', [], 1);
  await note(box, 'site', ['site'], 1);
  for (const command of ['extract', 'list', 'review', 'tests', 'grade', 'attest']) await note(box, command, [command]);
  await note(box, 'extract one', ['extract', '--name', 'wire']);
  await note(box, 'show', ['show', 'wire-23bfc031']);
  await note(box, 'suggest', ['suggest', 'wire-918f9432']);
  await note(box, 'verify', ['verify', 'attested/pass.json', '--allow-untrusted']);
  await note(box, 'sync', ['sync']);
  await note(box, 'accept', ['accept', 'wire-ada02a4b']);
  await note(box, 'map', ['map', 'notes-b71bce04', '--test', 'wire.js > greets']);
  await note(box, 'error', ['verify', 'runs/junit.xml']);
  const revised = withRevisions();
  await note(revised, 'check with revisions', ['check'], 3);
  await note(revised, 'grade with revisions', ['grade']);
  await note(revised, 'suggest several', ['suggest', '--status', 'unmapped']);
  await note(revised, 'diff of revisions', ['diff', 'wire@v1', 'wire@v2']);
  box.write({ 'matrix.json': (await box.run('check', '--json')).stdout });
  await note(box, 'compare', ['compare', 'a=matrix.json', 'b=matrix.json']);
  await note(fresh, 'probe list', ['probe', '--list']);
  await note(fresh, 'probe', ['probe', '--', process.execPath, join(FIXTURES, 'server.mjs'), '2026-07-28', 'stdio']);
  await note(fresh, 'init', ['init', '--repo', upstream(), '--ref', 'v1', '--path', 'spec', '--name', 'wire']);
  await note(fresh, 'pin', ['pin']);
  await note(fresh, 'upgrade', ['upgrade', 'wire', 'v2']);
  await note(fresh, 'diff', ['diff'], 3);
  return found;
}

export const SURVEYS = { library, commands, words, tools, site, json };
