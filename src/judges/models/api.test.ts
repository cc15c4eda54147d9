import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { MOCK_KEY, MOCK_TOKENS, type MockReply, startMockModel } from '../../../test/mock-model.js';
import { useEnvironment, useMockModel } from '../../../test/stand-ins.js';
import { ask, failureOf, TASK } from '../../../test/trial-task.js';
import { stopsRun, tokensSpent } from './model.js';
import { openModel } from './open.js';

const ANSWERED: MockReply = { answer: { summary: '요약' } };
const AT_ONCE = { 'retry-after': '0' };

describe.each([
  ['anthropic', '/v1/messages', { 'x-api-key': MOCK_KEY }, ['summary']],
  ['openai', '/v1/chat/completions', { authorization: `Bearer ${MOCK_KEY}` }, ['summary', 'title']],
  ['local', '/v1/chat/completions', {}, ['summary']],
] as const)('the %s back end', (backend, path, headers, required) => {
  it('sends the task with its schema, and returns the answer and its tokens', async () => {
    const server = await useMockModel(backend, () => ({ answer: { summary: '요약' } }));
    expect(await ask()).toEqual({ answer: { summary: '요약' }, ...MOCK_TOKENS });
    expect(server.requests).toMatchObject([
      {
        path,
        headers,
        instructions: expect.stringContaining(TASK.instructions),
        input: TASK.input,
        schema: { required, additionalProperties: false },
      },
    ]);
  });

  it('sends pictures, and an earlier answer with its problem', async () => {
    const server = await useMockModel(backend, () => ANSWERED);
    const images = [{ mediaType: 'image/png', bytes: new Uint8Array([1, 2, 3]) }];
    await ask({ images, repair: { answer: { summary: 7 }, problem: 'summary must be text' } });
    expect(server.requests[0]?.text).toMatch(/image\/png.{1,20}AQID/);
    expect(server.requests[0]?.input).toMatch(/\{"summary":7\}.*summary must be text/s);
  });

  it('stops the run at a 401, without a retry and without showing the key', async () => {
    const server = await useMockModel(backend, () => ({ status: 401, message: `Incorrect API key: ${MOCK_KEY}` }));
    const error = await failureOf(ask());
    expect(error).toMatchObject({ code: 'model', message: expect.stringContaining('401'), hint: expect.any(String) });
    expect(stopsRun(error)).toBe(true);
    expect(inspect(error, { depth: null })).not.toContain(MOCK_KEY);
    expect(server.requests).toHaveLength(1);
  });

  it('tries again after a 429 and a 500', async () => {
    const replies = [{ status: 429, headers: AT_ONCE }, { status: 500, headers: AT_ONCE }, ANSWERED];
    const server = await useMockModel(backend, (_, index) => replies[index] as MockReply);
    expect((await ask()).answer).toEqual({ summary: '요약' });
    expect(new Set(server.requests.map((request) => request.text)).size).toBe(1);
  });

  it.each([
    { status: 429, tries: 4, stops: true },
    { status: 529, tries: 4, stops: true },
    { status: 500, tries: 4, stops: false },
    { status: 404, tries: 1, stops: true },
    { status: 400, tries: 1, stops: false },
  ])('gives up on a lasting $status after $tries tries, with the reason', async ({ status, tries, stops }) => {
    const server = await useMockModel(backend, () => ({ status, message: 'Not today', headers: AT_ONCE }));
    const error = await failureOf(ask());
    expect(error).toMatchObject({ code: 'model', message: expect.stringContaining(`HTTP ${status}: Not today`) });
    expect([server.requests.length, stopsRun(error)]).toEqual([tries, stops]);
  });

  it.each<[string, MockReply]>([
    ['cut off', { text: '{"summary":"half', ending: 'cut-off' }],
    ['cut off', { text: '{"summary":"whole by chance"}', ending: 'cut-off' }],
    ['refused', { text: '', ending: 'refused' }],
    ['empty', { text: '' }],
    ['not JSON', { text: 'Here is a summary.' }],
  ])('fails one task, with its cost, when the reply is %s', async (cause, reply) => {
    await useMockModel(backend, () => reply);
    const error = await failureOf(ask());
    expect(error).toMatchObject({ name: 'WikiError', code: 'model', message: expect.stringContaining(cause) });
    expect([stopsRun(error), tokensSpent(error)]).toEqual([false, MOCK_TOKENS]);
  });

  it('gives up on a server that never answers', async () => {
    await useMockModel(backend, () => 'hang');
    useEnvironment({ LLMWIKI_TIMEOUT_SECONDS: '1' });
    const error = await failureOf(ask());
    expect(error.message).toContain('did not answer within 1 s');
    expect(stopsRun(error)).toBe(false);
  });

  it('stops when it is interrupted', async () => {
    const interruption = new AbortController();
    await useMockModel(backend, () => {
      interruption.abort();
      return 'hang';
    });
    const error = await failureOf(ask({ signal: interruption.signal }));
    expect(error).toBe(interruption.signal.reason);
    expect(stopsRun(error)).toBe(true);
  });
});

