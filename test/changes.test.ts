import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CLI, makeVault, type TestVault } from './vault.js';

const PLAN =
  "The Checkout API is the service that takes orders.\nThe Checkout API's latency budget is 300 ms at p95.\n";
const REGIONS = 'The Checkout API runs in 3 regions of the cloud.\n';

/** Runs `ingest` with a fault at the nth call of a file-system function. */
function ingestWithFault(vault: TestVault, call: string, nth: number, fault: string) {
  const preload = join(mkdtempSync(join(tmpdir(), 'fault')), 'fault.mjs');
  writeFileSync(
    preload,
    `import fs from 'node:fs'; const real = fs.${call}; let calls = 0;
     fs.${call} = (...args) => { if (++calls === ${nth}) { ${fault} } return real(...args); };`,
  );
  return spawnSync(process.execPath, ['--import', pathToFileURL(preload).href, CLI, 'ingest'], {
    cwd: vault.root,
    encoding: 'utf8',
  });
}

const KILL = "process.kill(process.pid, 'SIGKILL');";

function timeless(vault: TestVault) {
  return JSON.stringify(vault.snapshot(), null, 1).replace(/T[\d:.]+Z/g, '');
}

describe('a change set', () => {
  it('is only shown in a dry run', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const before = vault.snapshot();
    const { diff, change } = await vault.wiki.ingest({ dryRun: true });
    expect(diff).toMatch(/\+\+\+ b\/wiki\/L2-episodic\/source-plan.md[\s\S]*\+- claim:: The Checkout API/);
    expect([change, vault.snapshot(), (await vault.wiki.history()).changes.length]).toEqual([null, before, 1]);
  });

  it('is finished by the next writer after a kill at any step', async () => {
    const whole = await makeVault({ 'raw/plan.md': PLAN });
    const { files } = await whole.wiki.ingest();
    const steps = [
      ['writeFileSync', 2],
      ['appendFileSync', 1],
      ...files.slice(1).map((_, index) => ['renameSync', index + 1]),
    ] as [string, number][];
    for (const [call, nth] of steps) {
      const vault = await makeVault({ 'raw/plan.md': PLAN });
      expect(ingestWithFault(vault, call, nth, KILL).status, `${call} ${nth}`).not.toBe(0);
      await vault.wiki.ingest();
      expect(timeless(vault), `${call} ${nth}`).toBe(timeless(whole));
    }
  });

  it('keeps an edit that was made between the kill and the recovery', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    ingestWithFault(vault, 'renameSync', 1, KILL);
    vault.edit('index.md', (text) => `${text}\nMy own line.\n`);
    await vault.wiki.ingest();
    expect(vault.read('index.md')).toContain('My own line.');
    expect(vault.page('source-plan')).toContain('300 ms');
  });

  it.each([
    ['writeFileSync', 3],
    ['renameSync', 3],
  ])('leaves nothing behind when the disk fills at %s', async (call, nth) => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const before = vault.snapshot();
    const { status, stderr } = ingestWithFault(
      vault,
      call,
      nth,
      "throw Object.assign(new Error('full'), { code: 'ENOSPC' });",
    );
    expect([status, vault.snapshot(), (await vault.wiki.history()).changes.length]).toEqual([1, before, 1]);
    expect(stderr).toMatch(/Cannot write .*: the disk is full/);
  });

  it('is planned again when a person saves a file in the middle of it', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const save = `fs.appendFileSync(${JSON.stringify(join(vault.root, 'index.md'))}, 'Typed meanwhile.\\n');`;
    expect(ingestWithFault(vault, 'renameSync', 1, save).status).toBe(0);
    expect(vault.read('index.md')).toMatch(/source-plan[\s\S]*Typed meanwhile/);
  });

  it('names a read-only page and writes nothing', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    chmodSync(join(vault.root, 'index.md'), 0o444);
    const before = vault.snapshot();
    await expect(vault.wiki.ingest()).rejects.toThrow('Cannot write index.md: it is read-only.');
    expect(vault.snapshot()).toEqual(before);
  });

  it('is written although the journal and the lock are damaged', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const device = readdirSync(join(vault.root, '.llmwiki')).find((name) => !name.startsWith('.'));
    vault.write({
      [`.llmwiki/${device}/journal`]: 'not a database'.repeat(99),
      [`.llmwiki/${device}/lock`]: 'junk'.repeat(99),
    });
    expect((await vault.wiki.ingest()).ingested).toHaveLength(1);
  });

  it('loses no update among four writers', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    await vault.wiki.ingest();
    const writers = [4, 5, 6, 7].map((count) => {
      vault.write({ [`raw/${count}.md`]: `The Checkout API was tested by ${count} teams in round ${count}.\n` });
      return once(
        spawn(process.execPath, [CLI, 'ingest', `raw/${count}.md`], { cwd: vault.root, stdio: 'ignore' }),
        'exit',
      );
    });
    expect((await Promise.all(writers)).map(([code]) => code)).toEqual([0, 0, 0, 0]);
    expect(vault.page('entity-checkout-api').match(/tested by/g)).toHaveLength(4);
    expect(vault.read('index.md').match(/\[\[source-/g)).toHaveLength(5);
  });

  it('moves with its vault, history included', async () => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    await vault.wiki.ingest();
    const moved = await makeVault({}, { bare: true });
    cpSync(vault.root, moved.root, { recursive: true });
    await moved.wiki.undo();
    expect(moved.read('raw/plan.md')).toBe(PLAN);
  });
});

