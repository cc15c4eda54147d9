import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WikiError } from '../errors.js';
import { Database, isBusy, isCorruption } from './sqlite.js';

const WAIT_MS = 120_000;
const RETRY_MS = 15;

/**
 * Runs `work` as the vault's only writer on this device. The lock is a SQLite transaction, which the system
 * releases the moment its process dies, so there is no stale lock to detect.
 */
export async function withLock<Result>(deviceFolder: string, work: () => Promise<Result>): Promise<Result> {
  const file = join(deviceFolder, 'lock');
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(RETRY_MS * (1 + Math.random()))) {
    let lock: Database;
    try {
      lock = new Database(file, 'PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE', 0);
    } catch (error) {
      if (isCorruption(error)) truncateSync(file);
      else if (!isBusy(error)) throw new WikiError('disk', `Cannot lock ${file}: ${(error as Error).message}.`);
      continue;
    }
    try {
      return await work();
    } finally {
      lock.close();
    }
  }
  throw new WikiError(
    'busy',
    'Another llmwiki command has been writing to this vault for two minutes.',
    'Try again when it ends.',
  );
}
