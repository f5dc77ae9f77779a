import { describe, expect, it } from 'vitest';
import { pluck } from './extract.js';

const contextsOf = pluck('context');

describe('context', () => {
  it('names the condition that an "otherwise" answers', async () => {
    const page = 'A hub:\n- if it is full:\n  - MUST refuse\n- MAY hum\n- otherwise:\n  - MUST accept\n';
    expect(await contextsOf(page)).toEqual([undefined, undefined, 'if it is full:']);
  });

  it('reaches back past a run of pronouns', async () => {
    expect(await contextsOf('A frame has a tag. It MUST be short. It MAY be empty.')).toEqual([
      'A frame has a tag.',
      'A frame has a tag.',
    ]);
  });

  it('is the sentence before, for a sentence that is said twice in one place', async () => {
    const page = 'A tag can be bad. Hubs MUST send 400.\n\nA size can be bad. Hubs MUST send 400.';
    expect(await contextsOf(page)).toEqual(['A tag can be bad.', 'A size can be bad.']);
  });

  it('explains a bare noun by its own paragraph, or one that names it', async () => {
    expect(await contextsOf('Hubs count. The value MUST be even.')).toEqual(['Hubs count.']);
    expect(await contextsOf('Tags have values.\n\nThe value MUST be even.')).toEqual(['Tags have values.']);
  });

  it.each([
    'Hubs are old. Software MUST hum.',
    'Hubs are old. The SDK MUST hum.',
    'Hubs are old.\n\nThe value MUST be even.',
    'Hubs are old.\n\n- size integer, REQUIRED',
  ])('is left out where it would be noise: %j', async (page) => {
    expect(await contextsOf(page)).toEqual([undefined]);
  });
});

it.each([
  'A hub MUST set `tag` in one of the following forms:\n\n- short\n- long',
  'A hub MUST follow one of these patterns:\n\n- If it is full, it MUST wait.\n- When it is idle, it MUST hum.',
])('values and cases are no alternatives: %j', async (page) => {
  expect(new Set(await pluck('anyOf')(page))).toEqual(new Set([undefined]));
});
