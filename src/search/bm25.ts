/** The terms of each field of one document. */
export type Fields = string[][];

/**
 * For each term, the documents that hold it, as pairs of a step from the last document and a score in hundredths.
 * They are text, so that loading an index parses only the few that a query asks for.
 */
export type Postings = [term: string, pairs: string][];

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** BM25F: the counts of the fields are weighted, each against the usual length of its field, and saturate together. */
export function buildPostings(documents: Fields[], weights: number[]): Postings {
  const usual = weights.map(
    (_, field) => documents.reduce((sum, fields) => sum + (fields[field]?.length ?? 0), 0) / documents.length,
  );
  const postings = new Map<string, { last: number; pairs: number[] }>();
  for (const [document, fields] of documents.entries()) {
    const counts = new Map<string, number>();
    for (const [field, terms] of fields.entries()) {
      const share = (weights[field] ?? 1) / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / (usual[field] || 1));
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + share);
    }
    for (const [term, count] of counts) {
      let posting = postings.get(term);
      if (!posting) postings.set(term, (posting = { last: 0, pairs: [] }));
      posting.pairs.push(document - posting.last, Math.ceil((100 * count) / (count + SATURATION)));
      posting.last = document;
    }
  }
  return [...postings].map(([term, { pairs }]) => [term, pairs.join()]);
}

export interface Ranking {
  /** Every document with a term of the query, best first. */
  hits: { document: number; score: number }[];
  /** What each term of the query is worth: its weight times its rarity. */
  worth: Map<string, number>;
}

export function rank(postings: Map<string, string>, size: number, query: Map<string, number>): Ranking {
  const scores = new Map<number, number>();
  const worth = new Map<string, number>();
  for (const [term, weight] of query) {
    const pairs = postings.get(term)?.split(',') ?? [];
    const holders = pairs.length / 2;
    const value = weight * Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
    worth.set(term, value);
    for (let at = 0, document = 0; at < pairs.length; at += 2) {
      document += Number(pairs[at]);
      scores.set(document, (scores.get(document) ?? 0) + (value * Number(pairs[at + 1])) / 100);
    }
  }
  const hits = [...scores].map(([document, score]) => ({ document, score }));
  return { hits: hits.sort((a, b) => b.score - a.score || a.document - b.document), worth };
}