describe('undo', () => {
  async function twoIngests() {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    const first = (await vault.wiki.ingest()).change as string;
    vault.write({ 'raw/regions.md': REGIONS });
    return { vault, first, second: (await vault.wiki.ingest()).change as string };
  }

  it.each(['source-plan', 'entity-checkout-api'])('refuses to lose an edit of %s, and names the file', async (slug) => {
    const vault = await makeVault({ 'raw/plan.md': PLAN });
    await vault.wiki.ingest();
    vault.edit(vault.pathOf(slug), (text) => `${text}\nMine.\n`);
    const before = vault.snapshot();
    await expect(vault.wiki.undo()).rejects.toThrow(vault.pathOf(slug));
    expect(vault.snapshot()).toEqual(before);
  });

  it('does not name a confidential file that is in its way to an agent', async () => {
    const vault = await makeVault({
      'wiki/L3-semantic/concept-offer.md': '---\nsensitivity: confidential\n---\nText.\n',
    });
    await vault.wiki.rename({ old: 'concept-offer', new: 'concept-heron' });
    vault.edit('wiki/L3-semantic/concept-heron.md', (text) => `${text}Mine.\n`);
    await expect(vault.wiki.undo()).rejects.toThrow('concept-heron');
    const { stderr } = vault.cli(['undo'], { env: { LLMWIKI_AGENT: '1' } });
    expect(stderr).toContain('Cannot undo: a confidential file was edited');
    expect(stderr).not.toContain('heron');
  });

  it('computes a view again where a person wrote beside it, and takes the stamp out of an edited source', async () => {
    const { vault } = await twoIngests();
    vault.edit(vault.pathOf('entity-checkout-api'), (text) => `${text}\nMine.\n`);
    vault.edit('raw/regions.md', (text) => `${text}More.\n`);
    await vault.wiki.undo();
    expect(vault.page('entity-checkout-api')).toMatch(/confidence: 0.6\n[\s\S]*Mine\./);
    expect(vault.page('entity-checkout-api')).not.toContain('regions');
    expect(vault.read('raw/regions.md')).toBe(`${REGIONS}More.\n`);
  });

  it('takes back an earlier change and keeps what a later one needs', async () => {
    const { vault, first } = await twoIngests();
    await vault.wiki.undo({ id: first });
    expect(vault.page('entity-checkout-api')).toContain('3 regions');
    expect(Object.values(vault.snapshot(['log.md'])).join()).not.toContain('source-plan');
    await expect(vault.wiki.undo({ id: first })).rejects.toThrow('undone already');
  });

  it('refuses where a later change depends on it', async () => {
    const { vault, second } = await twoIngests();
    vault.write({ 'raw/again.md': `Notes.\n\n${REGIONS}` });
    await vault.wiki.ingest();
    await expect(vault.wiki.undo({ id: second })).rejects.toThrow(/source-again.md was changed later and depends on/);
  });

  it('can itself be undone', async () => {
    const { vault } = await twoIngests();
    const before = vault.snapshot(['log.md']);
    await vault.wiki.undo({ id: (await vault.wiki.undo()).change as string });
    expect(vault.snapshot(['log.md'])).toEqual(before);
  });
});
