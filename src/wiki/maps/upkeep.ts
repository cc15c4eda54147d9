import { withoutLinkTargets } from '../../markdown/fingerprint.js';
import { type Link, linksIn } from '../../markdown/links.js';
import { isEdited } from '../../markdown/regions.js';
import type { Splice } from '../../markdown/splice.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import type { Note } from '../../memory/note.js';
import { rowOf } from '../catalogue.js';
import type { Draft } from '../draft.js';
import { withRegion } from '../region-edit.js';
import { describeBySample, HOME_MAP, INTRODUCTION, isGenerated, MAPPED_BY } from './map-page.js';
import { type MapRow, mapsListing, removeRows, rowsOfMap, sectionOf } from './rows.js';

const WITHDRAWN = { en: '(withdrawn)', ko: '(철회됨)' };
const OUR_PROPERTIES = ['type', 'title', 'created', 'updated', 'description', MAPPED_BY];

/** Whether a row is a link and nothing else. */
function isBare(row: MapRow): boolean {
  return linksIn(row.text)[0]?.end === row.text.trimEnd().length;
}

/** A row that still reads as we wrote it follows its page. One that a person changed is theirs. */
function followPages(draft: Draft, map: Note, outdated: ReadonlyMap<string, FileInfo>, written: Set<string>): void {
  const { knowledge, before } = draft;
  const earlier = new Set(rowsOfMap(before.note(map.path) ?? map).map((row) => row.target));
  const rewritten: Splice[] = [];
  const dropped = new Set<string>();
  const rows = rowsOfMap(map);
  for (const row of rows) {
    const { textStart, end } = row.block;
    const [was, now] = [before.resolve(row.target, map.path), knowledge.resolve(row.target, map.path)];
    const isOurs = written.has(withoutLinkTargets(row.text));
    if (now?.area === 'page' && !knowledge.isConfidential(now)) {
      const isRenamed = !earlier.has(row.target) && isOurs;
      const text =
        isBare(row) && now.type === 'moc' ? rowOf(knowledge, { ...now, description: '' }) : rowOf(knowledge, now);
      if (isOurs && (isRenamed || outdated.has(now.path)))
        rewritten.push({ start: textStart, end, text: text.slice(2) });
    } else if (was && outdated.has(was.path)) {
      if (isOurs || isBare(row)) dropped.add(row.text);
      else if (!now && draft.reader.isWithheld(was))
        rewritten.push({
          start: textStart,
          end: textStart + (linksIn(row.text)[0]?.end ?? 0),
          text: WITHDRAWN[draft.language],
        });
    } else if (!now && !earlier.has(row.target) && isGenerated(map)) {
      // An undo brought back the row of a page that has gone since.
      dropped.add(row.text);
    }
  }
  draft.splice(map, rewritten);
  removeRows(
    draft,
    map.path,
    rowsOfMap(draft.note(map.path) as Note).filter((row) => dropped.has(row.text)),
  );
  if (dropped.size > 0 || rewritten.length > 0)
    describeBySample(
      draft,
      map.path,
      rows.map((row) => row.label),
    );
}

/** An introduction goes with any page that it cites. */
function dropOrphanedIntroduction(draft: Draft, map: Note, outdated: ReadonlyMap<string, FileInfo>): void {
  const region = map.region(INTRODUCTION);
  const isGone = ({ target }: Link): boolean =>
    outdated.has(draft.before.resolve(target, map.path)?.path ?? '') && !draft.knowledge.resolve(target, map.path);
  if (region && !isEdited(region) && linksIn(region.content).some(isGone))
    draft.write(map.path, withRegion(map, { name: INTRODUCTION, content: undefined }));
}

/** Whether a map of ours lists nothing and holds nothing of a person's. */
function isSpent(map: Note): boolean {
  const parent = new Set(sectionOf(map, 'parent').filter((block) => block.kind !== 'paragraph'));
  return (
    isGenerated(map) &&
    map.slug !== HOME_MAP &&
    map.ownBlocks.every((block) => parent.has(block)) &&
    !map.regions.some(isEdited) &&
    [...map.frontmatter.properties.keys()].every((key) => OUR_PROPERTIES.includes(key))
  );
}

/** Brings rows in step with the pages that a draft changed or that are confidential, and removes maps left empty. */
export function keepRowsInStep(draft: Draft): void {
  const { before } = draft;
  const done = new Map<string, string>();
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
    }
    if (outdated.size === 0 && !isFirst) return;
    const forms = [...outdated.values()].flatMap((was) =>
      was.type === 'moc' ? [was, { ...was, description: '' }] : was,
    );
    const written = new Set(forms.map((was) => withoutLinkTargets(rowOf(before, was).slice(2))));
    const listing = [...outdated.values()].flatMap((was) => mapsListing(draft.knowledge, was)).map((map) => map.path);
    for (const path of new Set([...listing, ...changedMaps])) {
      const map = draft.note(path);
      if (!map) continue;
      followPages(draft, map, outdated, written);
      dropOrphanedIntroduction(draft, draft.note(path) as Note, outdated);
    }
  }
}
