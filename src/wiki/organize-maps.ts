import type { FileInfo } from '../memory/library.js';
import type { Draft } from './draft.js';
import { Cartographer, type Entry } from './maps/cartographer.js';
import { closestItems } from './maps/likeness.js';
import {
  HOME_MAP,
  homeMap,
  isGenerated,
  mapNamed,
  rowFor,
  submapsOf,
  takesPages,
  UNSORTED_MAP,
} from './maps/map-page.js';
import { addUnsorted, entryOf, formMaps, type Homes, joinNeighbours, settle, unsortedEntries } from './maps/placing.js';
import { reachFrom, topicMaps, unlistedPages } from './maps/reach.js';
import { addRows, listedIn } from './maps/rows.js';
import { listedTraits, mergedTraits } from './maps/traits.js';
import { keepRowsInStep } from './maps/upkeep.js';

export interface Organized {
  /** The maps that were made. */
  made: { slug: string; title: string }[];
  /** How many pages that had no map now have one. */
  placed: number;
  /** How many pages are like no other, and stay in the unsorted map. */
  unsorted: number;
  /** Maps past a threshold that were left alone, because a person or the harness wrote them. */
  crowded: string[];
}

/** The least cosine at which shared words and tags alone put a page into a map. */
const ALIKE_ENOUGH = 0.1;

/** Lists in the home map every map that it does not lead to. A map goes before those that it lists itself. */
function attachMaps(draft: Draft): void {
  const maps = [...topicMaps(draft.knowledge), ...[draft.knowledge.resolve(UNSORTED_MAP) ?? []].flat()];
  if (maps.length === 0) return;
  const home = homeMap(draft);
  const { knowledge } = draft;
  const reached = reachFrom(knowledge, home);
  const below = new Set(
    maps.flatMap((map) => submapsOf(knowledge, knowledge.note(map.path))).map(({ page }) => page.path),
  );
  const rows: string[] = [];
  for (const { path } of maps.toSorted((a, b) => Number(below.has(a.path)) - Number(below.has(b.path)))) {
    if (reached.has(path)) continue;
    rows.push(rowFor(draft, path));
    reachFrom(knowledge, path, reached);
  }
  addRows(draft, home, 'topicMaps', rows);
}

/** For each page the map whose rows share most of its words and tags. */
function likeMaps(draft: Draft, entries: Entry[]): Homes {
  const { knowledge } = draft;
  const maps = entries.length > 0 ? topicMaps(knowledge).filter((map) => takesPages(knowledge, map)) : [];
  const pagesOf = (map: FileInfo): FileInfo[] =>
    listedIn(knowledge, knowledge.note(map.path), 'notes').flatMap(({ page }) => (page.unsupported ? [] : page));
  const closest = closestItems([
    ...maps.map((map) => mergedTraits([map, ...pagesOf(map)].map(listedTraits))),
    ...entries.map(({ page }) => listedTraits(page)),
  ]);
  return new Map(
    entries.flatMap((entry, index) => {
      const best = closest[maps.length + index]?.find(
        ([other, cosine]) => other < maps.length && cosine >= ALIKE_ENOUGH,
      );
      return best ? [[entry, maps[best[0]]?.path as string] as const] : [];
    }),
  );
}

function placeAll(maps: Cartographer, unlisted: Entry[]): void {
  const { draft } = maps;
  const isFresh = new Set(unlisted);
  // What one round places can draw others after it. Going on until none moves leaves nothing for a second run.
  let entries = [...unsortedEntries(draft.knowledge), ...unlisted];
  for (let count = 0; entries.length !== count; ) {
    count = entries.length;
    entries = joinNeighbours(maps, entries);
    entries = formMaps(
      maps,
      entries.filter((entry) => !isFresh.has(entry)),
      entries.filter((entry) => isFresh.has(entry)),
    );
    entries = settle(maps, entries, likeMaps(draft, entries));
  }
  addUnsorted(
    draft,
    entries.filter((entry) => isFresh.has(entry)),
  );
}

function crowdedMaps(draft: Draft): string[] {
  const { knowledge } = draft;
  const { map_split, map_regroup } = knowledge.rules.thresholds;
  return [mapNamed(knowledge, HOME_MAP), ...topicMaps(knowledge).map((map) => knowledge.note(map.path))].flatMap(
    (map) => {
      const isLong = map?.slug !== HOME_MAP && listedIn(knowledge, map, 'notes').length >= map_split;
      return map && !isGenerated(map) && (isLong || submapsOf(knowledge, map).length > map_regroup) ? map.slug : [];
    },
  );
}

/**
 * Makes every L3 and L4 page reachable from the home map, and makes, splits and regroups maps at their thresholds.
 * `all` also splits and regroups the maps that a person or the harness wrote.
 */
export function organizeMaps(draft: Draft, { all = false }: { all?: boolean } = {}): Organized {
  const maps = new Cartographer(draft, all);
  const known = new Set(topicMaps(draft.knowledge).map((map) => map.path));
  const countUnsorted = (): number =>
    unsortedEntries(draft.knowledge).length + unsortedEntries(draft.knowledge, 'unplaced').length;
  const unlisted = unlistedPages(draft.knowledge).map((page) => entryOf(draft, page));
  const waiting = countUnsorted() + unlisted.length;
  attachMaps(draft);
  for (const path of known) maps.split(path);
  placeAll(maps, unlisted);
  for (const path of [...known, mapNamed(draft.knowledge, HOME_MAP)?.path ?? []].flat()) maps.regroup(path);
  keepRowsInStep(draft);
  const made = topicMaps(draft.knowledge).flatMap(({ path, slug, title }) => (known.has(path) ? [] : { slug, title }));
  return { made, placed: waiting - countUnsorted(), unsorted: countUnsorted(), crowded: crowdedMaps(draft) };
}
