import { execFile } from 'node:child_process';
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { CLI, makeVault, type TestVault } from '../../test/vault.js';
import { openWiki, type Wiki } from '../index.js';

/** Enough files that checking them all is not free, so that the watcher is what keeps answers fresh. */
const MANY = 1500;

function pages(count: number) {
  const filler = Array.from({ length: count }, (_, at) => [`wiki/filler/${at}.md`, `Filler number ${at}.\n`]);
  return { ...Object.fromEntries(filler), 'wiki/birds/bird.md': 'The heron nests here.\n' };
}

async function pathsFor(wiki: Wiki, query: string) {
  return (await wiki.search({ query })).results.map(({ path }) => path);
}

function pathsInNewProcess(vault: TestVault, query: string) {
  const { stdout, stderr } = vault.cli(['search', query, '--json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout).results.map(({ path }: { path: string }) => path);
}

function useEmptyCache() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'cache-'));
  vi.stubEnv('LLMWIKI_CACHE_DIR', folder);
  return folder;
}

/** Edits, renames and deletes as another program would, and checks after each change. */
async function expectEveryChangeSeen(vault: TestVault, expectPaths: (query: string, paths: string[]) => unknown) {
  const at = (path: string) => join(vault.root, 'wiki', path);
  const keepTime = () => fs.utimesSync(at('birds/bird.md'), 1e9, 1e9);
  keepTime();
  // The first check builds the index, and the second finds out what a check costs.
  for (let check = 0; check < 2; check++) await expectPaths('heron', ['wiki/birds/bird.md']);
  fs.writeFileSync(at('birds/bird.md'), 'The egret nests here.\n');
  keepTime();
  await expectPaths('egret', ['wiki/birds/bird.md']);
  fs.renameSync(at('birds'), at('waders'));
  await expectPaths('egret', ['wiki/waders/bird.md']);
  fs.renameSync(at('waders/bird.md'), at('waders/white.md'));
  await expectPaths('egret', ['wiki/waders/white.md']);
  fs.rmSync(at('waders/white.md'));
  await expectPaths('egret', []);
}

function polling(vault: TestVault) {
  return (query: string, paths: string[]) =>
    expect.poll(() => pathsFor(vault.wiki, query), { timeout: 20_000 }).toEqual(paths);
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe('a change by another program, also one that restores size and time,', () => {
  it('shows in a new process', async () => {
    const vault = await makeVault(pages(3), { bare: true });
    await expectEveryChangeSeen(vault, (query, paths) => expect(pathsInNewProcess(vault, query)).toEqual(paths));
  });

  it('shows in a running process', async () => {
    const vault = await makeVault(pages(MANY), { bare: true });
    await expectEveryChangeSeen(vault, polling(vault));
  });

  it('shows where no watcher can be started', async () => {
    const watch = vi.spyOn(fs, 'watch').mockImplementation(() => {
      throw Object.assign(new Error('no watches left'), { code: 'ENOSPC' });
    });
    const vault = await makeVault(pages(MANY), { bare: true });
    await expectEveryChangeSeen(vault, polling(vault));
    expect(watch).toHaveBeenCalled();
  });

  it('shows where the watcher stays silent, which is then no longer trusted', async () => {
    const close = vi.fn();
    vi.spyOn(fs, 'watch').mockImplementation(() => Object.assign(new EventEmitter(), { close }) as never);
    // Each look at the clock takes a second, so checks seem costly and the audit soon falls due.
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    const vault = await makeVault(pages(3), { bare: true });
    await expectEveryChangeSeen(vault, polling(vault));
    await expect.poll(() => close.mock.calls.length, { timeout: 20_000 }).toBeGreaterThan(0);
  });
});

it.each([
  ['overwritten', (bytes: Buffer) => bytes.fill('junk')],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2 + 7)],
  ['damaged behind its header', (bytes: Buffer) => bytes.fill(0xff, 8192)],
])('rebuilds an index that was %s, without a word', async (_, damage) => {
  const cache = useEmptyCache();
  const vault = await makeVault(pages(3), { bare: true });
  pathsInNewProcess(vault, 'heron');
  const file = join(cache, fs.readdirSync(cache).find((name) => name.endsWith('.index')) as string);
  fs.writeFileSync(file, damage(fs.readFileSync(file)));
  expect(pathsInNewProcess(vault, 'heron')).toEqual(['wiki/birds/bird.md']);
});

