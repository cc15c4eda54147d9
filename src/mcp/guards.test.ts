import { chmodSync, readdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HARNESS_PAGES, serve } from '../../test/mcp-client.js';
import { needsPosix } from '../../test/platform.js';
import { makeVault } from '../../test/vault.js';

const CUP = 'wiki/L3-semantic/fact-cup.md';

function pathsIn(root: string): string[] {
  return [root, ...readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path))];
}

/** A folder's change time also shows a file that was made in it and removed again. */
function changeTimes(root: string): [string, number][] {
  return pathsIn(root).map((path) => [path, statSync(path).ctimeMs]);
}

test('leaves no trace in the vault', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  const before = changeTimes(vault.root);
  const server = await serve(vault, ['--raw']);
  expect(await server.everything('tea', ['concept-tea'])).toContain('Tea has caffeine.');
  await server.client.close();
  expect(changeTimes(vault.root)).toEqual(before);
});

test('works on a read-only vault with no writable cache', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  const setMode = (mode: number) => {
    for (const path of pathsIn(vault.root)) chmodSync(path, mode);
  };
  setMode(0o555);
  onTestFinished(() => setMode(0o755));
  const before = changeTimes(vault.root);
  // No user, not even an administrator, can make a folder below a file.
  const { text } = await serve(vault, [], { env: { LLMWIKI_CACHE_DIR: join(process.execPath, 'cache') } });
  expect(await text('wiki_recall', { question: 'How much does a mug hold?' })).toContain('350 ml');
  expect(changeTimes(vault.root)).toEqual(before);
});

test('serves raw text only with --raw', async () => {
  const vault = await makeVault({ 'raw/plan.md': 'The launch is in May.\n\nThe walrus mascot is called Wobble.\n' });
  await vault.answer('extract', () => ({
    summary: 'A plan.',
    topics: [{ name: 'Launch', type: 'entity', aliases: [], definition: 'The launch of the shop.' }],
    claims: [{ text: 'The launch is in May.', topics: ['Launch'], quotes: ['The launch is in May.'] }],
  }));
  const ask = async (flags: string[]) =>
    (await serve(vault, flags)).everything('walrus mascot', ['raw/plan.md', 'plan', 'source-plan']);
  expect(await ask([])).not.toContain('Wobble');
  expect(await ask(['--write'])).not.toContain('Wobble');
  const { text } = await serve(vault, ['--raw']);
  expect(await text('wiki_recall', { question: 'walrus mascot' })).toContain('Wobble');
  expect(await text('wiki_read_page', { slug: 'raw/plan.md' })).toContain('Wobble');
});

test('follows no symbolic link and no path out of the page folder', async (context) => {
  needsPosix(context, 'links');
  const outside = await makeVault({ 'wiki/away.md': 'The walrus is called Wobble.' }, { bare: true });
  const vault = await makeVault(
    { ...HARNESS_PAGES, 'beside.md': 'The walrus is called Wobble.', 'wiki/links.md': 'A walrus: [[beside]] [[away]]' },
    { bare: true },
  );
  const away = join(outside.root, 'wiki/away.md');
  symlinkSync(away, join(vault.root, 'wiki/linked.md'));
  symlinkSync(join(outside.root, 'wiki'), join(vault.root, 'wiki/folder'), 'junction');
  const server = await serve(vault);
  const names = ['linked', 'away', 'wiki/folder/away.md', away, `../${basename(outside.root)}/wiki/away.md`];
  const escapes = [...names, 'beside', 'wiki/../beside.md', '..\\beside.md', 'fact-cup'];
  const said = await server.everything('walrus', escapes);
  expect(said).toContain('350 ml');
  expect(said).not.toContain('Wobble');

  vault.write({ [CUP]: null });
  symlinkSync(away, join(vault.root, CUP));
  expect(await server.everything('walrus', escapes)).not.toContain('Wobble');
});

