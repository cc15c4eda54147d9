import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { recordingStates } from '../audio/recordings.js';
import { explain, WikiError } from '../errors.js';
import { Arrivals } from '../judges/arrivals.js';
import { interruptible } from '../judges/interrupt.js';
import type { JudgeRun } from '../judges/report.js';
import { sinceLastLint } from '../lint/last-run.js';
import { localDay } from '../memory/dates.js';
import type { Reader } from '../search/reader.js';
import { surveyOriginals } from '../sources/originals.js';
import { isRecording } from '../sources/recording-type.js';
import { makeDeviceFolder } from '../vault/device.js';
import { Database, isBusy } from '../vault/sqlite.js';
import { isModelName, readUserSettings } from '../vault/user-settings.js';
import type { Outcome } from '../wiki/command.js';
import { isWaiting, listSources } from '../wiki/sources.js';
import { readAs } from './find.js';
import { count, flag } from './inputs.js';
import { type Operation, type WritingContext, writing } from './operation.js';
import { resultText, runOperation } from './run.js';
import { loadOperation } from './table.js';

export interface Watched {
  /** The commands that changed something or had something to say, oldest first. Only the latest are kept. */
  runs: { command: Step; at: string; change: string | null; failed: boolean; text: string }[];
  /** Whether it made one pass. A lasting watch has told of each command as it ended. */
  once: boolean;
}

type Step = 'transcribe' | 'ingest' | 'consolidate' | 'lint';

const SETTLE_SECONDS = 5;
/** A person who is writing pauses often, and a model would be paid for each pause. */
const EDIT_PATIENCE = 12;
const POLL_MS = 1000;
/** A large `raw/` is looked at less often, so that looking takes at most this share of the time. */
const LOOKING_SHARE = 0.02;
/** After this long, what a cap or a failure left over is tried again, and lint is asked whether it is due. */
const ROUND_MS = 15 * 60_000;
const KEPT_RUNS = 100;

/** Of some files in `raw/`, those that `ingest` has something to do for. */
function toIngest({ knowledge, index }: Reader, paths: string[]): string[] {
  const { dropped, changed } = surveyOriginals(knowledge, index.vault.root);
  const sources = listSources(knowledge)
    .filter((source) => isWaiting(source) || source.as === 'moved')
    .map(({ raw }) => raw.path);
  const open = new Set([...dropped, ...changed, ...sources]);
  return paths.filter((path) => open.has(path) && !isRecording(path));
}

class Watch {
  readonly result: Watched;
  /** A day that was named stays, and otherwise the calendar moves on. */
  private readonly namedDay: string | undefined;
  private readonly lastSaid = new Map<Step, string>();
  private isUnfinished = false;

  constructor(
    private readonly context: WritingContext,
    private readonly arrivals: Arrivals,
    private readonly signal: AbortSignal,
    once: boolean,
  ) {
    this.result = { runs: [], once };
    this.namedDay = context.today === localDay() ? undefined : context.today;
  }

  /** Deals with files that have settled. A round also takes up what earlier passes left unfinished. */
  async pass(settled: string[], isRound: boolean): Promise<void> {
    const { vault } = this.context;
    const resumes = isRound && this.isUnfinished;
    if (resumes) this.isUnfinished = false;
    if (settled.length > 0 || resumes) {
      const { paths, recordings } = await readAs(this.context, { private: true }, (reader) => ({
        paths: toIngest(reader, [...new Set([...settled, ...(resumes ? this.stillTexts(reader) : [])])]),
        recordings: recordingStates(reader).filter(({ path, state }) => state === 'new' && settled.includes(path)),
      }));
      if (paths.length > 0) await this.step('ingest', { paths: paths.map((path) => join(vault.root, path)) });
      for (const { path } of recordings)
        await this.step('transcribe', { input: [join(vault.root, path)], backend: 'local' });
      await this.step('consolidate', {});
    }
    if (sinceLastLint(vault, this.namedDay ?? localDay()).isDue) await this.step('lint', {});
  }

  /** A conversion that failed would fail again, so only text is taken up a second time. */
  private stillTexts({ index }: Reader): string[] {
    return index.list('raw').flatMap(({ path, hash }) => (hash && this.arrivals.isStill(path) ? path : []));
  }

