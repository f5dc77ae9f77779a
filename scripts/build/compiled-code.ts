// V8 compiles a function when it is first called, so the code worth storing is found by running the usual commands once.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COMPILED_SUFFIX } from '../../src/files/built-code.js';
import { packageFile } from '../../src/files/package.js';
import { writeAtomically } from '../../src/files/write.js';

const SAMPLE = {
  'spec-matrix.json5': `{ version: 1, specs: { wire: { dir: 'spec' } } }`,
  'spec/wire.md': `# Wire

This page describes the frames of a small protocol.

## Frames

A server MUST reject a frame whose \`length\` is 0.

A client **SHOULD** send [one frame](#frames) at a time. It MAY wait for a reply:

\`\`\`json
{ "length": 1 }
\`\`\`

## Closing

Before it closes, a server MUST:

- answer each open request
- send a _last_ frame

| Code | Rule |
| --- | --- |
| 1 | A client MUST NOT retry. |
`,
  'test/frames.test.ts': `import { describe, expect, it } from 'vitest';
describe('frames', () => {
  it('rejects an empty one', () => {
    expect(accepts({ length: 0 })).toBe(false);
  });
});`,
  'requirements/wire.mapping.json5': `{
  version: 1,
  rules: [{ page: 'wire', status: 'app', reason: 'The application sends the frames.' }],
  requirements: {
    // A server MUST reject a frame whose length is 0.
    'wire-c9f6d312': { tests: ['test/frames.test.ts > frames > rejects an empty one'] },
  },
}`,
  'junit.xml': `<testsuite><testcase classname="test/frames.test.ts" name="frames &gt; rejects an empty one"/></testsuite>`,
};

const RUNS = [['extract'], ['extract', '--check'], ['check'], [], ['site', '--results', 'junit.xml'], ['site']];

/** Starts the command that is its first argument. Each script is stored with what this run and the earlier ones compiled. */
const RECORD = `const fs = require('fs');
const vm = require('vm');
process.setMaxListeners(0);
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const file = require('path').join(process.argv[1], '../..', options.filename);
    process.on('exit', () => {
      const code = this.createCachedData();
      const seal = require('crypto').createHash('sha256').update(fs.readFileSync(file)).update(code).digest();
      fs.writeFileSync(file + ${JSON.stringify(COMPILED_SUFFIX)}, Buffer.concat([seal, code]));
    });
  }
};
require(process.argv[1]);`;

/** Stores compiled code beside each file of `scratch/dist` that the runs load. A run that fails only leaves less of it. */
export function storeCompiledCode(scratch: string): void {
  // With this, the new build takes `scratch` for its package.
  cpSync(packageFile('package.json'), join(scratch, 'package.json'));
  const command = join(scratch, 'dist/bin/spec-matrix.cjs');
  const cwd = mkdtempSync(join(tmpdir(), 'spec-matrix-sample-'));
  try {
    for (const [file, text] of Object.entries(SAMPLE)) writeAtomically(join(cwd, file), text);
    // NODE_OPTIONS could hold flags of V8, under which alone the code would then be accepted.
    const env = { ...process.env, NODE_OPTIONS: '' };
    for (const args of RUNS) {
      const { status, output } = spawnSync(process.execPath, ['-e', RECORD, '--', command, ...args], { cwd, env });
      if (status !== 0)
        console.error(`warning: \`spec-matrix ${args.join(' ')}\` failed on the sample.\n${output.join('')}`);
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
