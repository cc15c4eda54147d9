import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { count, flag, optionalText, text, texts } from '../operations/inputs.js';
import type { Reader } from '../search/reader.js';
import { type Tool, tool } from './tool.js';

const MOST_TASKS = 5;
const FOCUS = optionalText('What the person cares most about');

const wikiTasks = tool({
  name: 'wiki_tasks',
  description:
    'The next work that needs your judgement, such as reading a new source. A task holds its instructions, input ' +
    'and answer schema. Answer it with wiki_submit, and repeat until none is due.',
  input: {
    kind: optionalText('Only one kind, such as extract'),
    limit: count(`How many, up to ${MOST_TASKS} (default 1)`, 0, MOST_TASKS),
    upgrade: flag('Also sources that only the built-in judge has read'),
    focus: FOCUS,
  },
  async run({ limit = 1, ...input }, caller) {
    const { tasks, remaining } = (await caller.run('tasks', { ...input, limit })).result;
    if (tasks.length + remaining === 0) return { text: 'No task is due.' };
    return {
      text: tasks.map((task) => JSON.stringify(task)).join('\n'),
      advice: `${remaining} more. Answer each with wiki_submit.`,
    };
  },
});

const wikiSubmit = tool({
  name: 'wiki_submit',
  description: 'Checks your answer to a task and applies all of it or none. An error says what to fix.',
  input: { id: text("The task's id"), answer: text("JSON that fits the task's schema") },
  writes: true,
  run: async (input, caller) => ({ text: (await caller.run('submit', input)).text }),
});

const wikiNote = tool({
  name: 'wiki_note',
  description: "Adds to today's scratch note in the wiki.",
  input: { text: text('What to remember') },
  writes: true,
  run: async (input, caller) => ({ text: (await caller.run('note', input)).text }),
});

/** The path of a source that the index lists. The answer is the same for a confidential file as for none. */
function sourcePath(reader: Reader, named: string): string {
  const file = reader.knowledge.fileAt(named.replaceAll('\\', '/'));
  if (file?.area !== 'raw' || reader.isWithheld(file))
    throw new WikiError('not-found', `source not found: ${named}`, 'Name a file that is already in raw/.');
  if (file.problem) throw new WikiError('bad-input', `Cannot read ${file.path}: ${file.problem}.`);
  return file.path;
}

const wikiIngest = tool({
  name: 'wiki_ingest',
  description:
    'Compiles the new and changed sources in raw/ with the judge that the person set up. ' +
    'To read them yourself, use wiki_tasks.',
  input: { paths: v.optional(texts('Files such as raw/plan.md. The default is all that is pending')), focus: FOCUS },
  writes: true,
  callsOut: true,
  async run({ paths: named, focus }, caller) {
    const paths = named && (await caller.read((reader) => named.map((path) => sourcePath(reader, path))));
    const { result, text } = await caller.run('ingest', { paths, focus });
    // Counting the tasks would read the whole vault.
    const mayBeDue = result.waiting + result.ingested.length > 0;
    return {
      text,
      advice: mayBeDue ? 'Call wiki_tasks for what is left to your judgement.' : undefined,
      failed: result.failed.length > 0 && result.ingested.length === 0,
    };
  },
});

export const WRITE_TOOLS: Tool[] = [wikiTasks, wikiSubmit, wikiNote, wikiIngest];
