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
    ledgerName: ledgerName(reader, due.subject),
  };
}

/**
 * Derives a task anew just before it is sent: its subject may have been answered, edited or marked confidential
 * while it waited, and its hints should know what the tasks before it added.
 */
export function prepareAgain(reader: Reader, assignment: Assignment, { id, subject }: DueTask): Prepared | undefined {
  const { kind, options } = assignment;
  const paths = kind.kind === 'extract' ? [subject] : options.paths;
  const due = kind.due(reader, { ...options, paths }).find((current) => current.id === id);
  return due && prepare(reader, assignment, due);
}
