import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSpecPages } from '../src/extract/spec-pages.js';
import { readText } from '../src/files/read.js';
import { formatJson, writeAtomically } from '../src/files/write.js';
import type { Requirement, RequirementsFile } from '../src/model/requirement.js';
import { corpus } from './inputs.js';
import { runCommand } from './measure.js';

const TESTS_PER_FILE = 20;

/** Copies of an MCP revision under a tag of its name. Each copy has a word of its own in each sentence, so none are twins. */
function publish(repo: string, revision: string, copies: number): void {
  const spec = { name: 'mcp', location: corpus(`mcp-${revision}`), exclude: ['schema.mdx', 'changelog.mdx'] };
  const git = (...args: string[]): unknown =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: repo });
  writeAtomically(join(repo, 'LICENSE'), 'For measuring only.\n');
  git('init', '--quiet');
  git('rm', '-r', '--quiet', '--ignore-unmatch', 'spec');
  for (const { file, text } of readSpecPages(repo, spec).pages) {
    for (let copy = 0; copy < copies; copy++) {
      const own = text.replace(
        /\b(?:MUST|SHOULD|MAY|RECOMMENDED|REQUIRED|OPTIONAL)(?: NOT)?\b(?:\*\*)?(?=[\s:.])/g,
        `$& copy${copy}`,
      );
      writeAtomically(join(repo, 'spec', `c${copy}`, file), copy === 0 ? text : own);
    }
  }
  git('add', '.');
  git('commit', '--quiet', '--message', revision);
  git('tag', revision);
}

/** About 1.1 kB, as in the MCP TypeScript SDK. */
function testSource(index: number): string {
  const step = (
    at: number,
  ): string => `    const reply${at} = await client.request({ method: 'tools/call', params: { name: 'tool${index}', step: ${at} } });
    // The server has to answer with the same id, and with text for step ${at} of this exchange.
    expect(reply${at}.content).toEqual([{ type: 'text', text: \`done \${${at}}\` }]);\n`;
  return `  it('answers request ${index} of the client', async () => {\n${[1, 2, 3, 4].map(step).join('')}  });\n\n`;
}

function writeTests(root: string, count: number): string[] {
  const references: string[] = [];
  const cases: string[] = [];
  for (let first = 0; first < count; first += TESTS_PER_FILE) {
    const file = `test/area${Math.floor(first / 400)}/part${first}.test.ts`;
    const indexes = Array.from({ length: TESTS_PER_FILE }, (_, offset) => first + offset);
    writeAtomically(join(root, file), `describe('exchange', () => {\n${indexes.map(testSource).join('')}});\n`);
    for (const index of indexes) {
      references.push(`${file} > exchange > answers request ${index} of the client`);
      cases.push(
        `<testcase classname="${file}" name="exchange &gt; answers request ${index} of the client" time="0.01"/>\n`,
      );
    }
  }
  writeAtomically(
    join(root, 'junit.xml'),
    `<testsuites><testsuite name="all">\n${cases.join('')}</testsuite></testsuites>\n`,
  );
  return references;
}

export function requirementsIn(root: string): Requirement[] {
  return (JSON.parse(readText(join(root, 'requirements/mcp.json'))) as RequirementsFile).requirements;
}

/**
 * A project with `copies` times MCP's 733 requirements, pinned and all mapped to tests across every file. It has 4,000
 * tests in 4.5 MB, and 40,000 with a hundred copies. The repository also has the earlier revision.
 */
export function mappedProject(scratch: string, copies: number): string {
  const [root, repo] = [join(scratch, `project-${copies}`), join(scratch, `upstream-${copies}`)];
  if (existsSync(root)) return root;
  for (const revision of ['2025-11-25', '2026-07-28']) publish(repo, revision, copies);
  const config = { version: 1, title: 'Bench', specs: { mcp: { repo, ref: '2026-07-28', path: 'spec' } } };
  writeAtomically(join(root, 'spec-matrix.json5'), formatJson(config));
  runCommand(root, 'pin');
  runCommand(root, 'extract');
  const references = writeTests(root, Math.max(4000, copies * 400));
  const entries = requirementsIn(root).map(({ id, level, page, text }, index) => {
    return `    // ${level} · ${page} · ${text}\n    '${id}': { tests: ['${references[(index * 7) % references.length]}'] },\n`;
  });
  writeAtomically(
    join(root, 'requirements/mcp.mapping.json5'),
    `{\n  version: 1,\n  requirements: {\n${entries.join('')}  },\n}\n`,
  );
  runCommand(root, 'check');
  return root;
}
