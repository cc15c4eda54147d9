/**
 * A claim is compared with those that arrived before it, as far as its copy of the vault holds them. So each source
 * page notes which arrival it `follows`. Once two copies are joined, whatever lies between the two is `unseen`.
 */
import type { PropertyValue } from '../markdown/frontmatter.js';
import { plainText } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import { latest } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import type { Note } from '../memory/note.js';
import { LOG_FILE } from '../vault/vault.js';
import type { Draft } from './draft.js';

/** What the first source of a vault follows. It sorts before every time. */
const NOTHING = '0';
/** The latest arrival is sought among so many last entries of the log, and in so many characters. */
const LOG_ENTRIES = 10;
const LOG_TAIL = 100_000;
const READINGS_KEPT = 6;

const latestInDraft = new WeakMap<Draft, string>();

/** The times at which a page brought claims, the earliest first. One that two copies ingested has both their times. */
export function arrivalsOf(page: Note): string[] {
  const times = [...page.list('ingested'), ...page.list('also_ingested'), ...page.claims.map(({ arrived }) => arrived)];
  return page.isRecord ? [...new Set(times)].sort() : [];
}

/** The pages of the last ingests in the log, or nothing where a join, an undo or a new title may hide the latest. */
function lastLogged(knowledge: Knowledge): Note[] | undefined {
  const tail = knowledge.note(LOG_FILE)?.text.slice(-LOG_TAIL) ?? '';
  const entries = [...tail.matchAll(/^## \[[\d-]+\] (ingest|lint) \| (?!private-)(.*)/gm)];
  const pages = entries
    .slice(-LOG_ENTRIES)
    .map(([, operation, title = '']) => (operation === 'ingest' ? knowledge.pages(KEYS.name(plainText(title))) : []));
  return pages.at(-1)?.some((page) => page.isRecord) ? pages.flat() : undefined;
}

/** Asks the log first, since reading every source page would make one ingest cost more as the vault grows. */
function latestArrival(knowledge: Knowledge): string {
  const pages = new Set(lastLogged(knowledge) ?? knowledge.pages(KEYS.type('source')));
  return latest([...pages].filter(isOnTimeline).flatMap(arrivalsOf)) ?? NOTHING;
}

function isOnTimeline(page: Note): boolean {
  return page.list('follows').length > 0;
}

/** Notes on a source page that has just been read which arrival was the latest before it. */
export function noteArrival(draft: Draft, path: string): void {
  const page = draft.note(path) as Note;
  const old = draft.before.note(path);
  const arrival = arrivalsOf(page).at(-1);
  if (!arrival || (old && arrivalsOf(old).includes(arrival))) return;
  const previous = latestInDraft.get(draft) ?? latestArrival(draft.before);
  latestInDraft.set(draft, latest([previous, arrival]) as string);
  // Under `--today` a source can arrive before the latest one, which must not look like the work of another copy.
  if (previous < arrival)
    draft.setProperties(path, { follows: [...page.list('follows'), previous].slice(-READINGS_KEPT) });
}

/** Whether a claim that is being compared again has met the other one already. */
export function hasMet(claim: Claim, other: Claim): boolean {
  const { note } = claim;
  const apart = note.value('matched_apart');
  return apart !== undefined && claim.arrived <= apart && !note.list('unseen').includes(other.arrived);
}

/** Removes the notes of a second comparison from the pages on which a draft ends it. */
export function closeComparisons(draft: Draft): void {
  for (const path of draft.changedPaths) {
    const page = draft.vault.areaOf(path) === 'page' ? draft.note(path) : undefined;
    const apart = page?.value('matched_apart');
    if (apart && (page?.value('matched') ?? '') >= apart)
      draft.setProperties(path, { matched_apart: undefined, unseen: undefined });
  }
}

interface Arrival {
  time: string;
  page: Note;
  /** The earlier arrivals that its copy of the vault did not hold. */
  unseen: Arrival[];
}

function timeline(pages: Note[]): Arrival[] {
  const arrivals = pages
    .flatMap((page) => arrivalsOf(page).map((time): Arrival => ({ time, page, unseen: [] })))
    .sort((a, b) => (a.time < b.time ? -1 : 1));
  for (const [index, arrival] of arrivals.entries()) {
    const stated = arrival.page.list('follows').filter((time) => time <= arrival.time);
    const follows = stated.sort().at(-1) ?? arrival.time;
    let first = index;
    while (first > 0 && (arrivals[first - 1] as Arrival).time > follows) first--;
    const inherited = arrivals[first - 1]?.time === follows ? (arrivals[first - 1] as Arrival).unseen : [];
    arrival.unseen = [...inherited, ...arrivals.slice(first, index)];
  }
  return arrivals;
}

/** For each source page that missed earlier arrivals, the properties that have it compared with those and no others. */
export function missedArrivals(pages: Note[]): Map<Note, Record<string, PropertyValue>> {
  const arrivals = timeline(pages.filter(isOnTimeline));
  const missed = new Map<Note, { follows: string[]; unseen: string[] }>();
  for (const { page, time, unseen } of arrivals) {
    const others = unseen.filter((other) => other.page !== page);
    if (others.length === 0) continue;
    const found = missed.get(page) ?? { follows: [], unseen: [] };
    // A page that follows its own time has missed nothing, and passes nothing on.
    found.follows.push(time);
    if (time <= (page.value('matched_apart') ?? page.value('matched') ?? '') || page.value('matched_through'))
      found.unseen.push(...others.flatMap((other) => arrivalsOf(other.page).filter((at) => at <= other.time)));
    missed.set(page, found);
  }
  return new Map([...missed].map(([page, { follows, unseen }]) => [page, reopened(page, follows, unseen)]));
}

function reopened(page: Note, settled: string[], unseen: string[]): Record<string, PropertyValue> {
  const follows = [...new Set([...page.list('follows'), ...settled])].sort().slice(-READINGS_KEPT);
  if (unseen.length === 0) return { follows };
  return {
    follows,
    matched: undefined,
    matched_through: undefined,
    matched_apart: page.value('matched_apart') ?? page.value('matched'),
    unseen: [...new Set([...page.list('unseen'), ...unseen])].sort(),
  };
}
