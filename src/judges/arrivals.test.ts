import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { openVault } from '../vault/vault.js';
import { Arrivals } from './arrivals.js';

it('hands out each state of a file once, after it has stopped growing', async () => {
  const vault = await makeVault();
  const arrivals = new Arrivals(await openVault({ root: vault.root }), { newMs: 10, editedMs: 100 });
  expect(arrivals.take(0)).toEqual([]);
  vault.write({ 'raw/a.md': 'Half', 'raw/b.md': 'Whole.', 'raw/c.pdf.crdownload': '%PDF', 'raw/empty.md': '' });
  expect(arrivals.take(1)).toEqual([]);
  vault.write({ 'raw/a.md': 'Half and more.' });
  expect(arrivals.take(11)).toEqual(['raw/b.md']);
  expect(arrivals.take(21)).toEqual(['raw/a.md']);
  vault.write({ 'raw/b.md': 'Whole, and edited.' });
  expect([22, 50, 122, 500].map((now) => arrivals.take(now))).toEqual([[], [], ['raw/b.md'], []]);
});
