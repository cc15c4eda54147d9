import { renamePage } from '../wiki/rename-page.js';
import { findPage } from './find.js';
import { optionalText, text } from './inputs.js';
import { writing } from './operation.js';
import { finishRelinking, isWithinReach, relinkedText } from './relinked.js';

export default writing({
  summary: 'Rename a page, and every link to it',
  group: 'Rule',
  examples: ['rename entity-checkout-api entity-order-api', 'rename entity-postgres entity-pg --title PG'],
  input: {
    old: text("The page's slug, path or title"),
    new: text('Its new file name, or a path from the root of the vault'),
    title: optionalText('Also give it this title. The old one becomes an alias'),
  },
  positionals: ['old', 'new'],
  run: (input, context) =>
    context.command.change((draft) => {
      const page = findPage(draft.knowledge, input.old, ({ path }) => isWithinReach(draft, context, path));
      const { path, left } = renamePage(draft, page, input.new, input.title);
      return finishRelinking(draft, context, 'rename', { from: page.path, to: path, left });
    }),
  text: (result) =>
    relinkedText(
      result.from === result.to ? `${result.to} keeps its name.` : `Renamed ${result.from} to ${result.to}.`,
      result,
    ),
});
