import { COUNT_MASK, ENTRY_SHIFT, IN_HEADING, IN_TITLE } from './postings.js';
import type { QueryTerm } from './query.js';
import type { IndexStore } from './store.js';

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.6;
const TITLE_WEIGHT = 2.5;
const HEADING_WEIGHT = 1;
/** Which terms an entry holds is kept as bits, so only this many of a question's terms are tracked. */
const TRACKED_TERMS = 31;

/** The BM25 score of every entry for some terms. */
export class Matches {
  private readonly scores: Float32Array;
  private readonly held: Int32Array;
  private readonly touched: number[] = [];
  private readonly bits = new Map<string, number>();

  constructor(
    private readonly store: IndexStore,
    terms: QueryTerm[],
  ) {
    const scores = new Float32Array(store.entryCount);
    const held = new Int32Array(store.entryCount);
    const perLength = (LENGTH_EFFECT * store.totals.entries) / Math.max(1, store.totals.length);
    for (const [rank, { term, weight }] of terms.toSorted((a, b) => b.weight - a.weight).entries()) {
      const bit = rank < TRACKED_TERMS ? 1 << rank : 0;
      this.bits.set(term, bit);
      for (const list of store.postings(term)) {
        for (let at = 0; at < list.length; at++) {
          const posting = list[at] as number;
          const entry = posting >>> ENTRY_SHIFT;
          if (store.fileOf(entry) === 0) continue;
          const count =
            (posting & COUNT_MASK) / (1 - LENGTH_EFFECT + perLength * store.lengthOf(entry)) +
            (posting & IN_TITLE ? TITLE_WEIGHT : 0) +
            (posting & IN_HEADING ? HEADING_WEIGHT : 0);
          const before = scores[entry] as number;
          if (before === 0) this.touched.push(entry);
          scores[entry] = before + (weight * count * (SATURATION + 1)) / (count + SATURATION);
          held[entry] = (held[entry] as number) | bit;
        }
      }
    }
    this.scores = scores;
    this.held = held;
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

  /** Tells whether one chunk of a file holds a term. */
  holder(file: number, chunk: number): (term: string) => boolean {
    const held = this.held[file + chunk] as number;
    return (term) => (held & (this.bits.get(term) ?? 0)) !== 0;
  }
}
