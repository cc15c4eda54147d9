import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';
import { remembered } from '../remembered.js';

export type SqlValue = string | number | Uint8Array | null;

const CORRUPT = /malformed|not a database|corrupt|no such (?:table|column)|unsupported file format|text encoding/i;
const ALIAS = 'disk';
/** The statements that go to the main database unless they name another. */
const NAMES_DATABASE = /\b(?:PRAGMA|CREATE (?:UNIQUE )?(?:TABLE|INDEX|VIEW|TRIGGER)(?: IF NOT EXISTS)?)\s+/g;

export function isCorruption(error: unknown): boolean {
  return error instanceof Error && CORRUPT.test(error.message);
}

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database (?:table )?is locked/i.test(error.message);
}

export function removeDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true });
}

function inFile(sql: string): string {
  return sql.replace(NAMES_DATABASE, `$&${ALIAS}.`);
}

/**
 * A SQLite file with its statements prepared once. The driver keeps a connection until its statements are collected,
 * and Windows neither moves nor removes an open file. So the file is attached to an empty connection, and detached.
 */
export class Database {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(file: string, setUp: string, waitMs = 60_000) {
    // Required, not imported: commands that need no database never load the native module.
    const sqlite = createRequire(import.meta.url)('@photostructure/sqlite') as typeof import('@photostructure/sqlite');
    this.connection = new sqlite.DatabaseSync(':memory:', { timeout: waitMs });
    try {
      this.connection.exec(`ATTACH '${file.replaceAll("'", "''")}' AS ${ALIAS}`);
      this.exec(setUp);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.connection.exec(inFile(sql));
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.prepared(sql).run(...values);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  /** `DEFERRED` gives one snapshot to read; `IMMEDIATE` makes this the only writer. */
  transaction<Result>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => Result): Result {
    this.run(`BEGIN ${mode}`);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.connection.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    this.statements.clear();
    if (!this.connection.isOpen) return;
    try {
      this.connection.exec(`${this.connection.isTransaction ? 'ROLLBACK; ' : ''}DETACH ${ALIAS}`);
    } catch {
      // It was never attached, or is too damaged to detach. Then the file goes when the connection does.
    }
    this.connection.close();
  }

  private prepared(sql: string): StatementSyncInstance {
    return remembered(this.statements, sql, () => this.connection.prepare(inFile(sql)));
  }
}
