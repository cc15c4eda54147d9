import { explain, WikiError } from '../errors.js';
import { remembered } from '../remembered.js';
import type { Audience, Reader } from '../search/reader.js';
import { parseAnswer } from '../tasks/kinds.js';
import type { Applied, DueTask, TaskKind, TaskOptions } from '../tasks/task.js';
import { isModelName, readUserSettings } from '../vault/user-settings.js';
import type { Vault } from '../vault/vault.js';
import type { Command } from '../wiki/command.js';
import { Allowance } from './allowance.js';
import { type Assignment, assign, FreshTasks, type Prepared, prepare } from './assignment.js';
import { consult, noSpending, totalTokens } from './consult.js';
import { interruptible } from './interrupt.js';
import type { LedgerRow } from './ledger.js';
import { yieldOf } from './ledger-rows.js';
import { type Model, stopsRun } from './models/model.js';
import { HIDDEN_SUBJECT, type JudgeRun, mayLearnPrivate } from './report.js';
import { addNote, setAside } from './task-notes.js';

export { type JudgeRun, judgeRunFailed, judgeRunLines } from './report.js';

/** What the loop needs of a writing operation's context. */
export interface JudgeContext {
  vault: Vault;
  today: string;
  reach: Audience;
  isRemote: boolean;
  isDryRun: boolean;
  /** Nobody is watching: the daily cap holds, and what failed twice or was undone is skipped. */
  isUnattended?: boolean;
  signal?: AbortSignal;
  command: Command;
  progress(message: string): void;
  read<Result>(work: (reader: Reader) => Result): Promise<Result>;
}

export interface RunOptions extends TaskOptions {
  /** The most tokens that the command may spend, in place of the person's setting. */
  maxTokens?: number;
}

/** Errors that concern one answer. Any other would meet the next task too. */
const FAULTS_OF_ONE_TASK = ['bad-answer', 'conflict', 'limit', 'bad-input', 'not-found'];

/** A command may run the loop several times. Its cap, and a stop, hold for all of them. */
const allowances = new WeakMap<Command, Allowance>();

/** The hint of a refused answer is meant for the judge, not for the person. */
function reasonOf(error: unknown): string {
  return error instanceof WikiError && error.code === 'bad-answer' ? error.message.trim() : explain(error);
}

class Loop {
  readonly run: JudgeRun = { models: [], answered: [], failed: [], skipped: 0, ...noSpending() };
  /** No task is sent twice in a run, even if it stays due. */
  private readonly tried = new Set<string>();
  private readonly isSetAside: (id: string) => boolean;

  constructor(
    private readonly context: JudgeContext,
    private readonly allowance: Allowance,
    private readonly signal: AbortSignal,
  ) {
    this.isSetAside = context.isUnattended ? setAside(context.vault.root) : (): boolean => false;
  }

  async estimate(assignment: Assignment): Promise<void> {
    const { kind, model, options } = assignment;
    const costs = await this.context.read((reader) =>
      kind.due(reader, options).flatMap((due) => prepare(reader, assignment, due)?.estimate ?? []),
    );
    const { tasks = 0, tokens = 0 } = this.run.estimate ?? {};
    this.run.estimate = { tasks: tasks + costs.length, tokens: costs.reduce((sum, cost) => sum + cost, tokens) };
    if (costs.length > 0) this.use(model);
  }

  /** Answers can make further tasks due, so the kind is derived again until a round brings nothing new. */
  async exhaust(assignment: Assignment): Promise<void> {
    const { kind, model, options } = assignment;
    for (let before = -1; before < this.tried.size && !this.isStopped(); ) {
      before = this.tried.size;
      const due = await this.context.read((reader) => kind.due(reader, options));
      const queue = due.filter(({ id }) => !this.tried.has(id));
      const entries = queue.entries();
      const fresh = new FreshTasks(assignment);
      const worker = async (): Promise<void> => {
        for (const [index, task] of entries) {
          if (this.isStopped()) return;
          this.context.progress(`${model.name}: ${kind.kind} ${index + 1} of ${queue.length}`);
          if (!(await this.take(assignment, fresh, task))) return;
        }
      };
      const workers = Array.from({ length: assignment.concurrency }, () =>
        worker().catch((error) => this.allowance.stop('error', explain(error))),
      );
      await Promise.all(workers);
    }
  }

  private isStopped(): boolean {
    if (this.signal.aborted) this.allowance.stop('interrupted', 'The run was interrupted.');
    return this.allowance.stopped !== undefined;
  }

