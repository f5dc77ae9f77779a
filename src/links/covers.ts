import type { Finding } from '../model/finding.js';
import { splitId } from '../model/id.js';
import { NOT_TESTED, type Implements, type Link } from '../model/link.js';
import type { Covers, Test } from '../model/test.js';
import type { Clause } from '../results/match.js';
import { TAG_PREFIX } from '../tests/tag-reference.js';
import type { Ids } from './ids.js';
import { numberNeedsReview } from './numbers.js';
import { needsReview, wasRemoved } from './retired.js';
import type { Links, SpecInputs } from './spec-inputs.js';

/** A link as a source file has it. If it may be a number, it is not known yet to be a link at all. */
type Written = Link & Pick<Covers, 'mayBeNumber'>;

function linkOf({ id, line, tag, mayBeNumber }: Covers, test: Test): Written {
  const place = { file: tag?.file ?? test.file, line };
  // Only the tag tells which rows of the test are meant.
  const ref = tag?.row ? TAG_PREFIX + id : test.ref;
  return { id, origin: 'covers', status: 'tested', tests: [{ ref, place }], place, mayBeNumber };
}

/** Follows each id or number to its present sentence. What was written for other words waits for review. */
function resolveLinks(written: Written[], ids: Ids): Links {
  const { links, findings }: Links = { links: [], findings: [] };
  for (const { mayBeNumber, ...link } of written) {
    const { id, origin } = link;
    const about: Partial<Finding> = { id, test: link.tests[0]?.ref, ...link.place };
    // A number such as REQ-10001 has the form of an id.
    if (mayBeNumber || (ids.resolve(id).kind === 'unknown' && ids.resolveNumber(id).kind !== 'other')) {
      const resolved = ids.resolveNumber(id);
      if (resolved.kind === 'fault') findings.push({ ...resolved.problem, ...about });
      for (const named of resolved.kind === 'named' ? resolved.sentences : []) {
        const { requirement, review, name } = named;
        if (review) findings.push({ ...numberNeedsReview({ ...named, review }), ...about, id: requirement.id });
        links.push([requirement.id, review ? { id: name, origin, tests: [], awaitsReview: true } : link]);
      }
      continue;
    }
    const resolved = ids.resolve(id);
    const [what, verb] = origin === 'code' ? ['code', 'implements'] : ['test', 'covers'];
    if (resolved.kind === 'removed')
      findings.push({ ...wasRemoved(resolved, `Take its id out of the ${what}.`), ...about });
    else if (resolved.kind === 'reworded') {
      findings.push({ ...needsReview(resolved), ...about });
      links.push([resolved.requirement.id, { id, origin, tests: [], awaitsReview: true }]);
    } else if (resolved.kind !== 'unknown') links.push([resolved.requirement.id, link]);
    else if (!ids.isUnread(id)) {
      const message = `This ${what} ${verb} ${id}, and there is no such requirement.`;
      const remedy = `${ids.hint(id)}Name a present id, or take this one out.`;
      findings.push({ code: 'stale-id', severity: 'error', message, remedy, ...about });
    }
  }
  return { links, findings };
}

/** The links of tests that name their requirements themselves: with `@covers` or a tag, or as the clauses of a report. */
export function coversLinks(tests: Test[], clauses: Clause[], specs: SpecInputs[], ids: Ids): Links {
  // A clause is a free string, so only one that has the form of an id of a configured spec is taken for one.
  const isId = (clause: string): boolean =>
    specs.some(({ spec }) => spec.name === splitId(clause).spec) && /^[\da-f]{5,}$/i.test(splitId(clause).hash);
  const reported = new Map(clauses.map((one) => [`${one.clause} ${one.test.ref}`, one]));
  const written = [
    ...tests.filter(({ covers }) => covers).flatMap((test) => test.covers?.map((one) => linkOf(one, test)) ?? []),
    ...[...reported.values()].map(({ clause, test }) =>
      linkOf({ id: clause, line: test.line, ...(!isId(clause) && { mayBeNumber: true }) }, test),
    ),
  ];
  return resolveLinks(written, ids);
}

/** The links of code that names its requirements with `@implements`. */
export function codeLinks(code: Implements[], ids: Ids): Links {
  const written = code.map(({ id, file, line, mayBeNumber }): Written => {
    const place = { file, line };
    return { id, origin: 'code', status: 'gap', reason: NOT_TESTED, tests: [], code: [place], place, mayBeNumber };
  });
  return resolveLinks(written, ids);
}
