import { KEYS } from '../memory/library.js';
import type { Reader } from '../search/reader.js';
import { buildTask } from '../tasks/kinds.js';
import type { DueTask, Task, TaskKind, TaskOptions } from '../tasks/task.js';
import type { UserSettings } from '../vault/user-settings.js';
import { estimateCall, materialTokensFor, totalTokens } from './consult.js';
import { ledgerName } from './ledger-rows.js';
import type { Image, Model } from './models/model.js';
import { openModel } from './models/open.js';
import { picturesOf } from './pictures.js';

/** One kind of task, as one model gets it. */
export interface Assignment {
  kind: TaskKind;
  model: Model;
  options: TaskOptions;
  concurrency: number;
  seesPictures: boolean;
}

/** A task that is ready to be sent. */
export interface Prepared {
  task: Task;
  images: Image[];
  /** The tokens that it is likely to take. */
  estimate: number;
  subject: string;
  isConfidential: boolean;
  ledgerName: string;
}

const VENDOR_CONCURRENCY = 4;
/** One derivation serves one such share of the tasks that are due, so the work of a backlog grows linearly. */
const BACKLOG_SHARES = 20;

/** Only for settings that name a model. */
export async function assign(kind: TaskKind, given: TaskOptions, settings: UserSettings): Promise<Assignment> {
  const model = (await openModel(kind.role)) as Model;
  // A server of one's own shares its context among calls, or queues them until they time out, and few can see.
  const isOwnServer = model.name.startsWith('local:');
  return {
    kind,
    model,
    options: {
      ...given,
      materialTokens: given.materialTokens ?? materialTokensFor(model),
      withPrivate: given.withPrivate === true && model.isLocal,
    },
    concurrency: settings.concurrency ?? (isOwnServer ? 1 : VENDOR_CONCURRENCY),
    seesPictures: settings.pictures ? settings.pictures === 'on' : !isOwnServer,
  };
}

export function prepare(
  reader: Reader,
  { kind, options, seesPictures }: Assignment,
  due: DueTask,
): Prepared | undefined {
  // The index may lag a moment behind the disk, and a mark must hold from the moment that it is saved.
  if (!options.withPrivate && reader.index.note(due.subject)?.isMarkedConfidential) return undefined;
  const task = buildTask(reader, kind, due, options.focus);
  if (!task) return undefined;
  const images =
    seesPictures && kind.kind === 'extract' ? picturesOf(reader.knowledge, reader.index.vault.root, due) : [];
  return {
    task,
    images,
    estimate: totalTokens(estimateCall(task, images)),
    subject: due.subject,
    isConfidential: reader.isWithheld({ path: due.subject }),
    ledgerName: ledgerName(reader, kind.kind, due.subject),
  };
}

/** Changes whenever what is confidential may have. */
function secrecyOf({ index }: Reader): string {
  return index
    .lookup(KEYS.flag('confidential'))
    .map(({ path, hash }) => `${path} ${hash}`)
    .join('\n');
}

/**
 * Derives tasks anew just before they are sent: a subject may have been answered, edited or marked confidential while
 * it waited, and hints should know what the tasks before it added.
 */
export class FreshTasks {
  private derived: { due: Map<string, DueTask>; secrecy: string; usesLeft: number } | undefined;

  constructor(private readonly assignment: Assignment) {}

  prepare(reader: Reader, { id, subject }: DueTask): Prepared | undefined {
    const { kind, options } = this.assignment;
    const due =
      kind.kind === 'extract'
        ? kind.due(reader, { ...options, paths: [subject] }).find((current) => current.id === id)
        : this.allDue(reader).get(id);
    return due && prepare(reader, this.assignment, due);
  }

  /** Other kinds are derived all at once, so in a long backlog one derivation serves several tasks. */
  private allDue(reader: Reader): Map<string, DueTask> {
    const { kind, options } = this.assignment;
    const secrecy = secrecyOf(reader);
    if (this.derived?.secrecy !== secrecy || this.derived.usesLeft <= 0) {
      const due = new Map(kind.due(reader, options).map((task) => [task.id, task]));
      this.derived = { due, secrecy, usesLeft: Math.ceil(due.size / BACKLOG_SHARES) };
    }
    this.derived.usesLeft--;
    return this.derived.due;
  }
}
