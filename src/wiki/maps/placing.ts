import { tally } from '../../counting.js';
import type { Knowledge } from '../../memory/knowledge.js';
import type { FileInfo } from '../../memory/library.js';
import { compareText } from '../../memory/names.js';
import { remembered } from '../../remembered.js';
import type { Draft } from '../draft.js';
import { asRow, type Cartographer, type Entry } from './cartographer.js';
import {
  HOME_MAP,
  homeMap,
  isMappable,
  mapNamed,
  rowFor,
  submapsOf,
  takesPages,
  UNSORTED_MAP,
  unsortedMap,
} from './map-page.js';
import { addRows, listedIn, mapsListing, removeRows, type Section } from './rows.js';

/** The path of the map that each entry goes to. */
export type Homes = Map<Entry, string>;

export function entryOf(draft: Draft, page: FileInfo): Entry {
  return { page, text: rowFor(draft, page.path).slice(2) };
}

/** The pages that wait in the unsorted map, oldest first. */
export function unsortedEntries(knowledge: Knowledge, section: Section = 'notes'): Entry[] {
  return listedIn(knowledge, mapNamed(knowledge, UNSORTED_MAP), section).filter(({ page }) =>
    isMappable(knowledge, page),
  );
}

/** Takes pages off the unsorted map. */
export function leaveUnsorted(draft: Draft, entries: Entry[]): void {
  const { knowledge } = draft;
  const map = entries.length > 0 ? mapNamed(knowledge, UNSORTED_MAP) : undefined;
  const paths = new Set(entries.map(({ page }) => page.path));
  const rows = [...listedIn(knowledge, map, 'notes'), ...listedIn(knowledge, map, 'unplaced')];
  if (map)
    removeRows(
      draft,
      map.path,
      rows.filter(({ page }) => paths.has(page.path)),
    );
}

export function addUnsorted(draft: Draft, entries: Entry[], section: Section = 'notes'): void {
  if (entries.length > 0) addRows(draft, unsortedMap(draft), section, entries.map(asRow));
}

/** For each page the map that lists most of the topics it links to, where that is at least a `share` of them. */
function neighbourMaps(maps: Cartographer, entries: Entry[], share: number): Homes {
  const { knowledge } = maps.draft;
  const listing = new Map<string, string[]>();
  const mapsOf = (path: string): string[] =>
    remembered(listing, path, () =>
      mapsListing(knowledge, { path }).flatMap((map) => (takesPages(knowledge, map) ? map.path : [])),
    );
  const homes: Homes = new Map();
  // In the second round a page may follow a neighbour that found its map in the first.
  for (let round = 0; round < 2; round++) {
    for (const entry of entries.filter((waiting) => !homes.has(waiting))) {
      const linked = [...maps.traitsOf(entry)].filter(
        ([path, { kind }]) => kind === 'page' && path !== entry.page.path,
      );
      const votes = tally(linked.flatMap(([path]) => mapsOf(path)));
      const [best] = [...votes].sort((a, b) => b[1] - a[1]);
      if (best && best[1] >= linked.length * share) homes.set(entry, best[0]);
    }
    if (homes.size === 0) break;
    for (const [{ page }, map] of homes) listing.set(page.path, [map]);
  }
  return homes;
}

/** Lists pages in the maps found for them, and splits those that grow too long. Returns the entries that have none. */
export function settle(maps: Cartographer, entries: Entry[], homes: Homes): Entry[] {
  leaveUnsorted(maps.draft, [...homes.keys()]);
  const rows = new Map<string, string[]>();
  for (const [entry, path] of homes) {
    remembered(rows, path, () => []).push(asRow(entry));
  }
  for (const [path, added] of [...rows].sort(([a], [b]) => compareText(a, b))) {
    addRows(maps.draft, path, 'notes', added);
    maps.split(path);
  }
  return entries.filter((entry) => !homes.has(entry));
}

/** A page of a large batch follows its links only where most of them lead into one map. */
const CLEAR_SHARE = 0.5;

/** Puts pages beside their neighbours. Of many pages only the clear cases go, since the rest may form maps of their own. */
export function joinNeighbours(maps: Cartographer, entries: Entry[]): Entry[] {
  const isFew = entries.length < maps.draft.vault.rules.thresholds.map_split;
  return settle(maps, entries, neighbourMaps(maps, entries, isFew ? 0 : CLEAR_SHARE));
}

/** The share of a full map that a new one needs before a full home map of large branches is regrouped for it. */
const WORTH_A_BRANCH = 0.25;

function leastForHome(knowledge: Knowledge): number {
  const { map_regroup, map_split } = knowledge.rules.thresholds;
  const maps = submapsOf(knowledge, mapNamed(knowledge, HOME_MAP));
  const branches = maps.filter(({ page }) => submapsOf(knowledge, knowledge.note(page.path)).length > 0);
  return maps.length >= map_regroup && branches.length * 2 > maps.length ? map_split * WORTH_A_BRANCH : 0;
}

/** Makes maps of the pages that belong together. Returns the entries that still have none. */
export function formMaps(maps: Cartographer, waiting: Entry[], fresh: Entry[]): Entry[] {
  const { draft } = maps;
  const isFresh = new Set(fresh);
  const all = [...waiting, ...fresh];
  const least = leastForHome(draft.knowledge);
  // Rows that were in a map already may stand in a person's order.
  const groups = maps
    .groups(all)
    .filter(({ length }) => length >= least)
    .map((group) => ({
      items: [
        ...group.filter((entry) => !isFresh.has(entry)),
        ...maps.byImportance(group).filter((entry) => isFresh.has(entry)),
      ],
    }));
  const grouped = new Set(groups.flatMap(({ items }) => items));
  leaveUnsorted(draft, [...grouped]);
  if (groups.length > 0) maps.draw(homeMap(draft), groups, all);
  const rest = all.filter((entry) => !grouped.has(entry));
  return settle(maps, rest, neighbourMaps(maps, rest, 0));
}
