import { WikiError } from '../errors.js';
import { BUILTIN, TOPIC_TYPES } from '../memory/extraction.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { nameKey, slugOf, sourceSlug } from '../memory/names.js';
import { isPrivatePath, linkTarget, type Note } from '../memory/note.js';
import { topicsOf } from '../memory/record.js';
import { sourceState } from '../memory/source-state.js';
import { hasOpaqueName } from './confidential.js';
import type { Draft } from './draft.js';
import { movePage, redirectLinks } from './relink.js';
import { followMove } from './sources.js';
import { settleTopic } from './topics.js';

/** Takes the mark off a raw file and moves it out of `raw/private/`. Returns its path. */
function releaseFile(draft: Draft, path: string): string {
  if (draft.note(path)?.value('sensitivity')) draft.setProperties(path, { sensitivity: undefined });
  if (!isPrivatePath(path)) return path;
  const shared = path.replace(/^raw\/private\//i, 'raw/');
  if (draft.exists(shared))
    throw new WikiError('conflict', `Cannot move ${path} to ${shared}, which exists.`, 'Rename one of them first.');
  redirectLinks(draft, path, shared);
  draft.move(path, shared);
  return shared;
}

/** Makes the topic pages that a source would have made had it been shared from the start. */
function shareTopics(draft: Draft, page: Note): void {
  const claimed = new Set(page.claims.flatMap((claim) => claim.about.map((topic) => nameKey(topic.name))));
  for (const { name, type, aliases, definition, decayClass } of topicsOf(page)) {
    const topic = {
      name,
      type: TOPIC_TYPES.find((known) => known === type) ?? 'concept',
      aliases,
      definition,
      decay_class: decayClass,
    };
    settleTopic(draft, topic, claimed.has(nameKey(name)), page.value('extracted_by') !== BUILTIN);
  }
}

/** Ends the confidentiality of a source, its copies, its original and its page. `file` is the raw file or the page. */
export function release(draft: Draft, file: FileInfo): { slug?: string; raw?: string } {
  const { knowledge } = draft;
  const page = file.area === 'page' ? file : sourceState(knowledge, file).page;
  const raw = file.area === 'raw' ? file : knowledge.rawOf(file);
  const copies = draft
    .lookup(KEYS.hash(raw?.hash ?? ''))
    .filter((copy) => copy.area === 'raw' && copy.confidential && copy.path !== raw?.path);
  const note = knowledge.note(raw?.path);
  const attached = [
    note?.value('original'),
    ...(note?.links ?? []).filter((link) => link.embed).map((link) => link.target),
  ]
    .flatMap((name) => (name ? (knowledge.resolve(linkTarget(name), raw?.path) ?? []) : []))
    .filter((attachment) => attachment.foreign);

  for (const path of new Set([...attached, ...copies].map((other) => other.path))) releaseFile(draft, path);
  // A session and its notes are confidential together.
  const sessions = draft
    .lookup(KEYS.link(file.path))
    .filter((other) => other.area === 'page' && knowledge.originsOf(other).some(({ path }) => path === file.path));
  for (const session of file.type === 'session' ? [file] : sessions) {
    for (const { path } of [session, ...knowledge.originsOf(session)]) releaseFile(draft, path);
  }
  const rawPath = raw && releaseFile(draft, raw.path);
  if (!page) return { raw: rawPath };
  draft.setProperties(page.path, { sensitivity: undefined, updated: draft.today });
  if (rawPath && page.hash) followMove(draft, page, rawPath);
  const path = hasOpaqueName(page) ? draft.freePath('L2', sourceSlug(rawPath ?? page.raw ?? page.title)) : page.path;
  if (path !== page.path) movePage(draft, page.path, path);
  shareTopics(draft, draft.note(path) as Note);
  // The log outlives an undo of this, so it keeps to the opaque name.
  draft.log('release', hasOpaqueName(page) ? page.slug : 'private');
  return { slug: slugOf(path), raw: rawPath };
}
