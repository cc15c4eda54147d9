import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setProperties } from '../../markdown/frontmatter.js';
import { Note } from '../../memory/note.js';
import { readVaultText } from '../../vault/files.js';
import { patiently } from '../../vault/held-files.js';
import type { Place } from './place.js';

/** Where pages lie in the vault's root, these are still none. */
const NOT_PAGES = /^(?:raw|templates|_workspace)\/|(?:^|\/)\./;

/** Sets `updated` on a page that an agent edited. This is the one write outside the journal. */
export function markUpdated({ root, pagePrefix, path }: Place, today: string): void {
  if (!path.startsWith(pagePrefix) || !/\.md$/i.test(path)) return;
  if (pagePrefix === '' && NOT_PAGES.test(path)) return;
  const page = new Note(path, readVaultText(root, path) ?? '', 'page');
  if (page.frontmatter.state !== 'block' || page.value('updated') === today) return;
  // Without `last_confirmed`, retention counts from `updated`, and an edit confirms nothing.
  const pinned = page.value('last_confirmed') || page.tier === 'maps' ? {} : { last_confirmed: page.lastConfirmed };
  const text = setProperties(page.text, { updated: today, ...pinned });
  // Written over and not emptied first, since a client may end a hook at any moment.
  patiently(() => writeFileSync(join(root, path), text, { flag: 'r+' }));
  patiently(() => truncateSync(join(root, path), Buffer.byteLength(text)));
}
