import { mergePages } from '../wiki/merge-pages.js';
import { findPage } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';
import { finishRelinking, isWithinReach, relinkedText } from './relinked.js';

export default writing({
  summary: 'Make two topic pages one, losing no text, property or alias',
  group: 'Rule',
  examples: ['merge entity-postgresql entity-postgres --dry-run'],
  input: { from: text('The page that goes'), into: text('The page that stays') },
  positionals: ['from', 'into'],
  run: (input, context) =>
    context.command.change((draft) => {
      const pathOf = (name: string): string =>
        findPage(draft.knowledge, name, ({ path }) => isWithinReach(draft, context, path)).path;
      const [from, to] = [pathOf(input.from), pathOf(input.into)];
      return finishRelinking(draft, context, 'merge', { from, to, left: mergePages(draft, from, to) });
    }),
  text: (result) => relinkedText(`Merged ${result.from} into ${result.to}.`, result),
});
