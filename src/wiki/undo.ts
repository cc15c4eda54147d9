import { applyPatch, structuredPatch } from 'diff';
import { foldPath, withoutFormatting } from '../markdown/fingerprint.js';
import { canSetProperties, setProperties } from '../markdown/frontmatter.js';
import { isEdited } from '../markdown/regions.js';
import { applySplices } from '../markdown/splice.js';
import { KEYS } from '../memory/library.js';
import { Note } from '../memory/note.js';
import { isTextName } from '../vault/files.js';
import type { FileChange } from '../vault/journal.js';
import { LEDGER_FILE, LOG_FILE } from '../vault/vault.js';
import { bytesAt, isSpeltSo, sameBytes } from '../vault/writer.js';
import { rowOf } from './catalogue.js';
import type { Draft } from './draft.js';
import { isGenerated } from './maps/map-page.js';
import { type MapRow, removeRows, rowsOfMap } from './maps/rows.js';
import { withRegion } from './region-edit.js';
import { followRename, holderOf } from './relink.js';
import { clearTicks } from './review-file.js';
import { removeUnsupported } from './topics.js';
import { type Later, refusal } from './undo-refusal.js';
import { COMPUTED_PROPERTIES, refreshViews } from './views.js';

const COMPUTED_REGIONS = ['claims', 'catalogue', 'notice', 'review'];

/** What a command did to each file in all. Appended text, the log and the ledger are never taken back. */
export function netChanges(changes: FileChange[]): FileChange[] {
  const net = new Map<string, FileChange>();
  for (const change of changes) {
    if (change.append || change.path === LOG_FILE || change.path === LEDGER_FILE) continue;
    const first = net.get(change.path) ?? change;
    net.set(change.path, { ...change, before: first.before });
  }
  return [...net.values()].filter((change) => !sameBytes(change.before, change.after));
}

function asText(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString();
}

/** A file without the parts that are computed from other files. */
function authored(path: string, bytes: Uint8Array): string {
  const note = new Note(path, asText(bytes), 'page');
  const regions = note.regions.filter((region) => COMPUTED_REGIONS.includes(region.name) && !isEdited(region));
  const text = applySplices(
    note.text,
    regions.map(({ start, end }) => ({ start, end, text: '' })),
  );
  const isView = note.region('claims') && canSetProperties(note.frontmatter);
  return withoutFormatting(
    isView ? setProperties(text, Object.fromEntries(COMPUTED_PROPERTIES.map((key) => [key, undefined]))) : text,
  );
}

function withoutNotice(path: string, bytes: Uint8Array): string {
  const note = new Note(path, asText(bytes), 'page');
  const notice = note.region('notice');
  return notice && !isEdited(notice) ? withRegion(note, { name: 'notice', content: undefined }) : note.text;
}

/** A file's text with one change taken out, or nothing where later edits overlap it. */
function reversed(path: string, before: Uint8Array, after: Uint8Array, now: Uint8Array): string | undefined {
  // A notice is computed again afterwards, and a patch could leave two.
  const [current = '', from = '', to = ''] = [now, after, before].map((bytes) => withoutNotice(path, bytes));
  for (const context of [3, 1, 0]) {
    const text = applyPatch(current, structuredPatch(path, path, from, to, '', '', { context }));
    if (text !== false) return text;
  }
  return undefined;
}

/** Takes our change out of a file that has changed again since, or refuses. Returns whether it is a topic that we made. */
function reverseInto(draft: Draft, { path, before, after }: FileChange, now: Uint8Array | null, later: Later): boolean {
  if (!now) return false;
  if (!after || !isTextName(path))
    throw refusal(later, { path, cause: 'was changed since', allows: (bytes) => !bytes || sameBytes(bytes, after) });
  const note = draft.note(path);
  // Rows follow their pages when the views are computed, so a map or catalogue is left to that.
  if (
    note?.region('catalogue') ||
    note?.region('review') ||
    (note?.type === 'moc' && !before && rowsOfMap(note).length > 0)
  )
    return false;
  if (!before) {
    const isTopic = note?.region('claims') !== undefined;
    const isNamedLater =
      isTopic && draft.lookup(KEYS.link(path)).some((file) => file.extractedBy && draft.exists(file.path));
    const allows = (bytes: Uint8Array | null): boolean => !bytes || authored(path, bytes) === authored(path, after);
    if (!isNamedLater && !allows(now))
      throw refusal(later, { path, cause: 'was edited since, and the edit would be lost', allows });
    if (!isTopic) draft.remove(path);
    return isTopic;
  }
  const wasOnlyAView =
    authored(path, before) === authored(path, after) ||
    (!asText(before).includes('llmwiki:claims') && note?.region('claims'));
  if (wasOnlyAView) return false;
  const text = reversed(path, before, after, now);
  if (text !== undefined) draft.write(path, text);
  else if (note?.type !== 'moc')
    throw refusal(later, {
      path,
      cause: 'was edited in the same place since, and the edit would be lost',
      allows: (bytes) => !bytes || reversed(path, before, after, bytes) !== undefined,
    });
  return false;
}

