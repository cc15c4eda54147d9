import { describe, expect, it } from 'vitest';
import type { MockBackend } from '../../test/mock-model.js';
import { numberedSources, soundJudge } from '../../test/scripted-judge.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';

/** Six sources and a model that reports a quarter of a million tokens for each. */
async function costlyBacklog(backend: MockBackend) {
  const model = await useMockModel(backend, (request) => {
    const content = JSON.stringify((soundJudge(request) as { answer: unknown }).answer);
    const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
    return { json: { choices, usage: { prompt_tokens: 249_000, completion_tokens: 1000 } } };
  });
  useEnvironment({ LLMWIKI_CONCURRENCY: '1' });
  return { model, ...(await makeVault(numberedSources(6))) };
}

describe('with no cap set', () => {
  it('a paid run stops at a million tokens, says how to go on, and resumes', async () => {
    const { model, wiki } = await costlyBacklog('openai');
    const reason = expect.stringMatching(/cap of 1,000,000 tokens.*again.*--max-tokens/);
    expect(await wiki.ingest()).toMatchObject({
      failed: [],
      waiting: 2,
      judged: { stopped: { cause: 'cap', reason } },
    });
    expect((await wiki.ingest()).ingested).toHaveLength(2);
    expect(model.requests).toHaveLength(6);
  });

  it('a model on this computer reads everything', async () => {
    const { wiki } = await costlyBacklog('local');
    expect((await wiki.ingest()).ingested).toHaveLength(6);
  });
});

it.each([
  ['openai', 2_000_000, 6],
  ['local', 500_000, 2],
] as const)('a cap that is set replaces the default for %s', async (backend, maxTokens, sources) => {
  const { wiki } = await costlyBacklog(backend);
  expect((await wiki.ingest({ maxTokens })).ingested).toHaveLength(sources);
});

it('a watch is held by its daily cap alone', async () => {
  const { model, wiki } = await costlyBacklog('openai');
  useEnvironment({ LLMWIKI_DAILY_TOKEN_CAP: '1250000' });
  await wiki.watch({ once: true, settle: 0 });
  expect(model.requests).toHaveLength(5);
});
