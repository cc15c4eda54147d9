import { BUILTIN } from '../../memory/extraction.js';
import type { FileInfo } from '../../memory/library.js';
import { compareText, nameKey } from '../../memory/names.js';
import { remembered } from '../../remembered.js';
import type { Draft } from '../draft.js';
import { groupsOf, runsOf } from './grouping.js';
import { closestItems, FAINT_LIKENESS } from './likeness.js';
import { createMap, describeBySample, isGenerated, isMappable, rowFor, setParent, submapsOf } from './map-page.js';
import { countTraits, nameOf, rangeName } from './naming.js';
import { addRows, type Listed, listedIn, removeRows } from './rows.js';
import { mergedTraits, type Traits, traitsOf } from './traits.js';

/** A page or map on its way into a map, with the row that stands for it. */
export interface Entry {
  page: FileInfo;
  text: string;
}

interface Group<Item> {
  items: Item[];
  /** Set where the items have nothing in common but their place in the alphabet. */
  isRange?: boolean;
}

/** How many pages stand for a whole branch when maps are compared or named. */
const SAMPLE_PAGES = 60;
/** How full the maps that a split makes should be. */
const FILL_AFTER_SPLIT = 0.45;
/** Regrouping fewer maps than this makes too little room to be worth a level. */
const LEAST_REGROUPED = 4;

/** Draws maps into a draft from what their pages have in common, and keeps each within its thresholds. */
export class Cartographer {
  private readonly traits = new Map<string, Traits>();
  private readonly least: number;

  /** `reshapesAll` also splits and regroups maps that a person or the harness wrote. */
  constructor(
    readonly draft: Draft,
    private readonly reshapesAll = false,
  ) {
    this.least = Math.max(2, draft.vault.rules.thresholds.map_min);
  }

  readonly traitsOf = ({ page }: { page: FileInfo }): Traits =>
    remembered(this.traits, page.path, () => traitsOf(this.draft.knowledge, page));

  /** The groups among some pages that are large enough for a map. */
  groups<Item extends Entry>(entries: Item[], most = this.draft.vault.rules.thresholds.map_regroup): Item[][] {
    return groupsOf(entries, this.traitsOf, most).filter((group) => group.length >= this.least);
  }

  /** The pages that the others link to most come first. */
  byImportance<Item extends Entry>(entries: Item[]): Item[] {
    const counts = countTraits(entries.map(this.traitsOf));
    const links = ({ page }: Entry): number => counts.get(page.path) ?? 0;
    return entries.toSorted((a, b) => links(b) - links(a) || compareText(a.page.slug, b.page.slug));
  }

  /** Makes a map of each group under a parent. `around` holds all the pages that they were told apart from. */
  draw(parent: string, groups: Group<Entry>[], around: Entry[]): void {
    const { draft } = this;
    const counts = countTraits(around.map(this.traitsOf));
    const rows = groups.map(({ items, isRange }) => {
      const title = isRange ? this.range(items) : this.name(items.map(this.traitsOf), counts, parent);
      const path = createMap(draft, title, parent, BUILTIN);
      addRows(draft, path, 'notes', items.map(asRow));
      describeBySample(draft, path);
      this.split(path);
      return rowFor(draft, path);
    });
    addRows(draft, parent, 'topicMaps', rows);
    this.regroup(parent);
  }

  /** Moves the rows of a map that has grown too long into maps below it. Rows keep their words and their order. */
  split(path: string): void {
    const { draft } = this;
    const { map_split: limit, map_regroup } = draft.vault.rules.thresholds;
    if (!this.mayReshape(path)) return;
    const rows = listedIn(draft.knowledge, draft.note(path), 'notes').filter(({ page }) =>
      isMappable(draft.knowledge, page),
    );
    if (rows.length < limit) return;
    const wanted = Math.min(map_regroup, Math.ceil(rows.length / (limit * FILL_AFTER_SPLIT)));
    const groups = this.withRanges(rows, this.groups(rows, Math.max(2, wanted)), limit - 1);
    removeRows(
      draft,
      path,
      groups.flatMap(({ items }) => items),
    );
    this.draw(path, groups, rows);
  }

  /** Puts some of the maps that a map lists under others, until it lists few enough. */
  regroup(path: string): void {
    const { draft } = this;
    for (;;) {
      const listed = submapsOf(draft.knowledge, draft.note(path));
      const excess = listed.length - draft.vault.rules.thresholds.map_regroup;
      if (excess <= 0) return;
      const movable = listed.filter(({ page }) => this.mayReshape(page.path));
      if (
        !this.joinBranches(path, movable, excess) &&
        !this.branchOut(path, this.lowest(movable, excess), listed.length)
      )
        return;
    }
  }

  /** Some of the pages in and below a map, from all its branches. */
  sample(path: string, most = SAMPLE_PAGES, seen = new Set<string>()): Listed[] {
    const { knowledge } = this.draft;
    if (seen.has(path)) return [];
    seen.add(path);
    const map = knowledge.note(path);
    const below = submapsOf(knowledge, map).slice(0, most);
    const own = listedIn(knowledge, map, 'notes').filter(({ page }) => isMappable(knowledge, page));
    const share = Math.ceil(most / (below.length + Number(own.length > 0)));
    return [...own.slice(0, share), ...below.flatMap(({ page }) => this.sample(page.path, share, seen))];
  }