  /** Each step is a command of its own, so that `undo` can take back one of them. None can end the watch. */
  private async step(command: Step, input: object): Promise<void> {
    const { workspace, isDryRun, progress } = this.context;
    const { signal } = this;
    if (signal.aborted) return;
    const attended = await loadOperation(command);
    const operation = {
      ...attended,
      run: (given: never, context: WritingContext) =>
        attended.run(given, { ...context, isUnattended: true } as WritingContext),
    } as Operation;
    try {
      const given = { ...input, today: this.namedDay, dryRun: isDryRun };
      const result = await runOperation(workspace, command, operation, given, { progress, signal });
      const { change, judged } = result as Outcome & { judged?: JudgeRun };
      const failed = operation.failed?.(result) === true;
      if (judged?.stopped || judged?.failed.length) this.isUnfinished = true;
      const isNews = command !== 'consolidate' || change || failed || judged?.stopped || isDryRun;
      if (isNews) this.tell(command, change, failed, resultText(operation, result));
    } catch (error) {
      if (command !== 'transcribe') this.isUnfinished = true;
      if (!signal.aborted) this.tell(command, null, true, explain(error));
    }
  }

  private tell(command: Step, change: string | null, failed: boolean, text: string): void {
    if (this.lastSaid.get(command) === text) return;
    this.lastSaid.set(command, text);
    this.result.runs = [...this.result.runs, { command, at: new Date().toISOString(), change, failed, text }].slice(
      -KEPT_RUNS,
    );
    if (!this.result.once) this.context.progress(`[${new Date().toTimeString().slice(0, 5)} ${command}] ${text}`, true);
  }
}

/** Two watches would each pay for the same task. The system releases this lock when its process ends. */
function claimVault(root: string): Database {
  try {
    return new Database(join(makeDeviceFolder(root), 'watch'), 'PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE', 0);
  } catch (error) {
    throw isBusy(error) ? new WikiError('busy', 'Another `llmwiki watch` is running in this vault.') : error;
  }
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}

async function watchOnce(context: WritingContext, settleMs: number, signal: AbortSignal): Promise<Watched> {
  const arrivals = new Arrivals(context.vault, { newMs: settleMs, editedMs: settleMs });
  const watch = new Watch(context, arrivals, signal, true);
  const settled = arrivals.take();
  if (arrivals.hasUnsettled) await pause(settleMs + POLL_MS / 10, signal);
  await watch.pass(
    [...new Set([...settled, ...arrivals.take()])].filter((path) => arrivals.isStill(path)),
    true,
  );
  return watch.result;
}

async function watchOn(context: WritingContext, settleMs: number, signal: AbortSignal): Promise<Watched> {
  const editedMs = settleMs * (isModelName(readUserSettings().judge) ? EDIT_PATIENCE : 1);
  const arrivals = new Arrivals(context.vault, { newMs: settleMs, editedMs });
  const watch = new Watch(context, arrivals, signal, false);
  context.progress('Watching raw/. Ctrl-C ends this.', true);
  for (let nextRound = 0; !signal.aborted; ) {
    const started = Date.now();
    const settled = arrivals.take(started);
    const lookedMs = Date.now() - started;
    const isRound = started >= nextRound;
    if (settled.length > 0 || isRound) await watch.pass(settled, isRound);
    if (isRound) nextRound = Date.now() + ROUND_MS;
    await pause(Math.max(POLL_MS, lookedMs / LOOKING_SHARE), signal);
  }
  return watch.result;
}

export default writing({
  summary: 'Ingest what lands in raw/, and consolidate and lint when they are due',
  group: 'Keep',
  examples: ['watch --once', 'watch --once --dry-run'],
  input: {
    once: flag('Make one pass and end, as for a scheduler. Without it, Ctrl-C ends the watch'),
    settle: count(`Seconds that a file must stay unchanged (default ${SETTLE_SECONDS})`, 0, 3600),
  },
  async run({ once, settle = SETTLE_SECONDS }, context): Promise<Watched> {
    if (context.isRemote) throw new WikiError('refused', 'Only the person can start a watch.');
    const lock = context.isDryRun ? undefined : claimVault(context.vault.root);
    const work = once || context.isDryRun ? watchOnce : watchOn;
    return interruptible(context.signal, (signal) => work(context, settle * 1000, signal)).finally(() => lock?.close());
  },
  text: ({ runs, once }) =>
    once
      ? runs.map(({ command, text }) => `[${command}] ${text}`).join('\n') || 'Nothing was due.'
      : 'The watch has ended.',
  failed: ({ runs, once }) => once && runs.some(({ failed }) => failed),
});
