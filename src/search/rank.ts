import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, isConflictCopy, tierOf } from '../memory/names.js';
import { linkTarget } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { restingReason, sourceState } from '../memory/source-state.js';
import { type Filters, passes } from './filters.js';
import { type Fit, Fitter } from './fit.js';
import { Matches } from './match.js';
import type { Query } from './query.js';
import type { Reader } from './reader.js';
import { RAW_ENTRY } from './store.js';
import { termsOf } from './terms.js';

/** A file that matched, with its chunks in the order of their scores. */
export interface Place {
  file: FileInfo;
  chunks: { chunk: number; score: number }[];
}

export interface Hit {
  page: FileInfo;
  score: number;
  /** The page itself, and for a source page its raw text. */
  places: Place[];
  /** Whether its best chunk holds a term. */
  holds: (term: string) => boolean;
  /** The share of the question that is its whole title or a whole alias. */
  named: number;
  /** The share of the question that its best line covers, where it was read. */
  answered: number;
  /** How strongly links tie it to one of the best pages, from 0 to 1. */
  tie: number;
}

export interface Ranking {
  hits: Hit[];
  /** How many confidential files would have been among the best. */
  withheld: number;
  /** Raw files among the best that are not ingested yet. */
  pending: string[];
  /** What it measured passages with. It remembers those that it read. */
  fitter: Fitter;
}

const CANDIDATES = 30;
const SECOND_CHUNK_SHARE = 0.1;
/** What a name adds, by the share of the question that it holds and by the share of it that the question holds. */
const ASKED_NAME_BONUS = 0.2;
const WHOLE_NAME_BONUS = 0.3;
const WHOLE_NAME_EXPONENT = 1.5;

/** "Smart Zone vs. Dumb Zone" and "MAST — a taxonomy of failures" each hold two names. */
const NAME_DIVIDER = / (?:vs\.?|—|\/) /;

/** The best pages are read, and gain by what their best line holds. */
const READ_PAGES = 10;
const MIN_READ_SHARE = 0.6;
const LINE_BONUS = 0.45;
const NEAR_BONUS = 0.3;
const EXPECTED_BONUS = 0.4;
/** How much of what a chunk holds is taken to stand in one line, where it is not read. */
const UNREAD_FOCUS = 0.7;

/** A link draws a page part of the way to the score of the page that links to it. */
const FOLLOWED_PAGES = 4;
const FOLLOWED_LINKS = 40;
const LINK_PULL = 0.6;
const LINE_PULL = 0.8;
const COMPLEMENT_PULL = 1;
const BACKLINK_PULL = 3;
const LEAST_NEED = 0.2;
const NEED_SLOPE = 4;
const MAX_PULL = 0.95;
const SEED_EXPONENT = 1.5;
const CROWD_EXPONENT = 0.28;
const UNLINKED_PULL = 0.2;

const MAP_FACTOR = 0.4;
/** A saved answer repeats its question word for word, and is no evidence of its own. */
const SAVED_ANSWER_FACTOR = 0.45;
const STALE_FACTOR = 0.5;
const MISSING_PHRASE_FACTOR = 0.3;
const NOTICED_RANKS = 5;

function isSavedAnswer({ type }: FileInfo): boolean {
  return type === 'query' || type === 'synthesis';
}

function standingFactor(file: FileInfo): number {
  if (isSavedAnswer(file)) return SAVED_ANSWER_FACTOR;
  return tierOf(file.type) === 'maps' || isConflictCopy(file.path) ? MAP_FACTOR : 1;
}

/** Matches a question, follows links from the best pages, and ranks what it finds. */
class Ranker {
  readonly result: Ranking;
  private readonly hits = new Map<string, Hit>();
  private readonly matches: Matches;
  private readonly fitter: Fitter;
  /** The best score of any entry, which is the scale of every bonus. */
  private scale = 0;

  constructor(
    private readonly reader: Reader,
    private readonly query: Query,
    private readonly filters: Filters,
  ) {
    this.matches = new Matches(reader.index.store, query.terms);
    this.fitter = new Fitter(query);
    this.result = { hits: [], withheld: 0, pending: [], fitter: this.fitter };
  }

  match(count: number): void {
    const { index, audience } = this.reader;
    for (const id of this.matches.files(audience.raw ? 0 : RAW_ENTRY)) {
      this.admit(index.store.info(id));
      if (this.hits.size >= count) break;
    }
  }

