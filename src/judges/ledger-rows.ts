import { fileName, slugify, tierOf } from '../memory/names.js';
import type { Reader } from '../search/reader.js';
import type { Applied } from '../tasks/task.js';
import type { Draft } from '../wiki/draft.js';
import type { LedgerRow } from './ledger.js';

export const PRIVATE_NAME = 'private';

/** As in the harness, the slug of a source's page without its prefix. */
export function sourceName(path: string): string {
  return slugify(fileName(path).replace(/\.(?:md|markdown|txt|text)$/i, '')).replace(/^source-/, '');
}

/** The ledger names only sources. A topic's name could outlive the confidential source that it came from. */
export function ledgerName(reader: Reader, kind: string, subject: string): string {
  const file = reader.index.info(subject);
  if (file?.area !== 'raw' && file?.type !== 'source') return kind;
  return reader.isWithheld(file) ? PRIVATE_NAME : sourceName(subject);
}

/** What an answer added, once its views are computed. Lines count once, when the whole source has landed. */
export function yieldOf(draft: Draft, kind: string, { status, raw, slug }: Applied): LedgerRow {
  const pages = draft.changedPaths.flatMap((path) => draft.info(path) ?? []).filter(({ area }) => area === 'page');
  const added = pages.filter(({ path }) => !draft.before.library.info(path));
  const topics = (among: typeof pages): number => among.filter(({ type }) => tierOf(type) === 'L3').length;
  const source = kind === 'extract' && status === 'applied' ? pages.find((page) => page.slug === slug) : undefined;
  return {
    source_kind: source && draft.note(source.path)?.sourceKind,
    source_lines: source && raw ? draft.note(raw)?.body.trim().split('\n').length : undefined,
    l3_new: topics(added),
    l3_merged: topics(pages) - topics(added),
    moc_new: added.filter(({ type }) => type === 'moc').length,
  };
}
