import { plural } from '../../model/phrases.js';
import { loadProject } from '../../project/project.js';
import { mapRequirement, type MapRequest, type MapResult } from '../../upkeep/map.js';
import { EXIT, paint, printable, printJson, type ExitStatus, type Io } from '../io.js';
import { warn } from '../print-warnings.js';

interface Options extends Omit<MapRequest, 'tests'> {
  test?: string[];
  json?: boolean;
}

function formatResult(result: MapResult): string {
  const { id, status, sameAs, tests, file, line, replaced, files, mended } = result;
  const lines = [
    `${id} is ${status ?? `the same as ${sameAs}`} (${file}:${line}).`,
    ...tests.map((ref) => `  ${ref}`),
    ...(['reason', 'note', 'issue'] as const).map((name) => result[name] && `  ${name}: ${result[name]}`),
    ...replaced.map(({ field, value }) => `Replaced the ${field} "${value}".`),
    mended > 0 && `Took ${plural(mended, 'finding')} out of the baseline.`,
    files.length === 0 && 'The entry already said so.',
  ];
  return printable(`${lines.filter(Boolean).join('\n')}\n`);
}

export async function run(io: Io, { test, json, ...rest }: Options, [id = '']: string[]): Promise<ExitStatus> {
  const result = await mapRequirement(loadProject(io.cwd), id, { ...rest, tests: test }, { shrinkBaseline: true });
  if (json) {
    printJson(io, { version: 1, ...result });
  } else {
    io.stdout(formatResult(result));
    warn(io, result.warnings);
  }
  return EXIT.clean;
}