  private use({ name }: Model): void {
    if (!this.run.models.includes(name)) this.run.models.push(name);
  }

  /** Returns whether the cap left room for it. */
  private async take(assignment: Assignment, fresh: FreshTasks, due: DueTask): Promise<boolean> {
    if (this.isSetAside(due.id)) {
      this.tried.add(due.id);
      this.run.skipped++;
      return true;
    }
    const prepared = await this.context.read((reader) => fresh.prepare(reader, due));
    if (!prepared || this.isStopped()) return true;
    const { estimate } = prepared;
    if (!this.allowance.reserve(assignment.model, estimate)) return false;
    this.tried.add(due.id);
    this.allowance.settle(assignment.model, estimate, await this.send(assignment, prepared));
    return true;
  }

  /** Returns the tokens that it took. */
  private async send(assignment: Assignment, prepared: Prepared): Promise<number> {
    const { task, images, isConfidential, ledgerName } = prepared;
    const { context, run, signal } = this;
    const { root } = context.vault;
    const { kind } = task;
    const isHidden = isConfidential && !mayLearnPrivate(context);
    const subject = isHidden ? HIDDEN_SUBJECT : prepared.subject;
    const spending = noSpending();
    this.use(assignment.model);
    try {
      const applied = await consult({
        model: assignment.model,
        task,
        images,
        signal,
        root,
        spending,
        row: { date: context.today, source_slug: ledgerName },
        accept: (answer, dropFailures) => this.apply(assignment, task.id, answer, dropFailures),
      });
      run.answered.push({ kind, subject, ...(isHidden ? { status: applied.status } : applied) });
      addNote(root, { answered: [task.id], change: context.command.entry.id });
      this.allowance.count('answered');
    } catch (error) {
      const isOwn = !stopsRun(error) || (error instanceof WikiError && FAULTS_OF_ONE_TASK.includes(error.code));
      const reason = isHidden && isOwn ? 'It could not be answered.' : reasonOf(error);
      // An answer that was paid for counts against its task whatever went wrong, or it would be bought for ever.
      if (!signal.aborted && (isOwn || totalTokens(spending) > 0)) addNote(root, { failed: task.id });
      if (!signal.aborted) run.failed.push({ kind, subject, reason });
      if (isOwn) this.allowance.count('failed');
      else if (!this.isStopped()) this.allowance.stop('error', reason);
    }
    run.calls += spending.calls;
    run.inputTokens += spending.inputTokens;
    run.outputTokens += spending.outputTokens;
    run.warnings = [...new Set([...run.warnings, ...spending.warnings])];
    return totalTokens(spending);
  }

  /** Each answer is a batch of its own, so the lock is free while models think and a stop loses nothing. */
  private apply(
    { kind, model, options }: Assignment,
    id: string,
    given: unknown,
    dropFailures: boolean,
  ): Promise<{ result: Applied; row: LedgerRow }> {
    const answer = parseAnswer(kind.answer, given) as never;
    const submission = { judge: model.name.split(':')[0] as string, dropFailures, withPrivate: options.withPrivate };
    return this.context.command.change((draft) => {
      const outcome = { result: kind.apply(draft, id, answer, submission), row: {} };
      draft.afterwards.push(() => Object.assign(outcome.row, yieldOf(draft, kind.kind, outcome.result)));
      return outcome;
    }, true);
  }
}

/**
 * Has the named models answer every task of these kinds that is due, kind by kind. Nothing happens, and nothing is
 * returned, while no model is named. `withPrivate` holds only for a model on this computer.
 */
export async function runTasks(
  context: JudgeContext,
  kinds: TaskKind[],
  { maxTokens, ...given }: RunOptions = {},
): Promise<JudgeRun | undefined> {
  const settings = readUserSettings();
  if (!isModelName(settings.judge)) return undefined;
  const { command, vault, today, isUnattended } = context;
  const allowance = remembered(
    allowances,
    command,
    () => new Allowance({ root: vault.root, today, isUnattended, maxTokens }, settings),
  );
  return interruptible(context.signal, async (signal) => {
    const loop = new Loop(context, allowance, signal);
    for (const kind of kinds) {
      const assignment = await assign(kind, given, settings);
      await (context.isDryRun ? loop.estimate(assignment) : loop.exhaust(assignment));
    }
    return { ...loop.run, stopped: allowance.stopped };
  });
}
