import { InputError } from '../model/input-error.js';
import type { ControlResponse, Evidence } from '../model/result.js';
import { CONFIG_FILE } from '../project/layout.js';
import type { Project } from '../project/project.js';
import { didNotRun, isPass } from './outcomes.js';
import type { ResultSource } from './sources.js';

/** A run of the same tests against a subject that is broken on purpose. */
export interface Control {
  label: string;
  /** For a mutant: the requirements that it breaks. */
  ids?: string[];
  /** Text that the message of each failure must hold. */
  expect?: string;
}

/** The reports that the configuration gives for its controls. */
export function configuredControls({ root, config }: Project): ResultSource[] {
  return Object.entries(config.controls ?? {}).flatMap(([label, { results = [] }]) =>
    [results].flat().map((glob) => ({ label, glob, from: root })),
  );
}

/** A label that the configuration knows takes its ids and expected failure from there. */
export function controlOf({ config }: Project, label: string): Control {
  const { ids, expect } = Object.hasOwn(config.controls ?? {}, label) ? (config.controls?.[label] ?? {}) : {};
  return { label, ids, expect };
}

export function responseTo({ expect }: Control, { outcome, message = '' }: Evidence): ControlResponse {
  if (isPass(outcome)) return 'survived';
  if (didNotRun(outcome)) return 'not-reached';
  return expect === undefined || message.includes(expect) ? 'killed' : 'wrong-reason';
}

export function controlWithoutResults(): InputError {
  return new InputError('A control says something only beside the results of the real subject.', {
    remedy: `Add --results, or results in ${CONFIG_FILE}.`,
  });
}
