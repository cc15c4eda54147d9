/**
 * A claim is compared with those that arrived before it, as far as its copy of the vault holds them. So a source page
 * notes which readings each of its own came after, as a commit names its parents. Once two copies are joined, that
 * tells which earlier claims it has not seen.
 */
import { digest } from '../markdown/fingerprint.js';
import { canSetProperties, type PropertyValue } from '../markdown/frontmatter.js';
import { plainText } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import { latest } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { compareText, isConflictCopy } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { LOG_FILE } from '../vault/vault.js';
import { conflictsIn } from './conflicts.js';
import type { Draft } from './draft.js';

/** One reading of a source that brought claims. */
interface Arrival {
  page: Note;
  time: string;
  /** The readings that were the latest on its copy of the vault: one, or after a join several. */
  after: string[];
}

/** The latest arrival is sought among so many last entries of the log, and in so many characters. */
const LOG_ENTRIES = 10;
const LOG_TAIL = 100_000;
const READINGS_KEPT = 4;
const MARK_LENGTH = 5;

const latestInDraft = new WeakMap<Draft, string[]>();

function arrivalsOf(page: Note): Arrival[] {
  return page.list('arrivals').map((entry) => {
    const [time = '', after] = entry.split(' after ');
    return { page, time, after: after?.split(' ').sort() ?? [] };
  });
}

