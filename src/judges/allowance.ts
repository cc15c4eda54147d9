import { counted } from '../counting.js';
import { SETTING_VARIABLES, type UserSettings } from '../vault/user-settings.js';
import type { Model } from './models/model.js';
import type { Stop } from './report.js';
import { addNote, spentUnattended } from './task-notes.js';

const FAILURES_IN_A_ROW = 5;
/** What one command may spend on models that are paid for, unless the person sets a cap. */
const DEFAULT_RUN_CAP = 1_000_000;

interface Cap {
  name: string;
  tokens: number;
  /** How to get past it. */
  hint: string;
  /** It does not count a model on this computer, which costs nothing. */
  isForPaid?: true;
}

export interface Terms {
  root: string;
  today: string;
  isUnattended?: boolean;
  maxTokens?: number;
}

function capOf({ root, today, isUnattended, maxTokens }: Terms, { runTokenCap, dailyTokenCap }: UserSettings): Cap {
  const set = maxTokens ?? runTokenCap;
  const leftToday = isUnattended ? dailyTokenCap - spentUnattended(root, today) : undefined;
  if (leftToday !== undefined && (set === undefined || leftToday < set)) {
    const hint = `${SETTING_VARIABLES.dailyTokenCap} sets that cap.`;
    return { name: `the daily cap of ${counted(dailyTokenCap, 'token')}`, tokens: leftToday, hint };
  }
  const tokens = set ?? DEFAULT_RUN_CAP;
  return {
    name: `the cap of ${counted(tokens, 'token')}`,
    tokens,
    hint: `Run the command again, or raise the cap with --max-tokens or ${SETTING_VARIABLES.runTokenCap}.`,
    isForPaid: set === undefined || undefined,
  };
}

/** How much further one command's model calls may go. */
export class Allowance {
  stopped: Stop | undefined;
  private readonly cap: Cap;
  private spent = 0;
  /** The estimates of the calls that are under way. */
  private reserved = 0;
  private failures = 0;

  constructor(
    private readonly terms: Terms,
    settings: UserSettings,
  ) {
    this.cap = capOf(terms, settings);
  }

  /** Sets a task's estimate aside, if it fits. The run stops once no call under way can leave more room. */
  reserve(model: Model, tokens: number): boolean {
    if (!this.limits(model)) return true;
    const { cap } = this;
    const fits = this.spent + this.reserved + tokens <= cap.tokens;
    if (fits) this.reserved += tokens;
    else if (this.reserved === 0)
      this.stop('cap', `The next task, of about ${counted(tokens, 'token')}, would pass ${cap.name}. ${cap.hint}`);
    return fits;
  }

  settle(model: Model, reserved: number, tokens: number): void {
    if (!this.limits(model)) return;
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

  private limits(model: Model): boolean {
    return !(this.cap.isForPaid && model.isLocal);
  }
}
