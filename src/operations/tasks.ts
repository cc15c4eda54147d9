import { nextTasks, TASK_KINDS, taskKind } from '../tasks/kinds.js';
import { count, flag, optionalText } from './inputs.js';
import { reading } from './operation.js';

const DEFAULT_LIMIT = 5;

export default reading({
  summary: 'List the next tasks for a judge, the most useful first',
  group: 'Judge',
  examples: ['tasks --limit 1 --json', 'tasks --kind extract --upgrade'],
  input: {
    kind: optionalText(`Only one kind: ${TASK_KINDS.map(({ kind }) => kind).join(', ')}`),
    limit: count(`How many tasks (default ${DEFAULT_LIMIT})`, 0, 100_000),
    upgrade: flag('Also offer sources that the built-in judge read'),
    all: flag('Also compare the claims that the vault held before llmwiki with each other'),
    focus: optionalText('What the judge should pay most attention to'),
  },
  run: ({ kind, limit = DEFAULT_LIMIT, ...options }, context) =>
    context.read((reader) =>
      nextTasks(reader, kind ? [taskKind(kind)] : TASK_KINDS, limit, { ...options, asked: kind !== undefined }),
    ),
  text: ({ tasks, remaining }) =>
    tasks.length + remaining === 0
      ? 'No task is due.'
      : [
          ...tasks.map((task) => JSON.stringify(task)),
          `${remaining} more. Answer each with \`llmwiki submit ID FILE\`.`,
        ].join('\n\n'),
});
