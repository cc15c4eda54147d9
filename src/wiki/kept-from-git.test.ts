import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { gitIn } from '../../test/git.js';
import { needsPosix } from '../../test/platform.js';
import { PIXEL } from '../../test/shop.js';
import { makeVault } from '../../test/vault.js';
import { openWiki } from '../index.js';

const MARK = '---\nsensitivity: confidential\n---\n';
const DEAL = 'Zebracorp is a company that buys the shop for 9 million euros.\n';
const RAW = 'raw/[zebra] deal #1!.md';
const FILES = { [RAW]: MARK + DEAL, 'raw/z deal #1!.md': 'The shop sells 40 kinds of tea.\n' };

/** The names and the text of all that `git add .` would commit. */
function committed(folder: string) {
  gitIn(folder, 'read-tree', '--empty');
  expect(gitIn(folder, 'add', '.').status).toBe(0);
  const staged = gitIn(folder, 'diff', '--cached', gitIn(folder, 'hash-object', '-t', 'tree', '--stdin').stdout.trim());
  gitIn(folder, 'read-tree', '--empty');
  return staged.stdout;
}

function expectOnlyShared(folder: string) {
  const text = committed(folder);
  expect(text).toContain('raw/z deal #1!.md\t');
  expect(text).not.toMatch(/zebra/i);
}

describe('a file that is confidential by its property', () => {
  it('is not committed, nor are its copy, original, recording and pictures, until it is released', async () => {
    const vault = await makeVault({
      ...FILES,
      'raw/zebra copy.md': DEAL,
      'raw/zebra offer.md': `---\nsensitivity: secret\noriginal: "[[zebra offer.pdf]]"\n---\nZebras pay 3 euros.\n\n![[zebra.gif]] ![[logo.gif]]\n`,
      'raw/zebra offer.pdf': 'Zebra',
      'raw/private/transcripts/call.md': '---\ntype: transcript\nsource_audio: raw/assets/zebra.m4a\n---\nHello.\n',
      'raw/assets/zebra.m4a': 'Zebra',
      'raw/assets/zebra.gif': PIXEL,
      'raw/assets/logo.gif': PIXEL,
      'raw/about.md': 'The shop opened its doors in 1999.\n\n![[logo.gif]]\n',
      'wiki/L3-semantic/concept-zebra.md': `${MARK}Zebras bid.\n`,
    });
    gitIn(vault.root, 'init');
    vault.write({ '.git/info/exclude': 'mine.txt' });
    await vault.wiki.ingest({ dryRun: true });
    expect(vault.read('.git/info/exclude')).toBe('mine.txt');
    await vault.wiki.ingest();
    expectOnlyShared(vault.root);
    expect(committed(vault.root)).toContain('raw/assets/logo.gif');
    expect(vault.read('.git/info/exclude')).toMatch(/^mine.txt\n/);

    await vault.wiki.release({ source: RAW });
    expect(committed(vault.root)).toContain(`${RAW}\t`);
    await vault.wiki.undo();
    expectOnlyShared(vault.root);
  });

  it('is not committed by a repository that is made afterwards', async () => {
    const vault = await makeVault(FILES);
    await vault.wiki.ingest();
    gitIn(vault.root, 'init');
    expectOnlyShared(vault.root);
    await vault.wiki.ingest();
    expect(vault.has('raw/.gitignore')).toBe(false);
    expectOnlyShared(vault.root);
  });

  it('is not committed from a subfolder of either of two working trees', async () => {
    const vault = await makeVault(FILES);
    const base = mkdtempSync(join(tmpdir(), 'trees '));
    gitIn(base, 'init', 'main');
    gitIn(join(base, 'main'), 'commit', '--allow-empty', '-m', 'Start');
    gitIn(join(base, 'main'), 'worktree', 'add', '../other');
    for (const tree of ['main', 'other']) {
      const root = join(base, tree, 'my [notes]');
      cpSync(vault.root, root, { recursive: true });
      cpSync(join(root, RAW), join(root, `raw/zebra of ${tree}.md`));
      const wiki = await openWiki(root);
      onTestFinished(() => wiki.close());
      await wiki.ingest();
    }
    for (const tree of ['main', 'other']) expectOnlyShared(join(base, tree));
  });

  it("is never named in a person's own .gitignore", async () => {
    const vault = await makeVault({ ...FILES, 'raw/.gitignore': '*.wav\n' });
    await vault.wiki.ingest();
    expect(vault.read('raw/.gitignore')).toBe('*.wav\n');
  });

  it('is ignored without writing through a link in the repository', async (context) => {
    needsPosix(context, 'links');
    const vault = await makeVault(FILES);
    const elsewhere = join(mkdtempSync(join(tmpdir(), 'elsewhere ')), 'profile');
    writeFileSync(elsewhere, 'mine\n');
    gitIn(vault.root, 'init');
    rmSync(join(vault.root, '.git/info/exclude'));
    symlinkSync(elsewhere, join(vault.root, '.git/info/exclude'));
    await vault.wiki.ingest();
    expect(readFileSync(elsewhere, 'utf8')).toBe('mine\n');
    expectOnlyShared(vault.root);
  });
});

it('raw/private is not committed from a vault that init never ran in', async () => {
  const vault = await makeVault({ ...FILES, 'raw/private/zebra.md': 'Zebras pay 3 euros a day.\n' }, { bare: true });
  gitIn(vault.root, 'init');
  await vault.wiki.ingest();
  expectOnlyShared(vault.root);
});

describe('lint', () => {
  const rule = 'confidential-in-git';

  it.each([
    ['version 2', [], []],
    ['version 3', [], ['--skip-worktree', 'AGENTS.md']],
    ['version 4', [], ['--index-version', '4']],
    ['two parts', [], ['--split-index']],
    ['SHA-256', ['--object-format=sha256'], []],
  ])('finds a tracked confidential file in an index of %s, and names it only when asked', async (_, init, update) => {
    const vault = await makeVault({ ...FILES, [RAW]: DEAL, [`raw/${'a'.repeat(200)}.md`]: 'Tea is hot.\n' });
    for (const args of [
      ['init', ...init],
      ['add', '.'],
      ['update-index', ...update],
    ])
      expect(gitIn(vault.root, ...args).status).toBe(0);
    expect((await vault.wiki.lint({ rule })).findings).toEqual([]);
    vault.write(FILES);
    const { findings } = await vault.wiki.lint({ rule, fix: true });
    expect(findings).toMatchObject([{ message: expect.stringContaining('git tracks 1 confidential file') }]);
    expect(JSON.stringify(findings)).not.toMatch(/zebra/);
    expect((await vault.wiki.lint({ rule, private: true })).findings).toMatchObject([{ path: RAW }]);
    gitIn(vault.root, '--literal-pathspecs', 'rm', '--cached', '--force', RAW);
    if (update[0] !== '--split-index') expect((await vault.wiki.lint({ rule })).findings).toEqual([]);
  });

  it('finds a mark that no write has followed, and --fix has git ignore the file', async () => {
    const vault = await makeVault();
    gitIn(vault.root, 'init');
    vault.write(FILES);
    expect((await vault.wiki.lint({ rule })).findings).toMatchObject([{ fixable: true }]);
    expect((await vault.wiki.lint({ rule, fix: true })).findings).toEqual([]);
    expectOnlyShared(vault.root);
  });
});
