import type { Draft } from '../wiki/draft.js';
import { isWiki } from '../wiki/vault-files.js';
import { type Context, firstLines } from './operation.js';

/** What `rename` and `merge` did. */
export interface Relinked {
  from: string;
  to: string;
  /** The files that still link to the old name, since their text is never changed. */
  left: string[];
}

/** Whether a caller may name a file, and be told of it. */
export function isWithinReach(draft: Draft, { reach }: Context, path: string): boolean {
  return (reach.raw || draft.vault.areaOf(path) !== 'raw') && (reach.private || !draft.reader.isWithheld({ path }));
}

/** Logs a rename or a merge. Someone's plain vault gets no log, catalogue or map by it. */
export function finishRelinking(draft: Draft, context: Context, operation: string, result: Relinked): Relinked {
  const [from, to] = [draft.before.note(result.from), draft.note(result.to)];
  if (!isWiki(draft.vault)) draft.isVerbatim = true;
  else if (from && to && from.path !== to.path && !draft.before.isConfidential(from) && from.tier !== 'L2')
    draft.log(operation, `${from.slug} → ${to.slug}`);
  return { ...result, left: result.left.filter((path) => isWithinReach(draft, context, path)) };
}

export function relinkedText(done: string, { left }: Relinked): string {
  const heading =
    left.length > 0
      ? ['Sources, the log and ignored pages are never rewritten, so these still link to the old name:']
      : [];
  return [done, ...heading, ...firstLines(left.map((path) => `  ${path}`))].join('\n');
}
