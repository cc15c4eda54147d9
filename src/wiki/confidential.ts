import { digest } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeText } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
import { type FileInfo, KEYS, rawPathOf } from '../memory/library.js';
import { sourceSlug } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { confidentialPages } from '../memory/source-state.js';
import { LEDGER_FILE, LOG_FILE } from '../vault/vault.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';
import { movePage } from './relink.js';
import { removeUnsupported, topicsNamedBy, withdrawAliases } from './topics.js';
import { refreshPages, sourceEntry } from './views.js';

/** A name that says nothing about a confidential file. */
export function opaqueName(seed: string): string {
  return `private-${digest(seed, 8)}`;
}

export function hasOpaqueName(page: { slug: string }): boolean {
  return /^source-private-[0-9a-f]{8}(?:-\d+)?$/.test(page.slug);
}

function mark(draft: Draft, path: string): void {
  const page = draft.note(path);
  if (page && canSetProperties(page.frontmatter)) draft.setProperties(path, { sensitivity: 'confidential' });
}

function mentions(page: Note, other: Note): boolean {
  return page.region('overview')?.content.includes(other.slug) ?? false;
}

function dropOverview(draft: Draft, path: string): void {
  const page = draft.note(path);
  const overview = page?.region('overview');
  if (page && overview && !isEdited(overview)) {
    draft.write(path, withRegion(page, { name: 'overview', content: undefined }));
  }
}

/** Whether a topic page owes its name and its being to one record, whatever a person has added to it since. */
function cameFrom({ knowledge }: Draft, page: Note, record: Note): boolean {
  return (
    page.region('claims') !== undefined &&
    page.list('prior_sources').length === 0 &&
    (page.value('created') ?? '') >= (record.value('ingested') ?? '~').slice(0, 10) &&
    knowledge.recordsNaming(page).length === 0 &&
    knowledge.claimsAbout(page).every((claim) => !knowledge.isShown(claim.note))
  );
}

/** The one case in which the log and the ledger are rewritten: they must not go on naming what was withdrawn. */
function unname(draft: Draft, pages: Note[], name: string): void {
  // The ledger names a source after its file, which differs from its page where two files share a name.
  const fileNames = pages
    .flatMap((page) => rawPathOf(page) ?? [])
    .map((raw) => sourceSlug(raw).replace(/^source-/, ''));
  const slugs = new Set([...pages.flatMap((page) => [page.slug, sourceEntry(page)]), ...fileNames]);
  const ledger = draft.note(LEDGER_FILE)?.text;
  if (ledger)
    draft.write(
      LEDGER_FILE,
      ledger.replace(/[^,;\t\r\n]+/g, (cell) => (slugs.has(cell.replaceAll('"', '')) ? 'private' : cell)),
    );
  const log = draft.text(LOG_FILE);
  const titles = new Set(pages.map((page) => escapeText(page.title)));
  const isNamed = (entry: string): boolean =>
    titles.has(entry) || entry.split(' ').some((word) => pages.some((page) => page.slug === word));
  if (log)
    draft.write(
      LOG_FILE,
      log.replace(/(?<=^## \[[\d-]+\] \w+ \| ).*\S/gm, (entry) => (isNamed(entry) ? name : entry)),
    );
}

function withdraw(draft: Draft, record: Note): void {
  const paths = topicsNamedBy(draft, record);
  const pages = paths.flatMap((path) => draft.note(path) ?? []);
  const name = opaqueName(record.value('source_hash') ?? record.path);
  mark(draft, record.path);
  withdrawAliases(draft, record);
  const citing = pages.filter((page) => mentions(page, record));
  for (const page of citing) dropOverview(draft, page.path);
  // The question of a saved answer is its title and its name, and often says as much as the answer.
  const answers = citing.filter((page) => page.type === 'query' || page.type === 'synthesis');
  for (const answer of answers) mark(draft, answer.path);
  removeUnsupported(draft, paths);
  const removed = pages.filter((page) => !draft.exists(page.path));
  const kept = pages.filter((page) => draft.exists(page.path) && cameFrom(draft, page, record));
  for (const topic of kept) mark(draft, topic.path);
  // An overview may name such a topic as its neighbour without citing the record.
  for (const topic of [...removed, ...kept]) {
    for (const page of draft.before.pages(KEYS.link(topic.path)))
      if (mentions(page, topic)) dropOverview(draft, page.path);
  }
  // Views are rewritten before the rename, while the lines that cite the source can still be told from a person's.
  refreshPages(draft, paths);
  const path = record.type === 'source' ? draft.freePath('L2', `source-${name}`) : record.path;
  if (path !== record.path) movePage(draft, record.path, path);
  draft.touched.add(path);
  unname(draft, [record, ...answers, ...removed, ...kept], name);
}

/** Whether shared pages may still show what a confidential page gave them. */
function isExposed(draft: Draft, page: FileInfo): boolean {
  if (page.type === 'source') return !(hasOpaqueName(page) && page.confidential);
  const shows = (other: FileInfo): boolean => draft.reader.isWithheld(other) && !draft.before.isConfidential(other);
  return !page.confidential || (page.hasClaims === true && draft.lookup(KEYS.link(page.path)).some(shows));
}

/** Takes back what sources and sessions added to shared pages before they were marked confidential. */
export function withdrawConfidential(draft: Draft): void {
  const exposed = confidentialPages(draft.knowledge).filter((page) => isExposed(draft, page));
  for (const path of new Set(exposed.map((page) => page.path))) {
    const record = draft.note(path);
    if (record && canSetProperties(record.frontmatter)) withdraw(draft, record);
  }
}