/** The pages of the last ingests in the log, or nothing where a join, an undo or a new title may hide the latest. */
function lastLogged(knowledge: Knowledge): Note[] | undefined {
  const tail = knowledge.note(LOG_FILE)?.text.slice(-LOG_TAIL) ?? '';
  const entries = [...tail.matchAll(/^## \[[\d-]+\] (ingest|lint|undo) \| (?!private-)(.*)/gm)].slice(-LOG_ENTRIES);
  const pages = entries.map(([, operation, title = '']) =>
    operation === 'ingest' ? knowledge.pages(KEYS.name(plainText(title))).filter((page) => page.isRecord) : [],
  );
  // A source that was read again may have brought no claim, so only a first reading ends the search.
  const first = pages.findLastIndex((named) => named.length === 0 || named.some(isFirstReading));
  return pages[first]?.length ? pages.slice(first).flat() : undefined;
}

function isFirstReading(page: Note): boolean {
  return page.value('updated') === undefined && arrivalsOf(page).length > 0;
}

/** Asks the log first, since reading every source page would make one ingest cost more as the vault grows. */
function latestArrivals(knowledge: Knowledge): string[] {
  const logged = lastLogged(knowledge);
  const arrivals = (logged ?? knowledge.pages(KEYS.type('source'))).flatMap(arrivalsOf);
  const followed = new Set(arrivals.flatMap(({ after }) => after));
  const times = arrivals.flatMap(({ time }) => (followed.has(time) ? [] : time)).sort();
  return logged ? times.slice(-1) : times;
}

/** Notes on a source page that has just been read which readings were the latest before it. */
export function noteArrival(draft: Draft, path: string): void {
  const page = draft.note(path) as Note;
  const known = new Set(draft.before.note(path)?.claims.map(({ arrived }) => arrived));
  const fresh = page.claims.flatMap(({ arrived }) => (known.has(arrived) ? [] : arrived));
  const time = latest(known.size > 0 ? fresh : [...fresh, page.value('ingested')]);
  if (!time || arrivalsOf(page).some((arrival) => arrival.time === time)) return;
  const after = latestInDraft.get(draft) ?? latestArrivals(draft.before);
  // Under `--today` a source can arrive before the latest one, which must not look like the work of another copy.
  const isLatest = after.every((other) => other < time);
  latestInDraft.set(draft, isLatest ? [time] : after);
  const entry = after.length > 0 ? `${time} after ${after.join(' ')}` : time;
  if (isLatest) draft.setProperties(path, { arrivals: [...page.list('arrivals'), entry].slice(-READINGS_KEPT) });
}

/** Whether a claim that is being compared again has met the other one already. */
export function hasMet(claim: Claim, other: Claim): boolean {
  const apart = claim.note.value('matched_apart');
  return apart !== undefined && claim.arrived <= apart && !claim.note.list('unseen').includes(other.arrived);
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

/** When the claims of a reading count as having arrived: earlier, where two copies each read the source. */
function claimTime({ page, time }: Arrival): string {
  return latest(page.claims.flatMap(({ arrived }) => (arrived <= time ? arrived : []))) ?? time;
}

/** For each reading, the earlier ones that its copy lacked. One whose page is absent is taken to have lacked none. */
function unseenArrivals(line: Arrival[]): Map<string, Set<Arrival>> {
  const unseen = new Map<string, Set<Arrival>>();
  for (const [index, { time, after }] of line.entries()) {
    const last = after.at(-1) ?? '';
    let first = index;
    while (first > 0 && (line[first - 1] as Arrival).time > last) first--;
    const isUnseen = (other: Arrival): boolean =>
      other.time < time && after.every((known) => other.time > known || unseen.get(known)?.has(other));
    unseen.set(time, new Set([...(unseen.get(last) ?? []), ...line.slice(first, index)].filter(isUnseen)));
  }
  return unseen;
}

/** Opens a page that was compared without some claims again, for those alone. `met` keeps that from happening twice. */
function reopened(page: Note, missed: [own: Arrival, other: Arrival][]): Record<string, PropertyValue> {
  const met = [
    ...new Set([page.value('met') ?? [], missed.map(([, other]) => digest(other.time, MARK_LENGTH))].flat()),
  ];
  const compared = page.value('matched_apart') ?? page.value('matched');
  const unseen = missed.flatMap(([own, other]) => (claimTime(own) <= (compared ?? '') ? claimTime(other) : []));
  const again = {
    matched: undefined,
    matched_apart: compared,
    unseen: [...new Set([...page.list('unseen'), ...unseen])],
  };
  return { met: met.join(' '), matched_through: undefined, ...(unseen.length > 0 ? again : {}) };
}

/** For each source page that has not met some earlier claims, the properties that have it compared with them. */
export function missedArrivals(knowledge: Knowledge, all: Note[]): Map<Note, Record<string, PropertyValue>> {
  const pages = all.filter(
    (page) =>
      page.isRecord &&
      canSetProperties(page.frontmatter) &&
      conflictsIn(page).length === 0 &&
      !isConflictCopy(page.path) &&
      !knowledge.isConfidential(page),
  );
  const byPage = new Map(pages.map((page) => [page, arrivalsOf(page)]));
  const unseen = unseenArrivals([...byPage.values()].flat().sort((a, b) => compareText(a.time, b.time)));
  const found = new Map<Note, Record<string, PropertyValue>>();
  for (const [page, arrivals] of byPage) {
    const met = new Set(page.value('met')?.split(' '));
    const missed = arrivals.flatMap((own) => {
      const lacked = unseen.get(own.time) as Set<Arrival>;
      const wasReadHere = (other: Arrival): boolean =>
        (byPage.get(other.page) ?? []).some(
          (twin) => twin.time < own.time && !lacked.has(twin) && claimTime(twin) === claimTime(other),
        );
      return [...lacked]
        .filter((other) => other.page !== page && !met.has(digest(other.time, MARK_LENGTH)))
        .filter((other) => claimTime(other) < claimTime(own) && !wasReadHere(other))
        .map((other): [Arrival, Arrival] => [own, other]);
    });
    if (missed.length > 0) found.set(page, reopened(page, missed));
  }
  return found;
}

/** Comes before any comparison, or a page would meet the claims of another copy now, and again after the join. */
export function noteMissedArrivals(draft: Draft): void {
  const { knowledge } = draft;
  if (draft.lookup(KEYS.flag('unmatched')).length === 0) return;
  for (const [page, properties] of missedArrivals(knowledge, knowledge.pages(KEYS.type('source'))))
    draft.setProperties(page.path, properties);
}
