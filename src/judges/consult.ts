import { explain, WikiError } from '../errors.js';
import { estimateTokens } from '../markdown/tokens.js';
import type { Task } from '../tasks/task.js';
import { appendToLedger, type LedgerRow } from './ledger.js';
import {
  type Completion,
  type Image,
  type Model,
  type ModelRequest,
  stopsRun,
  type Tokens,
  tokensSpent,
} from './models/model.js';
import aboutPictures from './pictures.md';

/** Instructions, schema, guide and hints, which every task carries beside its material. */
const FIXED_TOKENS = 2000;
/** A repair round holds the material and two answers, each of which may be as long. */
const SHARES_OF_CONTEXT = 3;
const LEAST_MATERIAL_TOKENS = 300;
/** From here up, tasks keep the size that their kind gives them. */
const AMPLE_MATERIAL_TOKENS = 6000;
const PICTURE_TOKENS = 1600;
const ANSWER_TOKENS_PER_INPUT_TOKEN = 0.5;

/** What model calls have cost. */
export interface Spending extends Tokens {
  calls: number;
  /** Why a call is missing from the ledger. */
  warnings: string[];
}

/** One task put to one model. */
export interface Consultation<Result> {
  model: Model;
  task: Task;
  images?: Image[];
  signal: AbortSignal;
  root: string;
  /** What the ledger says of each call. */
  row: LedgerRow;
  /** Grows with each call, whether or not it succeeds. */
  spending: Spending;
  /** Checks an answer and puts it to use, or throws. Its `row` says what the answer added. */
  accept(answer: unknown, dropFailures: boolean): Promise<{ result: Result; row?: LedgerRow }>;
}

export function noSpending(): Spending {
  return { calls: 0, inputTokens: 0, outputTokens: 0, warnings: [] };
}

export function totalTokens({ inputTokens, outputTokens }: Tokens): number {
  return inputTokens + outputTokens;
}

/** The most material that a task for this model may hold, where its context is small. */
export function materialTokensFor({ contextTokens }: Model): number | undefined {
  const room = Math.floor((contextTokens - FIXED_TOKENS) / SHARES_OF_CONTEXT);
  return room < AMPLE_MATERIAL_TOKENS ? Math.max(room, LEAST_MATERIAL_TOKENS) : undefined;
}

/** What one call for a task is likely to cost. */
export function estimateCall({ instructions, input, schema }: Task, images: Image[] = []): Tokens {
  const material = estimateTokens(JSON.stringify(input));
  return {
    inputTokens: material + estimateTokens(instructions + JSON.stringify(schema)) + images.length * PICTURE_TOKENS,
    outputTokens: Math.ceil(material * ANSWER_TOKENS_PER_INPUT_TOKEN),
  };
}

function record<Result>({ root, row, model, spending }: Consultation<Result>, tokens: Tokens, call: LedgerRow): void {
  spending.calls++;
  spending.inputTokens += tokens.inputTokens;
  spending.outputTokens += tokens.outputTokens;
  try {
    appendToLedger(root, { ...row, model: model.name, ...call });
  } catch (error) {
    spending.warnings.push(explain(error));
  }
}

/** A request that was turned down before the model read it, as one with pictures is by a model that cannot see. */
function isRejection(error: unknown): boolean {
  return !stopsRun(error) && totalTokens(tokensSpent(error)) === 0;
}

/** One call and its check. An answer that the checks refuse comes back with their message. */
async function round<Result>(
  consultation: Consultation<Result>,
  repair: ModelRequest['repair'],
): Promise<{ result: Result } | { repair: ModelRequest['repair']; images?: Image[] }> {
  const { model, task, images, signal } = consultation;
  const started = Date.now();
  const finish = (tokens: Tokens, outcome: string, row?: LedgerRow): void =>
    record(consultation, tokens, {
      // As in the harness, a token is counted in one of these two columns and never in both.
      tokens: outcome ? 0 : totalTokens(tokens),
      wasted_tokens: outcome ? totalTokens(tokens) : 0,
      duration_s: Math.round((Date.now() - started) / 1000),
      notes: [task.kind, repair && 'repair', outcome].filter(Boolean).join(' '),
      ...row,
    });
  let reply: Completion;
  try {
    const instructions = images?.length ? `${task.instructions}\n${aboutPictures}` : task.instructions;
    reply = await model.complete({
      instructions,
      schema: task.schema,
      input: JSON.stringify(task.input),
      images,
      repair,
      signal,
    });
  } catch (error) {
    // Without its key, program or server, no call was made.
    if (signal.aborted) finish(tokensSpent(error), 'interrupted');
    else if (error instanceof WikiError && error.code === 'model') finish(tokensSpent(error), 'failed');
    if (images?.length && isRejection(error)) return round({ ...consultation, images: [] }, repair);
    throw error;
  }
  // A server that reports no usage must not slip past the caps.
  const tokens = totalTokens(reply) > 0 ? reply : estimateCall(task, images);
  try {
    const { result, row } = await consultation.accept(reply.answer, repair !== undefined);
    finish(tokens, '', row);
    return { result };
  } catch (error) {
    finish(tokens, 'refused');
    if (repair || !(error instanceof WikiError) || error.code !== 'bad-answer') throw error;
    return { repair: { answer: reply.answer, problem: error.message }, images };
  }
}

/** Has a model answer a task, with one repair round after which the parts that still fail are dropped. */
export async function consult<Result>(consultation: Consultation<Result>): Promise<Result> {
  let outcome = await round(consultation, undefined);
  if ('repair' in outcome) outcome = await round({ ...consultation, images: outcome.images }, outcome.repair);
  return (outcome as { result: Result }).result;
}
