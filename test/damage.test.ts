import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openWiki } from '../src/index.js';
import { indexFile } from '../src/search/cache-file.js';
import { cacheFolder, deviceFolder } from '../src/vault/device.js';
import { Journal } from '../src/vault/journal.js';
import { Database } from '../src/vault/sqlite.js';
import { openVault } from '../src/vault/vault.js';
import { serve } from './mcp-client.js';
import { IS_WINDOWS } from './platform.js';
import { CLI, makeVault, type TestVault } from './vault.js';
import { copyOf, using } from './writing-commands.js';

const PLAN = "The Checkout API is the service that takes orders.\nThe Checkout API's latency budget is 300 ms.\n";
const TOPIC = 'wiki/L3-semantic/entity-checkout-api.md';
const DATABASE_PAGE = 4096;

afterEach(() => vi.restoreAllMocks());

async function ingested() {
  const vault = await makeVault({ 'raw/plan.md': PLAN });
  await vault.wiki.ingest();
  return vault;
}

function journalOf(vault: TestVault) {
  return join(deviceFolder(vault.root), 'journal');
}

function overwrite(file: string, at: number, length: number) {
  fs.writeFileSync(file, fs.readFileSync(file).fill('x', at, at + length));
}

/** A copy of the vault as a kill would leave it, just before `work` first calls a file-system function. */
async function killedAt(vault: TestVault, call: 'appendFileSync', work: () => Promise<unknown>) {
  let killed: TestVault | undefined;
  const real = fs[call];
  vi.spyOn(fs, call).mockImplementation((...args) => {
    killed ??= copyOf(vault);
    real(...args);
  });
  await work();
  vi.restoreAllMocks();
  return killed as TestVault;
}

describe('a damaged journal', () => {
  it('stops no command, wherever the damage lies', async () => {
    const start = await ingested();
    const size = fs.statSync(journalOf(start)).size;
    for (let at = DATABASE_PAGE; at < size; at += Math.ceil(size / DATABASE_PAGE / 12) * DATABASE_PAGE) {
      await using(copyOf(start), async (vault) => {
        overwrite(journalOf(vault), at, DATABASE_PAGE);
        await vault.wiki.history();
        const { change } = await vault.wiki.note({ text: 'Still here.' });
        expect((await vault.wiki.history()).changes[0].id).toBe(change);
      });
    }
  });

  it('never has its damage written into a page by an undo', async () => {
    const vault = await ingested();
    vault.edit(TOPIC, (text) => `${text}\nA line of our own.\n`);
    await vault.wiki.confirm({ slugs: ['entity-checkout-api'] });
    const before = vault.snapshot();
    overwrite(journalOf(vault), fs.readFileSync(journalOf(vault)).indexOf('of our own'), 3);
    await expect(vault.wiki.undo()).rejects.toThrow('was damaged');
    expect([vault.snapshot(), fs.existsSync(`${journalOf(vault)}.damaged`)]).toEqual([before, true]);
  });
});

it.each([
  ['the same entry stands last already', () => ''],
  ['half of it was written', (entry: string) => entry.slice(0, 9)],
  ['it was written, and a person wrote on', (entry: string) => `${entry}Mine.\n`],
])('a killed command is logged once where %s', async (_, written) => {
  const vault = await ingested();
  await vault.wiki.retract({ target: 'source-plan' });
  await vault.wiki.undo();
  const start = vault.read('log.md');
  const killed = await killedAt(vault, 'appendFileSync', () => vault.wiki.retract({ target: 'source-plan' }));
  const entry = vault.read('log.md').slice(start.length);
  killed.write({ 'log.md': start.slice(0, -entry.length) + entry + written(entry) });
  await using(killed, async ({ wiki }) => {
    await wiki.init();
    expect(killed.read('log.md').slice(start.length).replace('Mine.\n', '')).toBe(entry);
  });
});

it('an index that is damaged anywhere is built again for a write', async () => {
  const vault = await makeVault({ 'raw/plan.md': PLAN }, { bare: true });
  for (const command of ['init', 'ingest']) vault.cli([command]);
  const [own] = indexFile(await openVault({ root: vault.root })).split(/-source\.index$/);
  const files = fs.readdirSync(cacheFolder()).map((name) => join(cacheFolder(), name));
  const file = files.find((path) => path.startsWith(own) && path.endsWith('.index')) as string;
  for (const share of [0, 0.3, 0.7]) {
    const size = fs.statSync(file).size;
    overwrite(file, Math.floor((size * share) / DATABASE_PAGE) * DATABASE_PAGE, DATABASE_PAGE);
    vault.write({ [`raw/${share}.md`]: `The Checkout API was tested by ${share * 10 + 2} teams.\n` });
    expect(vault.cli(['ingest'])).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/malformed/) });
  }
  expect(vault.read(TOPIC).match(/tested by/g)).toHaveLength(3);
});

it('a writer waits for a living holder of the lock, and not for a dead one', async () => {
  const vault = await ingested();
  const preload = `data:text/javascript,import fs from 'node:fs';
    fs.renameSync = () => { fs.writeSync(1, 'holding'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); };`;
  const holder = spawn(process.execPath, ['--import', preload, CLI, 'note', 'First.'], { cwd: vault.root });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  const waiting = vault.wiki.note({ text: 'Second.' });
  expect(await Promise.race([waiting, sleep(300, 'waits')])).toBe('waits');
  holder.kill('SIGKILL');
  await waiting;
  expect(Object.values(vault.snapshot()).join()).toContain('- First.\n- Second.\n');
});

