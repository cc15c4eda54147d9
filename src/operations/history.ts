import { WikiError } from '../errors.js';
import { mayLearnPrivate } from '../judges/report.js';
import { slugOf, TIER_FOLDERS } from '../memory/names.js';
import type { Reader } from '../search/reader.js';
import { deviceFolder } from '../vault/device.js';
import { childPath } from '../vault/files.js';
import { type CommandRow, Journal } from '../vault/journal.js';
import type { Vault } from '../vault/vault.js';
import { diffOf } from '../wiki/diff.js';
import { netChanges } from '../wiki/undo.js';
import { readAs } from './find.js';
import { count, optionalText } from './inputs.js';
import { counted, reading } from './operation.js';

const DEFAULT_LIMIT = 20;
const NAMED_FILES = 3;

export interface HistoryRow extends CommandRow {
  /** A few of the pages that it changed, by slug, or else of the raw files, by path. */
  about: string[];
}

export function commandNamed(commands: CommandRow[], id: string): CommandRow {
  const command = commands.find((candidate) => candidate.id === id.toLowerCase());
  if (!command) throw new WikiError('not-found', `There is no change ${id} on this device.`, 'See `llmwiki history`.');
  return command;
}

/** A file that is gone may have been named after something confidential, and nothing is left to tell by. */
function isShared(reader: Reader, path: string): boolean {
  const file = reader.knowledge.library.info(path);
  return file !== undefined && reader.maySee(file);
}

/** Maps change along with most pages, so they say what a change was about only where nothing else does. */
function subjects(vault: Vault, paths: string[], mayName: (path: string) => boolean): string[] {
  const maps = childPath(vault.pages, `${TIER_FOLDERS.maps}/`);
  const kindOf = (path: string): string => (path.startsWith(maps) ? 'map' : vault.areaOf(path));
  const kind = ['page', 'raw', 'map'].find((wanted) => paths.some((path) => kindOf(path) === wanted));
  const names: string[] = [];
  for (const path of paths) {
    if (names.length === NAMED_FILES) break;
    if (kindOf(path) === kind && mayName(path)) names.push(kind === 'raw' ? path : slugOf(path));
  }
  return names;
}

export default reading({
  summary: 'List the changes made on this device, or show one as a diff',
  group: 'Keep',
  examples: ['history', 'history CHANGE_ID'],
  input: { id: optionalText('A change to show'), limit: count(`How many changes (default ${DEFAULT_LIMIT})`, 1, 1000) },
  positionals: ['id'],
  async run({ id, limit = DEFAULT_LIMIT }, context): Promise<{ changes: HistoryRow[]; diff?: string }> {
    const { vault, reach } = context;
    if (id && !reach.private)
      throw new WikiError('refused', 'A diff may hold confidential text, and is not shown here.');
    const folder = deviceFolder(vault.root);
    const commands = Journal.read(folder, (journal) => journal.commands()) ?? [];
    const shown = id ? [commandNamed(commands, id)] : commands.slice(0, limit);
    const rows = (mayName: (path: string) => boolean): HistoryRow[] =>
      Journal.read(folder, (journal) =>
        shown.map((row) => ({ ...row, about: subjects(vault, journal.pathsOf(row.id), mayName) })),
      ) ?? [];
    const changes = mayLearnPrivate(context)
      ? rows(() => true)
      : await readAs(context, {}, (reader) => rows((path) => isShared(reader, path)));
    const picked = id && Journal.read(folder, (journal) => journal.changesOf(commandNamed(commands, id).id));
    return picked ? { changes, diff: diffOf(netChanges(picked)) } : { changes };
  },
  text({ changes, diff }) {
    const lines = changes.map(({ id, at, label, files, about, undoneBy }) =>
      [id, `${at.slice(0, 19)}Z`, label, counted(files, 'file'), about.join(', '), undoneBy && '(undone)']
        .filter(Boolean)
        .join('  '),
    );
    return [...lines, diff].filter(Boolean).join('\n') || 'Nothing has been changed on this device yet.';
  },
});
