import { type JudgeRun, judgeRunFailed, judgeRunLines, runTasks } from '../judges/loop.js';
import { plainText } from '../markdown/inline.js';
import type { Note } from '../memory/note.js';
import { review } from '../tasks/review.js';
import { firstDayOfWeek } from '../tasks/week.js';
import { saveReview } from '../tasks/weekly-review.js';
import { REVIEW_REGION } from '../wiki/review-page.js';
import { flag } from './inputs.js';
import { writing } from './operation.js';

export interface Reviewed {
  slug: string;
  path: string;
  from: string;
  to: string;
  /** The review without its links, fit to be pasted into a message. */
  text: string;
  judged?: JudgeRun;
}

function readable(page: Note): string {
  const lines = (page.region(REVIEW_REGION)?.content ?? '').split('\n').map((line) => plainText(line));
  return [`# ${page.title}`, '', ...lines].join('\n');
}

export default writing({
  summary: 'Review the last seven days: what was done, what changed, what is open and what comes next',
  group: 'Keep',
  examples: ['weekly', 'weekly --manager', 'weekly --today 2026-05-08'],
  input: {
    manager: flag('Write a short version for a manager, with only those lines of your notes that are tagged #report'),
  },
  async run({ manager = false }, context): Promise<Reviewed> {
    const { command, today } = context;
    const path = await command.change((draft) => saveReview(draft, { last: today, isForManager: manager }), true);
    const judged = await runTasks(context, [review], { paths: [path] });
    return command.change((draft) => {
      const page = draft.note(path) as Note;
      return { slug: page.slug, path, from: firstDayOfWeek(today), to: today, text: readable(page), judged };
    });
  },
  text: ({ text, path, judged }) => [text, '', ...judgeRunLines(judged), `The review is in ${path}.`].join('\n'),
  failed: ({ judged }) => judgeRunFailed(judged),
});