/** Refuses where a claim that the undo removes is cited by something that stays and is not computed again. */
function checkDependants(draft: Draft, later: Later): void {
  for (const path of draft.changedPaths) {
    const ids = (draft.before.note(path)?.claims ?? []).flatMap(({ entry }) => entry.id ?? []);
    const gone = new Set(ids.filter((id) => draft.lookup(KEYS.claim(id)).length === 0).map((id) => `^${id}`));
    const depends = (page: Note): boolean =>
      page.links.some(
        ({ anchor, start }) => gone.has(anchor) && !COMPUTED_REGIONS.includes(page.regionAt(start)?.name ?? ''),
      );
    const dependant = (gone.size > 0 ? draft.knowledge.pages(KEYS.link(path)) : []).find(depends);
    if (dependant)
      throw refusal(later, {
        path: dependant.path,
        cause: `was changed later and depends on ${later.nameOf(path)}`,
        allows: (bytes) => !bytes || !depends(new Note(dependant.path, asText(bytes), 'page')),
      });
  }
}

/** Links that were made to a page's new name since must go back to the old one with it. */
function followRenameBack(draft: Draft, changes: FileChange[]): void {
  const pages = changes.filter(({ path }) => draft.vault.areaOf(path) === 'page');
  const [made, ...others] = pages.filter(({ before }) => !before);
  const restored = pages.flatMap(({ path, after }) => (after ? [] : (draft.info(path) ?? [])));
  const [old] = restored;
  if (!made || !old || others.length > 0 || restored.length > 1 || draft.exists(made.path)) return;
  // Links ignore letter case, so they lead to the old name as they are.
  if (foldPath(made.path) === foldPath(old.path)) return;
  if (draft.before.library.info(made.path)?.type !== old.type || old.type === 'moc') return;
  for (const page of draft.knowledge.pages(KEYS.link(made.path))) {
    for (const { target } of page.links)
      if (draft.before.resolve(target, page.path)?.path === made.path) followRename(draft, page.path, target, old);
  }
}

/** Text that comes back may cite a page by a name that it has lost since. */
function followLaterRenames(draft: Draft): void {
  for (const path of draft.changedPaths.filter((changed) => draft.info(changed)?.area === 'page')) {
    for (const link of draft.note(path)?.links ?? []) {
      const page = draft.knowledge.resolve(link.target, path) ? undefined : holderOf(draft.knowledge, link);
      if (page) followRename(draft, path, link.target, page);
    }
  }
}

/** A map's rows come back as they were, while their pages may have gone or may read differently by now. */
function refreshRestoredRows(draft: Draft): void {
  const restored = draft.changedPaths.filter((path) => !draft.before.library.info(path));
  const rows = (): string[] =>
    restored.map((path) => {
      const page = draft.info(path);
      return page ? rowOf(draft.knowledge, page).slice(2) : '';
    });
  const earlier = rows();
  refreshViews(draft);
  const renewed = new Map(rows().map((row, index) => [earlier[index], row]));
  for (const map of draft.changedPaths.flatMap((path) => draft.note(path) ?? []).filter(isGenerated)) {
    draft.splice(
      map,
      rowsOfMap(map).map(({ block, text }) => ({
        start: block.textStart,
        end: block.end,
        text: renewed.get(text) ?? text,
      })),
    );
    const now = draft.note(map.path) as Note;
    // A link without a label is a person's note of a page that is yet to be written.
    const isGone = ({ target, label }: MapRow): boolean =>
      label !== target && !draft.knowledge.resolve(target, map.path);
    if (restored.includes(map.path)) removeRows(draft, map.path, rowsOfMap(now).filter(isGone));
  }
}

/** Plans the reverse of a command. */
export function planUndo(draft: Draft, changes: FileChange[], later: Later): void {
  const isLatest = later.isEmpty;
  const changedSince: [FileChange, Uint8Array | null][] = [];
  for (const change of netChanges(changes)) {
    const file = `${draft.vault.root}/${change.path}`;
    const now = change.after || isSpeltSo(file) ? bytesAt(file) : null;
    const isSharedTopic = !isLatest && !change.before && draft.note(change.path)?.region('claims');
    if (sameBytes(now, change.before)) continue;
    if (!sameBytes(now, change.after) || isSharedTopic) changedSince.push([change, now]);
    else if (change.before) draft.write(change.path, change.before);
    else draft.remove(change.path);
  }
  const topics = changedSince
    .filter(([change, now]) => reverseInto(draft, change, now, later))
    .map(([change]) => change.path);
  followRenameBack(draft, netChanges(changes));
  if (!isLatest) followLaterRenames(draft);
  checkDependants(draft, later);
  clearTicks(draft);
  removeUnsupported(draft, topics);
  for (const [{ path }] of changedSince) draft.touched.add(path);
  draft.isVerbatim = isLatest && changedSince.length === 0;
  if (!draft.isVerbatim) refreshRestoredRows(draft);
}
