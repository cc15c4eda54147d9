import * as v from 'valibot';
import { misused } from '../errors.js';
import { mayLearnPrivate } from '../judges/report.js';
import { localDay } from '../memory/dates.js';
import { REVIEW_FILE } from '../vault/vault.js';
import type { Outcome } from '../wiki/command.js';
import type { Workspace } from '../wiki/workspace.js';
import { day, flag } from './inputs.js';
import { type Context, counted, type Operation } from './operation.js';

/** What a caller adds to a request. */
export interface Call {
  progress?: (message: string, isLasting?: boolean) => void;
  signal?: AbortSignal;
  isRemote?: boolean;
  /** How the caller spells an input's name, for error messages. */
  spell?: (name: string) => string;
}

const TODAY = { today: v.optional(day('The day to count as today')) };
const DRY_RUN = { dryRun: flag('Show the changes as a diff and write nothing') };

/** An operation's own inputs and those that every operation of its kind takes. */
export function inputSchema(operation: Operation): v.GenericSchema<unknown, { today?: string; dryRun?: boolean }> {
  const entries = { ...operation.input, ...TODAY };
  return operation.access === 'write' ? v.strictObject({ ...entries, ...DRY_RUN }) : v.strictObject(entries);
}

function parseInput(
  name: string,
  operation: Operation,
  input: unknown,
  spell = (key: string): string => key,
): { today?: string; dryRun?: boolean } {
  const result = v.safeParse(inputSchema(operation), input ?? {});
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = issue.path?.[0]?.key;
  const isShape = issue.type === 'strict_object';
  const problem = isShape
    ? issue.expected === 'never'
      ? `is not an input of ${name}`
      : 'is missing'
    : `${issue.message}, not ${issue.received.slice(0, 60)}`;
  const message =
    key === undefined
      ? `The input of ${name} must be an object.`
      : `${spell(String(key))} ${problem.replace(/(?<=is empty), not.*/s, '')}.`;
  throw misused(name, message);
}

/** Runs one operation. Every interface comes through here, and gets what `--json` prints. */
export async function runOperation(
  workspace: Workspace,
  name: string,
  operation: Operation,
  given: unknown,
  call: Call = {},
): Promise<object> {
  const { today = localDay(), dryRun = false, ...input } = parseInput(name, operation, given, call.spell);
  const context: Context = {
    workspace,
    vault: workspace.vault,
    today,
    reach: workspace.reach,
    isRemote: call.isRemote ?? false,
    isDryRun: dryRun,
    signal: call.signal,
    progress: call.progress ?? ((): void => {}),
    read: (work) => workspace.read(today, work),
  };
  if (operation.access === 'read') return operation.run(input, context);
  const { Command } = await import('../wiki/command.js');
  const command = new Command(workspace, name, today, dryRun, operation);
  const result = await operation.run(input, { ...context, command });
  return { ...result, ...(await command.finish(mayLearnPrivate(context))) };
}

/** A result in words. A write ends with how to take it back, and a dry run starts with its diff. */
export function resultText(operation: Operation, result: object): string {
  if (operation.access === 'read') return operation.text(result);
  const { change, files, ticked, diff } = result as Outcome;
  const changed = counted(files.length, 'file');
  const ending =
    diff === undefined
      ? change && `Changed ${changed}. To take it back: llmwiki undo ${change}`
      : `Dry run: ${changed} would change. Nothing was written.`;
  const ticks = ticked && `Applied ${counted(ticked, 'ruling')} that you ticked in ${REVIEW_FILE}.`;
  return [diff, ticks, operation.text(result), ending].filter(Boolean).join('\n');
}
