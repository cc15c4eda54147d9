import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import type { MockReply } from '../../test/mock-model.js';
import { needsPosix } from '../../test/platform.js';
import { extraction, inputOf, numberedSources, soundJudge } from '../../test/scripted-judge.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { CLI, makeVault, type TestVault } from '../../test/vault.js';
import { estimateTokens } from '../markdown/tokens.js';
import { LEDGER_FILE } from '../vault/vault.js';
import { readLedger } from './ledger.js';

const BUDGET = { 'raw/budget.md': 'The latency budget is 200 ms.\n\nPrices are cached for 5 minutes.\n' };
const INVENTED = { text: 'The budget is 900 ms.', topics: ['Checkout API'], quotes: ['nobody ever wrote these words'] };

function ledger(vault: TestVault) {
  return readLedger(vault.root).map(({ cells }) => cells);
}

describe('a named model', () => {
  it.each(['anthropic', 'openai', 'local'] as const)('ingests through %s, and is not asked twice', async (backend) => {
    const model = await useMockModel(backend, soundJudge);
    const vault = await makeVault(BUDGET, { today: '2026-06-01' });
    const result = await vault.wiki.ingest({ focus: 'response times' });
    expect(result).toMatchObject({ ingested: [{ raw: 'raw/budget.md', slug: 'source-budget' }], failed: [] });
    expect(vault.page('source-budget')).toContain(`extracted_by: ${backend}`);
    expect(vault.read('index.md')).toContain('source-budget');
    expect(model.requests[0]?.input).toContain('response times');
    const row = { date: '2026-06-01', source_slug: 'budget', source_lines: '3', tokens: '150', wasted_tokens: '0' };
    expect(ledger(vault)).toMatchObject([{ ...row, l3_new: '1', model: model.env(backend).LLMWIKI_MODEL }]);
    await vault.wiki.ingest();
    expect(model.requests).toHaveLength(1);
  });

  it('gets nothing while only a key lies in the environment', async () => {
    const model = await useMockModel('openai', soundJudge);
    useEnvironment({ LLMWIKI_MODEL: undefined });
    const vault = await makeVault(BUDGET);
    await vault.wiki.ingest();
    await vault.wiki.ask({ question: 'What is the latency budget?' });
    expect(vault.page('source-budget')).toContain('extracted_by: builtin');
    expect(model.requests).toEqual([]);
    expect(vault.has(LEDGER_FILE)).toBe(false);
  });

  it('reads with the fast model and answers with the deep one', async () => {
    const model = await useMockModel('openai', soundJudge);
    useEnvironment({ LLMWIKI_MODEL_FAST: 'openai:small', LLMWIKI_MODEL_DEEP: 'openai:large' });
    const vault = await makeVault(BUDGET);
    await vault.wiki.ingest();
    await vault.wiki.ask({ question: 'What is the latency budget?' });
    expect(model.requests.map(({ body }) => body.model)).toEqual(['small', 'large']);
  });

  it('has a bounded number of calls under way, all of one change', async () => {
    let [open, most] = [0, 0];
    await useMockModel('openai', async (request) => {
      most = Math.max(most, ++open);
      while (most < 3) await sleep(5);
      await sleep(20);
      open--;
      return soundJudge(request);
    });
    useEnvironment({ LLMWIKI_CONCURRENCY: '3' });
    const vault = await makeVault(numberedSources(7));
    const before = vault.snapshot();
    expect((await vault.wiki.ingest()).ingested).toHaveLength(7);
    expect(most).toBe(3);
    await vault.wiki.undo();
    expect(Object.keys(vault.snapshot([LEDGER_FILE]))).toEqual(Object.keys(before));
  });

  it('leaves the vault to other writers while it thinks', async () => {
    const vault = await makeVault(BUDGET);
    await useMockModel('local', async (request) => {
      await vault.wiki.note({ text: 'Written meanwhile.' });
      return soundJudge(request);
    });
    expect((await vault.wiki.ingest()).ingested).toHaveLength(1);
    expect(Object.values(vault.snapshot()).join()).toContain('Written meanwhile.');
  });

  it('gets a long source in sections that fit a small context, and the source lands whole', async () => {
    const model = await useMockModel('local', soundJudge);
    useEnvironment({ LLMWIKI_CONTEXT_TOKENS: '4096' });
    const lines = Array.from(
      { length: 120 },
      (_, at) => `Region ${at + 100} sends its orders to the checkout at night.`,
    );
    const vault = await makeVault({ 'raw/long.md': lines.join('\n\n') });
    expect((await vault.wiki.ingest()).ingested).toHaveLength(1);
    expect(model.requests.length).toBeGreaterThan(2);
    for (const { instructions, input } of model.requests)
      expect(estimateTokens(instructions + input)).toBeLessThan(2500);
    expect(vault.page('source-long').match(/claim::/g)).toHaveLength(120);
    expect(ledger(vault).flatMap((row) => row.source_lines || [])).toEqual(['239']);
  });

  it('reads again what the built-in judge read, only with --upgrade', async () => {
    const vault = await makeVault(BUDGET);
    await vault.wiki.ingest();
    await expect(vault.wiki.ingest({ upgrade: true })).rejects.toThrow('better judge');
    await useMockModel('local', soundJudge);
    expect((await vault.wiki.ingest()).ingested).toEqual([]);
    expect((await vault.wiki.ingest({ upgrade: true })).ingested).toHaveLength(1);
    expect(vault.page('source-budget')).toContain('extracted_by: local');
  });
});

