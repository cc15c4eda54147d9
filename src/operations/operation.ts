import type * as v from 'valibot';
import type { Audience, Reader } from '../search/reader.js';
import type { Vault } from '../vault/vault.js';
import type { Command, Manner } from '../wiki/command.js';
import type { Workspace } from '../wiki/workspace.js';

export { counted, firstLines } from '../counting.js';

/** What an operation works with, whichever interface called it. */
export interface Context {
  workspace: Workspace;
  vault: Vault;
  today: string;
  /** The most that this caller may see. */
  reach: Audience;
  /** The request came from an agent or over HTTP, and not from the person's own shell or program. */
  isRemote: boolean;
  isDryRun: boolean;
  signal?: AbortSignal;
  /** A lasting message is always shown. Others may be skipped or overwritten. */
  progress(message: string, isLasting?: boolean): void;
  /** Runs `work` on one fresh state of the vault, without confidential material. */
  read<Result>(work: (reader: Reader) => Result): Promise<Result>;
}

export interface WritingContext extends Context {
  command: Command;
}

export const GROUPS = ['Every day', 'Find', 'Judge', 'Rule', 'Keep', 'Meetings', 'Set up'] as const;

interface Described<Entries extends v.ObjectEntries, Result> {
  summary: string;
  group: (typeof GROUPS)[number];
  /** Command lines without the program's name. */
  examples: string[];
  input: Entries;
  /** The inputs that the command line takes without a flag. The last takes all remaining words. */
  positionals?: (keyof Entries & string)[];
  /** The input for which the command line takes the name of a file that holds it. */
  fromFile?: keyof Entries & string;
  /** Works in a folder that is no vault. */
  anywhere?: boolean;
  text(result: Result): string;
  /** Whether the result is a failure or has findings, which makes the exit code 1. */
  failed?(result: Result): boolean;
}

export type Input<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

export interface ReadOperation<Entries extends v.ObjectEntries, Result> extends Described<Entries, Result> {
  access: 'read';
  run(input: Input<Entries>, context: Context): Promise<Result>;
}

/** Also takes `dryRun`, and its result gains the `Outcome` of its command. */
export interface WriteOperation<Entries extends v.ObjectEntries, Result> extends Described<Entries, Result>, Manner {
  access: 'write';
  run(input: Input<Entries>, context: WritingContext): Promise<Result>;
}

export type Operation = ReadOperation<v.ObjectEntries, object> | WriteOperation<v.ObjectEntries, object>;

export function reading<Entries extends v.ObjectEntries, Result extends object>(
  operation: Omit<ReadOperation<Entries, Result>, 'access'>,
): ReadOperation<Entries, Result> {
  return { ...operation, access: 'read' };
}

export function writing<Entries extends v.ObjectEntries, Result extends object>(
  operation: Omit<WriteOperation<Entries, Result>, 'access'>,
): WriteOperation<Entries, Result> {
  return { ...operation, access: 'write' };
}
