import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { deviceFolder } from '../vault/device.js';
import { addNote, setAside, spentUnattended } from './task-notes.js';

it('stays small, and forgets no failure, undo or spending that still counts', async () => {
  const { root, wiki } = await makeVault();
  const change = String((await wiki.note({ text: 'The cache is cold on Mondays.' })).change);
  const notes = [
    { failed: 'twice' },
    { failed: 'twice' },
    { failed: 'once' },
    { answered: ['undone long ago', 'answered again'], change: 'old' },
    { undone: 'old' },
    { answered: ['answered again'], change: 'newer' },
    { answered: ['undone later'], change },
    { day: '2026-05-02', tokens: 30 },
    { day: '2026-05-02', tokens: 12 },
  ];
  for (const note of notes) addNote(root, note);
  for (let at = 0; at < 50; at++)
    addNote(root, { answered: [`${at}`.padEnd(100_000, '-')], change: `forgotten ${at}` });
  await wiki.undo();

  expect(statSync(join(deviceFolder(root), 'task-notes.jsonl')).size).toBeLessThan(2 ** 20);
  expect(['twice', 'once', 'undone long ago', 'answered again', 'undone later'].filter(setAside(root))).toEqual([
    'twice',
    'undone long ago',
    'undone later',
  ]);
  expect(spentUnattended(root, '2026-05-02')).toBe(42);
});
