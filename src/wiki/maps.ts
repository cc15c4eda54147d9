import { BUILTIN } from '../memory/extraction.js';
import type { FileInfo } from '../memory/library.js';
import { compareText } from '../memory/names.js';
import type { Draft } from './draft.js';
import { Cartographer } from './maps/cartographer.js';
import { HOME_MAP, isMappable, isTopicMap, mapNamed, rowFor, submapsOf, UNSORTED_MAP } from './maps/map-page.js';
import { addUnsorted, entryOf, formMaps, joinNeighbours, leaveUnsorted, unsortedEntries } from './maps/placing.js';
import { linkedFrom } from './maps/reach.js';
import { addRows, mapsListing, rowsOfMap } from './maps/rows.js';
import { keepRowsInStep, newRowHistory } from './maps/upkeep.js';
import { withdrawFromMaps } from './maps/withdrawal.js';

export { HOME_MAP, homeMap } from './maps/map-page.js';
export { mapsListing, rowsOfMap } from './maps/rows.js';

/**
 * How many unsorted pages an ingest looks at again, which bounds its cost. So many may also wait for `organize` where
 * a model or an agent reads the sources, since it names maps better.
 */
const RECENT_UNSORTED = 200;

function isUnlisted(draft: Draft, page: FileInfo): boolean {
  return mapsListing(draft.knowledge, page).length === 0;
}

/** A person's own page that is renamed or restored gets a place only from `moc`. */
function isWrittenByUs(draft: Draft, page: FileInfo): boolean {
  return (draft.note(page.path)?.regions.length ?? 0) > 0;
}

/** Gives new topics a place: beside their neighbours, in new maps once enough wait, or else among the unsorted. */
function placeNewPages(draft: Draft): void {
  const changed = draft.changedPaths.flatMap((path) => draft.info(path) ?? []);
  const pages = changed
    .filter((page) => !draft.before.library.info(page.path) && isMappable(draft.knowledge, page))
    .filter((page) => isWrittenByUs(draft, page) && isUnlisted(draft, page))
    .sort((a, b) => compareText(a.path, b.path));
  if (pages.length === 0) return;
  const maps = new Cartographer(draft);
  const fresh = joinNeighbours(
    maps,
    pages.map((page) => entryOf(draft, page)),
  );
  if (fresh.length === 0) return;
  const waiting = unsortedEntries(draft.knowledge).slice(-RECENT_UNSORTED);
  const hasJudge = changed.some((page) => page.type === 'source' && page.extractedBy && page.extractedBy !== BUILTIN);
  const isDue = waiting.length + fresh.length >= (hasJudge ? RECENT_UNSORTED : draft.vault.rules.thresholds.map_split);
  const left = new Set(isDue ? formMaps(maps, waiting, fresh) : fresh);
  addUnsorted(
    draft,
    fresh.filter((entry) => left.has(entry)),
  );
}

/** An undo may take away a map, or a row, that was the only way to something which stays. */
function relistStrays(draft: Draft): void {
  const { before } = draft;
  const home = mapNamed(draft.knowledge, HOME_MAP);
  if (!home) return;
  const strays = new Map<string, FileInfo>();
  for (const path of draft.changedPaths.filter((changed) => before.library.info(changed)?.type === 'moc')) {
    const kept = new Set(linkedFrom(draft.knowledge, draft.note(path)).map((page) => page.path));
    for (const was of linkedFrom(before, before.note(path))) {
      const page = kept.has(was.path) ? undefined : draft.info(was.path);
      if (page) strays.set(page.path, page);
    }
  }
  const { knowledge } = draft;
  const isAdrift = (map: FileInfo): boolean =>
    !mapsListing(knowledge, map).some(({ path }) =>
      map.slug === UNSORTED_MAP
        ? true
        : submapsOf(knowledge, knowledge.note(path)).some(({ page }) => page.path === map.path),
    );
  const maps = [...strays.values()].filter(
    (map) => (isTopicMap(knowledge, map) || map.slug === UNSORTED_MAP) && isAdrift(map),
  );
  const pages = [...strays.values()].filter(
    (page) => isMappable(knowledge, page) && isUnlisted(draft, page) && isWrittenByUs(draft, page),
  );
  const listed = new Set(rowsOfMap(home).map((row) => row.target));
  addRows(
    draft,
    home.path,
    'topicMaps',
    maps.flatMap((map) => (listed.has(map.slug) ? [] : rowFor(draft, map.path))),
  );
  addUnsorted(
    draft,
    pages.map((page) => entryOf(draft, page)),
  );
}

/** An undo may also bring back to the unsorted map a page whose own map stays. */
function dropSortedRows(draft: Draft): void {
  const { knowledge } = draft;
  if (!draft.changedPaths.some((path) => draft.info(path)?.slug === UNSORTED_MAP)) return;
  const earlier = new Set(unsortedEntries(draft.before).map(({ page }) => page.path));
  leaveUnsorted(
    draft,
    unsortedEntries(knowledge).filter(({ page }) => !earlier.has(page.path) && mapsListing(knowledge, page).length > 1),
  );
}

/** Keeps the maps in step with a draft: rows follow their pages, and every new topic gets a place. */
export function refreshMaps(draft: Draft): void {
  const history = newRowHistory();
  keepRowsInStep(draft, history);
  withdrawFromMaps(draft);
  keepRowsInStep(draft, history);
  relistStrays(draft);
  dropSortedRows(draft);
  placeNewPages(draft);
  // Placing may have emptied the unsorted map.
  keepRowsInStep(draft, history);
}