describe('retries', () => {
  it('wait as long as the server asks', async () => {
    const server = await useMockModel('openai', () => ({ status: 429, headers: { 'retry-after': '90' } }));
    useEnvironment({ LLMWIKI_TIMEOUT_SECONDS: '2' });
    await expect(ask()).rejects.toThrow('did not answer');
    expect(server.requests).toHaveLength(1);
  });

  it.each(['3600', 'Fri, 01 Jan 2100 00:00:00 GMT'])('end the run when told to come back at %s', async (after) => {
    const server = await useMockModel('openai', () => ({ status: 429, headers: { 'retry-after': after } }));
    expect(stopsRun(await failureOf(ask()))).toBe(true);
    expect(server.requests).toHaveLength(1);
  });

  it('follow a dropped connection', async () => {
    await useMockModel('local', (_, index) => (index === 0 ? 'drop' : ANSWERED));
    expect((await ask()).answer).toEqual({ summary: '요약' });
  });
});

describe('a vendor', () => {
  it('is not opened because its key is in the environment', async () => {
    await useMockModel('openai', () => ANSWERED);
    useEnvironment({ LLMWIKI_MODEL: undefined });
    expect([await openModel('fast'), await openModel('deep')]).toEqual([undefined, undefined]);
  });

  it('is never local, and is asked nothing without a key', async () => {
    const server = await useMockModel('anthropic', () => ANSWERED);
    useEnvironment({ ANTHROPIC_API_KEY: undefined });
    expect(await openModel('deep')).toMatchObject({ name: 'anthropic:claude-mock', isLocal: false });
    const error = await failureOf(ask());
    expect([error.message, stopsRun(error), server.requests]).toEqual(['There is no key for anthropic.', true, []]);
  });

  it('stops the run when the account is empty', async () => {
    await useMockModel('anthropic', () => ({ status: 400, message: 'Your credit balance is too low' }));
    expect(stopsRun(await failureOf(ask()))).toBe(true);
  });

  it('may refuse in words', async () => {
    await useMockModel('openai', () => ({ text: 'I cannot help with that.', ending: 'refused' }));
    await expect(ask()).rejects.toThrow('refused to answer');
  });
});

describe('a local server', () => {
  it.each([
    ['local:m', 'http://localhost:11434', true],
    ['local:m', 'http://127.1:8080/v1', true],
    ['local:m', 'http://[::1]:8080/v1', true],
    ['local:m', 'http://192.0.2.1:8080/v1', false],
    ['local:m', 'https://127.0.0.1.example.com/v1', false],
    ['local:m:120b-cloud', 'http://localhost:11434', false],
  ])('with %s at %s counts as this computer: %s', async (name, address, isLocal) => {
    useEnvironment({ LLMWIKI_MODEL: name, LLMWIKI_BASE_URL: address, LLMWIKI_CONTEXT_TOKENS: '4096' });
    expect(await openModel('fast')).toMatchObject({ isLocal, contextTokens: 4096 });
  });

  it('needs an address', async () => {
    useEnvironment({ LLMWIKI_MODEL: 'local:m' });
    await expect(openModel('fast')).rejects.toThrow('needs the address');
  });

  it("gets its own key and never a vendor's, and sees the schema in its instructions", async () => {
    const server = await useMockModel('local', () => ANSWERED);
    await ask();
    useEnvironment({ LLMWIKI_API_KEY: 'own', LLMWIKI_BASE_URL: new URL(server.url).origin });
    await ask();
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, 'Bearer own']);
    expect(server.requests[1]).toMatchObject({
      path: '/v1/chat/completions',
      instructions: expect.stringContaining('"required":["summary"]'),
    });
  });

  it('may wrap its answer in thinking and a code fence', async () => {
    await useMockModel('local', () => ({ text: '<think>{hm}</think>\n```json\n{"summary":"a ``` b"}\n```\n' }));
    expect((await ask()).answer).toEqual({ summary: 'a ``` b' });
  });

  it('cannot redirect the task elsewhere', async () => {
    const server = await useMockModel('local', () => ({ status: 307, headers: { location: '/elsewhere' } }));
    await expect(ask()).rejects.toThrow('HTTP 307');
    expect(server.requests).toHaveLength(1);
  });

  it('is named when its reply is not that of an API', async () => {
    await useMockModel('local', () => ({ json: { hello: true } }));
    await expect(ask()).rejects.toThrow('not in the form of its API');
  });

  it('stops the run when it is not running', async () => {
    const server = await startMockModel(() => ANSWERED);
    await server.close();
    useEnvironment(server.env('local'));
    const error = await failureOf(ask());
    expect(error.message).toBe(`Cannot reach ${new URL(server.url).origin}: ECONNREFUSED.`);
    expect(stopsRun(error)).toBe(true);
  });
});