  /** Words that meet in one line say more than the same words spread over a page. */
  read(): void {
    const { fitter } = this;
    const hits = this.best();
    const least = (hits[0]?.score ?? 0) * MIN_READ_SHARE;
    for (const [at, hit] of hits.entries()) {
      const fits =
        at < READ_PAGES && hit.score >= least ? this.fitsOf(hit).filter((fit) => !fit.passage.isPointer) : [];
      const unread = fits.length > 0 ? 0 : UNREAD_FOCUS * LINE_BONUS * fitter.share(hit.holds);
      hit.answered = fits.reduce((best, fit) => Math.max(best, fit.covers * fitter.matchedShare), 0);
      const line = fits.reduce((best, fit) => Math.max(best, LINE_BONUS * fit.covers + NEAR_BONUS * fit.near), unread);
      const expected = fits.reduce((best, fit) => (fit.hasExpected ? Math.max(best, fit.covers) : best), 0);
      hit.score += (line * fitter.weight + EXPECTED_BONUS * expected * this.scale) * standingFactor(hit.page);
    }
  }

  /** Puts first the pages whose whole name is the question, which finds even a title made of stop words. */
  matchWholeName(question: string): void {
    const { index } = this.reader;
    const top = this.best()[0]?.score ?? 0;
    for (const page of [...index.lookup(KEYS.name(question)), ...index.lookup(KEYS.file(question))]) {
      const hit = page.area === 'page' && !isSavedAnswer(page) ? this.admit(page) : undefined;
      if (hit) Object.assign(hit, { named: 1, score: top + hit.score * 0.1 + (tierOf(page.type) === 'L2' ? 0.5 : 1) });
    }
  }

  requirePhrases(): void {
    if (this.query.phrases.length === 0) return;
    for (const hit of this.hits.values()) {
      const text = hit.places.map(({ file }) => foldQuote(this.reader.knowledge.note(file.path)?.text ?? '')).join(' ');
      if (!this.query.phrases.every((phrase) => text.includes(phrase))) hit.score *= MISSING_PHRASE_FACTOR;
    }
  }

  /** Raises the neighbours of the best pages, and most those that hold the words which these lack. */
  follow(): void {
    const seeds = this.best()
      .slice(0, FOLLOWED_PAGES)
      .map((hit) => ({ hit, score: hit.score }));
    // Where one line covers the whole question, little is left to look for elsewhere.
    const need = Math.min(1, LEAST_NEED + NEED_SLOPE * (1 - Math.min(1, seeds[0]?.hit.answered ?? 0)));
    const raised = new Map<Hit, number>();
    for (const { hit: seed, score } of seeds) {
      const trust = need * (score / (seeds[0]?.score ?? score)) ** SEED_EXPONENT;
      const linked = this.linksOf(seed);
      const linking = this.reader.index.idsOf(KEYS.link(seed.page.path));
      for (const hit of this.hits.values()) {
        if (hit === seed || tierOf(hit.page.type) === 'maps') continue;
        const complement = this.fitter.share((term) => hit.holds(term) && !seed.holds(term));
        const line = linked.get(hit);
        const linksBack = linking.has(this.reader.index.store.idOf(hit.page.path) as number);
        const pull =
          line === undefined
            ? complement * (linksBack ? BACKLINK_PULL / linking.size ** CROWD_EXPONENT : UNLINKED_PULL)
            : (LINK_PULL + LINE_PULL * line + COMPLEMENT_PULL * complement) / linked.size ** CROWD_EXPONENT;
        const reached = hit.score + Math.max(0, score - hit.score) * Math.min(MAX_PULL, pull * trust);
        raised.set(hit, Math.max(raised.get(hit) ?? 0, reached));
        hit.tie = Math.max(hit.tie, Math.min(MAX_PULL, line === undefined && !linksBack ? 0 : pull * trust));
      }
    }
    for (const [hit, score] of raised) hit.score = score;
  }

  /** A superseded page hands its place to its successor and follows it. */
  preferSuccessors(): void {
    const { knowledge } = this.reader;
    for (const hit of this.hits.values()) {
      if (!hit.page.stale) continue;
      for (const name of knowledge.note(hit.page.path)?.list('superseded_by') ?? []) {
        const page = knowledge.resolve(linkTarget(name), hit.page.path);
        const successor = page && this.admit(page);
        if (successor) successor.score = Math.max(successor.score, hit.score);
      }
      hit.score *= STALE_FACTOR;
    }
  }

  best(): Hit[] {
    return [...this.hits.values()]
      .filter((hit) => hit.score > 0)
      .sort((a, b) => b.score - a.score || compareText(a.page.path, b.page.path));
  }

