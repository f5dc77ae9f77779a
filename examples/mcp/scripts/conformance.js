// Runs the tests and the official suite against the server and the control, and builds the matrix from the results.
// Arguments go to `spec-matrix check`, as in `npm run test:conformance -- --update-baseline`.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import console from 'node:console';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { assertMatrix } from './expected.js';
import { installSuite, runServerLeg } from './suite.js';

const COMMAND = '../../dist/bin/spec-matrix.cjs';
const SPEC = '../../../shared/specs/mcp-2026-07-28';
// The client leg is never run here, because its mock servers listen on every interface.
const RECORDED_CLIENT = '../../../shared/results/mcp-conformance/client-2026-07-28';

const EVIDENCE = [
  ['--results', 'example-server=reports/server'],
  ['--results', 'example-server=reports/server.xml'],
  ['--results', 'typescript-sdk-client-recorded=reports/typescript-sdk-client'],
  ['--control', 'refuses-everything=reports/control'],
  ['--control', 'refuses-everything=reports/control.xml'],
].flat();

const specMatrix = (...args) => execFileSync(process.execPath, [COMMAND, ...args], { stdio: 'inherit' });

/** Runs the example's own tests against src/`subject`.js. Returns their exit code. */
function runTests(subject, report) {
  const args = ['--test', '--test-reporter=junit', `--test-reporter-destination=${report}`];
  return spawnSync(process.execPath, args, { env: { ...process.env, SUBJECT: subject }, timeout: 180_000 }).status;
}

async function runSuite() {
  const scratch = mkdtempSync(join(tmpdir(), 'mcp-conformance-'));
  try {
    const suite = installSuite(scratch);
    const server = await runServerLeg(suite, 'src/main.js', 'reports/server');
    assert.equal(server, 0, 'The server must pass the suite. See reports/server.log.');
    const control = await runServerLeg(suite, 'src/control.js', 'reports/control');
    assert.equal(control, 1, 'The control must fail the suite. See reports/control.log.');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

process.chdir(join(import.meta.dirname, '..'));
const missing = [COMMAND, SPEC, RECORDED_CLIENT].filter((path) => !existsSync(path));
if (missing.length > 0) {
  console.error(`Missing: ${missing.join(', ')}. README.md says what this script needs.`);
  process.exit(2);
}

// A new run of the suite adds folders beside the old ones.
rmSync('reports', { recursive: true, force: true });
mkdirSync('reports');
cpSync(RECORDED_CLIENT, 'reports/typescript-sdk-client', { recursive: true });
assert.equal(runTests('main', 'reports/server.xml'), 0, 'The server must pass its tests. See reports/server.xml.');
assert.equal(runTests('control', 'reports/control.xml'), 1, 'The control must fail them. See reports/control.xml.');
await runSuite();

specMatrix('pin', '--from', SPEC);
specMatrix('extract');
specMatrix('check', ...EVIDENCE, ...process.argv.slice(2));
specMatrix('site', ...EVIDENCE);
assertMatrix(JSON.parse(readFileSync('matrix-site/matrix.json', 'utf8')));
