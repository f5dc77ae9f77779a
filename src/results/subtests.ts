import { addTo, groupBy, remembered } from '../model/collections.js';
import type { Test } from '../model/test.js';
import { plainReference } from '../tests/reference.js';
import { isPass } from './outcomes.js';
import { fullTitle, type Placed } from './place.js';
import type { TestLookup } from './test-lookup.js';

const titleOf = ({ groups, name }: Test): string => [...groups, name].join('\0');

const encloses = (parent: Test, { file, line }: Test): boolean =>
  parent.file === file && parent.line <= line && line <= parent.endLine;

/** Of parents with one title, a pass vouches for the one that declares the subtest, or for all if each can have one. */
function vouchesFor(parent: Test, { parents, owners }: Placed, repeats: number): boolean {
  const namesakes = parents.filter((other) => titleOf(other) === titleOf(parent));
  const declaring = namesakes.filter((other) => owners.some(({ test }) => encloses(other, test)));
  const possible = declaring.length > 0 ? declaring : namesakes;
  return possible.includes(parent) && repeats % possible.length === 0;
}

/** The results of subtests that count toward each test. What did not pass counts against all that may be its parent. */
export function subtestsByParent(claims: Placed[]): Map<Test, Placed[]> {
  const subtests = new Map<Test, Placed[]>();
  const below = claims.filter(({ parents }) => parents.length > 0);
  for (const repeats of groupBy(
    below,
    (placed) => `${placed.report.format}\0${placed.result.container}\0${fullTitle(placed)}`,
  ).values()) {
    for (const claim of repeats) {
      for (const parent of claim.parents) {
        if (!isPass(claim.result.outcome) || vouchesFor(parent, claim, repeats.length)) addTo(subtests, parent, claim);
      }
    }
  }
  return subtests;
}

/** Makes the function that gives the subtests, at any depth, that a test starts under no condition. */
export function startedFinder(lookup: TestLookup): (parent: Test) => Test[] {
  const startedIn = remembered((file: string) =>
    groupBy(
      lookup.inFiles([file]).filter(({ alwaysStarted }) => alwaysStarted),
      ({ groups }) => groups.join('\0'),
    ),
  );
  return function startedBy(parent): Test[] {
    const below = startedIn(parent.file).get(titleOf(parent));
    if (!below) return [];
    const hasTwin = parent.ref !== plainReference(parent.file, parent);
    return below.filter((test) => !hasTwin || encloses(parent, test)).flatMap((test) => [test, ...startedBy(test)]);
  };
}
