import * as v from 'valibot';
import { digest } from '../markdown/fingerprint.js';
import { escapeParagraph, oneLine, shorten, wikilink } from '../markdown/inline.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { unsupportedNumbers } from '../memory/numbers.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { Cartographer, type Entry } from '../wiki/maps/cartographer.js';
import { createMap, HOME_MAP, homeMap, INTRODUCTION, mapNamed, rowFor, takesPages } from '../wiki/maps/map-page.js';
import { addUnsorted, entryOf, type Homes, leaveUnsorted, settle, unsortedEntries } from '../wiki/maps/placing.js';
import { topicMaps, unlistedPages } from '../wiki/maps/reach.js';
import { addRows, mapsListing } from '../wiki/maps/rows.js';
import { tellingWords, traitsOf } from '../wiki/maps/traits.js';
import { withRegion } from '../wiki/region-edit.js';
import instructions from './organize.md';
import {
  type Applied,
  type DueTask,
  filledLine,
  line,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
} from './task.js';

const BATCH_PAGES = 40;
const OFFERED_MAPS = 40;
const OFFERED_WAITING = 20;
const DESCRIPTION_LENGTH = 110;

const SLUG = filledLine(300);
const ANSWER = v.object({
  placements: v.optional(v.array(v.object({ page: SLUG, map: SLUG })), []),
  new_maps: v.optional(
    v.array(
      v.object({
        title: filledLine(80),
        description: v.optional(line(160)),
        introduction: filledLine(1200),
        cites: v.array(SLUG),
        pages: v.array(SLUG),
        parent: v.optional(line(300)),
      }),
    ),
    [],
  ),
});

type Answer = v.InferOutput<typeof ANSWER>;
type NewMap = Answer['new_maps'][number];

function leastPages(knowledge: Knowledge): number {
  return knowledge.rules.thresholds.map_min;
}

/** The pages that no judge has placed or passed over. Answering one batch leaves the others as they are. */
function batchesOf(reader: Reader, knowledge: Knowledge): FileInfo[][] {
  const pages = [...unsortedEntries(knowledge).map(({ page }) => page), ...unlistedPages(knowledge)].filter(
    (page) => !reader.isWithheld(page),
  );
  return Array.from({ length: Math.ceil(pages.length / BATCH_PAGES) }, (_, batch) =>
    pages.slice(batch * BATCH_PAGES, (batch + 1) * BATCH_PAGES),
  );
}

/** It names the first page apart, by which a repeated answer is told from one that came too late. */
function idOf(batch: FileInfo[]): string {
  const paths = batch.map((page) => page.path);
  return `organize.${digest(paths[0] ?? '', 8)}.${digest(paths.join('\n'), 12)}`;
}

function described(knowledge: Knowledge, page: FileInfo): { slug: string; title: string; about?: string } {
  const about = page.description ? shorten(page.description, DESCRIPTION_LENGTH) : undefined;
  return { slug: knowledge.linkTo(page), title: shorten(page.title, DESCRIPTION_LENGTH), about };
}

function openMaps(reader: Reader, knowledge: Knowledge): FileInfo[] {
  return topicMaps(knowledge).filter((map) => !reader.isWithheld(map) && takesPages(knowledge, map));
}

/** The maps that list the pages' neighbours or share their words. Their number is bounded whatever the vault's size. */
function likelyMaps(reader: Reader, batch: FileInfo[]): FileInfo[] {
  const { knowledge } = reader;
  const traits = batch.flatMap((page) => [...traitsOf(knowledge, page)]);
  const keys = new Set(traits.map(([key]) => key));
  const listing = traits.flatMap(([path, { kind }]) => (kind === 'page' ? mapsListing(knowledge, { path }) : []));
  const merit = (map: FileInfo): number =>
    listing.filter(({ path }) => path === map.path).length +
    [...tellingWords(`${map.title} ${map.description ?? ''}`).keys()].filter((key) => keys.has(key)).length;
  return openMaps(reader, knowledge)
    .map((map) => ({ map, merit: merit(map) }))
    .sort((a, b) => b.merit - a.merit)
    .slice(0, OFFERED_MAPS)
    .map(({ map }) => map);
}

function due(reader: Reader): DueTask[] {
  const { knowledge } = reader;
  // Someone's plain vault gets maps only from `moc`.
  const home = mapNamed(knowledge, HOME_MAP);
  if (!home) return [];
  return batchesOf(reader, knowledge)
    .filter((batch) => batch.length >= leastPages(knowledge))
    .map((batch) => ({
      id: idOf(batch),
      subject: home.path,
      input: () => ({
        least: leastPages(knowledge),
        pages: batch.map((page) => described(knowledge, page)),
        maps: likelyMaps(reader, batch).map((map) => described(knowledge, map)),
        waiting: unsortedEntries(knowledge, 'unplaced')
          .slice(-OFFERED_WAITING)
          .flatMap(({ page }) => (reader.isWithheld(page) ? [] : described(knowledge, page))),
      }),
    }));
}

/** Resolves an answer's slugs. What fails a check is left out and named in `problems`. */
class Plan {
  readonly problems: string[] = [];
  readonly homes: Homes = new Map();
  readonly made: { map: NewMap; entries: Entry[]; cited: FileInfo[]; parent: string | undefined }[] = [];
  private readonly named = new Set<Entry>();
  private readonly maps: FileInfo[];

