import type { Change, RequirementsFile, Retired } from '../model/requirement.js';
import { compareRequirements, type Sentence } from './compare.js';

function retiredAs(change: Change, { id, page, section, level, text, context }: Sentence, successor?: string): Retired {
  return { id, page, section, level, text, ...(context && { context }), change, ...(successor && { successor }) };
}

/** The history of a file that replaces `previous`: all that it held, and then each id that has vanished since. */
export function nextHistory(
  previous: RequirementsFile,
  { requirements, source }: Pick<RequirementsFile, 'requirements' | 'source'>,
): Pick<RequirementsFile, 'retired' | 'lastChange'> {
  const { moved, reworded, removed, added } = compareRequirements(previous.requirements, requirements);
  const records = new Map([
    ...moved.map(({ before, after }) => [before.id, retiredAs('moved', before, after.id)] as const),
    ...reworded.map(({ before, after }) => [before.id, retiredAs('reworded', before, after.id)] as const),
    ...removed.map((sentence) => [sentence.id, retiredAs('removed', sentence)] as const),
  ]);
  const retired = [...previous.retired, ...previous.requirements.flatMap(({ id }) => records.get(id) ?? [])];
  const { ref, commit } = previous.source;
  if (records.size + added.length === 0 && commit === source.commit)
    return { retired, lastChange: previous.lastChange };
  return { retired, lastChange: { from: { ref, commit }, added: added.map(({ id }) => id), retired: records.size } };
}
