const BATCH = 32_000;

/** Like `map`, but each result is made only when it is needed, and so can be collected before the next. */
export function* lazily<Item, Result>(items: Iterable<Item>, make: (item: Item) => Result): Generator<Result> {
  for (const item of items) yield make(item);
}

/** The UTF-8 of all pieces, with no string ever holding the whole. */
export function encode(pieces: Iterable<string>): Buffer[] {
  const batches: Buffer[] = [];
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < BATCH) continue;
    batches.push(Buffer.from(text));
    text = '';
  }
  return [...batches, Buffer.from(text)];
}
