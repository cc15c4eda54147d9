import { withoutLinkTargets } from '../../markdown/fingerprint.js';
import { wikilink } from '../../markdown/inline.js';
import { type Link, linksIn } from '../../markdown/links.js';
import { isEdited } from '../../markdown/regions.js';
import type { Splice } from '../../markdown/splice.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import type { Note } from '../../memory/note.js';
import { rowOf } from '../catalogue.js';
import type { Draft } from '../draft.js';
import { withRegion } from '../region-edit.js';
import { describeBySample, HOME_MAP, INTRODUCTION, isGenerated, MAPPED_BY, UNSORTED_MAP } from './map-page.js';
import { type MapRow, mapsListing, removeRows, rowsOfMap, sectionOf } from './rows.js';

const WITHDRAWN = { en: '(withdrawn)', ko: '(철회됨)' };
const OUR_PROPERTIES = ['type', 'title', 'created', 'updated', 'description', MAPPED_BY];

/** Whether a row is a link and nothing else. */
function isBare(row: MapRow): boolean {
  return linksIn(row.text)[0]?.end === row.text.trimEnd().length;
}

/** What our rows said of the pages that have changed, by which those rows are known again. */
interface Outdated {
  paths: ReadonlySet<string>;
  rows: ReadonlySet<string>;
  mapTitles: ReadonlySet<string>;
}

function withLink(row: MapRow, link: string): string {
  return link + row.text.slice(linksIn(row.text)[0]?.end);
}

/**
 * The text that a row should have now, or nothing where it should go. A row that still reads as we wrote it follows
 * its page. In one that a person changed, only the link does.
 */
function followed(draft: Draft, map: Note, row: MapRow, outdated: Outdated, isNew: boolean): string | undefined {
  const { knowledge, before } = draft;
  const [was, now] = [before.resolve(row.target, map.path), knowledge.resolve(row.target, map.path)];
  const isOurs = outdated.rows.has(withoutLinkTargets(row.text));
  if (now?.area === 'page' && !knowledge.isConfidential(now)) {
    if (was && !isNew && !outdated.paths.has(now.path)) return row.text;
    const isMap = now.type === 'moc';
    if (isMap && (isBare(row) || !isOurs))
      return outdated.mapTitles.has(row.label) ? withLink(row, wikilink(row.target, now.title)) : row.text;
    return isOurs ? rowOf(knowledge, now).slice(2) : row.text;
  }
  // An undo may bring back the row of a page that has gone since.
  const isMade = isGenerated(map) || row.target === UNSORTED_MAP;
  if (!was || !outdated.paths.has(was.path)) return !now && isNew && isMade ? undefined : row.text;
  if (isOurs || isBare(row)) return undefined;
  return !now && draft.reader.isWithheld(was) ? withLink(row, WITHDRAWN[draft.language]) : row.text;
}

function followPages(draft: Draft, map: Note, outdated: Outdated): void {
  const earlier = new Set(rowsOfMap(draft.before.note(map.path) ?? map).map((row) => row.target));
  const rows = rowsOfMap(map);
  const rewritten: Splice[] = [];
  const dropped = new Set<string>();
  for (const row of rows) {
    const text = followed(draft, map, row, outdated, !earlier.has(row.target));
    if (text === undefined) dropped.add(row.text);
    else if (text !== row.text) rewritten.push({ start: row.block.textStart, end: row.block.end, text });
  }
  if (dropped.size + rewritten.length === 0) return;
  draft.splice(map, rewritten);
  removeRows(
    draft,
    map.path,
    rowsOfMap(draft.note(map.path) as Note).filter((row) => dropped.has(row.text)),
  );
  describeBySample(
    draft,
    map.path,
    rows.map((row) => row.label),
  );
}

/** An introduction goes with any page that it cites. */
function dropOrphanedIntroduction(draft: Draft, map: Note, { paths }: Outdated): void {
  const region = map.region(INTRODUCTION);
  const isGone = ({ target }: Link): boolean =>
    paths.has(draft.before.resolve(target, map.path)?.path ?? '') && !draft.knowledge.resolve(target, map.path);
  if (region && !isEdited(region) && linksIn(region.content).some(isGone))
    draft.write(map.path, withRegion(map, { name: INTRODUCTION, content: undefined }));
}

/** Whether a map of ours lists nothing and holds nothing of a person's. */
function isSpent(map: Note): boolean {
  const links = new Set(rowsOfMap(map).flatMap((row) => (isBare(row) ? row.block : [])));
  const parent = new Set(sectionOf(map, 'parent').filter((block) => block.kind === 'heading' || links.has(block)));
  return (
    isGenerated(map) &&
    map.slug !== HOME_MAP &&
    map.ownBlocks.every((block) => parent.has(block)) &&
    !map.regions.some(isEdited) &&
    [...map.frontmatter.properties.keys()].every((key) => OUR_PROPERTIES.includes(key))
  );
}

/** The rows that pages have had in one draft: each page's latest by path, and all by their words. */
export function newRowHistory(): { done: Map<string, string>; rows: Set<string> } {
  return { done: new Map(), rows: new Set() };
}

/** Brings rows in step with the pages that a draft changed or that are confidential, and removes maps left empty. */
export function keepRowsInStep(draft: Draft, history: ReturnType<typeof newRowHistory> = newRowHistory()): void {
  const { before } = draft;
  const { done, rows } = history;
  const secret = draft
    .lookup(KEYS.flag('confidential'))
    .filter((file) => file.area === 'page' && file.type !== 'source');
  // A map that changes is itself a row of the map above it, so this goes on until nothing does.
  for (let isFirst = true; ; isFirst = false) {
    const changedMaps = draft.changedPaths.filter((path) => draft.info(path)?.type === 'moc');
    for (const path of changedMaps) if (isSpent(draft.note(path) as Note)) draft.remove(path);
    const outdated = new Map<string, FileInfo>();
    for (const path of [...draft.changedPaths, ...secret.map((file) => file.path)]) {
      const [was, now] = [before.library.info(path), draft.info(path)];
      if (was?.area !== 'page') continue;
      const row = now && !now.confidential ? rowOf(draft.knowledge, now) : '';
      if (row !== (done.get(path) ?? rowOf(before, was))) outdated.set(path, was);
      done.set(path, row);
      if (outdated.has(path)) for (const form of [rowOf(before, was), row]) rows.add(withoutLinkTargets(form.slice(2)));
    }
    if (outdated.size === 0 && !isFirst) return;
    const pages = [...outdated.values()];
    const former: Outdated = {
      paths: new Set(outdated.keys()),
      rows,
      mapTitles: new Set(pages.flatMap((was) => (was.type === 'moc' ? was.title : []))),
    };
    const listing = pages.flatMap((was) => mapsListing(draft.knowledge, was)).map((map) => map.path);
    for (const path of new Set([...listing, ...changedMaps])) {
      const map = draft.note(path);
      if (!map) continue;
      followPages(draft, map, former);
      dropOrphanedIntroduction(draft, draft.note(path) as Note, former);
    }
  }
}
