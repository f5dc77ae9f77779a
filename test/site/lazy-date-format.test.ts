import { expect, it } from 'vitest';
import { LazyDateTimeFormat } from '../../site/lazy-date-format.js';

it('formats as Intl does', () => {
  const given = ['en-GB', { hour: '2-digit', minute: '2-digit', timeZone: 'UTC' }];
  const lazy = new LazyDateTimeFormat(...given);
  expect(lazy.format(90_000)).toBe('00:01');
  expect(lazy.resolvedOptions()).toEqual(new Intl.DateTimeFormat(...given).resolvedOptions());
});

it('makes no format until it is used', () => {
  const lazy = new LazyDateTimeFormat('en', { timeZone: 'Nowhere' });
  expect(() => lazy.format(0)).toThrow(RangeError);
});