it('lists a page once after a rename in letter case alone', async () => {
  const vault = await makeVault(pages(MANY), { bare: true });
  for (let check = 0; check < 3; check++) await pathsFor(vault.wiki, 'heron');
  await vault.wiki.rename({ old: 'bird', new: 'Bird' });
  expect(await pathsFor(vault.wiki, 'heron')).toEqual(['wiki/birds/Bird.md']);
});

it('reads a page that another program held, once that lets go', async () => {
  const vault = await makeVault(pages(3), { bare: true });
  // Old enough for its signature to be trusted.
  await new Promise((resolve) => setTimeout(resolve, 50));
  const { readFileSync } = fs;
  const held = vi.spyOn(fs, 'readFileSync').mockImplementation((path, options) => {
    if (String(path).endsWith('bird.md')) throw Object.assign(new Error('locked'), { code: 'EBUSY' });
    return readFileSync(path, options);
  });
  syncBuiltinESMExports();
  expect(await pathsFor(vault.wiki, 'heron')).toEqual([]);
  held.mockRestore();
  syncBuiltinESMExports();
  const later = await openWiki(vault.root);
  expect(await pathsFor(later, 'heron')).toEqual(['wiki/birds/bird.md']);
  later.close();
});

it('answers where the cache cannot be written, and leaves no trace in the vault', async () => {
  const vault = await makeVault(pages(3), { bare: true });
  vi.stubEnv('LLMWIKI_CACHE_DIR', join(vault.root, 'wiki/birds/bird.md/cache'));
  expect(pathsInNewProcess(vault, 'heron')).toEqual(['wiki/birds/bird.md']);
  expect(fs.readdirSync(vault.root)).toEqual(['wiki']);
});

it('lets several processes build and update one index at once', async () => {
  useEmptyCache();
  const vault = await makeVault(pages(200), { bare: true });
  const names = ['egret', 'ibis', 'stork', 'crane'];
  const answers = names.map(async (name) => {
    vault.write({ [`wiki/birds/${name}.md`]: `The ${name} wades.\n` });
    const { stdout } = await promisify(execFile)(process.execPath, [CLI, '--root', vault.root, 'recall', name]);
    expect(stdout).toContain(`The ${name} wades.`);
  });
  await Promise.all(answers);
  expect(await pathsFor(vault.wiki, 'wades')).toHaveLength(names.length);
});

it('ranks the same after any changes as an index that is built anew', async () => {
  const words = ['heron', 'herons', 'egret', '결제는', '[[a]]', '[[c]]', '\n\n## Nest\n', 'long '.repeat(600)];
  const change = fc.record({
    path: fc.constantFrom('wiki/a.md', 'wiki/b.md', 'wiki/deep/c.md', 'wiki/deep/er/d.md', 'raw/e.md'),
    words: fc.option(fc.array(fc.constantFrom(...words), { maxLength: 6 }), { freq: 4 }),
  });
  const answers = (wiki: Wiki) =>
    Promise.all(['heron nest', 'egret 결제', 'long'].map((query) => wiki.search({ query })));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 15, maxLength: 30 }), async (changes) => {
      useEmptyCache();
      const vault = await makeVault(pages(2), { bare: true });
      for (const { path, words } of changes) {
        if (words || vault.has(path)) vault.write({ [path]: words?.join(' ') ?? null });
        await vault.wiki.search({ query: 'heron' });
      }
      vi.stubEnv('LLMWIKI_CACHE', '0');
      const rebuilt = await openWiki(vault.root);
      expect(await answers(vault.wiki)).toEqual(await answers(rebuilt).finally(() => rebuilt.close()));
      vi.unstubAllEnvs();
    }),
    { seed: 1, numRuns: 8 },
  );
});
