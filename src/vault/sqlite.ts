import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite';

export type SqlValue = string | number | Uint8Array | null;

const CORRUPT = /malformed|not a database|corrupt|no such (?:table|column)|unsupported file format/i;

export function isCorruption(error: unknown): boolean {
  return error instanceof Error && CORRUPT.test(error.message);
}

export function isBusy(error: unknown): boolean {
  return error instanceof Error && /database (?:table )?is locked/i.test(error.message);
}

export function removeDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(file + suffix, { force: true });
}

/** A SQLite file with its statements prepared once. */
export class Database {
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  constructor(file: string, setUp: string, waitMs = 60_000) {
    // Required, not imported: commands that need no database never load the native module.
    const sqlite = createRequire(import.meta.url)('@photostructure/sqlite') as typeof import('@photostructure/sqlite');
    this.connection = new sqlite.DatabaseSync(file, { timeout: waitMs });
    try {
      this.connection.exec(setUp);
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  exec(sql: string): void {
    this.connection.exec(sql);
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

  /** The driver lets go of the file only once its statements are collected, so none is held on to. */
  close(): void {
    this.statements.clear();
    if (this.connection.isOpen) this.connection.close();
  }

  private prepared(sql: string): StatementSyncInstance {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}
