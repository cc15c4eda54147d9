import { statesFallenValue } from '../memory/fallen-values.js';
import type { Knowledge } from '../memory/knowledge.js';
import { describe } from '../memory/library.js';
import { Note } from '../memory/note.js';
import { isOverviewOutdated } from '../memory/overview.js';
import { WORDS } from '../memory/words.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';

const NOTICE = 'notice';

/** Whether the summary of a page, or else the sentence that its rows show, states a claim of its own that has fallen. */
function isSummaryOutdated(knowledge: Knowledge, page: Note): boolean {
  const fallen = page.claims.filter(
    (claim) => claim.editedAway === undefined && !['current', 'closed'].includes(knowledge.standing(claim).state),
  );
  if (fallen.length === 0 || page.isStale || !knowledge.isShown(page)) return false;
  const opening = (): string | undefined =>
    describe(new Note(page.path, withRegion(page, { name: NOTICE, content: undefined }), 'page')).description;
  return statesFallenValue(knowledge, page.region('summary')?.content ?? opening() ?? '', fallen);
}

/** The page's text with a warning above prose that no longer holds, and otherwise with none. Rows leave such prose out. */
export function withNotice({ knowledge, language }: Draft, page: Note, text: string): string {
  const hasOverview = page.region('overview') !== undefined;
  const isOutdated = hasOverview ? isOverviewOutdated(knowledge, page) : isSummaryOutdated(knowledge, page);
  if (!isOutdated && !page.region(NOTICE)) return text;
  const warnings = [WORDS.outdated, WORDS.outdatedSummary].map((words) => `> [!warning] ${words[language]}`);
  const current = new Note(page.path, text, 'page');
  return withRegion(current, {
    name: NOTICE,
    content: isOutdated ? warnings[hasOverview ? 0 : 1] : undefined,
    at: (current.region('overview') ?? current.region('summary'))?.start ?? current.frontmatter.bodyStart,
    earlier: () => warnings.join('\n'),
  });
}
