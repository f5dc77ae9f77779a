import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { buildMatrix } from '../check/build-matrix.js';
import type { CheckInputs } from '../check/model.js';
import { narrowMatrix } from '../check/narrow.js';
import { commitOf, gitText } from '../files/git.js';
import { withScratchFolder } from '../files/temporary.js';
import { collectLinks, exceptionsOf } from '../links/collect.js';
import { idsOf } from '../links/ids.js';
import { readInputs } from '../load/load-inputs.js';
import { openOverlay } from '../load/overlay.js';
import { groupBy } from '../model/collections.js';
import { InputError } from '../model/input-error.js';
import type { Matrix } from '../model/matrix.js';
import type { RequirementsFile } from '../model/requirement.js';
import type { Test } from '../model/test.js';
import { CONFIG_FILE } from '../project/layout.js';
import { readLock } from '../project/lock.js';
import { isPinned, loadProject, specKey, type Project, type Spec } from '../project/project.js';
import { readRequirements } from '../project/requirements-file.js';
import { compareSides, type AgainstBase, type Side } from '../report/against/compare.js';
import { buildChangeReport } from '../report/changes/build-report.js';
import { revisionsOf, type SpecChanges } from '../report/changes/change-report.js';
import { openFileStore } from '../tests/file-store.js';
import { findTests } from '../tests/find.js';
import { testTexts, type TestText } from '../tests/source-text.js';
import { indexTests } from '../tests/test-index.js';
import { compareSince } from './compare-since.js';

type Checked = Side & Pick<CheckInputs, 'specs'>;

/** The project's folder within its repository, ending in a slash; empty at the top or outside git. */
export const repositoryPrefix = (root: string): string => gitText(root, ['rev-parse', '--show-prefix']) ?? '';

/** A base that a person named must exist. */
export function requireBase({ root }: Project, base: string): void {
  if (commitOf(root, base)) return;
  throw new InputError(`The base "${base}" is no commit of this repository.`, {
    remedy: gitText(root, ['rev-parse', '--git-dir'])
      ? 'Correct the name, or fetch it first with `git fetch`. In a workflow, check out with `fetch-depth: 0`.'
      : 'Leave out --base: git is not installed, or the project is not in a repository.',
  });
}

function sideOf(project: Project, inputs: CheckInputs): Checked {
  const { specs, tests, axes } = inputs;
  const ids = idsOf(specs);
  const links = collectLinks(specs, tests, [], axes, ids);
  const [store, byFile] = [openFileStore(project), groupBy(tests, ({ file }) => file)];
  const reviewedAs = new Map(
    specs.flatMap(({ mapping }) => mapping.entries.map((one) => [one.id, one.reviewedAs?.join(', ')])),
  );
  const readers = new Map<string, (test: Test) => TestText>();
  return {
    specs,
    matrix: buildMatrix(inputs),
    tests: indexTests(tests),
    baseline: inputs.baseline.map(({ line, ...item }) => item),
    textOf(test) {
      const { file } = test;
      if (!readers.has(file) && existsSync(join(project.root, file)))
        readers.set(file, testTexts(store.text(file), byFile.get(file) ?? []));
      return readers.get(file)?.(test);
    },
    termsOf({ id, origin }) {
      const own = links.linked.get(id) ?? [];
      const exceptions = exceptionsOf(id, links, ids).map(({ cell, reason }) => {
        const cells = Object.entries(cell).map(([axis, values]) => `${axis} ${values.toSorted().join(', ')}`);
        return `${cells.sort().join(' and ')} (${reason})`;
      });
      return {
        rule: origin === 'rule' ? own.find((link) => link.origin === 'rule' && link.status)?.rule : undefined,
        except: exceptions.sort().join('; ') || undefined,
        reviewedFor: own.find(({ reviewedFor }) => reviewedFor)?.reviewedFor?.join(', '),
        reviewedAs: reviewedAs.get(id),
      };
    },
  };
}

/** Each spec, or each of its revisions, with its requirements. */
const filesOf = ({ specs }: Checked): { spec: Spec; file?: RequirementsFile }[] =>
  specs.flatMap((one): { spec: Spec; file?: RequirementsFile }[] => one.revisions ?? [one]);

/** Where `tree`, the checkout of `commit`, has the project: here, or in the one folder that has since lost a project with one of its specs. */
function folderAt({ root, specs }: Project, top: string, tree: string, commit: string): string {
  const here = repositoryPrefix(root);
  if (existsSync(join(tree, here, CONFIG_FILE))) return here;
  const files = gitText(top, ['ls-tree', '-r', '-z', '--name-only', commit])?.split('\0') ?? [];
  const [left, ...others] = files
    .filter((file) => basename(file) === CONFIG_FILE && !existsSync(join(top, file)))
    .map(dirname)
    .filter((folder) =>
      loadProject(join(tree, folder)).specs.some(({ name }) => specs.some((spec) => spec.name === name)),
    );
  if (left !== undefined && others.length === 0) return left;
  const several = left === undefined ? '' : `, and the project may have come from ${[left, ...others].join(' or ')}`;
  throw new InputError(`that commit has no ${CONFIG_FILE} in this folder${several}.`, { remedy: '' });
}

