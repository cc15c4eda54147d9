import { symlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, it } from 'vitest';
import { openVault } from '../src/vault/vault.js';
import { IGNORES_CASE } from './platform.js';
import { makeVault, TestVault } from './vault.js';

const TEA = 'Tea is a drink that holds caffeine.\n';
const KETTLE = 'A kettle is a vessel that boils water.\n';

it('takes `~` and `*` from a shell that expands neither', () => {
  const home = new TestVault();
  home.write({ 'in/tea.md': TEA, 'in/Kettle.MD': KETTLE, 'in/.hidden.md': TEA, 'in/other.txt': 'A cup holds tea.' });
  const cli = (...args: string[]) => home.cli(args, { env: { HOME: home.root, USERPROFILE: home.root } });
  cli('init', `~${sep}notes`);
  const paths = ['*.md', '*.pdf'].map((name) => join('~', 'in', name));
  expect(JSON.parse(cli('add', ...paths, '--root', '~/notes', '--json').stdout)).toMatchObject({
    added: [{ from: join(home.root, 'in/Kettle.MD') }, { from: join(home.root, 'in/tea.md') }],
    failed: [{ raw: paths[1], reason: 'it does not exist' }],
  });
  cli('export', 'llms', '--root', '~/notes', '--out', '~/llms.txt');
  expect(['notes/raw/tea.md', 'llms.txt', '~'].map((path) => home.has(path))).toEqual([true, true, false]);
});

it('refuses an answer that Windows PowerShell saved as UTF-16, and takes it saved as advised', async () => {
  const vault = await makeVault({ 'raw/tea.md': TEA });
  const [{ id }] = (await vault.wiki.tasks()).tasks;
  const answer = JSON.stringify({ summary: '차에 관한 글.', topics: [], claims: [] });
  vault.write({ 'answer.json': Buffer.from(`\ufeff${answer}\r\n`, 'utf16le') });
  const stderr = expect.stringMatching(/not UTF-8.*Set-Content -Encoding utf8/);
  expect(vault.cli(['submit', id, 'answer.json'])).toMatchObject({ status: 1, stderr });
  vault.write({ 'answer.json': `\ufeff${answer}\r\n` });
  expect(vault.cli(['submit', id, 'answer.json'])).toMatchObject({ status: 0 });
  expect(vault.page('source-tea')).toContain('차에 관한 글.');
});

it('knows its files under the name by which it was opened, as below /tmp on macOS', async () => {
  const { root } = await makeVault();
  const link = join(new TestVault().root, 'notes');
  symlinkSync(root, link, 'junction');
  const vault = await openVault({ root: link });
  expect([link, root].map((folder) => vault.pathOf(join(folder, 'raw/tea.md')))).toEqual(['raw/tea.md', 'raw/tea.md']);
});

it('takes another letter case for the same file only where the disk does', async () => {
  const vault = await makeVault({ 'raw/Drinks/Tea.md': TEA });
  const { added } = await vault.wiki.add({ paths: [join('raw', 'drinks', 'tea.md')] });
  expect(added).toEqual(IGNORES_CASE ? [{ raw: 'raw/Drinks/Tea.md', from: 'raw/Drinks/Tea.md' }] : []);
});

it('takes a folder named Raw for raw only where the disk does', async () => {
  const vault = await makeVault({ 'Raw/tea.md': TEA });
  const { added } = await vault.wiki.add({ paths: [join('Raw', 'tea.md')] });
  expect(added).toEqual([{ raw: 'raw/tea.md', from: IGNORES_CASE ? 'raw/tea.md' : join(vault.root, 'Raw/tea.md') }]);
});
