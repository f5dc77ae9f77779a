import type { ParsedMapping } from '../mapping/parse-mapping.js';
import type { ShippedMapping } from '../mapping/shipped.js';
import type { Finding } from '../model/finding.js';
import type { Level, RequirementsFile } from '../model/requirement.js';
import type { Test } from '../model/test.js';
import type { Spec } from '../project/project.js';
import type { Matched } from '../results/match.js';
import type { Listed } from './baseline.js';
import type { ConformanceInputs } from './conformance.js';
import type { Controls } from './controls.js';

export interface SpecInputs {
  spec: Spec;
  /** The folder that holds the pages, relative to the project's root. */
  folder: string;
  /** Absent when neither the pages nor a stored file could be trusted; a finding then says why. */
  file?: RequirementsFile;
  mapping: ParsedMapping;
  shipped?: ShippedMapping[];
}

/** All that a check depends on, as plain data. */
export interface CheckInputs {
  title?: string;
  specs: SpecInputs[];
  tests: Test[];
  results?: Matched;
  controls?: Controls;
  conformance?: ConformanceInputs;
  /** What reading the pins, the requirements files and the tests found. */
  findings: Finding[];
  baseline: Listed[];
  /** The levels at which `unmapped` and `gap` are findings. */
  levels: readonly Level[];
  failOnMustGap?: boolean;
}
