import { WikiError } from '../errors.js';
import { followWithFolders } from '../harness/folders.js';
import { deviceFolder } from '../vault/device.js';
import { type CommandRow, Journal } from '../vault/journal.js';
import { LOG_FILE } from '../vault/vault.js';
import { netChanges, planUndo } from '../wiki/undo.js';
import type { Later } from '../wiki/undo-refusal.js';
import { commandNamed } from './history.js';
import { optionalText } from './inputs.js';
import { writing } from './operation.js';

function stands(command: CommandRow): boolean {
  return !command.undoneBy && !command.undoes;
}

function laterIn(journal: Journal, commands: CommandRow[]): Later {
  return {
    isEmpty: commands.length === 0,
    changesTo: (path) =>
      commands.flatMap((command) =>
        netChanges(journal.changesTo(command.id, path)).map((change) => ({ ...change, command })),
      ),
  };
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
      const folder = deviceFolder(vault.root);
      const commands = Journal.read(folder, (journal) => journal.commands()) ?? [];
      const picked = id ? commandNamed(commands, id) : commands.find(stands);
      if (!picked) throw new WikiError('not-found', 'There is nothing to undo on this device.');
      if (picked.undoneBy)
        throw new WikiError(
          'conflict',
          `${picked.id} was undone already.`,
          `To bring it back, run \`llmwiki undo ${picked.undoneBy}\`.`,
        );
      const later = commands.slice(0, commands.indexOf(picked)).filter(stands);
      Journal.read(folder, (journal) => planUndo(draft, journal.changesOf(picked.id), laterIn(journal, later)));
      followWithFolders(draft);
      Object.assign(command.entry, { label: `undo ${picked.label}`, undoes: picked.id });
      if (draft.exists(LOG_FILE)) draft.log('undo', picked.label);
      return { undone: picked.id, label: picked.label };
    }),
  text: ({ undone, label }) => `Took back ${label} (${undone}).`,
});
