import { InputError } from '../model/input-error.js';

export interface Paging {
  /** How many results to pass over. */
  offset?: number;
  limit?: number;
}

export interface Paged {
  /** How many results there are on all pages. */
  total: number;
  /** The `offset` of the next page, when there is one. */
  nextOffset?: number;
}

function requireCount(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least)) return;
  throw new InputError(`The ${name} is not a whole number of ${least} or more.`, {
    remedy: 'Give a number such as 20, or leave it out.',
  });
}

export function takePage<Item>(all: Item[], { offset = 0, limit }: Paging): Paged & { items: Item[] } {
  requireCount('offset', offset, 0);
  requireCount('limit', limit, 1);
  const end = offset + (limit ?? all.length);
  return { items: all.slice(offset, end), total: all.length, ...(end < all.length ? { nextOffset: end } : {}) };
}