  private pagesBelow({ page }: Entry): Traits[] {
    return this.sample(page.path).map(this.traitsOf);
  }

  /** Moves the newest maps of pages under a neighbouring map of maps that is like them. Returns whether any moved. */
  private joinBranches(path: string, rows: Listed[], excess: number): boolean {
    const { draft } = this;
    const below = rows.map(({ page }) => submapsOf(draft.knowledge, draft.note(page.path)).length);
    if (below.every((count) => count === 0)) return false;
    const closest = closestItems(
      rows.map((row) => mergedTraits(this.pagesBelow(row))),
      FAINT_LIKENESS,
    );
    const moves = rows
      .flatMap((row, index) => {
        const branch = rows[closest[index]?.find(([other]) => below[other])?.[0] ?? -1];
        return below[index] === 0 && branch ? [{ row, into: branch.page.path }] : [];
      })
      .slice(-excess);
    removeRows(
      draft,
      path,
      moves.map(({ row }) => row),
    );
    for (const { row, into } of moves) this.gather(into, [row], path);
    return moves.length > 0;
  }

  /** Puts maps that are alike, or else neighbours in the alphabet, under new ones. Returns whether it made any. */
  private branchOut(path: string, rows: Listed[], listed: number): boolean {
    const { draft } = this;
    const { map_regroup: most } = draft.vault.rules.thresholds;
    const samples = new Map(rows.map((row) => [row, this.pagesBelow(row)]));
    const pagesOf = (row: Listed): Traits[] => samples.get(row) ?? [];
    const alike = groupsOf(rows, (row) => mergedTraits(pagesOf(row)), most).filter(
      ({ length }) => length > 1 && length < listed,
    );
    const groups: Group<Listed>[] = alike.length > 0 ? alike.map((items) => ({ items })) : this.ranges(rows, most, 2);
    if (groups.length === 0 || groups[0]?.items.length === listed) return false;
    const counts = countTraits(rows.flatMap(pagesOf));
    removeRows(
      draft,
      path,
      groups.flatMap(({ items }) => items),
    );
    const made = groups.map(({ items, isRange }) => {
      const title = isRange ? this.range(items) : this.name(items.flatMap(pagesOf), counts, path);
      return this.gather(createMap(draft, title, path, BUILTIN), items, path);
    });
    addRows(draft, path, 'topicMaps', made);
    return true;
  }

  private name(members: Traits[], around: Map<string, number>, parent: string): string {
    return nameOf(members, around, this.draft.language, this.draft.info(parent)?.title);
  }

  private range(items: Entry[]): string {
    return rangeName(items.map(({ page }) => page.title).sort((a, b) => compareText(nameKey(a), nameKey(b))));
  }

  private mayReshape(path: string): boolean {
    return this.reshapesAll || isGenerated(this.draft.note(path));
  }

  private gather(path: string, maps: Entry[], former: string): string {
    addRows(this.draft, path, 'topicMaps', maps.map(asRow));
    for (const { page } of maps) setParent(this.draft, page.path, path, former);
    this.regroup(path);
    describeBySample(this.draft, path);
    return rowFor(this.draft, path);
  }

  /** The groups that part some rows, and alphabetical runs of the rest where that is still more than `most`. */
  private withRanges(rows: Listed[], groups: Listed[][], most: number): Group<Listed>[] {
    const parts = groups.filter((group) => group.length < rows.length);
    const grouped = new Set(parts.flat());
    const rest = rows.filter((row) => !grouped.has(row));
    const ranges = rest.length > most ? this.ranges(rest, most, this.least) : [];
    return [...parts.map((items) => ({ items })), ...ranges.filter(({ items }) => items.length < rows.length)];
  }

  private ranges(rows: Listed[], most: number, least: number): Group<Listed>[] {
    const sorted = rows.toSorted((a, b) => compareText(nameKey(a.page.title), nameKey(b.page.title)));
    const count = Math.min(Math.ceil(rows.length / Math.max(1, most)), Math.floor(rows.length / least));
    return runsOf(sorted, count).map((run) => ({
      items: run.sort((a, b) => a.block.start - b.block.start),
      isRange: true,
    }));
  }

  /** The maps with the fewest levels below them. Regrouping those first keeps old maps from sinking ever deeper. */
  private lowest(rows: Listed[], excess: number): Listed[] {
    const heights = rows.map(({ page }) => this.height(page.path));
    const limit = heights.toSorted((a, b) => a - b)[Math.max(excess + 1, LEAST_REGROUPED) - 1];
    return rows.filter((_, index) => limit === undefined || (heights[index] as number) <= limit);
  }

  private height(path: string): number {
    const { knowledge } = this.draft;
    const chain = new Set([path]);
    for (const step of chain) chain.add(submapsOf(knowledge, knowledge.note(step))[0]?.page.path ?? step);
    return chain.size;
  }
}

export function asRow({ text }: Entry): string {
  return `- ${text}`;
}
