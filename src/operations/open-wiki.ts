import type * as v from 'valibot';
import { WikiError } from '../errors.js';
import { openVault } from '../vault/vault.js';
import type { Outcome } from '../wiki/command.js';
import { Workspace } from '../wiki/workspace.js';
import { type Call, runOperation } from './run.js';
import { loadOperation, OPERATION_NAMES, type OPERATIONS, type OperationName } from './table.js';

type Definition<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>['default'];
type IfWriting<Name extends OperationName, Added> = Definition<Name>['access'] extends 'write' ? Added : unknown;
type Given<Entries> = Entries extends v.ObjectEntries ? v.InferInput<v.ObjectSchema<Entries, undefined>> : never;
type CamelCase<Name extends string> = Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<Tail>}` : Name;

export type InputOf<Name extends OperationName> = Given<Definition<Name>['input']> & {
  today?: string;
} & IfWriting<Name, { dryRun?: boolean }>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Definition<Name>['run']>> &
  IfWriting<Name, Outcome>;
export type CallOptions = Pick<Call, 'progress' | 'signal'>;

type Method<Name extends OperationName> =
  Record<never, never> extends InputOf<Name>
    ? (input?: InputOf<Name>, options?: CallOptions) => Promise<ResultOf<Name>>
    : (input: InputOf<Name>, options?: CallOptions) => Promise<ResultOf<Name>>;

/** An open vault, with a method for each command. A method returns what `--json` prints. */
export type Wiki = { [Name in OperationName as CamelCase<Name>]: Method<Name> } & { close(): void };

export interface WikiOptions {
  /** The page folder. The default is `wiki`, or the setting in `llmwiki.yaml`. */
  pages?: string;
  /** Accepts a folder that is no vault yet, so that `init` can make it one. */
  create?: boolean;
  /** The day to count as today in every call. */
  today?: string;
}

export async function openWiki(root: string, { pages, create, today }: WikiOptions = {}): Promise<Wiki> {
  const workspace = new Workspace(await openVault({ root, pages, toCreate: create }), { watch: true });
  let isClosed = false;
  const methods = OPERATION_NAMES.map((name) => [
    name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase()),
    async (input?: object, options?: CallOptions): Promise<object> => {
      const operation = await loadOperation(name);
      if (isClosed) throw new WikiError('usage', 'This wiki was closed.', 'Open it again with openWiki.');
      return runOperation(workspace, name, operation, { today, ...input }, options);
    },
  ]);
  const close = (): void => {
    isClosed = true;
    workspace.close();
  };
  return { ...Object.fromEntries(methods), close } as Wiki;
}