  /** Raw text counts for its source page. */
  private admit(file: FileInfo): Hit | undefined {
    const { reader, result } = this;
    const { asOf } = reader.knowledge.viewpoint;
    const isNoticed = this.hits.size < NOTICED_RANKS;
    if (file.problem) return undefined;
    if (reader.isWithheld(file)) {
      if (isNoticed) result.withheld++;
      return undefined;
    }
    const source = file.area === 'raw' ? sourceState(reader.knowledge, file) : undefined;
    const page = source ? source.page : file;
    if (!page && isNoticed && !restingReason(file)) result.pending.push(file.path);
    if (!page || source?.as === 'copy' || page.retracted || (asOf && (page.date ?? '') > asOf)) return undefined;
    if (!passes(page, this.filters)) return undefined;
    let hit = this.hits.get(page.path);
    if (!hit) {
      hit = { page, score: 0, places: [], holds: () => false, named: 0, answered: 0, tie: 0 };
      this.hits.set(page.path, hit);
      this.addPlace(hit, page);
    }
    if (!hit.places.some((place) => place.file.path === file.path)) this.addPlace(hit, file);
    return hit;
  }

  private addPlace(hit: Hit, file: FileInfo): void {
    const id = this.reader.index.store.idOf(file.path) as number;
    const chunks = this.matches.chunksOf(id);
    const matched = (chunks[0]?.score ?? 0) + SECOND_CHUNK_SHARE * (chunks[1]?.score ?? 0);
    this.scale = Math.max(this.scale, matched);
    const { bonus, named } = this.naming(hit.page);
    const score = (matched + bonus) * standingFactor(file.area === 'page' ? file : hit.page);
    if (score <= hit.score) hit.places.push({ file, chunks });
    else {
      hit.places.unshift({ file, chunks });
      Object.assign(hit, { score, named, holds: this.matches.holder(id, chunks[0]?.chunk ?? 0) });
    }
  }

  /** What the page's title or its best alias adds. A remark in brackets, as in "Mercury (planet)", need not be said. */
  private naming({ title, aliases = [] }: FileInfo): { bonus: number; named: number } {
    const naming = { bonus: 0, named: 0 };
    const parts = title.split(NAME_DIVIDER);
    for (const name of [title, ...(parts.length === 2 ? parts : []), ...aliases]) {
      const { asked, whole } = this.fitter.name(termsOf(name.replace(/\s*\(.*\)$/, '')));
      const bonus = ASKED_NAME_BONUS * asked * this.fitter.weight + WHOLE_NAME_BONUS * this.scale;
      naming.bonus = Math.max(naming.bonus, bonus * whole ** WHOLE_NAME_EXPONENT);
      if (whole === 1) naming.named = Math.max(naming.named, asked * this.fitter.matchedShare);
    }
    return naming;
  }

  /** The passages of a page's best chunk. */
  private fitsOf({ page, places: [place] }: Hit): Fit[] {
    const note = this.reader.knowledge.note(place?.file.path);
    return note ? this.fitter.chunk(page, note, place?.chunks[0]?.chunk ?? 0) : [];
  }

  /** The pages that a page links to, each with the share of the question that the line of its link covers. */
  private linksOf(seed: Hit): Map<Hit, number> {
    const { knowledge } = this.reader;
    const links = knowledge.note(seed.page.path)?.links ?? [];
    const fits = links.length > 0 && seed.places[0]?.file === seed.page ? this.fitsOf(seed) : [];
    const lineOf = (at: number): number =>
      fits.reduce(
        (best, { passage: { block }, covers }) => (block.start <= at && at < block.end ? Math.max(best, covers) : best),
        0,
      );
    const lines = new Map<string, number>();
    for (const { target, start } of links) lines.set(target, Math.max(lines.get(target) ?? 0, lineOf(start)));
    const linked = new Map<Hit, number>();
    for (const [target, line] of [...lines].sort((a, b) => b[1] - a[1]).slice(0, FOLLOWED_LINKS)) {
      const page = knowledge.resolve(target, seed.page.path);
      const hit = page?.area === 'page' && page.path !== seed.page.path ? this.admit(page) : undefined;
      if (hit) linked.set(hit, line);
    }
    return linked;
  }
}

export function rank(reader: Reader, question: string, query: Query, top: number, filters: Filters = {}): Ranking {
  const ranker = new Ranker(reader, query, filters);
  ranker.match(Math.max(CANDIDATES, top));
  ranker.read();
  ranker.requirePhrases();
  ranker.matchWholeName(question);
  ranker.follow();
  ranker.preferSuccessors();
  return { ...ranker.result, hits: ranker.best().slice(0, top) };
}
