import * as v from 'valibot';
import { applyAnswer } from '../tasks/kinds.js';
import type { Applied } from '../tasks/task.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

const OUTCOMES: Record<Applied['status'], string> = {
  applied: 'Accepted',
  kept: 'Accepted, and held until the other sections are answered',
  repeated: 'This task was answered already, so nothing changed',
};

export default writing({
  summary: 'Check an answer to a task and apply it',
  group: 'Judge',
  examples: ['submit TASK_ID answer.json', 'submit TASK_ID - < answer.json'],
  input: {
    id: text("The task's id"),
    answer: v.pipe(
      v.unknown(),
      v.description('The answer as JSON. The command line takes a file, or - for standard input'),
    ),
    judge: v.optional(
      v.pipe(
        text('Who answered, as the page will record it (default agent)'),
        v.regex(/^(?!builtin$)[\w.:/-]{1,60}$/, 'must be a short name'),
      ),
    ),
  },
  positionals: ['id', 'answer'],
  fromFile: 'answer',
  run: ({ id, answer, judge = 'agent' }, { command }) =>
    command.change((draft) => applyAnswer(draft, id, answer, { judge })),
  text: ({ status, slug }) => `${OUTCOMES[status]}${slug ? `: ${slug}` : ''}.`,
});
