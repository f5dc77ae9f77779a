import type { Result } from '../../model/result.js';
import { go } from './go.js';
import { either, type Namer } from './naming.js';
import { qualified } from './qualified.js';
import { rust } from './rust.js';
import { titled } from './titled.js';

/** Zig's runner writes `module.test.name`. */
const zig: Namer = (test) => ({
  keys: [test.name],
  fit({ result, files }) {
    const module = test.file.replace(/^.*\/|\.zig$/g, '');
    const spelt = ['test', 'decltest'].some((kind) =>
      `.${result.name}`.endsWith(`.${[module, ...test.groups, kind, test.name].join('.')}`),
    );
    return spelt && files?.includes(test.file) !== false ? { place: 2 } : undefined;
  },
});

/** By language. Any other goes by its titles. */
const NAMERS: Record<string, Namer | undefined> = {
  javascript: titled(true),
  python: qualified,
  java: qualified,
  kotlin: qualified,
  csharp: qualified,
  php: either(qualified, titled(false)),
  swift: qualified,
  cpp: either(qualified, titled(false)),
  ruby: either(qualified, titled(false)),
  zig: either(zig, titled(false)),
  go,
  rust,
};

const BY_TITLES = titled(false);

export function namerOf(language: string): Namer {
  return NAMERS[language] ?? BY_TITLES;
}

/** Whether the repeats of one name in a report are attempts that ended in a pass, and not twins. */
export function passedOnRetry(language: string, repeats: Result[]): boolean {
  const outcomes = new Set(repeats.map(({ outcome }) => outcome));
  // pytest-rerunfailures writes each failed attempt as a pass.
  if (language === 'python') return repeats.length > 1 && outcomes.size === 1 && outcomes.has('passed');
  return language === 'go' && repeats.at(-1)?.outcome === 'passed' && outcomes.has('failed');
}
