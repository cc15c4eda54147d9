import { counted, firstLines } from '../counting.js';
import { oneLine } from '../markdown/inline.js';
import type { Audience } from '../search/reader.js';
import type { Applied } from '../tasks/task.js';
import type { Spending } from './consult.js';

export interface Stop {
  cause: 'interrupted' | 'cap' | 'failures' | 'error';
  reason: string;
}

/** What models did in one run. */
export interface JudgeRun extends Spending {
  models: string[];
  answered: ({ kind: string; subject: string } & Applied)[];
  failed: { kind: string; subject: string; reason: string }[];
  /** Why the run ended while tasks were still due. */
  stopped?: Stop;
  /** Tasks that an unattended run left alone, because they failed twice or were undone. */
  skipped: number;
  /** In a dry run, what would be sent. */
  estimate?: { tasks: number; tokens: number };
}

export const HIDDEN_SUBJECT = 'a confidential source';

/** Whether a caller may be told the names of confidential files. */
export function mayLearnPrivate({ isRemote, reach }: { isRemote: boolean; reach: Audience }): boolean {
  return reach.private && !isRemote;
}

function listing(heading: string, items: string[]): string[] {
  return items.length > 0 ? [heading, ...firstLines(items.map((item) => `  ${oneLine(item)}`))] : [];
}

/** Whether a run left work undone through a fault. Reaching a cap is none. */
export function judgeRunFailed(run: JudgeRun | undefined): boolean {
  return run !== undefined && (run.failed.length > 0 || (run.stopped !== undefined && run.stopped.cause !== 'cap'));
}

/** A run in words. There are none where no model was named or nothing was due. */
export function judgeRunLines(run: JudgeRun | undefined): string[] {
  if (!run) return [];
  const { answered, estimate, stopped, skipped, calls } = run;
  const failed = run.failed.filter(({ reason }) => reason !== stopped?.reason);
  const models = run.models.join(' and ');
  const cost = `${counted(calls, 'call')}, ${counted(run.inputTokens + run.outputTokens, 'token')}`;
  return [
    estimate?.tasks
      ? `${counted(estimate.tasks, 'task')} would go to ${models}: about ${counted(estimate.tokens, 'token')}. Nothing was sent.`
      : '',
    calls > 0 ? `${models} answered ${counted(answered.length, 'task')} (${cost}).` : '',
    ...listing(
      'Dropped, because it failed the checks twice:',
      answered.flatMap(({ subject, dropped = [] }) => dropped.map((problem) => `${subject}: ${problem}`)),
    ),
    ...listing(
      `${counted(failed.length, 'task')} failed, and will be offered again:`,
      failed.map(({ kind, subject, reason }) => `${kind} ${subject}: ${reason}`),
    ),
    skipped > 0 ? `Skipped ${counted(skipped, 'task')} that failed twice or that you undid.` : '',
    stopped ? `Stopped: ${stopped.reason} What was done is kept, and the next run goes on from there.` : '',
    ...run.warnings,
  ].filter(Boolean);
}
