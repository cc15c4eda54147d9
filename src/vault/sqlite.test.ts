import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TestVault } from '../../test/vault.js';
import { Database } from './sqlite.js';

it('keeps its tables and settings in the file, and lets go of that the moment it is closed', () => {
  const { root } = new TestVault();
  const file = join(root, "Kim's notes");
  const first = new Database(file, 'PRAGMA journal_mode = WAL; CREATE TABLE words (word TEXT)');
  first.run('INSERT INTO words VALUES (?)', 'tea');
  expect(readdirSync(root)).toContain("Kim's notes-wal");
  first.close();
  // SQLite removes its log when the last connection ends.
  expect(readdirSync(root)).toEqual(["Kim's notes"]);
  const second = new Database(file, '');
  expect(second.get<{ word: string }>('SELECT word FROM words')?.word).toBe('tea');
  second.close();
});
