import { foldPath } from '../markdown/fingerprint.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, isConflictCopy, tierOf } from '../memory/names.js';
import { linkTarget } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { restingReason, sourceState } from '../memory/source-state.js';
import { Matches } from './match.js';
import { coverage, type Query } from './query.js';
import type { Reader } from './reader.js';
import { RAW_ENTRY } from './store.js';
import { termsOf } from './terms.js';

export interface Filters {
  type?: string[];
  tag?: string[];
  folder?: string;
  since?: string;
  until?: string;
}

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
  /** The question names its title or an alias. */
  named: boolean;
  /** The page whose link led here. */
  via?: Hit;
}

export interface Ranking {
  hits: Hit[];
  /** How many confidential files would have been among the best. */
  withheld: number;
  /** Raw files among the best that are not ingested yet. */
  pending: string[];
}

const CANDIDATES = 40;
const NAMED_BOOST = 0.6;
const SECOND_CHUNK_SHARE = 0.1;
const FOLLOWED_PAGES = 4;
const FOLLOWED_LINKS = 40;
const LINK_SHARE = 0.55;
const LINK_COMPLEMENT_SHARE = 0.9;
const MAP_FACTOR = 0.4;
const STALE_FACTOR = 0.5;
const MISSING_PHRASE_FACTOR = 0.3;
const NOTICED_RANKS = 5;

export function passes(page: FileInfo, { type, tag, folder, since, until }: Filters): boolean {
  const hasTag = (wanted: string): boolean =>
    (page.tags ?? []).some((own) => `${own}/`.startsWith(`${wanted.replace(/^#/, '').toLowerCase()}/`));
  const day = page.date ?? page.lastConfirmed;
  const within =
    folder &&
    `/${foldPath(folder)
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\/$/g, '')}/`;
  return (
    (!type?.length || type.some((wanted) => wanted.toLowerCase() === page.type)) &&
    (!tag?.length || tag.every(hasTag)) &&
    (!within || [page.path, page.raw ?? ''].some((path) => `/${foldPath(path)}`.includes(within))) &&
    (!since || (day !== undefined && day >= since.slice(0, day.length))) &&
    (!until || (day !== undefined && day <= until))
  );
}

/** Matches a question, follows links from the best pages, and ranks what it finds. */
class Ranker {
  readonly result: Ranking = { hits: [], withheld: 0, pending: [] };
  private readonly hits = new Map<string, Hit>();
  private readonly matches: Matches;
  private readonly weights: Map<string, number>;

  constructor(
    private readonly reader: Reader,
    private readonly query: Query,
    private readonly filters: Filters,
  ) {
    this.matches = new Matches(reader.index.store, query.terms);
    this.weights = new Map(query.terms.map(({ term, weight }) => [term, weight]));
  }

  match(count: number): void {
    const { index, audience } = this.reader;
    for (const id of this.matches.files(audience.raw ? 0 : RAW_ENTRY)) {
      this.admit(index.store.info(id));
      if (this.hits.size >= count) break;
    }
  }

  /** Puts first the pages whose whole name is the question, which finds even a title made of stop words. */
  matchWholeName(question: string): void {
    const { index } = this.reader;
    const top = this.best()[0]?.score ?? 0;
    for (const page of [...index.lookup(KEYS.name(question)), ...index.lookup(KEYS.file(question))]) {
      const hit = page.area === 'page' ? this.admit(page) : undefined;
      if (hit)
        Object.assign(hit, { named: true, score: top + hit.score * 0.1 + (tierOf(page.type) === 'L2' ? 0.5 : 1) });
    }
  }

  requirePhrases(): void {
    if (this.query.phrases.length === 0) return;
    for (const hit of this.hits.values()) {
      const text = hit.places.map(({ file }) => foldQuote(this.reader.knowledge.note(file.path)?.text ?? '')).join(' ');
      if (!this.query.phrases.every((phrase) => text.includes(phrase))) hit.score *= MISSING_PHRASE_FACTOR;
    }
  }

  follow(): void {
    const { knowledge } = this.reader;
    const seeds = this.best()
      .slice(0, FOLLOWED_PAGES)
      .map((hit) => ({ hit, score: hit.score }));
    const top = seeds[0]?.score ?? 0;
    for (const { hit: seed, score } of seeds) {
      const targets = new Set(knowledge.note(seed.page.path)?.links.map((link) => link.target));
      for (const target of [...targets].slice(0, FOLLOWED_LINKS)) {
        const page = knowledge.resolve(target, seed.page.path);
        const hit = page?.area === 'page' && page.path !== seed.page.path ? this.admit(page) : undefined;
        if (!hit || tierOf(hit.page.type) === 'maps') continue;
        const complement = coverage(this.query, (term) => hit.holds(term) && !seed.holds(term));
        const share = (LINK_SHARE + LINK_COMPLEMENT_SHARE * complement) / Math.max(1, targets.size / 4) ** 0.3;
        const reached = Math.min(score * 0.99, score * share * (score / top) + hit.score * 0.15);
        if (reached > hit.score) Object.assign(hit, { score: reached, via: seed });
      }
    }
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
      hit = { page, score: 0, places: [], holds: () => false, named: false };
      this.hits.set(page.path, hit);
      this.addPlace(hit, page);
    }
    if (!hit.places.some((place) => place.file.path === file.path)) this.addPlace(hit, file);
    return hit;
  }

  private addPlace(hit: Hit, file: FileInfo): void {
    const id = this.reader.index.store.idOf(file.path) as number;
    const chunks = this.matches.chunksOf(id);
    hit.places.push({ file, chunks });
    const naming = this.nameWeight(hit.page);
    const isMap = tierOf(hit.page.type) === 'maps' || isConflictCopy(file.path);
    const matched = (chunks[0]?.score ?? 0) + SECOND_CHUNK_SHARE * (chunks[1]?.score ?? 0);
    const score = (matched + NAMED_BOOST * naming) * (isMap ? MAP_FACTOR : 1);
    if (score > hit.score)
      Object.assign(hit, { score, named: naming > 0, holds: this.matches.holder(id, chunks[0]?.chunk ?? 0) });
  }

  /** The weight of the page's longest name that the question holds in full. */
  private nameWeight(page: FileInfo): number {
    let best = 0;
    for (const name of [page.title, ...(page.aliases ?? [])]) {
      const weights = [...new Set(termsOf(name.replace(/\s*\(.*\)$/, '')))].map((term) => this.weights.get(term) ?? 0);
      if (!weights.includes(0))
        best = Math.max(
          best,
          weights.reduce((sum, weight) => sum + weight, 0),
        );
    }
    return best;
  }
}

export function rank(reader: Reader, question: string, query: Query, top: number, filters: Filters = {}): Ranking {
  const ranker = new Ranker(reader, query, filters);
  ranker.match(Math.max(CANDIDATES, top));
  ranker.requirePhrases();
  ranker.matchWholeName(question);
  ranker.follow();
  ranker.preferSuccessors();
  return { ...ranker.result, hits: ranker.best().slice(0, top) };
}
