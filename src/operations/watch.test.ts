import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { MockModel } from '../../test/mock-model.js';
import { needsPosix } from '../../test/platform.js';
import { inputOf, numberedSources, soundJudge } from '../../test/scripted-judge.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { CLI, makeVault } from '../../test/vault.js';

const ONCE = { once: true, settle: 0 };
const PATIENT = { timeout: 30_000 };

function sourcesSent({ requests }: MockModel) {
  return requests.flatMap((request) => inputOf(request).path ?? []);
}

it('converts and ingests what lands, refuses a second watch, and ends cleanly on a signal', async (context) => {
  const vault = await makeVault();
  const child = spawn(process.execPath, [CLI, 'watch', '--settle', '0'], { cwd: vault.root });
  const ending = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ending;
  });
  let said = '';
  child.stderr.on('data', (piece) => {
    said += piece;
  });
  vault.write({ 'raw/prices.csv': 'item,price\ntea,4\n', 'raw/notes/2026-06-01.md': 'A daily note.\n' });
  await vi.waitFor(() => expect(said).toMatch(/ingest\] Ingested 1 source/), PATIENT);
  await expect(vault.wiki.watch(ONCE)).rejects.toThrow('Another `llmwiki watch`');
  needsPosix(context, 'signals');
  child.kill('SIGTERM');
  expect(await ending).toEqual([0, null]);
  expect(vault.read('index.md')).toContain('source-prices');
});

it('consolidates what it ingested, lints once that is due, and then has nothing to do', async () => {
  const model = await useMockModel('local', soundJudge);
  const vault = await makeVault(numberedSources(5));
  expect((await vault.wiki.watch(ONCE)).runs.map(({ command }) => command)).toEqual(['ingest', 'consolidate', 'lint']);
  expect(model.requests.some((request) => inputOf(request).pairs)).toBe(true);
  expect(sourcesSent(model)).toHaveLength(5);
  await vault.wiki.watch(ONCE);
  expect(sourcesSent(model)).toHaveLength(5);
});

it('gives up on a source that failed twice, until a person asks or it changes', async () => {
  const model = await useMockModel('local', () => ({ text: '' }));
  const vault = await makeVault(numberedSources(1));
  for (let pass = 0; pass < 4; pass++) await vault.wiki.watch(ONCE);
  expect(model.requests).toHaveLength(2);
  await vault.wiki.ingest();
  vault.edit('raw/note-1.md', (text) => `${text}And at night.\n`);
  await vault.wiki.watch(ONCE);
  expect(model.requests).toHaveLength(4);
});

it.each(['builtin', 'local:mock'])('does not bring back what was undone, with %s as the judge', async (judge) => {
  await useMockModel('local', soundJudge);
  useEnvironment({ LLMWIKI_MODEL: judge });
  const vault = await makeVault(numberedSources(1));
  await vault.wiki.ingest();
  await vault.wiki.undo();
  await vault.wiki.watch(ONCE);
  expect(vault.has('wiki/L2-episodic/source-note-1.md')).toBe(false);
  expect((await vault.wiki.ingest()).ingested).toHaveLength(1);
});

it('stops at the daily cap across runs, and goes on the next day', async () => {
  const model = await useMockModel('local', soundJudge);
  const vault = await makeVault(numberedSources(4));
  const oneTask = ((await vault.wiki.ingest({ dryRun: true })).judged?.estimate?.tokens ?? 0) / 4;
  useEnvironment({ LLMWIKI_DAILY_TOKEN_CAP: `${Math.ceil(oneTask + 250)}` });
  expect((await vault.wiki.watch({ ...ONCE, today: '2026-06-01' })).runs[0]?.text).toContain('the daily cap');
  await vault.wiki.watch({ ...ONCE, today: '2026-06-01' });
  expect(sourcesSent(model)).toHaveLength(2);
  await vault.wiki.watch({ ...ONCE, today: '2026-06-02' });
  expect(sourcesSent(model)).toHaveLength(4);
});

it('never uploads a recording, and goes on where it cannot transcribe one', async () => {
  const model = await useMockModel('openai', soundJudge);
  const vault = await makeVault({ 'raw/assets/talk.wav': 'RIFF', ...numberedSources(1) });
  const { runs } = await vault.wiki.watch(ONCE);
  expect(runs.slice(0, 2)).toMatchObject([
    { command: 'ingest', failed: false },
    { command: 'transcribe', failed: true },
  ]);
  expect(new Set(model.requests.map(({ path }) => path))).toEqual(new Set(['/v1/chat/completions']));
});

it('leaves a source whose stamp arrived before its page to `ingest --missing`', async () => {
  const other = await makeVault(numberedSources(1));
  await other.wiki.ingest();
  const vault = await makeVault({ 'raw/note-1.md': other.read('raw/note-1.md') });
  expect((await vault.wiki.watch(ONCE)).runs.map(({ command }) => command)).not.toContain('ingest');
  expect((await vault.wiki.ingest({ missing: true })).ingested).toHaveLength(1);
});
