import { expect, it } from 'vitest';
import { citing, folder, LIST } from '../conformance/project.js';

it('says when the results hold nothing of a leg', async () => {
  const references = [LIST, 'conformance:server/server-stateless', 'conformance:client/tools_call'];
  const box = await citing(references, folder('out/server-tools-list', ['a SUCCESS']));
  const { findings } = await box.check('--results', 'out');
  expect(findings.map(({ code, test, remedy }) => [code, test, remedy])).toEqual([
    ['test-not-run', references[1], 'Run it, and give the report that holds it.'],
    ['test-not-run', references[2], expect.stringContaining("nothing of the suite's client leg")],
  ]);
});
