import type { FileInfo } from '../memory/library.js';
import type { Note } from '../memory/note.js';
import { type Passage, passagesOf } from './passages.js';
import { coverage, isAdvice, isMatched, type Query, totalWeight } from './query.js';
import { nameTermsOf } from './terms.js';
import { ANSWER_SIGNS } from './vocabulary.js';

/** How well a passage fits a question. The numbers are shares of the weight of the question's matched terms. */
export interface Fit {
  passage: Passage;
  /** What it holds beyond the page's title, which any line of the page is about. */
  own: number;
  /** What it repeats of the title. */
  repeats: number;
  /** What only its headings hold. */
  context: number;
  /** What it, its headings and the title hold together. */
  covers: number;
  /** The neighbours in the question that stand close together in it. */
  near: number;
  /** It holds the kind of thing that was asked for: a date, an amount or steps. */
  hasExpected: boolean;
  /** For each term of the question, how far it, its headings or the title hold it. */
  held: number[];
}

const NEAR_TERMS = 3;

/** Measures passages against one question. */
export class Fitter {
  /** The weight of the question's matched terms. */
  readonly weight: number;
  /** How much of the question those are. */
  readonly matchedShare: number;
  private readonly shares: number[];
  /** For a term of a page, the terms of the question that it stands for, and how far. */
  private readonly credits = new Map<string, { slot: number; credit: number }[]>();
  private readonly fitted = new Map<Passage[], Fit[]>();

  constructor(readonly query: Query) {
    this.weight = Math.max(...query.wordings.map(({ terms }) => totalWeight(terms.filter(isMatched)))) || 1;
    const matched = new Set(query.terms.filter(isMatched).map(({ term }) => term));
    this.matchedShare = coverage(query, (term) => matched.has(term));
    this.shares = query.terms.map(({ weight }) => weight / this.weight);
    for (const [slot, { term, kin = [] }] of query.terms.entries()) {
      for (const { term: form, share: credit } of [{ term, share: 1 }, ...kin])
        this.credits.set(form, [...(this.credits.get(form) ?? []), { slot, credit }]);
    }
  }

  /** The fit of each passage of one chunk, in the order in which they were written. */
  chunk(page: FileInfo, note: Note, chunk: number): Fit[] {
    const passages = passagesOf(note, chunk);
    let fits = this.fitted.get(passages);
    if (!fits) {
      const title = this.holding(nameTermsOf(page));
      const wantsSteps = this.query.expects === 'steps';
      fits = passages
        .flatMap((passage) => (wantsSteps ? passage : (passage.items ?? passage)))
        .map((passage) => this.fit(passage, title));
      this.fitted.set(passages, fits);
    }
    return fits;
  }

  /** The share of the question that a test accepts. */
  share(has: (term: string) => boolean): number {
    return this.query.terms.reduce((sum, { term }, slot) => sum + (has(term) ? (this.shares[slot] as number) : 0), 0);
  }

  /** The share of the question that a name holds, and the share of the name that the question holds. */
  name(terms: string[]): { asked: number; whole: number } {
    const asked = this.holding(terms).reduce((sum, credit, slot) => sum + credit * (this.shares[slot] as number), 0);
    return { asked, whole: asked && terms.filter((term) => this.credits.has(term)).length / terms.length };
  }

  private holding(terms: string[], places?: number[]): number[] {
    const held = this.shares.map(() => 0);
    for (let at = 0; at < terms.length; at++) {
      const credits = this.credits.get(terms[at] as string);
      if (!credits) continue;
      for (const { slot, credit } of credits) {
        held[slot] = Math.max(held[slot] as number, credit);
        places?.push(at, slot);
      }
    }
    return held;
  }

  /** `places` holds a position and a slot for each match, in the order of the positions. */
  private nearness(places: number[]): number {
    const pairs = new Set<number>();
    for (let a = 0; a < places.length; a += 2) {
      for (let b = a + 2; (places[b] as number) - (places[a] as number) <= NEAR_TERMS; b += 2) {
        const [first, second] = [places[a + 1] as number, places[b + 1] as number];
        if (Math.abs(first - second) === 1) pairs.add(Math.min(first, second));
      }
    }
    let near = 0;
    for (const slot of pairs) near += Math.min(this.shares[slot] as number, this.shares[slot + 1] as number);
    return near;
  }

  private fit(passage: Passage, title: number[]): Fit {
    const places: number[] = [];
    const held = this.holding(passage.terms, places);
    const around = passage.contextTerms.length > 0 ? this.holding(passage.contextTerms) : title;
    const { expects } = this.query;
    const hasExpected =
      expects !== undefined &&
      (ANSWER_SIGNS[expects].test(passage.text) || (expects === 'steps' && passage.contextTerms.some(isAdvice)));
    const fit = { passage, own: 0, repeats: 0, context: 0, covers: 0, near: this.nearness(places), hasExpected, held };
    for (let slot = 0; slot < held.length; slot++) {
      const share = this.shares[slot] as number;
      const inText = held[slot] as number;
      const inTitle = title[slot] as number;
      const anywhere = Math.max(inText, inTitle, around[slot] as number);
      fit.own += share * Math.max(0, inText - inTitle);
      fit.repeats += share * Math.min(inText, inTitle);
      fit.context += share * (anywhere - Math.max(inText, inTitle));
      fit.covers += share * anywhere;
      held[slot] = anywhere;
    }
    return fit;
  }
}
