import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { isEdited } from '../src/markdown/regions.js';
import { Note } from '../src/memory/note.js';
import { makeVault } from './vault.js';

// The folder was written by the first release of its format. It is never regenerated: a new format adds a folder.
it('opens a vault in format version 1, whole', async () => {
  const vault = await makeVault({}, { bare: true, today: '2026-06-01' });
  cpSync('test/stored/v1', vault.root, { recursive: true });
  const { wiki } = vault;

  expect((await wiki.status()).raw.map(({ state }) => state)).toEqual(Array(5).fill('done'));
  expect((await wiki.ingest()).files).toEqual([]);
  expect((await wiki.tasks({ kind: 'explain' })).tasks).toEqual([]);
  const regions = Object.entries(vault.snapshot()).flatMap(([path, text]) => new Note(path, text, 'page').regions);
  expect([regions.length > 8, regions.filter(isEdited)]).toEqual([true, []]);

  const texts = async (state: 'replaced' | 'closed' | 'retracted') =>
    (await wiki.claims({ state })).claims.map(({ text }) => text);
  expect(await texts('replaced')).toEqual([expect.stringContaining('300 ms')]);
  expect(await texts('closed')).toEqual([expect.stringContaining('add an alert')]);
  expect(await texts('retracted')).toEqual([expect.stringContaining('2.1%')]);
  expect((await wiki.claims({ topic: 'Postgres' })).claims.map(({ sources }) => sources).sort()).toEqual([1, 1, 2]);
  expect((await wiki.recall({ question: 'What fee was offered?' })).withheld).toBe(true);
});
