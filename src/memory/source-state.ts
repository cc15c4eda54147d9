import { foldPath } from '../markdown/fingerprint.js';
import type { Knowledge } from './knowledge.js';
import { type FileInfo, KEYS } from './library.js';
import { isConflictCopy } from './names.js';

export interface SourceState {
  state: 'pending' | 'done' | 'stale';
  /** The source page that records it. */
  page?: FileInfo;
  /** How it stands to that page, where the page names another path. */
  as?: 'moved' | 'copy';
}

/** Why a raw file is ingested only when a person names it, if that is so. */
export function restingReason(raw: FileInfo): 'daily note' | 'transcript' | 'conflict copy' | 'attachment' | undefined {
  if (isConflictCopy(raw.path)) return 'conflict copy';
  if (raw.type === 'daily' || /^raw\/(?:private\/)?(?:notes|daily)\/(?:.*\/)?\d{4}-\d\d-\d\d\.md$/i.test(raw.path))
    return 'daily note';
  if (raw.type === 'transcript' || /\/transcripts\/|\.transcript\.md$/i.test(raw.path)) return 'transcript';
  return raw.foreign && /\/(?:assets|attachments)\//i.test(raw.path) ? 'attachment' : undefined;
}

/** Whether a raw file is ingested. A recorded hash decides; the stamp speaks only where no hash can. */
export function sourceState(knowledge: Knowledge, raw: FileInfo): SourceState {
  const pages = (key: string): FileInfo[] => knowledge.library.lookup(key).filter((file) => file.area === 'page');
  const isAbandoned = (page: FileInfo): boolean => !page.raw || !knowledge.fileAt(page.raw);

  const own = pages(KEYS.raw(raw.path)).find((page) => page.hash);
  if (own?.hash === raw.hash && own) return { state: 'done', page: own };
  const [twin] = raw.hash ? pages(KEYS.hash(raw.hash)) : [];
  if (twin && twin.hash === raw.hash && isAbandoned(twin) && knowledge.rawOf(twin)?.path === raw.path) {
    return { state: 'done', page: twin, as: 'moved' };
  }
  // A new file under the name of one that moved away is a new source.
  const ownMovedAway =
    own &&
    !raw.stamp &&
    knowledge.library
      .lookup(KEYS.hash(own.hash ?? ''))
      .some((file) => file.area === 'raw' && foldPath(file.stamp?.page ?? '') === foldPath(own.slug));
  if (own && !ownMovedAway) return { state: 'stale', page: own };
  if (twin) return { state: 'done', page: twin, as: 'copy' };

  const stamped = raw.stamp?.page
    ? [raw.stamp.page, `source-${raw.stamp.page}`].flatMap((name) => pages(KEYS.file(name)))[0]
    : undefined;
  if (!stamped) return { state: 'pending' };
  if (stamped.hash) return isAbandoned(stamped) ? { state: 'stale', page: stamped, as: 'moved' } : { state: 'pending' };
  return {
    state: raw.stamp?.status === 'done' ? 'done' : raw.stamp?.status === 'stale' ? 'stale' : 'pending',
    page: stamped,
  };
}

/** Whether the page that a stamp names is in the vault. The harness leaves out the prefix. */
export function hasStampedPage(knowledge: Knowledge, page: string): boolean {
  return [page, `source-${page}`].some((name) => knowledge.resolve(name)?.area === 'page');
}

/** The page that a stamp says was made of a source, where it is absent. Sync may deliver the stamp first. */
export function awaitedPage(knowledge: Knowledge, raw: FileInfo): string | undefined {
  const { page = '', status } = raw.stamp ?? {};
  const isAbsent = page && status === 'done' && !hasStampedPage(knowledge, page);
  return isAbsent && sourceState(knowledge, raw).state === 'pending' ? page : undefined;
}

/** Every confidential page, with the source pages of all that was made from a confidential raw file. */
export function confidentialPages(knowledge: Knowledge): FileInfo[] {
  const { library } = knowledge;
  const files = new Map(library.lookup(KEYS.flag('confidential')).map((file) => [file.path, file]));
  for (const file of files.values()) {
    for (const made of library.lookup(KEYS.link(file.path))) {
      if (made.origins && knowledge.isConfidential(made)) files.set(made.path, made);
    }
    for (const note of file.area === 'page' ? knowledge.originsOf(file) : []) files.set(note.path, note);
  }
  return [...files.values()].flatMap((file) =>
    file.area === 'raw' ? (sourceState(knowledge, file).page ?? []) : file,
  );
}
