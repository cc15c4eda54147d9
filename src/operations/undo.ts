import { WikiError } from '../errors.js';
import type { CommandRow } from '../vault/journal.js';
import { LOG_FILE } from '../vault/vault.js';
import { planUndo } from '../wiki/undo.js';
import { commandNamed, readJournal } from './history.js';
import { optionalText } from './inputs.js';
import { writing } from './operation.js';

function stands(command: CommandRow): boolean {
  return !command.undoneBy && !command.undoes;
}

export default writing({
  summary: 'Take back a change. It refuses where that would lose an edit',
  group: 'Keep',
  examples: ['undo', 'undo CHANGE_ID --dry-run'],
  input: { id: optionalText('The change to take back. The default is the last one') },
  positionals: ['id'],
  isSelfContained: true,
  restoresPages: true,
  run: ({ id }, { vault, command }) =>
    command.change((draft) => {
      const { commands, picked, changes } = readJournal(vault, (all) =>
        id ? commandNamed(all, id) : all.find(stands),
      );
      if (!picked) throw new WikiError('not-found', 'There is nothing to undo on this device.');
      if (picked.undoneBy)
        throw new WikiError(
          'conflict',
          `${picked.id} was undone already.`,
          `To bring it back, run \`llmwiki undo ${picked.undoneBy}\`.`,
        );
      planUndo(draft, changes, !commands.slice(0, commands.indexOf(picked)).some(stands));
      Object.assign(command.entry, { label: `undo ${picked.label}`, undoes: picked.id });
      if (draft.exists(LOG_FILE)) draft.log('undo', picked.label);
      return { undone: picked.id, label: picked.label };
    }),
  text: ({ undone, label }) => `Took back ${label} (${undone}).`,
});
