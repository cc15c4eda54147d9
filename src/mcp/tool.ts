import type * as v from 'valibot';
import { localDay } from '../memory/dates.js';
import type { ResultOf } from '../operations/open-wiki.js';
import { resultText, runOperation } from '../operations/run.js';
import { loadOperation, type OperationName } from '../operations/table.js';
import type { Reader } from '../search/reader.js';
import type { Workspace } from '../wiki/workspace.js';
import { wireName } from './arguments.js';

export interface Reply {
  text: string;
  /** Last lines for an agent, such as which tool to call next. They are kept where the text is cut. */
  advice?: string;
  /** The members that the tool's `output` describes. */
  details?: object;
  failed?: boolean;
}

export interface Tool<Entries extends v.ObjectEntries = v.ObjectEntries> {
  name: string;
  /** Every turn of a conversation pays for it. */
  description: string;
  /** Clients spell these names in snake case. */
  input: Entries;
  /** What a structured reply holds besides its text. */
  output?: v.ObjectEntries;
  /** A client that hides tools until they are searched for should show this one from the start. */
  isAlwaysLoaded?: boolean;
  writes?: boolean;
  /** It may call the model that the person named. */
  callsOut?: boolean;
  run(input: v.InferOutput<v.ObjectSchema<Entries, undefined>>, caller: Caller): Promise<Reply>;
}

export function tool<Entries extends v.ObjectEntries>(definition: Tool<Entries>): Tool {
  return definition as Tool;
}

/** One request's way into the vault. It is always remote, and never gets confidential material. */
export class Caller {
  constructor(
    readonly workspace: Workspace,
    private readonly signal?: AbortSignal,
  ) {}

  async run<Name extends OperationName>(name: Name, input: object): Promise<{ result: ResultOf<Name>; text: string }> {
    const operation = await loadOperation(name);
    const call = { isRemote: true, signal: this.signal, spell: wireName };
    const result = await runOperation(this.workspace, name, operation, input, call);
    return { result: result as ResultOf<Name>, text: resultText(operation, result) };
  }

  read<Result>(work: (reader: Reader) => Result): Promise<Result> {
    return this.workspace.read(localDay(), work);
  }
}