  constructor(
    private readonly draft: Draft,
    private readonly entries: Entry[],
    { placements, new_maps }: Answer,
  ) {
    this.maps = openMaps(draft.reader, draft.knowledge);
    for (const [index, { page, map }] of placements.entries()) {
      const [entry, home] = [this.entry(`placements[${index}]`, page), this.map(`placements[${index}]`, map)];
      if (entry && home) this.homes.set(entry, home);
    }
    for (const [index, map] of new_maps.entries()) this.newMap(`new_maps[${index}]`, map);
  }

  private entry(where: string, slug: string): Entry | undefined {
    const path = this.draft.knowledge.resolve(slug)?.path;
    const entry = this.entries.find(({ page }) => page.path === path);
    if (entry && !this.named.has(entry)) {
      this.named.add(entry);
      return entry;
    }
    this.problems.push(`${where}: "${slug}" is ${entry ? 'placed twice' : 'not one of the pages of this task'}`);
    return undefined;
  }

  private map(where: string, slug: string): string | undefined {
    const path = this.draft.knowledge.resolve(slug)?.path;
    if (this.maps.some((map) => map.path === path)) return path;
    this.problems.push(`${where}: "${slug}" is not one of the maps. Give a new map its pages in new_maps`);
    return undefined;
  }

  private newMap(where: string, map: NewMap): void {
    const { knowledge } = this.draft;
    const entries = map.pages.flatMap((slug) => this.entry(where, slug) ?? []);
    // Judges who work side by side may think of the same map.
    const namesake = this.maps.find(({ title }) => nameKey(title) === nameKey(map.title));
    if (namesake) {
      for (const entry of entries) this.homes.set(entry, namesake.path);
      return;
    }
    const cites = new Set(map.cites.map((slug) => knowledge.resolve(slug)?.path));
    const cited = entries.flatMap(({ page }) => (cites.has(page.path) ? page : []));
    const evidence = `${cited.map((page) => `${page.title} ${page.description}`).join('\n')} ${entries.length}`;
    const invented = unsupportedNumbers(map.introduction, evidence);
    // Nothing brings a description up to date, so it must hold no value that can be replaced.
    const titles = [map.title, ...entries.map(({ page }) => page.title)].join('\n');
    const values = unsupportedNumbers(map.description ?? '', titles);
    const problem = [
      entries.length < leastPages(knowledge) && `a new map needs ${leastPages(knowledge)} pages or more`,
      (cited.length === 0 || cited.length < cites.size) && 'cites must name one or more of its own pages, and no other',
      invented.length > 0 && `the number ${invented.join(', ')} is not in the pages that the introduction cites`,
      values.length > 0 && `its description must say what the map covers, without the number ${values.join(', ')}`,
      this.made.some((other) => nameKey(other.map.title) === nameKey(map.title)) && 'its title is used twice',
    ].find(Boolean);
    const parent = map.parent && map.parent !== HOME_MAP ? this.map(where, map.parent) : undefined;
    if (problem) this.problems.push(`${where}: ${problem}`);
    else this.made.push({ map, entries, cited, parent });
  }
}

function drawMaps(maps: Cartographer, plan: Plan, judge: string): void {
  const { draft } = maps;
  for (const { map, entries, cited, parent = homeMap(draft) } of plan.made) {
    const path = createMap(draft, map.title, parent, judge);
    draft.setProperties(path, { description: oneLine(map.description ?? '') || undefined });
    const citations = cited.map((page) => wikilink(draft.knowledge.linkTo(page), page.title)).join('; ');
    const content = `${escapeParagraph(map.introduction)} (${citations})`;
    const page = draft.note(path) as Note;
    draft.write(path, withRegion(page, { name: INTRODUCTION, content, at: page.frontmatter.bodyStart }));
    addRows(draft, parent, 'topicMaps', [rowFor(draft, path)]);
    for (const entry of entries) plan.homes.set(entry, path);
  }
}

function apply(draft: Draft, id: string, answer: Answer, submission: Submission): Applied {
  const { knowledge } = draft;
  const batches = batchesOf(draft.reader, knowledge);
  const batch = batches.find((pages) => idOf(pages) === id);
  if (!batch) {
    const isFirst = ({ path }: FileInfo): boolean => id.startsWith(`organize.${digest(path, 8)}.`);
    if (draft.list('page').some(isFirst) && !batches.flat().some(isFirst)) return { status: 'repeated' };
    throw subjectChanged(id);
  }
  const unsorted = unsortedEntries(knowledge);
  const entries = batch.map((page) => unsorted.find((entry) => entry.page.path === page.path) ?? entryOf(draft, page));
  const plan = new Plan(draft, [...entries, ...unsortedEntries(knowledge, 'unplaced')], answer);
  const dropped = refuseOrDrop(plan.problems, submission);
  const maps = new Cartographer(draft);
  drawMaps(maps, plan, submission.judge);
  const left = settle(maps, entries, plan.homes);
  // Their own section of the unsorted map is the record that a judge has seen them.
  leaveUnsorted(draft, left);
  addUnsorted(draft, left, 'unplaced');
  for (const { parent = homeMap(draft) } of plan.made) maps.regroup(parent);
  return { status: 'applied', slug: HOME_MAP, dropped };
}

export const organize: TaskKind<Answer> = { kind: 'organize', role: 'deep', instructions, answer: ANSWER, due, apply };