describe('a faulty answer', () => {
  it("is repaired with the checker's message", async () => {
    const model = await useMockModel('local', (request, index) =>
      index === 0 ? { answer: { ...extraction(request), claims: [INVENTED] } } : soundJudge(request),
    );
    const vault = await makeVault(BUDGET);
    expect((await vault.wiki.ingest()).judged).toMatchObject({ calls: 2, answered: [{ dropped: undefined }] });
    expect(model.requests[1]?.input).toMatch(/<problem>[\s\S]*claims\[0\]/);
    expect(ledger(vault).map((row) => [row.tokens, row.wasted_tokens])).toEqual([
      ['0', '150'],
      ['150', '0'],
    ]);
  });

  it('loses the claims that fail twice, which are reported', async () => {
    await useMockModel('local', (request) => {
      const sound = extraction(request);
      return { answer: { ...sound, claims: [...sound.claims, INVENTED] } };
    });
    const vault = await makeVault(BUDGET);
    const { judged } = await vault.wiki.ingest();
    expect(judged).toMatchObject({ calls: 2, answered: [{ dropped: [expect.stringContaining('claims[2]')] }] });
    expect(vault.page('source-budget')).toContain('200 ms');
    expect(vault.page('source-budget')).not.toContain('900');
  });

  it.each<[MockReply, string]>([
    [{ text: '{"summary": "Not', ending: 'cut-off' }, 'cut off'],
    [{ text: '', ending: 'refused' }, 'refused'],
    [{ text: '' }, 'empty'],
    [{ answer: { summary: 'No more.' } }, 'topics is missing'],
  ])('writes nothing and leaves the source pending: %j', async (reply, reason) => {
    await useMockModel('local', () => reply);
    const vault = await makeVault(BUDGET);
    const before = vault.snapshot();
    const result = await vault.wiki.ingest();
    expect(result).toMatchObject({
      failed: [{ raw: 'raw/budget.md', reason: expect.stringContaining(reason) }],
      waiting: 1,
    });
    expect(vault.snapshot([LEDGER_FILE])).toEqual(before);
    expect(ledger(vault)[0]?.wasted_tokens).toBe('150');
  });
});

