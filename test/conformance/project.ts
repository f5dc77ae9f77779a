import { sandbox } from '../helpers/sandbox.js';

export const LIST = 'conformance:server/tools-list';

/** The folder of one run of a scenario, from `id STATUS` pairs. */
export function folder(path, checks, second = 0) {
  const stamped = `${path}-2026-01-02T03-04-0${second}-000Z`;
  if (checks.length === 0) return { [`${stamped}/stderr.txt`]: '' };
  const entries = checks.map((check) => check.split(' ')).map(([id, status]) => ({ id, status, description: 'why' }));
  return { [`${stamped}/checks.json`]: entries };
}

/** A project with one requirement for each reference, which cites it. */
export async function citing(references, files = {}, config = {}) {
  const box = sandbox({
    'spec-matrix.json5': { version: 1, specs: { wire: { dir: 'spec/2026-07-28' } }, ...config },
    'spec/2026-07-28/a.md': references.map((_, at) => `Servers MUST do thing ${at}.\n`).join('\n'),
    ...files,
  });
  await box.run('extract');
  const ids = box.readJson('requirements/wire.json').requirements.map(({ id }) => id);
  const requirements = Object.fromEntries(ids.map((id, at) => [id, { tests: [references[at]] }]));
  box.write({ 'requirements/wire.mapping.json5': { version: 1, requirements } });
  return { ...box, ids, check: async (...flags) => (await box.run('check', '--json', ...flags)).json };
}

export const verdicts = ({ requirements }) => requirements.map(({ verdict }) => verdict);
export const codes = ({ findings }) => findings.map(({ code, severity }) => `${code} ${severity}`);
