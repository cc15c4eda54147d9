import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from './files.js';
import { Database, isCorruption, removeDatabase } from './sqlite.js';

/** One file of a change set. `null` means that there is no such file. */
export interface FileChange {
  path: string;
  before: Uint8Array | null;
  after: Uint8Array | null;
  /** `after` is added to the end of the file, whatever that holds. Appended text is never undone. */
  append?: boolean;
}

/** One command in `history`, however many change sets it took. */
export interface Command {
  id: string;
  at: string;
  label: string;
  /** The command that this one undid. */
  undoes?: string | null;
}

export interface CommandRow extends Command {
  undoneBy: string | null;
  files: number;
}

const KEPT_COMMANDS = 500;
const KEPT_BYTES = 256 * 1024 * 1024;

const SCHEMA = `
  PRAGMA auto_vacuum = FULL;
  CREATE TABLE IF NOT EXISTS commands (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, at TEXT NOT NULL, label TEXT NOT NULL, undoes TEXT,
    bytes INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS changes (
    seq INTEGER PRIMARY KEY, command TEXT NOT NULL, path TEXT NOT NULL, append INTEGER NOT NULL, before BLOB, after BLOB
  );
  CREATE INDEX IF NOT EXISTS changes_by_command ON changes (command, path);
  CREATE TABLE IF NOT EXISTS unfinished (first INTEGER NOT NULL);
  SELECT count(*) FROM commands, unfinished;`;

/** SQLite's driver binds an empty buffer as NULL, which here means "no file", so contents carry one byte in front. */
function pack(content: Uint8Array | null): Uint8Array | null {
  return content && Buffer.concat([Buffer.of(0), content]);
}

/** What each command changed, written before the vault is touched. It serves recovery, `history` and `undo`. */
export class Journal {
  private readonly db: Database;

  static exists(deviceFolder: string): boolean {
    return statOf(join(deviceFolder, 'journal')) !== undefined;
  }

  constructor(deviceFolder: string) {
    const file = join(deviceFolder, 'journal');
    try {
      this.db = new Database(file, SCHEMA);
    } catch (error) {
      if (!isCorruption(error)) throw error;
      // The vault is whole without its journal. The damaged one is kept, as it may still hold text worth having.
      renameSync(file, `${file}.damaged`);
      removeDatabase(file);
      this.db = new Database(file, SCHEMA);
    }
  }

  begin(command: Command, changes: FileChange[]): void {
    this.db.transaction('IMMEDIATE', () => {
      const { id, at, label, undoes = null } = command;
      this.db.run('INSERT OR IGNORE INTO commands (id, at, label, undoes) VALUES (?, ?, ?, ?)', id, at, label, undoes);
      this.db.run('INSERT INTO unfinished SELECT coalesce(max(seq), 0) + 1 FROM changes');
      let bytes = 0;
      for (const { path, append, before, after } of changes) {
        const insert = 'INSERT INTO changes (command, path, append, before, after) VALUES (?, ?, ?, ?, ?)';
        this.db.run(insert, id, path, append ? 1 : 0, pack(before), pack(after));
        bytes += (before?.length ?? 0) + (after?.length ?? 0);
      }
      this.db.run('UPDATE commands SET bytes = bytes + ? WHERE id = ?', bytes, id);
    });
  }

  /** The change set that was begun and neither finished nor abandoned. */
  unfinished(): FileChange[] {
    return this.changesWhere('seq >= (SELECT min(first) FROM unfinished)');
  }

  finish(): void {
    this.db.transaction('IMMEDIATE', () => {
      this.db.run('DELETE FROM unfinished');
      const outgrown = this.db.all<{ id: string }>(
        `SELECT id FROM (SELECT id, row_number() OVER later AS age, sum(bytes) OVER later AS total FROM commands
         WINDOW later AS (ORDER BY seq DESC)) WHERE age > ? OR (age > 1 AND total > ?)`,
        KEPT_COMMANDS,
        KEPT_BYTES,
      );
      for (const { id } of outgrown) {
        this.db.run('DELETE FROM changes WHERE command = ?', id);
        this.db.run('DELETE FROM commands WHERE id = ?', id);
      }
    });
  }

  abandon(): void {
    this.db.transaction('IMMEDIATE', () => {
      this.db.run('DELETE FROM changes WHERE seq >= (SELECT min(first) FROM unfinished)');
      this.db.run('DELETE FROM commands WHERE NOT EXISTS (SELECT 1 FROM changes WHERE command = commands.id)');
      this.db.run('DELETE FROM unfinished');
    });
  }

  /** The newest first. */
  commands(): CommandRow[] {
    const rows = this.db.all<CommandRow>(
      `SELECT id, at, label, undoes, NULL AS undoneBy,
       (SELECT count(DISTINCT path) FROM changes WHERE command = commands.id) AS files FROM commands ORDER BY seq DESC`,
    );
    // An undo that was itself undone no longer counts.
    const undoneBy = new Map<string, string>();
    for (const row of rows) if (row.undoes && !undoneBy.has(row.id)) undoneBy.set(row.undoes, row.id);
    return rows.map((row) => ({ ...row, undoneBy: undoneBy.get(row.id) ?? null }));
  }

  /** In the order in which they were applied. */
  changesOf(id: string): FileChange[] {
    return this.changesWhere('command = ?', id);
  }

  close(): void {
    this.db.close();
  }

  private changesWhere(condition: string, ...values: string[]): FileChange[] {
    return this.db
      .all<FileChange>(`SELECT path, append, before, after FROM changes WHERE ${condition} ORDER BY seq`, ...values)
      .map(({ path, append, before, after }) => ({
        path,
        append: Boolean(append),
        before: before?.subarray(1) ?? null,
        after: after?.subarray(1) ?? null,
      }));
  }
}