test('gives nothing of a confidential source', async () => {
  const vault = await makeVault({
    'raw/private/layoffs.md': '# Staffing\n\nThe staffing budget falls by 4711 euros in June.\n',
    'raw/public.md': '# Staffing\n\nThe staffing budget is reviewed by the board in March.\n',
  });
  await vault.wiki.ingest();
  const [page] = Object.entries(vault.snapshot()).find(([path, text]) => /^wiki/.test(path) && /4711/.test(text)) ?? [];
  expect(page).toBeDefined();
  const server = await serve(vault, ['--raw', '--write'], { env: { LLMWIKI_STRUCTURED: '1' } });
  const said = await server.everything('staffing budget', ['source-public', 'Staffing', 'index.md', 'log.md']);
  expect(said).toContain('in March');
  expect(said + (await server.text('wiki_tasks', { upgrade: true, limit: 5 }))).not.toMatch(/4711|layoffs/);
  expect(await server.everything('staffing', [page as string, 'raw/private/layoffs.md'])).not.toContain('4711');
});

test('withholds a source that is marked after it was ingested, before any write has withdrawn it', async () => {
  const vault = await makeVault();
  await vault.learn('merger', '2026-01-12', ['The Checkout API will be sold for 4711 euros.']);
  await vault.learn('plan', '2026-01-13', ['The Checkout API runs in two regions.']);
  const server = await serve(vault, ['--raw']);
  const names = ['entity-checkout-api', 'source-plan', 'home-moc', 'unsorted-moc', 'index.md', 'log.md'];
  expect(await server.everything('checkout sold', names)).toContain('4711');

  vault.edit('raw/merger.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  await expect.poll(() => server.everything('checkout sold', names), { timeout: 1000 }).not.toMatch(/4711|merger/);
  expect(await server.everything('checkout', ['source-merger', 'raw/merger.md'])).not.toContain('4711');
  expect(await server.text('wiki_recall', { question: 'checkout regions' })).toContain('two regions');
});

test('logs timings when asked to, and never a query or content', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  const [quiet, server] = await Promise.all([serve(vault), serve(vault, [], { env: { LLMWIKI_DEBUG: '1' } })]);
  for (const { everything } of [quiet, server]) await everything('caffeine', ['concept-tea', 'walrus']);
  const lines = () => server.log().trim().split('\n');
  await expect.poll(lines).toHaveLength(7);
  for (const line of lines()) expect(line).toMatch(/^\[llmwiki\] (ready|wiki_[a-z_]+ (ok|failed) [\d.]+ ms)$/);
  expect(quiet.log()).toBe('');
});

test('shows an edit, a rename and a deletion by another program within a second', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  const { text } = await serve(vault);
  const found = () => expect.poll(() => text('wiki_search', { terms: 'jug' }), { timeout: 1000 });
  await found().toBe('no matches for: jug');
  vault.edit(CUP, (page) => page.replace('mug', 'jug'));
  await found().toBe('1/1\tfact-cup\tfact');
  renameSync(join(vault.root, CUP), join(vault.root, 'wiki/fact-sizes.md'));
  await found().toBe('1/1\tfact-sizes\tfact');
  vault.write({ 'wiki/fact-sizes.md': null });
  await found().toBe('no matches for: jug');
});

test('several servers answer while a writer works, and each shows its writes at once', async () => {
  const vault = await makeVault(HARNESS_PAGES);
  const [writer, ...readers] = await Promise.all([serve(vault, ['--write']), serve(vault), serve(vault), serve(vault)]);
  for (const animal of ['walrus', 'ocelot', 'tapir', 'gannet']) {
    vault.write({ [`raw/${animal}.md`]: `# The ${animal}\n\nThe ${animal} enclosure is cleaned twice a week.\n` });
    const [, ...meanwhile] = await Promise.all([
      writer.text('wiki_ingest'),
      ...readers.map(({ text }) => text('wiki_recall', { question: 'Does tea have caffeine?' })),
    ]);
    for (const answer of meanwhile) expect(answer).toContain('Tea has caffeine.');
    for (const { text } of readers) expect(await text('wiki_search', { terms: animal })).toContain(`source-${animal}`);
  }
});
