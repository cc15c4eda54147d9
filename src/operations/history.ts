import { WikiError } from '../errors.js';
import { deviceFolder } from '../vault/device.js';
import { type CommandRow, type FileChange, Journal } from '../vault/journal.js';
import type { Vault } from '../vault/vault.js';
import { diffOf } from '../wiki/diff.js';
import { netChanges } from '../wiki/undo.js';
import { count, optionalText } from './inputs.js';
import { counted, reading } from './operation.js';

const DEFAULT_LIMIT = 20;

/** This device's commands, the newest first, and the changes of the one that `pick` chooses. */
export function readJournal(
  vault: Vault,
  pick: (commands: CommandRow[]) => CommandRow | undefined,
): { commands: CommandRow[]; picked?: CommandRow; changes: FileChange[] } {
  const folder = deviceFolder(vault.root);
  const journal = Journal.exists(folder) ? new Journal(folder) : undefined;
  try {
    const commands = journal?.commands() ?? [];
    const picked = pick(commands);
    return { commands, picked, changes: (picked && journal?.changesOf(picked.id)) ?? [] };
  } finally {
    journal?.close();
  }
}

export function commandNamed(commands: CommandRow[], id: string): CommandRow {
  const command = commands.find((candidate) => candidate.id === id.toLowerCase());
  if (!command) throw new WikiError('not-found', `There is no change ${id} on this device.`, 'See `llmwiki history`.');
  return command;
}

export default reading({
  summary: 'List the changes made on this device, or show one as a diff',
  group: 'Keep',
  examples: ['history', 'history CHANGE_ID'],
  input: { id: optionalText('A change to show'), limit: count(`How many changes (default ${DEFAULT_LIMIT})`, 1, 1000) },
  positionals: ['id'],
  async run({ id, limit = DEFAULT_LIMIT }, { vault, reach }): Promise<{ changes: CommandRow[]; diff?: string }> {
    if (id && !reach.private)
      throw new WikiError('refused', 'A diff may hold confidential text, and is not shown here.');
    const { commands, picked, changes } = readJournal(vault, (all) => (id ? commandNamed(all, id) : undefined));
    return picked ? { changes: [picked], diff: diffOf(netChanges(changes)) } : { changes: commands.slice(0, limit) };
  },
  text({ changes, diff }) {
    const lines = changes.map(
      ({ id, at, label, files, undoneBy }) =>
        `${id}  ${at.slice(0, 19)}Z  ${label}  ${counted(files, 'file')}${undoneBy ? '  (undone)' : ''}`,
    );
    return [...lines, diff].filter(Boolean).join('\n') || 'Nothing has been changed on this device yet.';
  },
});
