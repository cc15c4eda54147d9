import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { makeVault } from './vault.js';

const PLAN = "The Checkout API is the service that takes orders.\nThe Checkout API's latency budget is 300 ms.\n";

function letGo() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}

afterEach(letGo);

/** Refuses a file-system call as for a file that is open elsewhere, whenever `isHeld` says so of its paths. */
function hold(call: 'renameSync' | 'rmSync' | 'appendFileSync' | 'readFileSync', isHeld: (paths: string) => boolean) {
  const real = fs[call] as (...args: unknown[]) => never;
  vi.spyOn(fs, call).mockImplementation((...args: unknown[]) => {
    if (isHeld(args.slice(0, 2).join())) throw Object.assign(new Error('resource busy or locked'), { code: 'EBUSY' });
    return real(...args);
  });
  syncBuiltinESMExports();
}

it.each(['renameSync', 'rmSync', 'appendFileSync', 'readFileSync'] as const)(
  'an ingest and its undo outlast a virus scanner that holds each file at %s',
  async (call) => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const before = vault.snapshot(['log.md']);
    const calls = new Map<string, number>();
    hold(call, (paths) => {
      const earlier = calls.get(paths) ?? 0;
      if (paths.includes(vault.root)) calls.set(paths, earlier + 1);
      return calls.has(paths) && earlier % 3 < 2;
    });
    expect(await vault.wiki.ingest()).toMatchObject({ ingested: [{ slug: 'source-plan' }], failed: [] });
    await vault.wiki.undo();
    letGo();
    expect(calls.size).toBeGreaterThan(0);
    expect(vault.snapshot(['log.md'])).toEqual(before);
  },
);

it('keeps what the holder of a file saves while we wait for it', async () => {
  const vault = await makeVault({ 'raw/plan.md': PLAN });
  const edited = `${vault.read('index.md')}Typed meanwhile.\n`;
  let isSaved = false;
  hold('renameSync', (paths) => {
    if (isSaved || !paths.endsWith('index.md')) return false;
    isSaved = true;
    // A new file under the old name, as editors save.
    vault.write({ 'index.md': null });
    vault.write({ 'index.md': edited });
    return true;
  });
  await vault.wiki.ingest();
  expect(vault.read('index.md')).toMatch(/source-plan[\s\S]*Typed meanwhile/);
});

it('names a file that stays held, changes nothing, and still writes other files', async () => {
  const vault = await makeVault({ 'raw/plan.md': PLAN });
  const before = vault.snapshot();
  const hasLinkToIt = (path: string) =>
    fs.statSync(join(vault.root, 'index.md')).nlink > 1 && /tmp,|\.displaced,/.test(path);
  hold('renameSync', (paths) => paths.endsWith('index.md'));
  hold('rmSync', hasLinkToIt);
  await expect(vault.wiki.ingest()).rejects.toThrow('index.md: another program holds it');
  expect(vault.snapshot()).toEqual(before);
  expect((await vault.wiki.note({ text: 'Still here.' })).files).toHaveLength(1);
});

it('reads folders and files that are listed as links and are none, as in OneDrive', async () => {
  const vault = await makeVault({ 'raw/shop/plan.md': PLAN });
  const outside = await makeVault({ 'kitchen/tea.md': 'Tea is a drink that holds caffeine.\n' }, { bare: true });
  const real = fs.readdirSync as (...args: unknown[]) => unknown[];
  const asLink = { isSymbolicLink: () => true, isFile: () => false, isDirectory: () => false };
  vi.spyOn(fs, 'readdirSync').mockImplementation(
    (...args) =>
      real(...args).map((entry) => (entry instanceof fs.Dirent ? Object.assign(entry, asLink) : entry)) as never,
  );
  syncBuiltinESMExports();
  expect((await vault.wiki.add({ paths: [join(outside.root, 'kitchen')] })).skipped).toEqual([]);
  expect((await vault.wiki.ingest()).ingested.map(({ slug }) => slug).sort()).toEqual(['source-plan', 'source-tea']);
});
