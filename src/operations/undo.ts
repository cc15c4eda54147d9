import { WikiError } from '../errors.js';
import { followWithFolders } from '../harness/folders.js';
import { mayLearnPrivate } from '../judges/report.js';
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

function laterIn(journal: Journal, commands: CommandRow[], isHidden: (path: string) => boolean): Later {
  return {
    nameOf: (path) => (isHidden(path) ? 'a confidential file' : path),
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
  run: ({ id }, context) =>
    context.command.change((draft) => {
      const { vault, command } = context;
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
      const isHidden = (path: string): boolean => !mayLearnPrivate(context) && draft.reader.isWithheld({ path });
      Journal.read(folder, (journal) =>
        planUndo(draft, journal.changesOf(picked.id), laterIn(journal, later, isHidden)),
      );
      followWithFolders(draft);
      Object.assign(command.entry, { label: `undo ${picked.label}`, undoes: picked.id });
      if (draft.exists(LOG_FILE)) draft.log('undo', picked.label);
      return { undone: picked.id, label: picked.label };
    }),
  text: ({ undone, label }) => `Took back ${label} (${undone}).`,
});
