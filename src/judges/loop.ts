import { explain, WikiError } from '../errors.js';
import type { Audience, Reader } from '../search/reader.js';
import { buildTask, parseAnswer } from '../tasks/kinds.js';
import type { Applied, DueTask, Task, TaskKind, TaskOptions } from '../tasks/task.js';
import { isModelName, readUserSettings } from '../vault/user-settings.js';
import type { Vault } from '../vault/vault.js';
import type { Command } from '../wiki/command.js';
import { Allowance } from './allowance.js';
import { consult, estimateCall, materialTokensFor, noSpending, totalTokens } from './consult.js';
import { interruptible } from './interrupt.js';
import type { LedgerRow } from './ledger.js';
import { ledgerName, yieldOf } from './ledger-rows.js';
import { type Model, stopsRun } from './models/model.js';
import { openModel } from './models/open.js';
import type { JudgeRun } from './report.js';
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

/** One kind of task, as one model gets it. */
interface Assignment {
  kind: TaskKind;
  model: Model;
  options: TaskOptions;
}

interface Prepared {
  task: Task;
  subject: string;
  /** The caller may not learn the subject's name or anything said of it. */
  isHidden: boolean;
  ledgerName: string;
}

export const HIDDEN_SUBJECT = 'a confidential source';
/** Errors that concern one answer. Any other would meet the next task too. */
const FAULTS_OF_ONE_TASK = ['bad-answer', 'conflict', 'limit', 'bad-input', 'not-found'];

/** A command may run the loop several times. Its cap, and a stop, hold for all of them. */
const allowances = new WeakMap<Command, Allowance>();

export function mayLearnPrivate({ isRemote, reach }: Pick<JudgeContext, 'isRemote' | 'reach'>): boolean {
  return reach.private && !isRemote;
}

class Loop {
  readonly run: JudgeRun = { models: [], answered: [], failed: [], skipped: 0, ...noSpending() };
  /** No task is sent twice in a run, even if it stays due. */
  private readonly tried = new Set<string>();
  private readonly isSetAside: (id: string) => boolean;

  constructor(
    private readonly context: JudgeContext,
    private readonly allowance: Allowance,
    private readonly concurrency: number,
    private readonly signal: AbortSignal,
  ) {
    this.isSetAside = context.isUnattended ? setAside(context.vault.root) : (): boolean => false;
  }

  async estimate({ kind, model, options }: Assignment): Promise<void> {
    const costs = await this.context.read((reader) =>
      kind.due(reader, options).flatMap((due) => {
        const task = buildTask(reader, kind, due, options.focus);
        return task ? totalTokens(estimateCall(task)) : [];
      }),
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
      const worker = async (): Promise<void> => {
        for (const [index, task] of entries) {
          if (this.isStopped()) return;
          this.context.progress(`${model.name}: ${kind.kind} ${index + 1} of ${queue.length}`);
          if (!(await this.take(assignment, task))) return;
        }
      };
      const workers = Array.from({ length: this.concurrency }, () =>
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
  private async take(assignment: Assignment, due: DueTask): Promise<boolean> {
    if (this.isSetAside(due.id)) {
      this.tried.add(due.id);
      this.run.skipped++;
      return true;
    }
    const prepared = await this.context.read((reader) => this.prepare(reader, assignment, due));
    if (!prepared || this.isStopped()) return true;
    const estimate = totalTokens(estimateCall(prepared.task));
    if (!this.allowance.reserve(estimate)) return false;
    this.tried.add(due.id);
    this.allowance.settle(estimate, await this.send(assignment, prepared));
    return true;
  }

  /**
   * Derives a task anew just before it is sent: its subject may have been answered, edited or marked confidential
   * while it waited, and its hints should know what the tasks before it added.
   */
  private prepare(reader: Reader, { kind, options }: Assignment, { id, subject }: DueTask): Prepared | undefined {
    const paths = kind.kind === 'extract' ? [subject] : options.paths;
    const due = kind.due(reader, { ...options, paths }).find((current) => current.id === id);
    const task = due && buildTask(reader, kind, due, options.focus);
    if (!task) return undefined;
    const isHidden = !mayLearnPrivate(this.context) && reader.isWithheld({ path: subject });
    return { task, isHidden, subject: isHidden ? HIDDEN_SUBJECT : subject, ledgerName: ledgerName(reader, subject) };
  }

  /** Returns the tokens that it took. */
  private async send(assignment: Assignment, { task, subject, isHidden, ledgerName }: Prepared): Promise<number> {
    const { context, run, signal } = this;
    const { root } = context.vault;
    const { kind } = task;
    const spending = noSpending();
    this.use(assignment.model);
    try {
      const applied = await consult({
        model: assignment.model,
        task,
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
      const reason = isHidden ? 'It could not be answered.' : explain(error);
      // An answer that was paid for counts against its task whatever went wrong, or it would be bought for ever.
      if (!signal.aborted && (isOwn || totalTokens(spending) > 0)) addNote(root, { failed: task.id });
      if (isOwn) {
        run.failed.push({ kind, subject, reason });
        this.allowance.count('failed');
      } else if (!this.isStopped()) this.allowance.stop('error', reason);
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
  const allowance =
    allowances.get(command) ?? new Allowance({ root: vault.root, today, isUnattended, maxTokens }, settings);
  allowances.set(command, allowance);
  return interruptible(context.signal, async (signal) => {
    const loop = new Loop(context, allowance, settings.concurrency, signal);
    for (const kind of kinds) {
      const model = (await openModel(kind.role)) as Model;
      const options = {
        ...given,
        materialTokens: given.materialTokens ?? materialTokensFor(model),
        withPrivate: given.withPrivate === true && model.isLocal,
      };
      await (context.isDryRun ? loop.estimate({ kind, model, options }) : loop.exhaust({ kind, model, options }));
    }
    return { ...loop.run, stopped: allowance.stopped };
  });
}
