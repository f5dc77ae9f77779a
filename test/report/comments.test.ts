import { expect, it } from 'vitest';
import { project } from '../helpers/project.js';
import { runIn } from '../helpers/sandbox.js';

it('writes fix packs and job summaries that notify nobody, and show a pipe in code as it is', async () => {
  const box = await project(['The server MUST tell @admin of `a|b`, as in #12 above.']);
  const env = { GITHUB_STEP_SUMMARY: box.path('summary') };
  await runIn(box.root, ['check', '--format', 'github'], { env });
  const { stdout } = await box.run('grade', '--format', 'markdown');
  for (const markdown of [stdout, box.read('summary')]) {
    expect(markdown).toContain('tell @&NoBreak;admin of <code>a\\|b</code>, as in #&NoBreak;12 above.');
  }
});