it('four writers, a server and a person who all write to one page lose no update', async () => {
  const vault = await ingested();
  const server = await serve(vault, ['--write', '--raw']);
  const source = (number: number) => {
    vault.write({ [`raw/${number}.md`]: `The Checkout API was tested by ${number} teams in round ${number}.\n` });
    return `raw/${number}.md`;
  };
  const writers = [10, 20, 30, 40].map(async (first) => {
    for (const number of [first, first + 1]) {
      await execa(process.execPath, [CLI, 'ingest', source(number)], { cwd: vault.root });
    }
  });
  const served = [50, 51, 52].map((number) => server.text('wiki_ingest', { paths: [source(number)] }));
  let isBusy = true;
  const done = Promise.all([...writers, ...served]).finally(() => {
    isBusy = false;
  });
  const typed: string[] = [];
  // Obsidian saves about every two seconds while a person types. This person is four times as quick, but not on
  // Windows, where planning a change can take longer than that and the command would give up.
  for (; isBusy; await Promise.race([done, sleep(IS_WINDOWS ? 2000 : 500)])) {
    typed.push(`Line ${typed.length} of our own.`);
    fs.appendFileSync(join(vault.root, TOPIC), `\n${typed.at(-1)}\n`);
  }
  expect(vault.read(TOPIC).match(/tested by/g)).toHaveLength(11);
  expect(vault.read(TOPIC).match(/Line \d+ of our own\./g)).toEqual(typed);
  expect((await vault.wiki.lint({ fix: true, dryRun: true })).diff).toBe('');
});

describe('over the years', () => {
  it.each([
    ['commands', { commands: 5, bytes: 1e9 }],
    ['bytes', { commands: 999, bytes: 250_000 }],
  ])('the journal stays within its limit of %s, on the disk too', (_, kept) => {
    const folder = fs.mkdtempSync(join(tmpdir(), 'journal'));
    const journal = new Journal(folder, kept);
    for (let number = 0; number < 30; number++) {
      const change = { path: 'page.md', before: null, after: Buffer.alloc(50_000, number) };
      journal.begin({ id: `c${number}`, at: '', label: 'ingest' }, [change]);
      journal.finish();
    }
    expect(journal.commands().map(({ id }) => id)).toEqual(['c29', 'c28', 'c27', 'c26', 'c25']);
    journal.close();
    expect(fs.statSync(join(folder, 'journal')).size).toBeLessThan(350_000);
  });

  it('the index stops growing while the same pages are rewritten', async () => {
    const pages = (round: number) =>
      Object.fromEntries(
        Array.from({ length: 20 }, (_, page) => [
          `wiki/page-${page}.md`,
          Array.from({ length: 50 }, (_, part) => `## Part ${part}\n${`w${round}x${page}x${part} `.repeat(60)}\n`).join(
            '',
          ),
        ]),
      );
    const vault = await makeVault(pages(0), { bare: true });
    const file = indexFile(await openVault({ root: vault.root }));
    const sizes: number[] = [];
    for (let round = 10; round < 50; round++) {
      vault.write(pages(round));
      const wiki = await openWiki(vault.root);
      expect((await wiki.search({ query: `w${round}x3x3` })).results[0].slug).toBe('page-3');
      wiki.close();
      const index = new Database(file, '');
      sizes.push(index.get<{ page_count: number }>('PRAGMA page_count')?.page_count ?? 0);
      index.close();
    }
    expect(sizes[39]).toBeLessThan(sizes[19] * 1.1);
  });

  it('the indexes of vaults that are no longer used are removed', async () => {
    const old = await ingested();
    old.wiki.close();
    const file = indexFile(await openVault({ root: old.root }));
    fs.utimesSync(file, new Date('2020-01-01'), new Date('2020-01-01'));
    await ingested();
    expect(fs.existsSync(file)).toBe(false);
  });
});

it('an undo refuses to take a claim from under a saved review', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '', [{ text: 'Ask for a quota.', kind: 'action' }]);
  const [{ id }] = (await vault.wiki.history()).changes;
  await vault.wiki.weekly();
  await expect(vault.wiki.undo({ id })).rejects.toThrow(/weekly-review.* was changed later and depends on/);
});

it('a rename in letter case alone, and its undo, keep the page on a disk that ignores case', async () => {
  const vault = await ingested();
  const { readdirSync, existsSync } = fs;
  const asStored = (path: unknown) => {
    if (typeof path !== 'string' || !path.startsWith(vault.root) || !existsSync(dirname(path))) return path;
    const name = readdirSync(dirname(path)).find((other) => other.toLowerCase() === basename(path).toLowerCase());
    return name ? join(dirname(path), name) : path;
  };
  for (const call of ['lstatSync', 'readFileSync', 'rmSync', 'linkSync'] as const) {
    const real = fs[call] as (...args: unknown[]) => never;
    vi.spyOn(fs, call).mockImplementation((path: unknown, ...rest: unknown[]) => real(asStored(path), ...rest));
  }
  syncBuiltinESMExports();
  onTestFinished(() => syncBuiltinESMExports());
  const before = vault.snapshot(['log.md']);
  await vault.wiki.rename({ old: 'entity-checkout-api', new: 'entity-Checkout-API' });
  expect(vault.page('entity-Checkout-API')).toContain('300 ms');
  expect(vault.read('index.md').match(/\[\[entity-[\w-]+/g)).toEqual(['[[entity-Checkout-API']);
  await vault.wiki.undo();
  expect(vault.snapshot(['log.md'])).toEqual(before);
});
