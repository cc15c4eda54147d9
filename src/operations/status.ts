import { isConflictCopy, type Tier, tierOf } from '../memory/names.js';
import type { Reader } from '../search/reader.js';
import { hasOpaqueName } from '../wiki/confidential.js';
import { isWaiting, listSources, orphanedPages, whyUnreadable } from '../wiki/sources.js';
import { readAs } from './find.js';
import { counted, firstLines, reading } from './operation.js';

export interface RawStatus {
  path: string;
  state: 'pending' | 'done' | 'stale' | 'missing';
  slug?: string;
  /** Why it cannot be read, or that it moved or is a copy. */
  note?: string;
}

export interface Status {
  pages: Record<Tier, number>;
  raw: RawStatus[];
  /** Sync-conflict copies, which are never evidence. */
  conflicts: string[];
  /** Pages that cannot be read. */
  unreadable: { path: string; reason: string }[];
}

export function statusOf(reader: Reader): Status {
  const { knowledge, index } = reader;
  const all = index.list('page');
  const pages: Status['pages'] = { L1: 0, L2: 0, L3: 0, L4: 0, maps: 0 };
  for (const page of all) pages[tierOf(page.type)]++;
  const sources = listSources(knowledge).filter(({ raw }) => !reader.isWithheld(raw));
  const present = sources
    .filter((source) => isWaiting(source) || source.state === 'done')
    .map(({ raw, state, page, as }): RawStatus => {
      const isExposed = page && knowledge.isConfidential(raw) && !hasOpaqueName(page);
      if (isExposed)
        return {
          path: raw.path,
          state: 'stale',
          slug: page.slug,
          note: 'now confidential; `ingest` withdraws what it added',
        };
      return { path: raw.path, state, slug: page?.slug, note: whyUnreadable(raw) ?? as };
    });
  const missing = orphanedPages(knowledge)
    .filter((page) => !reader.isWithheld(page))
    .map((page): RawStatus => ({ path: page.raw as string, state: 'missing', slug: page.slug }));
  const visible = all.filter((page) => (page.problem || isConflictCopy(page.path)) && !reader.isWithheld(page));
  return {
    pages,
    raw: [...present, ...missing],
    conflicts: [...sources.map(({ raw }) => raw), ...visible].map(({ path }) => path).filter(isConflictCopy),
    unreadable: visible.flatMap(({ path, problem }) => (problem ? [{ path, reason: problem }] : [])),
  };
}

export default reading({
  summary: 'Show what is pending, due or changed',
  group: 'Every day',
  examples: ['status'],
  input: {},
  run: (_, context) => readAs(context, { private: true }, statusOf),
  text({ pages, raw, conflicts, unreadable }) {
    const open = raw.filter(({ state }) => state !== 'done');
    const waits = open.some(({ state }) => state !== 'missing');
    return [
      `Pages: ${Object.entries(pages)
        .map(([tier, count]) => `${tier} ${count}`)
        .join(', ')}`,
      `${counted(raw.length - open.length, 'source')} ingested${open.length === 0 ? ', nothing pending' : ''}`,
      ...firstLines(open.map(({ path, state, note }) => `  ${state.padEnd(8)} ${path}${note ? ` (${note})` : ''}`)),
      ...firstLines(conflicts.map((path) => `  conflict ${path} (merge it into its original, then delete it)`)),
      ...firstLines(unreadable.map(({ path, reason }) => `  unread   ${path} (${reason})`)),
      ...(waits ? ['Next: llmwiki ingest'] : []),
      ...(open.some(({ state }) => state === 'missing')
        ? ['A missing source keeps its claims until you put it back or `llmwiki retract` it.']
        : []),
    ].join('\n');
  },
});
