import { WikiError } from '../errors.js';
import { foldPath } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { oneLine } from '../markdown/inline.js';
import { fileName, folderOf, isConflictCopy, nameKey, slugOf, withoutMd } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { childPath, isHiddenName } from '../vault/files.js';
import type { Draft } from './draft.js';
import { HOME_MAP, refreshMaps } from './maps.js';
import { movePage } from './relink.js';
import { isWiki, namesakesIn } from './vault-files.js';

const MAX_NAME_BYTES = 240;
/** What ends a link, and what Windows allows in no name. */
const UNFIT_NAME = /[#|^[\]:*?"<>`\p{Cc}]|%%|^\s|[\s.]$|^$|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)/iu;

/** A bare name stays in the page's folder, and a path starts at the vault's root. */
function destination(draft: Draft, page: Note, name: string): string {
  const wanted = withoutMd(name.trim().replace(/^\[\[(.*)\]\]$/, '$1'))
    .replaceAll('\\', '/')
    .normalize('NFC');
  const refuse = (cause: string, hint?: string): never => {
    throw new WikiError('bad-input', `Cannot rename ${page.slug} to "${oneLine(name)}": ${cause}.`, hint);
  };
  const parts = wanted.split('/');
  if (parts.some((part) => UNFIT_NAME.test(part) || isHiddenName(part)) || isConflictCopy(`${wanted}.md`))
    refuse('a link or a disk cannot hold that name', 'Leave out # | ^ [ ] : * ? " < > and dots at either end.');
  if (parts.some((part) => Buffer.byteLength(part) > MAX_NAME_BYTES))
    refuse(`it is longer than ${MAX_NAME_BYTES} bytes`);
  const path = `${parts.length > 1 ? wanted : childPath(folderOf(page.path), wanted)}.md`;
  if (draft.vault.areaOf(path) !== 'page' || draft.vault.isIgnored(path)) refuse('that is outside the page folder');
  const keepsName = foldPath(fileName(path)) === foldPath(fileName(page.path));
  const taken = namesakesIn(draft, [path])
    .named(path)
    .find((other) => other !== page.path && (!keepsName || foldPath(other) === foldPath(path)));
  if (taken) refuse(`${taken} has that name`, 'Choose another, or make the two pages one with `llmwiki merge`.');
  return path;
}

/** Writes down what the page took from its old path, and lets a topic answer to its old names and its new one. */
function keepIdentity(draft: Draft, page: Note, to: string, title: string | undefined): void {
  const moved = new Note(to, page.text, 'page');
  const isTopic = isWiki(draft.vault) && (page.tier === 'L3' || page.tier === 'L4');
  const spelledOut = slugOf(to)
    .replace(/^(?:concept|entity|fact|procedure)-/, '')
    .replaceAll('-', ' ');
  const known = new Set([title ?? moved.title, ...page.aliases].map(nameKey));
  const isFree = (name: string): boolean => (draft.knowledge.topicNamed(name)?.path ?? page.path) === page.path;
  const added = (isTopic ? [page.title, ...(page.type === 'fact' || to === page.path ? [] : [spelledOut])] : []).filter(
    (name) => !known.has(nameKey(name)) && known.add(nameKey(name)) && isFree(name),
  );
  if (title === undefined && !canSetProperties(page.frontmatter)) return;
  draft.setProperties(page.path, {
    ...(title === undefined ? {} : { title: oneLine(title) }),
    ...(added.length > 0 ? { aliases: [...page.list('aliases'), ...added] } : {}),
    ...(moved.type !== page.type && isWiki(draft.vault) ? { type: page.type } : {}),
  });
}

/** Gives a page another file name, and perhaps another title. `left` are the raw files that still link to the old one. */
export function renamePage(draft: Draft, page: Note, name: string, title?: string): { path: string; left: string[] } {
  if (draft.knowledge.isConfidential(page) && page.type === 'source')
    throw new WikiError('refused', `${page.slug} is confidential, so its name must say nothing.`, 'Release it first.');
  if (page.slug === HOME_MAP) throw new WikiError('refused', `${HOME_MAP} is found by its name, so it keeps it.`);
  const path = destination(draft, page, name);
  const rival = title === undefined ? undefined : draft.knowledge.topicNamed(title);
  if (rival && rival.path !== page.path && page.tier !== 'L2')
    throw new WikiError('bad-input', `${rival.slug} answers to "${title}" already.`, 'Use `llmwiki merge`.');
  keepIdentity(draft, page, path, title);
  // A map's row is known as ours only under the old name, so it takes the new title first.
  if (title !== undefined && isWiki(draft.vault)) refreshMaps(draft);
  return { path, left: path === page.path ? [] : movePage(draft, page.path, path) };
}
