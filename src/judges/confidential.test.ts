import { expect, it, onTestFinished } from 'vitest';
import { extraction, inputOf, soundJudge } from '../../test/scripted-judge.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';
import ingest from '../operations/ingest.js';
import type { Operation } from '../operations/operation.js';
import { runOperation } from '../operations/run.js';
import { LEDGER_FILE, openVault } from '../vault/vault.js';
import { Workspace } from '../wiki/workspace.js';

const SECRET = /zanzibar/i;
const MARK = '---\nsensitivity: confidential\n---\n';
const FILES = {
  'raw/open.md': 'The checkout latency budget is 200 ms.\n',
  'raw/private/zanzibar.md': 'The checkout latency budget for the Zanzibar deal is 50 ms.\n',
  'raw/zanzibar-pay.md': `${MARK}The checkout team gets a Zanzibar bonus for its latency budget.\n`,
  'raw/copy.md': 'The checkout latency budget for the Zanzibar deal is 50 ms.\n',
};
const QUESTION = { question: 'What is the checkout latency budget?' };

it.each([
  ['anthropic', {}],
  ['openai', {}],
  ['local', { LLMWIKI_MODEL: 'local:large-cloud' }],
] as const)('sends nothing confidential to a remote model: %s', async (backend, env) => {
  const model = await useMockModel(backend, soundJudge);
  useEnvironment(env);
  const vault = await makeVault(FILES);
  const { ingested } = await vault.wiki.ingest();
  await vault.wiki.ingest({ upgrade: true });
  await vault.wiki.ingest({ paths: ['raw/private/zanzibar.md'], upgrade: true });
  await vault.wiki.ask(QUESTION);
  await vault.wiki.consolidate();
  expect((await vault.wiki.ask({ ...QUESTION, private: true })).text).toMatch(SECRET);
  const judges = ingested.map(({ slug }) => /extracted_by: (\w+)/.exec(vault.page(slug))?.[1]);
  expect(judges).toEqual([backend, 'builtin', 'builtin']);
  expect(model.requests.length).toBeGreaterThanOrEqual(2);
  for (const { text } of model.requests) expect(text).not.toMatch(SECRET);
});

it('sends nothing that was derived from a source before it was marked', async () => {
  const model = await useMockModel('openai', (request) => {
    if (!SECRET.test(inputOf(request).text ?? '')) return soundJudge(request);
    const answer = extraction(request);
    answer.topics.push({
      name: 'Zanzibar budget',
      type: 'concept',
      aliases: [],
      definition: 'A checkout latency budget.',
    });
    for (const claim of answer.claims) claim.topics.push('Zanzibar budget');
    return { answer };
  });
  const vault = await makeVault({ 'raw/open.md': FILES['raw/open.md'], 'raw/deal.md': FILES['raw/copy.md'] });
  await vault.wiki.ingest();
  await vault.wiki.ask({ ...QUESTION, save: true });
  const sentBefore = model.requests.length;
  vault.edit('raw/deal.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  await vault.wiki.ask(QUESTION);
  vault.write({ 'raw/later.md': 'The checkout latency budget is reviewed each year.\n' });
  await vault.wiki.ingest();
  await vault.wiki.ask(QUESTION);
  await vault.wiki.consolidate();
  expect(model.requests.slice(sentBefore).some((request) => inputOf(request).pairs)).toBe(true);
  expect(vault.read(LEDGER_FILE)).not.toContain('deal');
  for (const { text } of model.requests.slice(sentBefore)) expect(text).not.toMatch(SECRET);
  expect((await vault.wiki.cost()).rows.map(({ source }) => source)).not.toContain('deal');
});

it('does not send a source that is marked while it waits its turn', async () => {
  const vault = await makeVault({ 'raw/a.md': FILES['raw/open.md'], 'raw/b.md': FILES['raw/copy.md'] });
  const model = await useMockModel('openai', (request) => {
    vault.write({ 'raw/b.md': MARK + FILES['raw/copy.md'] });
    return soundJudge(request);
  });
  useEnvironment({ LLMWIKI_CONCURRENCY: '1' });
  expect((await vault.wiki.ingest()).ingested).toHaveLength(2);
  expect(model.requests.map((request) => inputOf(request).path)).toEqual(['raw/a.md']);
});

it('lets a model on this computer read confidential sources, under no name in the ledger', async () => {
  const model = await useMockModel('local', soundJudge);
  const vault = await makeVault(FILES);
  const { ingested } = await vault.wiki.ingest();
  for (const { slug } of ingested) expect(vault.page(slug)).toContain('extracted_by: local');
  expect(ingested).toHaveLength(3);
  expect(vault.read(LEDGER_FILE)).not.toMatch(/zanzibar|copy/i);
  await vault.wiki.ask({ ...QUESTION, private: true });
  expect(model.requests.at(-1)?.input).toMatch(SECRET);
});

it('leaves shared sources to the agent, and reads confidential ones itself', async () => {
  useEnvironment({ LLMWIKI_MODEL: 'agent' });
  const vault = await makeVault(FILES);
  const { stdout } = vault.cli(['ingest']);
  expect(stdout).toMatch(/Ingested 2 sources[\s\S]*Waiting for a judge: 1 source[\s\S]*llmwiki tasks/);
  expect((await vault.wiki.tasks({ kind: 'extract' })).tasks.map(({ input }) => input.path)).toEqual(['raw/open.md']);
});

it.each(['builtin', 'local:mock'])(
  'tells a remote caller no confidential name, with %s as the judge',
  async (judge) => {
    await useMockModel('local', (request) =>
      /bonus/.test(request.input) ? { text: 'Zanzibar' } : soundJudge(request),
    );
    useEnvironment({ LLMWIKI_MODEL: judge });
    const vault = await makeVault({ ...FILES, 'raw/private/zanzibar.pdf': 'no PDF at all' });
    const workspace = new Workspace(await openVault({ root: vault.root }));
    onTestFinished(() => workspace.close());
    const result = await runOperation(workspace, 'ingest', ingest as Operation, {}, { isRemote: true });
    expect(result).toMatchObject({ ingested: [{ raw: 'raw/open.md' }] });
    expect(JSON.stringify(result)).not.toMatch(/zanzibar|copy\.md/i);
    expect(vault.read('raw/private/zanzibar.md')).toContain('ingest_status: done');
  },
);
