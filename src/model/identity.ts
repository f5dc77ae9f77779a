import type { Axis, Narrowing } from './cell.js';
import type { Level } from './requirement.js';

/** What was tested. It holds no time, host or path. A digest is the SHA-256 of RFC 8785 JSON, in hex. */
export interface Scenario {
  version: 1;
  /** All are null outside git. `changes` is the digest of what makes the tree dirty, if it is and that can be read. */
  subject: { commit: string | null; clean: boolean | null; changes: string | null };
  /** `requirements` and `mapping` are digests. A local spec has no commit, and a download has its hash instead. */
  specs: {
    name: string;
    commit: string | null;
    download?: string;
    sha256?: string;
    requirements: string;
    mapping: string;
    revisions?: { name: string; commit: string | null; download?: string; sha256?: string; requirements: string }[];
  }[];
  axes?: Axis[];
  /** The part that the verdicts and counts are about, where that is not the whole project. */
  narrowing?: Narrowing;
  /** The digest of the tests' `@covers` marks. */
  covers: string;
  policy: {
    levels: Level[];
    failOnMustGap: boolean;
    /** The digest of the accepted findings. */
    baseline: string;
    /** `skipped` means that it is configured, and that results were judged without it. */
    controls: { label: string; ids: string[] | null; expect: string | null; skipped: boolean }[];
    /** The digest of the other settings that bear on the check. */
    settings: string;
  };
}

export interface Identity {
  scenario: Scenario;
  scenarioFingerprint: string;
  /** Binds the fingerprint to the reports and the verdicts. Null without results. */
  executionDigest: string | null;
}

/** Every signed statement holds these very words, so they cannot change. */
export const SELF_ASSESSMENT =
  'This is a self-assessment by the project. It is neither a certification nor a claim of MCP-RES conformance.';
