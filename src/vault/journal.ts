import { copyFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { WikiError } from '../errors.js';
import { statOf } from './files.js';
import { Database, isCorruption } from './sqlite.js';

/** One file of a change set. `null` means that there is no such file. */
export interface FileChange {
  path: string;
  before: Uint8Array | null;
  after: Uint8Array | null;
  /** `after` is added to the end of the file, whatever that holds. Appended text is never undone. */
  append?: boolean;
  /** The length that the file had before the text was added, by which recovery adds it only once. */
  offset?: number;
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

const KEPT = { commands: 500, bytes: 256 * 1024 * 1024 };
const CHECK_BYTES = 4;

const SCHEMA = `
  PRAGMA auto_vacuum = FULL;
  CREATE TABLE IF NOT EXISTS commands (
    seq INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, at TEXT NOT NULL, label TEXT NOT NULL, undoes TEXT,
    bytes INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS changes (
    seq INTEGER PRIMARY KEY, command TEXT NOT NULL, path TEXT NOT NULL, appended_at INTEGER, before BLOB, after BLOB
  );
  CREATE INDEX IF NOT EXISTS changes_by_command ON changes (command, path);
  CREATE TABLE IF NOT EXISTS unfinished (first INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS owed (part TEXT PRIMARY KEY);
  SELECT count(*) FROM commands, unfinished;`;

/**
 * SQLite does not notice damage inside a value, so contents carry a checksum in front. It also keeps an empty file
 * from being bound as NULL, which here means "no file".
 */
function pack(path: string, content: Uint8Array | null): Uint8Array | null {
  if (!content) return null;
  const packed = Buffer.concat([Buffer.alloc(CHECK_BYTES), content]);
  packed.writeUInt32LE(crc32(packed.subarray(CHECK_BYTES), crc32(path)));
  return packed;
}

function unpack(path: string, packed: Uint8Array | null): Uint8Array | null {
  if (packed === null) return null;
  const content = packed instanceof Uint8Array && typeof path === 'string' && packed.subarray(CHECK_BYTES);
  if (!content || Buffer.compare(pack(path, content) as Uint8Array, packed) !== 0)
    throw new Error('the journal is corrupt');
  return content;
}

/** What each command changed, written before the vault is touched. It serves recovery, `history` and `undo`. */
export class Journal {
  private readonly file: string;
  private db: Database;

  static exists(deviceFolder: string): boolean {
    return statOf(join(deviceFolder, 'journal')) !== undefined;
  }

  /** Reads a device's journal. There is no result where it has none. */
  static read<Result>(deviceFolder: string, work: (journal: Journal) => Result): Result | undefined {
    if (!Journal.exists(deviceFolder)) return undefined;
    const journal = new Journal(deviceFolder);
    try {
      return work(journal);
    } finally {
      journal.close();
    }
  }

  constructor(
    deviceFolder: string,
    private readonly kept = KEPT,
  ) {
    this.file = join(deviceFolder, 'journal');
    try {
      this.db = new Database(this.file, SCHEMA);
    } catch (error) {
      this.db = this.replacement(error);
    }
  }

  begin(command: Command, changes: FileChange[], owed: string[] = []): void {
    this.write(() => {
      const { id, at, label, undoes = null } = command;
      this.db.run('INSERT OR IGNORE INTO commands (id, at, label, undoes) VALUES (?, ?, ?, ?)', id, at, label, undoes);
      this.db.run('INSERT INTO unfinished SELECT coalesce(max(seq), 0) + 1 FROM changes');
      let bytes = 0;
      for (const { path, offset = null, before, after } of changes) {
        const insert = 'INSERT INTO changes (command, path, appended_at, before, after) VALUES (?, ?, ?, ?, ?)';
        this.db.run(insert, id, path, offset, pack(path, before), pack(path, after));
        bytes += (before?.length ?? 0) + (after?.length ?? 0);
      }
      this.db.run('UPDATE commands SET bytes = bytes + ? WHERE id = ?', bytes, id);
      for (const part of owed) this.db.run('INSERT OR IGNORE INTO owed VALUES (?)', part);
    });
  }

  /** The parts of the catalogue that commands left for their end, which one that was killed never reached. */
  owed(): string[] {
    return this.healing(() => this.db.all<{ part: string }>('SELECT part FROM owed')).map(({ part }) => String(part));
  }

  clearOwed(): void {
    this.write(() => this.db.run('DELETE FROM owed'));
  }

  /** The change set that was begun and neither finished nor abandoned. */
  unfinished(): FileChange[] {
    return this.changesWhere('seq >= (SELECT min(first) FROM unfinished)');
  }

  finish(): void {
    this.write(() => {
      this.db.run('DELETE FROM unfinished');
      const outgrown = this.db.all<{ id: string }>(
        `SELECT id FROM (SELECT id, row_number() OVER later AS age, sum(bytes) OVER later AS total FROM commands
         WINDOW later AS (ORDER BY seq DESC)) WHERE age > ? OR (age > 1 AND total > ?)`,
        this.kept.commands,
        this.kept.bytes,
      );
      for (const { id } of outgrown) {
        this.db.run('DELETE FROM changes WHERE command = ?', id);
        this.db.run('DELETE FROM commands WHERE id = ?', id);
      }
    });
  }

  abandon(): void {
    this.write(() => {
      this.db.run('DELETE FROM changes WHERE seq >= (SELECT min(first) FROM unfinished)');
      this.db.run('DELETE FROM commands WHERE NOT EXISTS (SELECT 1 FROM changes WHERE command = commands.id)');
      this.db.run('DELETE FROM unfinished');
    });
  }

  /** The newest first. */
  commands(): CommandRow[] {
    const rows = this.healing(() =>
      this.db.all<CommandRow>(
        `SELECT id, at, label, undoes, NULL AS undoneBy,
       (SELECT count(DISTINCT path) FROM changes WHERE command = commands.id) AS files FROM commands ORDER BY seq DESC`,
      ),
    );
    // An undo that was itself undone no longer counts.
    const undoneBy = new Map<string, string>();
    for (const row of rows) if (row.undoes && !undoneBy.has(row.id)) undoneBy.set(row.undoes, row.id);
    return rows.map((row) => ({ ...row, undoneBy: undoneBy.get(row.id) ?? null }));
  }

  /** In the order in which they were applied. */
  changesOf(id: string): FileChange[] {
    const changes = this.changesWhere('command = ?', id);
    if (changes.length > 0) return changes;
    throw new WikiError('not-found', `The record of change ${id} was damaged.`, 'The vault itself is unharmed.');
  }

  /** What a command did to one file, which may be nothing. */
  changesTo(id: string, path: string): FileChange[] {
    return this.changesWhere('command = ? AND path = ?', id, path);
  }

  /** The files that a command changed, those that it made first. SQLite tells a value's type without reading it. */
  pathsOf(id: string): string[] {
    const select = `SELECT path FROM changes WHERE command = ? GROUP BY path
      ORDER BY max(typeof(before) = 'null') DESC, min(seq)`;
    return this.healing(() => this.db.all<{ path: string }>(select, id)).map(({ path }) => String(path));
  }

  /** The files that commands in the history made. */
  madePaths(): string[] {
    const select = "SELECT DISTINCT path FROM changes WHERE typeof(before) = 'null'";
    return this.healing(() => this.db.all<{ path: string }>(select)).map(({ path }) => String(path));
  }

  close(): void {
    this.db.close();
  }

  private changesWhere(condition: string, ...values: string[]): FileChange[] {
    const select = `SELECT path, appended_at AS offset, before, after FROM changes WHERE ${condition} ORDER BY seq`;
    return this.healing(() =>
      this.db.all<FileChange>(select, ...values).map(({ path, offset, before, after }) => ({
        path,
        append: offset !== null,
        offset: offset ?? undefined,
        before: unpack(path, before),
        after: unpack(path, after),
      })),
    );
  }

  private write(work: () => void): void {
    this.healing(() => this.db.transaction('IMMEDIATE', work));
  }

  /** Damage in the middle of the file shows only when that part is read. */
  private healing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (isCorruption(error)) this.db.close();
      this.db = this.replacement(error);
      return work();
    }
  }

  /** The vault is whole without its journal. The damaged one is kept, as it may still hold text worth having. */
  private replacement(cause: unknown): Database {
    if (!isCorruption(cause)) throw cause;
    // Emptied in place, since Windows moves no file that is still open. SQLite drops the roll-back file of an empty one.
    copyFileSync(this.file, `${this.file}.damaged`);
    truncateSync(this.file);
    return new Database(this.file, SCHEMA);
  }
}
