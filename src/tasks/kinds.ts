import * as v from 'valibot';
import { WikiError } from '../errors.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { answer } from './answer.js';
import { explain } from './explain.js';
import { extract } from './extract.js';
import { match } from './match.js';
import { merge } from './merge.js';
import { minutes } from './minutes.js';
import { organize } from './organize.js';
import { review } from './review.js';
import { plainSchema } from './schema.js';
import { summarize } from './summarize.js';
import {
  type Applied,
  badAnswer,
  type DueTask,
  type Submission,
  steering,
  type Task,
  type TaskKind,
  type TaskOptions,
} from './task.js';

/** In the order in which they are useful: each kind works on what the ones before it wrote. */
export const TASK_KINDS: TaskKind[] = [extract, minutes, summarize, answer, match, merge, explain, organize, review];

const MAX_ANSWER_CHARACTERS = 4_000_000;
const MAX_ANSWER_DEPTH = 12;

export function taskKind(name: string): TaskKind {
  const kind = TASK_KINDS.find((known) => known.kind === name);
  if (kind) return kind;
  throw new WikiError(
    'not-found',
    `"${name}" is no kind of task.`,
    `The kinds are ${TASK_KINDS.map((known) => known.kind).join(', ')}.`,
  );
}

/** A due task in full, or nothing where it has nothing to judge. */
export function buildTask(reader: Reader, kind: TaskKind, due: DueTask, focus?: string): Task | undefined {
  const input = due.input();
  return (
    input && {
      id: due.id,
      kind: kind.kind,
      instructions: kind.instructions,
      input: { ...steering(reader, focus), ...input },
      schema: plainSchema(kind.answer),
    }
  );
}

/** The next tasks, and how many more may be due. */
export function nextTasks(
  reader: Reader,
  kinds: TaskKind[],
  limit: number,
  options: TaskOptions,
): { tasks: Task[]; remaining: number } {
  const tasks: Task[] = [];
  let remaining = 0;
  for (const kind of kinds) {
    for (const due of kind.due(reader, options)) {
      if (tasks.length >= limit) remaining++;
      else tasks.push(...[buildTask(reader, kind, due, options.focus) ?? []].flat());
    }
  }
  return { tasks, remaining };
}

/** Models write `null` for what they leave out. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > MAX_ANSWER_DEPTH) throw badAnswer([`it is nested deeper than ${MAX_ANSWER_DEPTH} levels`]);
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (item === null ? [] : [[key, withoutNulls(item, depth + 1)]])),
  );
}

function parseJson(text: string): unknown {
  if (text.length > MAX_ANSWER_CHARACTERS)
    throw badAnswer([`it is longer than the limit of ${MAX_ANSWER_CHARACTERS} characters`]);
  if (text.trim() === '') throw badAnswer(['it is empty']);
  try {
    return JSON.parse(text.trim().replace(/^```\w*|```$/g, ''));
  } catch (error) {
    throw badAnswer([`it is not JSON, or it was cut off: ${(error as Error).message}`]);
  }
}

/** Checks the form of an answer, given as a value or as JSON text. */
export function parseAnswer<Schema extends v.GenericSchema>(schema: Schema, answer: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, withoutNulls(typeof answer === 'string' ? parseJson(answer) : answer));
  if (result.success) return result.output;
  throw badAnswer(
    result.issues.map((issue) => {
      const where = v.getDotPath(issue)?.replace(/\.(\d+)/g, '[$1]') ?? 'the answer';
      if (issue.kind !== 'schema') return `${where} ${issue.message}`;
      return issue.received === 'undefined'
        ? `${where} is missing`
        : `${where} must be ${issue.expected}, not ${issue.received.slice(0, 60)}`;
    }),
  );
}

/** Checks an answer to a task and plans its changes. Every judge comes through here. */
export function applyAnswer(draft: Draft, id: string, answer: unknown, submission: Submission): Applied {
  const name = id.split('.')[0] ?? '';
  if (!TASK_KINDS.some((known) => known.kind === name)) {
    throw new WikiError('not-found', `"${id}" is not the id of a task.`, 'Run `llmwiki tasks` for the current ones.');
  }
  const kind = taskKind(name);
  return kind.apply(draft, id, parseAnswer(kind.answer, answer) as never, submission);
}