/** The project at a commit, written to `scratch` so that neither the work tree nor the index is touched. */
async function checkAt(project: Project, head: Checked, commit: string, scratch: string): Promise<Checked> {
  const top = gitText(project.root, ['rev-parse', '--show-toplevel']) ?? project.root;
  const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
  const tree = join(scratch, 'tree');
  const written =
    gitText(top, ['read-tree', commit], { env }) !== undefined &&
    gitText(top, ['checkout-index', '--all', `--prefix=${tree}/`], { env }) !== undefined;
  if (!written) throw new InputError('git cannot check it out.', { remedy: '' });
  const folder = join(tree, folderAt(project, top, tree, commit));

  const [then, overlay] = [loadProject(folder), openOverlay(folder)];
  // For pages that git does not hold, the stored requirements stand in, or else today's if the pin is the same.
  for (const spec of then.specs.filter(({ location }) => !existsSync(resolve(folder, location)))) {
    const today = filesOf(head).find((one) => specKey(one.spec) === specKey(spec));
    const lock = isPinned(spec) && readLock(then, spec);
    const isSamePin = lock && today && isPinned(today.spec) && isDeepStrictEqual(lock, readLock(project, today.spec));
    const file = readRequirements(then, spec) ?? (isSamePin ? today.file : undefined);
    overlay.requirements.set(specKey(spec), { file, findings: [] });
  }
  const side = sideOf(then, await readInputs(then, { overlay }));
  if (side.specs.every(({ file }) => file)) return side;
  throw new InputError('neither its pages nor its requirements are in git.', { remedy: '' });
}

/** The specs and revisions of `shown` that changed. A new revision is compared with the newest that the base had. */
function specChanges(base: Checked, head: Checked, shown: Matrix, label: string): SpecChanges[] {
  return filesOf(head).flatMap(({ spec, file }) => {
    const { name, revision } = spec;
    const isShown = shown.specs.some((one) => one.name === name && (one.revision ?? revision) === revision);
    const mapping = head.specs.find((one) => one.spec.name === name)?.mapping;
    if (!file || !mapping || !isShown) return [];
    const earlier = filesOf(base).filter((one) => one.spec.name === name);
    const old = (earlier.find((one) => one.spec.revision === revision) ?? earlier.at(-1))?.file;
    const sides = revisionsOf(old?.source ?? {}, file.source, [label, 'now']);
    const matrix = narrowMatrix(head.matrix, { spec: name, revision });
    const report = buildChangeReport({ spec: name, ...sides, comparison: compareSince(old, file) }, matrix, mapping);
    const { before, after, unchanged, ...changes } = report.totals;
    return Object.values(changes).some(Boolean) ? { ...report, spec: specKey(spec) } : [];
  });
}

/** A spec that gains revisions is still checked. */
function droppedSpecs(base: Checked, head: Checked): string[] {
  const kept = new Set(filesOf(head).flatMap(({ spec }) => [spec.name, specKey(spec)]));
  return filesOf(base).flatMap(({ spec }) => (kept.has(specKey(spec)) ? [] : specKey(spec)));
}

/**
 * What changed in the requirements of `matrix` since the work left `base`, committed or not. Trouble with the base is
 * told, and never fails the check.
 */
export async function compareWithBase(project: Project, matrix: Matrix, base: string): Promise<AgainstBase> {
  const tip = commitOf(project.root, base);
  if (!tip) return { base, unknown: 'this checkout does not have it. Fetch it, as `fetch-depth: 0` does.' };
  const mergeBase = gitText(project.root, ['merge-base', tip, 'HEAD']);
  const commit = mergeBase ?? tip;
  try {
    const head = sideOf(project, await readInputs(project, {}));
    return await withScratchFolder(tmpdir(), async (scratch) => {
      const then = await checkAt(project, head, commit, scratch);
      const earlier = new Map(
        head.specs.flatMap(({ spec, file }) => {
          if (!file) return [];
          const { kept, moved, reworded } = compareSince(
            then.specs.find((one) => one.spec.name === spec.name)?.file,
            file,
          );
          return [...kept, ...moved, ...reworded].map(({ before, after }) => [after.id, before.id] as const);
        }),
      );
      // The check reads only the files that are cited now.
      const cited = then.matrix.requirements.flatMap(({ tests }) => tests.map(({ ref }) => ref));
      const unseen = cited.filter((ref) => then.tests.byReference.has(ref) && !head.tests.byReference.has(ref));
      const others = indexTests(unseen.length > 0 ? (await findTests(project, { citedBy: unseen })).tests : []);
      const stillExists = (ref: string): boolean => head.tests.byReference.has(ref) || others.byReference.has(ref);
      return {
        base,
        commit,
        isMergeBase: mergeBase !== undefined,
        ...compareSides(then, head, { earlier, stillExists }, new Set(matrix.requirements.map(({ id }) => id))),
        specs: specChanges(then, head, matrix, base),
        dropped: droppedSpecs(then, head),
      };
    });
  } catch (error) {
    if (error instanceof InputError) return { base, unknown: error.message };
    throw error;
  }
}