describe('a run', () => {
  it.each<[MockReply, number, string]>([
    [{ status: 401 }, 1, 'error'],
    [{ text: '' }, 5, 'failures'],
  ])('stops when the next call would fail too: %j', async (reply, calls, cause) => {
    const model = await useMockModel('local', () => reply);
    const vault = await makeVault(numberedSources(8));
    expect(await vault.wiki.ingest()).toMatchObject({ waiting: 8, judged: { stopped: { cause } } });
    expect(model.requests).toHaveLength(calls);
  });

  it('is estimated by a dry run, which sends and writes nothing', async () => {
    const model = await useMockModel('openai', soundJudge);
    const vault = await makeVault(numberedSources(2));
    const before = vault.snapshot();
    const { judged } = await vault.wiki.ingest({ dryRun: true });
    expect(judged?.estimate?.tasks).toBe(2);
    expect(model.requests).toEqual([]);
    expect(vault.snapshot()).toEqual(before);
    await vault.wiki.ingest();
    const sent = model.requests.map(({ instructions, input }) => estimateTokens(instructions + input));
    expect(judged?.estimate?.tokens).toBeGreaterThan(sent.reduce((sum, tokens) => sum + tokens));
  });

  it.each(['flag', 'setting'])('stops cleanly at a cap from the %s, and the next one goes on', async (origin) => {
    const model = await useMockModel('openai', soundJudge);
    const vault = await makeVault(numberedSources(6));
    const oneTask = ((await vault.wiki.ingest({ dryRun: true })).judged?.estimate?.tokens ?? 0) / 6;
    const cap = Math.ceil(oneTask + 400);
    if (origin === 'setting') useEnvironment({ LLMWIKI_RUN_TOKEN_CAP: `${cap}` });
    const first = await vault.wiki.ingest(origin === 'flag' ? { maxTokens: cap } : {});
    expect(first).toMatchObject({ failed: [], waiting: 3, judged: { stopped: { cause: 'cap' } } });
    expect((await vault.wiki.ingest({ maxTokens: 1_000_000 })).ingested).toHaveLength(3);
    expect(model.requests).toHaveLength(6);
  });

  it('keeps what was answered before Ctrl-C, and a rerun asks only for the rest', async (context) => {
    needsPosix(context, 'signals');
    const vault = await makeVault(numberedSources(3));
    let child: ReturnType<typeof spawn>;
    const model = await useMockModel('local', (request, index) => {
      if (index !== 1) return soundJudge(request);
      child.kill('SIGINT');
      return 'hang';
    });
    child = spawn(process.execPath, [CLI, 'ingest'], { cwd: vault.root, stdio: 'ignore' });
    const [code] = await once(child, 'close');
    expect(code).not.toBe(0);
    expect(vault.read('index.md')).toContain('source-note-1');
    expect((await vault.wiki.ingest()).ingested).toHaveLength(2);
    expect(model.requests.map((request) => inputOf(request).path)).toEqual(
      [1, 2, 2, 3].map((at) => `raw/note-${at}.md`),
    );
  });
});

describe('pictures', () => {
  const png = (mark: string) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.from(mark)]);
  const files = {
    'raw/chart.md':
      'Orders doubled in spring.\n\n![[chart.png]] ![[secret.png]] ![[shared.png]] ![[huge.png]] ![[fake.png]]\n',
    'raw/assets/chart.png': png('chart'),
    'raw/assets/huge.png': png('x'.repeat(4_000_000)),
    'raw/assets/fake.png': 'not a picture',
    'raw/private/secret.png': png('secret'),
    'raw/assets/shared.png': png('shared'),
    'raw/private/pay.md': 'The pay bands are new.\n\n![[shared.png]]\n',
  };
  const shown = (text = '') =>
    [...text.matchAll(/base64,([^"]+)/g)].map(([, data]) => Buffer.from(`${data}`, 'base64'));

  it('go with their source, unless they are confidential, too large or no pictures', async () => {
    const model = await useMockModel('openai', soundJudge);
    await (await makeVault(files)).wiki.ingest();
    expect(model.requests.map(({ text }) => shown(text))).toEqual([[png('chart')]]);
  });

  it('include the one that a source was read from, and are at most four', async () => {
    const model = await useMockModel('openai', soundJudge);
    const names = ['board', 'a', 'b', 'c', 'd'];
    const text =
      '---\noriginal: "[[board.png]]"\n---\nOrders doubled.\n\n![[a.png]] ![](assets/b.png) ![[c.png]] ![[d.png]]\n';
    const pictures = Object.fromEntries(names.map((name) => [`raw/assets/${name}.png`, png(name)]));
    await (await makeVault({ 'raw/board.md': text, ...pictures })).wiki.ingest();
    expect(shown(model.requests[0]?.text)).toEqual(names.slice(0, 4).map(png));
  });

  it('go to a local model only on request, and are left out if it turns them down', async () => {
    const model = await useMockModel('local', (request) =>
      shown(request.text).length ? { status: 400 } : soundJudge(request),
    );
    const paths = ['raw/chart.md'];
    await (await makeVault(files)).wiki.ingest({ paths });
    useEnvironment({ LLMWIKI_PICTURES: 'on' });
    expect((await (await makeVault(files)).wiki.ingest({ paths })).ingested).toHaveLength(1);
    expect(model.requests.map(({ text }) => shown(text).length)).toEqual([0, 1, 0]);
  });
});

it('takes a null, which strict schemas make a model write, as a property left out', async () => {
  const model = await useMockModel('openai', (request) => ({ answer: { ...extraction(request), published: null } }));
  const vault = await makeVault(numberedSources(1));
  expect((await vault.wiki.ingest()).ingested).toHaveLength(1);
  expect(model.requests).toHaveLength(1);
});
