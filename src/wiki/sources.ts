import { foldPath } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, withoutMd } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { awaitedPage, restingReason, type SourceState, sourceState } from '../memory/source-state.js';
import type { Draft } from './draft.js';
import { fileLink, stamp, takesStamp } from './source-page.js';

export interface Source extends SourceState {
  raw: FileInfo;
  /** Why it is ingested only when a person names it. */
  resting: ReturnType<typeof restingReason>;
  /** It was read on another device and its page has not arrived, or the page was deleted. */
  awaitsPage: boolean;
}

/** Raw files with their states, all or those at `paths`, in path order. An original is left to the Markdown beside it. */
export function listSources(knowledge: Knowledge, paths?: string[]): Source[] {
  const { library } = knowledge;
  const files = paths ? [...new Set(paths)].flatMap((path) => library.info(path) ?? []) : library.list('raw');
  const converted = paths ? paths.flatMap((path) => library.lookup(KEYS.link(path))) : files;
  const originals = new Set(
    converted.flatMap((file) => (file.original ? (knowledge.resolve(file.original, file.path)?.path ?? []) : [])),
  );
  return files
    .filter((raw) => raw.area === 'raw' && !originals.has(raw.path))
    .sort((a, b) => compareText(a.path, b.path))
    .map((raw) => {
      const known = sourceState(knowledge, raw);
      const awaitsPage = known.state === 'pending' && awaitedPage(knowledge, raw) !== undefined;
      return { raw, resting: restingReason(raw), awaitsPage, ...known };
    });
}

/** Whether a source waits for `ingest`. One that was ingested by name is kept up to date like any other. */
export function isWaiting(source: Source): boolean {
  return source.state === 'stale' || (source.state === 'pending' && !source.resting && !source.awaitsPage);
}

/** The source pages whose raw file is gone. */
export function orphanedPages(knowledge: Knowledge): FileInfo[] {
  return knowledge.library
    .lookup(KEYS.type('source'))
    .filter((page) => page.raw && !page.retracted && !knowledge.rawOf(page));
}

/** Why a raw file cannot be read as a source, if that is so. */
export function whyUnreadable(raw: FileInfo): string | undefined {
  return raw.foreign ? 'it is neither Markdown nor plain text' : raw.problem;
}

/** Points a source page and its quotes at the new place of its raw file. */
export function followMove(draft: Draft, page: FileInfo, rawPath: string): void {
  const note = draft.note(page.path) as Note;
  if (!canSetProperties(note.frontmatter)) return;
  const old = foldPath(withoutMd(page.raw ?? ''));
  const links = note.links.filter((link) => link.start >= note.frontmatter.bodyStart && foldPath(link.target) === old);
  draft.splice(
    note,
    links.map(({ start, end, label, anchor }) => ({ start, end, text: fileLink(rawPath, label, anchor) })),
  );
  draft.setProperties(page.path, { source_url: rawPath.normalize('NFC') });
}

function isStamped({ raw, page }: Source): boolean {
  return raw.stamp?.status === 'done' && foldPath(raw.stamp.page) === foldPath(page?.slug ?? '');
}

/** Whether a source is ingested, lies where its page says, and says so itself if it can. */
export function needsNothing(source: Source): boolean {
  return source.state === 'done' && source.as !== 'moved' && (isStamped(source) || !takesStamp(source.raw.path));
}

/** Records what needs no judge: a move, and the stamp of a copy or of a file that lost its own. Returns whether it did. */
export function settleKnown(draft: Draft, source: Source): boolean {
  const { raw, page, state, as } = source;
  if (!page?.hash) return false;
  if (as === 'moved') followMove(draft, page, raw.path);
  const before = draft.note(raw.path);
  if (state === 'done' && !isStamped(source)) stamp(draft, raw.path, page);
  return as === 'moved' || before !== draft.note(raw.path);
}
