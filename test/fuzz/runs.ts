import fc from 'fast-check';

/** `npm run fuzz` makes a hundred times the runs. A failure prints its seed, and FUZZ_SEED repeats it. */
export const LONG = process.env.npm_lifecycle_event === 'fuzz';

export const TIMEOUT = LONG ? 3_600_000 : 60_000;

export const runs = (quick) => ({
  numRuns: LONG ? quick * 100 : quick,
  seed: Number(process.env.FUZZ_SEED ?? (LONG ? Date.now() : 2119)),
});

/** Any sequence of these pieces. */
export const soup = (pieces, maxLength = 40) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
