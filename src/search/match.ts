import { COUNT_MASK, ENTRY_SHIFT, IN_HEADING, IN_TITLE } from './postings.js';
import type { QueryTerm } from './query.js';
import type { IndexStore } from './store.js';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.8;
const TITLE_WEIGHT = 3;
const HEADING_WEIGHT = 1;
/** Which terms an entry holds is kept as bits, for this many of a question's weightiest terms. */
const TRACKED_TERMS = 128;

/** The BM25 score of every entry for some terms. */
export class Matches {
  private readonly scores: Float32Array;
  /** A run of words for each 32 terms, with a word for each entry. */
  private readonly held: Int32Array;
  private readonly touched: number[] = [];
  private readonly ranks = new Map<string, number>();

  constructor(
    private readonly store: IndexStore,
    terms: QueryTerm[],
  ) {
    this.scores = new Float32Array(store.entryCount);
    this.held = new Int32Array(store.entryCount * Math.ceil(Math.min(terms.length, TRACKED_TERMS) / 32));
    for (const [rank, { term, weight, kin = [] }] of terms.toSorted((a, b) => b.weight - a.weight).entries()) {
      if (rank < TRACKED_TERMS) this.ranks.set(term, rank);
      for (const list of store.postings(term)) this.add(list, weight, rank);
      for (const other of kin)
        for (const list of store.postings(other.term)) this.add(list, weight * other.share, rank);
    }
  }

  /** Files by the score of their best entry, the best first. It sorts only as far as it is read. */
  *files(hiddenFlags: number): Generator<number> {
    const { scores, store } = this;
    const seen = new Set<number>();
    const entries = hiddenFlags ? this.touched.filter((entry) => !(store.flagsOf(entry) & hiddenFlags)) : this.touched;
    let ceiling = Number.POSITIVE_INFINITY;
    let floor = entries.reduce((best, entry) => Math.max(best, scores[entry] as number), 0);
    for (let round = 0; ceiling > 0; round++, ceiling = floor) {
      floor = round < 8 ? floor * 0.7 : 0;
      const band = entries.filter((entry) => (scores[entry] as number) > floor && (scores[entry] as number) <= ceiling);
      for (const entry of band.sort((a, b) => (scores[b] as number) - (scores[a] as number))) {
        const file = store.fileOf(entry);
        if (!seen.has(file)) yield file;
        seen.add(file);
      }
    }
  }

  /** A file's chunks with their scores, the best first. */
  chunksOf(file: number): { chunk: number; score: number }[] {
    const chunks: { chunk: number; score: number }[] = [];
    for (let entry = file; this.store.fileOf(entry) === file; entry++) {
      chunks.push({ chunk: entry - file, score: this.scores[entry] as number });
    }
    return chunks.sort((a, b) => b.score - a.score);
  }

  /** Tells whether one chunk of a file holds a term or one of its kin. */
  holder(file: number, chunk: number): (term: string) => boolean {
    return (term) => {
      const rank = this.ranks.get(term);
      return rank !== undefined && ((this.held[this.heldAt(rank) + file + chunk] as number) & (1 << rank)) !== 0;
    };
  }

  private heldAt(rank: number): number {
    return (rank >>> 5) * this.store.entryCount;
  }

  /** An entry earns a term's weight once: by the term itself, or else by the first of its kin. */
  private add(postings: Uint32Array, weight: number, rank: number): void {
    const { scores, held, store, touched } = this;
    const perLength = (LENGTH_EFFECT * store.totals.entries) / Math.max(1, store.totals.length);
    const [from, bit] = rank < TRACKED_TERMS ? [this.heldAt(rank), 1 << rank] : [0, 0];
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      const entry = posting >>> ENTRY_SHIFT;
      const bits = held[from + entry] as number;
      if ((bits & bit) !== 0 || store.fileOf(entry) === 0) continue;
      const count =
        (posting & COUNT_MASK) / (1 - LENGTH_EFFECT + perLength * store.lengthOf(entry)) +
        (posting & IN_TITLE ? TITLE_WEIGHT : 0) +
        (posting & IN_HEADING ? HEADING_WEIGHT : 0);
      const before = scores[entry] as number;
      if (before === 0) touched.push(entry);
      scores[entry] = before + (weight * count * (SATURATION + 1)) / (count + SATURATION);
      held[from + entry] = bits | bit;
    }
  }
}
