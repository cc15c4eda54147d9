import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../../test/mcp-client.js';
import { needsPosix } from '../../test/platform.js';
import { makeVault } from '../../test/vault.js';

const CLAIM = 'The walrus pool holds 900 litres.';

function answerQuoting(quote: string): object {
  return {
    summary: 'About the pool.',
    topics: [{ name: 'Walrus pool', type: 'entity', aliases: [], definition: 'The pool of the walrus.' }],
    claims: [{ text: CLAIM, topics: ['Walrus pool'], quotes: [quote] }],
  };
}

test('--write adds four tools and no others, and marks those that write', async () => {
  const { tools } = await (await serve(await makeVault(), ['--write'])).client.listTools();
  expect(tools.slice(5).map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
    ['wiki_tasks', true],
    ['wiki_submit', false],
    ['wiki_note', false],
    ['wiki_ingest', false],
  ]);
});

test('a client with no shell reads a source, is told what to fix, and recalls the result', async () => {
  const vault = await makeVault({ 'raw/pool.md': `${CLAIM}\n` });
  const { text, call } = await serve(vault, ['--write']);
  const task = JSON.parse((await text('wiki_tasks')).split('\n')[0] as string);
  expect(JSON.stringify(task.input)).toContain(CLAIM);

  const before = vault.snapshot();
  const refused = await call('wiki_submit', { id: task.id, answer: answerQuoting('Words from nowhere at all.') });
  expect(refused).toMatchObject({ isError: true, text: expect.stringContaining('quote') });
  expect(vault.snapshot()).toEqual(before);

  expect(await text('wiki_submit', { id: task.id, answer: answerQuoting(CLAIM) })).toContain('Accepted');
  const again = await text('wiki_submit', { id: task.id, answer: JSON.stringify(answerQuoting(CLAIM)) });
  expect(again).toContain('answered already');
  expect(await text('wiki_recall', { question: 'How much does the walrus pool hold?' })).toContain('900 litres');
  expect(await text('wiki_tasks', { kind: 'extract' })).toBe('No task is due.');
});

test('keeps every note of several that arrive together', async () => {
  const vault = await makeVault();
  const { text } = await serve(vault, ['--write']);
  const notes = ['Feed the walrus.', 'Brush the tapir.', 'Count the gannets.'];
  await Promise.all(notes.map((note) => text('wiki_note', { text: note })));
  const written = Object.entries(vault.snapshot()).filter(([path]) => path.startsWith('wiki/L1-working/'));
  for (const note of notes) expect(written.join()).toContain(note);
});

test('ingests only the source that is named', async () => {
  const vault = await makeVault({ 'raw/My pool.md': `${CLAIM}\n`, 'raw/other.md': 'The tapir eats 30 kg a day.\n' });
  const { text } = await serve(vault, ['--write']);
  expect(await text('wiki_ingest', { paths: 'raw/My pool.md' })).toContain('raw/My pool.md → source-my-pool');
  expect(vault.has('wiki/L2-episodic/source-other.md')).toBe(false);
});

test('brings in nothing from outside raw/, and refuses a confidential file as it does a missing one', async (context) => {
  const outside = await makeVault({ 'away.md': `${CLAIM}\n` }, { bare: true });
  const vault = await makeVault({ 'beside.md': `${CLAIM}\n`, 'raw/private/pay.md': `${CLAIM}\n` });
  const away = join(outside.root, 'away.md');
  const before = vault.snapshot();
  const { call } = await serve(vault, ['--write', '--raw']);
  const names = [away, outside.root, 'raw/../beside.md', 'beside.md', 'raw/private/pay.md', 'raw/no.md'];
  for (const path of names) {
    expect(await call('wiki_ingest', { paths: [path] })).toMatchObject({
      isError: true,
      text: `source not found: ${path}\nName a file that is already in raw/.`,
    });
  }
  needsPosix(context, 'links');
  symlinkSync(away, join(vault.root, 'raw/linked.md'));
  expect(await call('wiki_ingest', { paths: ['raw/linked.md'] })).toMatchObject({
    isError: true,
    text: expect.stringContaining('link'),
  });
  expect(vault.snapshot()).toEqual(before);
});

test('an ingest names no confidential source, whether it was read or failed', async () => {
  const vault = await makeVault({
    'raw/pool.md': `${CLAIM}\n`,
    'raw/private/layoffs.md': 'The staffing budget falls by 4711 euros in June.\n',
    'raw/private/lawsuit.pdf': new Uint8Array([0, 1, 2, 3]),
    'raw/merger.md': '---\nsensitivity: confidential\ndate: 03/04/2026\n---\nThe shop will be sold for 4712 euros.\n',
  });
  const { text } = await serve(vault, ['--write', '--raw']);
  const said = `${await text('wiki_tasks', { limit: 5 })}\n${await text('wiki_ingest')}`;
  expect(said).toContain('Ingested 1 source:\n  raw/pool.md → source-pool');
  expect(said).not.toMatch(/layoffs|lawsuit|merger|471\d /);
});
