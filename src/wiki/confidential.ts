import { digest } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeText } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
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

function withdraw(draft: Draft, source: Note): void {
  const topics = topicsNamedBy(draft, source);
  const name = opaqueName(source.value('source_hash') ?? source.path);
  draft.setProperties(source.path, { sensitivity: 'confidential' });
  withdrawAliases(draft, source);
  for (const path of topics) {
    const page = draft.note(path);
    const overview = page?.region('overview');
    if (page && overview && !isEdited(overview) && overview.content.includes(source.slug)) {
      draft.write(path, withRegion(page, { name: 'overview', content: undefined }));
    }
  }
  removeUnsupported(draft, topics);
  // Views are rewritten before the rename, while the lines that cite the source can still be told from a person's.
  refreshPages(draft, topics);
  movePage(draft, source.path, draft.freePath('L2', `source-${name}`));
  // The one case in which the log and the ledger are rewritten: they must not go on naming the source.
  const ledger = draft.note(LEDGER_FILE)?.text;
  const isNamed = (cell: string): boolean => [source.slug, sourceEntry(source)].includes(cell.replaceAll('"', ''));
  if (ledger)
    draft.write(
      LEDGER_FILE,
      ledger.replace(/[^,;\t\r\n]+/g, (cell) => (isNamed(cell) ? 'private' : cell)),
    );
  const log = draft.text(LOG_FILE);
  const named = new Set([escapeText(source.title), source.slug]);
  if (log)
    draft.write(
      LOG_FILE,
      log.replace(/(?<=^## \[[\d-]+\] \w+ \| ).*\S/gm, (title) =>
        named.has(title) || title.startsWith(`${source.slug} `) ? name : title,
      ),
    );
}

/** Takes back what sources added to shared pages before they were marked confidential. */
export function withdrawConfidential(draft: Draft): void {
  const exposed = confidentialPages(draft.knowledge).filter(
    (page) => page.type === 'source' && !(hasOpaqueName(page) && page.confidential),
  );
  for (const path of new Set(exposed.map((page) => page.path))) {
    const source = draft.note(path);
    if (source && canSetProperties(source.frontmatter)) withdraw(draft, source);
  }
}
