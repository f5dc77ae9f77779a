/** Orders by UTF-16 code unit, so that output is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

let lastKeys: [own: string[], sorted: string[]] = [[], []];

/** The items of a long list mostly have the same keys, which are then sorted once. */
export function sortedKeys(value: object): readonly string[] {
  const keys = Object.keys(value);
  const isSame = keys.length === lastKeys[0].length && keys.every((key, at) => key === lastKeys[0][at]);
  if (!isSame) lastKeys = [keys, keys.toSorted()];
  return lastKeys[1];
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  // Until it is optimised, `for … of` is several times slower.
  (Array.isArray(items) ? (items as Item[]) : [...items]).forEach((item) => addTo(groups, keyOf(item), item));
  return groups;
}

/** For lists that grow with the input: as the arguments of one call, 120,000 items overflow the stack. */
export function addAll<Item>(list: Item[], items: Iterable<Item>): void {
  for (const item of items) list.push(item);
}

export const highest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), -Infinity);

/** Makes a function that computes one value for each key. */
export function cache<Key, Value>(): (key: Key, compute: () => Value) => Value {
  const known = new Map<Key, Value>();
  return (key, compute) => known.get(key) ?? (known.set(key, compute()).get(key) as Value);
}

/** The items by a key. Of several with one key, the last stays. */
export function indexBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item> {
  const index = new Map<Key, Item>();
  items.forEach((item) => index.set(keyOf(item), item));
  return index;
}

/** `compute`, which then runs once for each key. */
export function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as Value);
}
