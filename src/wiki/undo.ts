import { applyPatch, structuredPatch } from 'diff';
import { WikiError } from '../errors.js';
import { withoutFormatting } from '../markdown/fingerprint.js';
import { canSetProperties, setProperties } from '../markdown/frontmatter.js';
import { isEdited } from '../markdown/regions.js';
import { applySplices } from '../markdown/splice.js';
import { KEYS } from '../memory/library.js';
import { Note } from '../memory/note.js';
import { isTextName } from '../vault/files.js';
import type { FileChange } from '../vault/journal.js';
import { LEDGER_FILE, LOG_FILE } from '../vault/vault.js';
import { bytesAt, isSpeltSo, sameBytes } from '../vault/writer.js';
import type { Draft } from './draft.js';
import { rowsOfMap } from './maps.js';
import { clearTicks } from './review-file.js';
import { removeUnsupported } from './topics.js';
import { COMPUTED_PROPERTIES } from './views.js';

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

function refusal(path: string, cause: string): WikiError {
  return new WikiError(
    'conflict',
    `Cannot undo: ${path} ${cause}.`,
    'Nothing was changed. Take back or move that change first, or use `retract`.',
  );
}

/** Takes our change out of a file that has changed again since, or refuses. Returns whether it is a topic that we made. */
function reverseInto(draft: Draft, { path, before, after }: FileChange, now: Uint8Array | null): boolean {
  if (!now) return false;
  if (!after || !isTextName(path)) throw refusal(path, 'was changed since');
  const note = draft.note(path);
  const isEditedSince = authored(path, now) !== authored(path, after);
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
    if (isEditedSince && !isNamedLater) throw refusal(path, 'was edited since, and the edit would be lost');
    if (!isTopic) draft.remove(path);
    return isTopic;
  }
  const wasOnlyAView =
    authored(path, before) === authored(path, after) ||
    (!asText(before).includes('llmwiki:claims') && note?.region('claims'));
  if (wasOnlyAView) return false;
  for (const context of [3, 1, 0]) {
    const reversed = applyPatch(
      asText(now),
      structuredPatch(path, path, asText(after), asText(before), '', '', { context }),
    );
    if (reversed === false) continue;
    draft.write(path, reversed);
    return false;
  }
  if (note?.type === 'moc') return false;
  throw refusal(path, 'was edited in the same place since, and the edit would be lost');
}

/** Refuses where a claim that the undo removes is cited by something that stays and is not computed again. */
function checkDependants(draft: Draft): void {
  for (const path of draft.changedPaths) {
    const ids = (draft.before.note(path)?.claims ?? []).flatMap(({ entry }) => entry.id ?? []);
    const gone = new Set(ids.filter((id) => draft.lookup(KEYS.claim(id)).length === 0).map((id) => `^${id}`));
    const dependant = (gone.size > 0 ? draft.knowledge.pages(KEYS.link(path)) : []).find((page) =>
      page.links.some(
        ({ anchor, start }) => gone.has(anchor) && !COMPUTED_REGIONS.includes(page.regionAt(start)?.name ?? ''),
      ),
    );
    if (dependant) throw refusal(dependant.path, `was changed later and depends on ${path}`);
  }
}

/** Plans the reverse of a command. `isLatest` says that no command which still stands came after it. */
export function planUndo(draft: Draft, changes: FileChange[], isLatest: boolean): void {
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
  const topics = changedSince.filter(([change, now]) => reverseInto(draft, change, now)).map(([change]) => change.path);
  checkDependants(draft);
  clearTicks(draft);
  removeUnsupported(draft, topics);
  for (const [{ path }] of changedSince) draft.touched.add(path);
  draft.isVerbatim = isLatest && changedSince.length === 0;
}
