import { counted } from '../counting.js';
import type { UserSettings } from '../vault/user-settings.js';
import type { Stop } from './report.js';
import { addNote, spentUnattended } from './task-notes.js';

const FAILURES_IN_A_ROW = 5;

export interface Terms {
  root: string;
  today: string;
  isUnattended?: boolean;
  maxTokens?: number;
}

/** How much further one command's model calls may go. */
export class Allowance {
  stopped: Stop | undefined;
  private readonly cap: { name: string; tokens: number };
  private spent = 0;
  /** The estimates of the calls that are under way. */
  private reserved = 0;
  private failures = 0;

  constructor(
    private readonly terms: Terms,
    { runTokenCap = Number.POSITIVE_INFINITY, dailyTokenCap }: UserSettings,
  ) {
    const { root, today, isUnattended, maxTokens = runTokenCap } = terms;
    const leftToday = isUnattended ? dailyTokenCap - spentUnattended(root, today) : Number.POSITIVE_INFINITY;
    this.cap =
      leftToday < maxTokens
        ? { name: `the daily cap of ${counted(dailyTokenCap, 'token')}`, tokens: leftToday }
        : { name: `the cap of ${counted(maxTokens, 'token')}`, tokens: maxTokens };
  }

  /** Sets a task's estimate aside, if it fits. The run stops once no call under way can leave more room. */
  reserve(tokens: number): boolean {
    const fits = this.spent + this.reserved + tokens <= this.cap.tokens;
    if (fits) this.reserved += tokens;
    else if (this.reserved === 0)
      this.stop('cap', `The next task, of about ${counted(tokens, 'token')}, would pass ${this.cap.name}.`);
    return fits;
  }

  settle(reserved: number, tokens: number): void {
    const { root, today, isUnattended } = this.terms;
    this.reserved -= reserved;
    this.spent += tokens;
    if (isUnattended && tokens > 0) addNote(root, { day: today, tokens });
  }

  count(outcome: 'answered' | 'failed'): void {
    this.failures = outcome === 'failed' ? this.failures + 1 : 0;
    if (this.failures >= FAILURES_IN_A_ROW) this.stop('failures', `${FAILURES_IN_A_ROW} tasks failed in a row.`);
  }

  stop(cause: Stop['cause'], reason: string): void {
    this.stopped ??= { cause, reason };
  }
}
