import { type JudgeRun, judgeRunFailed, judgeRunLines, runTasks } from '../judges/loop.js';
import { shorten } from '../markdown/inline.js';
import { reviewItems } from '../memory/review.js';
import { TASK_KINDS } from '../tasks/kinds.js';
import { markUnmatchable } from '../tasks/match.js';
import type { TaskKind } from '../tasks/task.js';
import { noteMissedArrivals } from '../wiki/arrivals.js';
import type { Draft } from '../wiki/draft.js';
import { organizeMaps } from '../wiki/organize-maps.js';
import { promoteDue } from '../wiki/promotion.js';
import { refreshReview } from '../wiki/review-file.js';
import { recordTickedActions } from '../wiki/rulings.js';
import { joinAllTwins } from '../wiki/twins.js';
import { count, flag, optionalText } from './inputs.js';
import { counted, writing } from './operation.js';

export interface Consolidated {
  /** Claims that were joined to one in the very same words. */
  joined: number;
  /** Actions that were ticked in their notes. */
  closed: number;
  promoted: string[];
  /** The maps that were made. */
  maps: string[];
  /** How many pages that had no map now have one. */
  placed: number;
  /** Whether it wrote anything, if only to note what needs no comparing. */
  hasChanged: boolean;
  /** What a model did, where one is named. */
  judged?: JudgeRun;
  /** How many tasks of each kind wait for a judge, at most. */
  waiting: Record<string, number>;
  /** How many items wait for a person. */
  review: number;
}

const NAMES_LENGTH = 300;

function kinds(): TaskKind[] {
  return ['match', 'merge', 'explain', 'organize'].flatMap((name) => TASK_KINDS.filter(({ kind }) => kind === name));
}

/** What needs no judgement. */
function settleTheObvious(draft: Draft): Pick<Consolidated, 'joined' | 'closed'> {
  markUnmatchable(draft);
  return { joined: joinAllTwins(draft), closed: recordTickedActions(draft) };
}

export default writing({
  summary: 'Compare new claims with old ones, promote, explain and map, as far as the judge can',
  group: 'Every day',
  examples: ['consolidate', 'consolidate --dry-run'],
  input: {
    all: flag('Also compare the claims that the vault held before llmwiki with each other'),
    focus: optionalText('What the judge should pay most attention to'),
    maxTokens: count('The most tokens that a model may spend', 1, 1e12),
  },
  async run(options, context): Promise<Consolidated> {
    const { command } = context;
    await command.change(noteMissedArrivals, true);
    const judged = await runTasks(context, kinds(), options);
    const obvious = await command.change(settleTheObvious, true);
    const promoted = await command.change(promoteDue, true);
    const { review, ...mapped } = await command.change((draft) => {
      const { made, placed } = organizeMaps(draft);
      refreshReview(draft);
      const hasChanged = command.hasWritten || draft.changes().length > 0;
      if (hasChanged) draft.log('consolidate', 'wiki');
      return { maps: made.map((map) => map.slug), placed, hasChanged, review: reviewItems(draft.knowledge).length };
    });
    const waiting = await context.read((reader) =>
      kinds().map((kind) => [kind.kind, kind.due(reader, options).length] as const),
    );
    return {
      ...obvious,
      promoted,
      ...mapped,
      judged,
      waiting: Object.fromEntries(waiting.filter(([, due]) => due > 0)),
      review,
    };
  },
  text({ joined, closed, promoted, maps, placed, hasChanged, judged, waiting, review }) {
    const tasks = Object.entries(waiting).map(([kind, due]) => `${kind} ${due}`);
    const lines = [
      ...(judged ? judgeRunLines(judged) : []),
      joined > 0 && `Joined ${counted(joined, 'repeated claim')}.`,
      closed > 0 && `Closed ${counted(closed, 'ticked action')}.`,
      promoted.length > 0 &&
        `Promoted ${counted(promoted.length, 'page')}: ${shorten(promoted.join(', '), NAMES_LENGTH)}`,
      maps.length > 0 && `Made ${counted(maps.length, 'map')}: ${shorten(maps.join(', '), NAMES_LENGTH)}`,
      placed > 0 && `Placed ${counted(placed, 'page')} in maps.`,
      tasks.length > 0 &&
        `Tasks for a judge: ${tasks.join(', ')}.${judged ? '' : ' Name a model, or let your agent answer `llmwiki tasks`.'}`,
      review > 0 && `${counted(review, 'item')} for your ruling: see \`llmwiki review\`.`,
    ];
    const rest = hasChanged ? 'Brought the wiki up to date. Nothing more' : 'Nothing';
    return lines.filter(Boolean).join('\n') || `${rest} is left to compare, promote or map.`;
  },
  failed: ({ judged }) => judged !== undefined && judgeRunFailed(judged),
});
