import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { makeShop, PIXEL, TOPIC_PAGE } from '../../test/shop.js';
import { makeVault, type TestVault } from '../../test/vault.js';
import type { ServeOptions } from './access.js';
import { MAX_CALL_BYTES, MAX_MCP_BYTES, MAX_UPLOAD_BYTES } from './app.js';

/** A name makes a server count as shared while it still listens on loopback alone. */
const SHARED = { name: ['wiki.example'] };
const CONFIRM = { slugs: ['concept-queue'] };

async function serve(vault: TestVault, options: ServeOptions = {}) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const { port, searchParams } = new URL(
    (await vault.wiki.serve({ port: 0, ...options }, { signal: stop.signal })).url,
  );
  const token = searchParams.get('token');
  const send = async (path: string, body?: object | string, headers: Record<string, string> = {}) => {
    const method = body === undefined ? 'GET' : 'POST';
    const sent = request({
      host: '127.0.0.1',
      port,
      path,
      method,
      agent: false,
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    const [response] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    const answer = await text(response);
    return { status: response.statusCode, headers: response.headers, text: answer, json: () => JSON.parse(answer) };
  };
  const connect = async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp?token=${token}`)));
    onTestFinished(() => client.close());
    return client;
  };
  return { send, connect, port: Number(port) };
}

test('a wrong token, a foreign origin and a foreign host are refused everywhere, and nothing changes', async () => {
  const vault = await makeShop();
  const before = vault.snapshot();
  const { send } = await serve(vault, { write: true });
  const refusals: [Record<string, string>, number][] = [
    [{ authorization: '' }, 401],
    [{ authorization: 'Bearer wrong' }, 401],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'other.example' }, 403],
    [{ 'x-forwarded-for': '192.0.2.7' }, 403],
  ];
  for (const [headers, status] of refusals) {
    for (const path of [
      '/api/confirm',
      '/api/session',
      '/api/upload?name=a.md',
      '/api/picture',
      '/mcp',
      '/%61pi/confirm',
    ])
      expect((await send(path, CONFIRM, headers)).status, path).toBe(status);
  }
  expect(vault.snapshot()).toEqual(before);
  expect((await send('/api/confirm', CONFIRM)).json().confirmed).toEqual(['concept-queue']);
});

test('an oversized body is refused, whether or not it states its length', async () => {
  const vault = await makeShop();
  const before = vault.snapshot();
  const { send } = await serve(vault);
  const limits = { '/api/confirm': MAX_CALL_BYTES, '/mcp': MAX_MCP_BYTES, '/api/upload?name=a.md': MAX_UPLOAD_BYTES };
  for (const [path, limit] of Object.entries(limits))
    expect((await send(path, '{}', { 'content-length': String(limit + 1) })).status).toBe(413);
  const padded = JSON.stringify(CONFIRM).padEnd(MAX_CALL_BYTES + 1);
  expect((await send('/api/confirm', padded, { 'transfer-encoding': 'chunked' })).status).toBe(413);
  expect(vault.snapshot()).toEqual(before);
});

test('nothing outside the vault can be read, ingested or written', async () => {
  const [vault, other] = [
    await makeShop(),
    await makeVault({ 'note.md': 'The other vault is private.', 'a.gif': PIXEL }),
  ];
  const outside = `../${other.root.split(/[\\/]/).at(-1)}`;
  symlinkSync(other.root, join(vault.root, 'linked'), 'junction');
  vault.write({ 'wiki/trap.md': `![[${outside}/a.gif]] ![[linked/a.gif]]\n` });
  const before = [vault.snapshot(), other.snapshot()];
  const { send } = await serve(vault);
  for (const path of [`${outside}/note.md`, join(other.root, 'note.md'), 'linked/note.md']) {
    expect((await send('/api/page', { path })).status).toBe(404);
    expect((await send('/api/ingest', { paths: [path] })).json()).toMatchObject({ ingested: [], failed: [{}] });
    expect((await send(`/api/upload?name=${encodeURIComponent(path)}`, 'Some text.')).status).toBe(403);
  }
  for (const target of [`${outside}/a.gif`, 'linked/a.gif', 'chart.gif'])
    expect((await send(`/api/picture?${new URLSearchParams({ page: 'trap', target })}`)).status).toBe(404);
  expect((await send('/..%2Fapp.ts')).status).toBe(404);
  expect([vault.snapshot(), other.snapshot()]).toEqual(before);
});

test('only the offered operations can be called, and bad input is named', async () => {
  const { send } = await serve(await makeShop());
  for (const name of ['release', 'export', 'serve', 'init', 'key', 'constructor'])
    expect((await send(`/api/${name}`, {})).status).toBe(404);
  expect((await send('/api/search', '{broken')).json().error.message).toBe('The body must be a JSON object.');
  expect((await send('/api/page', { path: 'x', asOf: 'soon' })).json().error.message).toContain(
    'asOf must be a real date',
  );
  expect((await send('/api/session', {})).headers['content-security-policy']).toContain("default-src 'none'");
});

test('a shared server is read-only, and shows neither sources nor secrets whatever is asked', async () => {
  const vault = await makeShop();
  const before = vault.snapshot();
  vault.write({ 'raw/unread.md': 'Not ingested.' });
  const [secret] = (await vault.wiki.search({ query: 'Zebracorp', private: true })).results;
  const { send } = await serve(vault, SHARED);
  const calls = {
    session: {},
    home: {},
    pages: {},
    graph: {},
    rulings: {},
    suggestions: { typed: 'million' },
    evidence: { question: 'Who buys the Checkout API for million euros?' },
    search: { query: 'million', literal: true },
    page: { path: TOPIC_PAGE },
  };
  for (const [name, input] of Object.entries(calls)) {
    const reply = await send(`/api/${name}`, { ...input, private: true });
    expect(reply.status, name).toBe(200);
    expect(reply.text, name).not.toMatch(new RegExp(`Zebracorp|deal|unread|${secret?.slug}`));
  }
  for (const path of [secret?.path, 'raw/private/deal.md', 'raw/plan.md'])
    expect((await send('/api/page', { path, private: true })).status).toBe(404);
  expect((await send('/api/picture?page=concept-queue&target=chart.gif')).status).toBe(404);
  const [{ ref }] = (await send('/api/claims', {})).json().claims;
  expect((await send('/api/grounds', { claim: ref })).json().support[0].passages).toMatchObject([
    { before: '', after: '' },
  ]);
  const [{ id }] = (await send('/api/history', {})).json().changes;
  for (const [path, body] of [
    ['history', { id }],
    ['confirm', CONFIRM],
    ['upload?name=a.md', 'Text.'],
  ] as const)
    expect((await send(`/api/${path}`, body)).status).toBe(403);
  expect(vault.snapshot(['raw/unread.md'])).toEqual(before);
});

test('a team that may write can undo its own changes, and not those of the owner', async () => {
  const vault = await makeShop();
  const { send } = await serve(vault, { ...SHARED, write: true });
  const [owners] = (await vault.wiki.history()).changes;
  for (const input of [{}, { id: owners?.id }]) expect((await send('/api/undo', input)).status).toBe(403);
  const { change } = (await send('/api/confirm', CONFIRM)).json();
  expect((await send('/api/undo', { id: change })).json().undone).toBe(change);
});

test('a team that may write cannot rule on confidential material, nor have the server fetch from its own machine', async () => {
  const vault = await makeShop();
  const before = vault.snapshot();
  const [secret] = (await vault.wiki.search({ query: 'Zebracorp', private: true })).results;
  const [claim] = (await vault.wiki.why({ target: secret?.slug ?? '', private: true })).claims;
  const { send, port } = await serve(vault, { ...SHARED, write: true });
  for (const target of [
    'raw/private/deal.md',
    secret?.slug,
    claim?.ref,
    claim?.id,
    ` ${claim?.id} `,
    `[[${claim?.id}|x]]`,
  ])
    expect((await send('/api/retract', { target })).status, target).toBe(404);
  expect((await send('/api/confirm', { slugs: [secret?.path] })).status).toBe(404);
  const { failed } = (await send('/api/ingest', { paths: [`http://127.0.0.1:${port}/`] })).json();
  expect(failed[0].reason).toMatch(/private|public|local/);
  expect(vault.snapshot()).toEqual(before);
});

test('the owner sees confidential material only on asking for it', async () => {
  const { send } = await serve(await makeShop());
  const picture = '/api/picture?page=raw/private/deal.md&target=contract.gif';
  expect((await send('/api/page', { path: 'raw/private/deal.md' })).status).toBe(404);
  expect((await send(picture)).status).toBe(404);
  expect((await send('/api/page', { path: 'raw/private/deal.md', private: true })).text).toContain('Zebracorp');
  expect((await send(`${picture}&private=true`)).headers['content-type']).toBe('image/gif');
});

test('a sent file is ingested as one change, and never overwrites a source', async () => {
  const vault = await makeShop();
  const { send } = await serve(vault);
  const before = vault.snapshot(['log.md']);
  const { ingested, change } = (
    await send('/api/upload?name=plan.md', 'Redis is the store that keeps baskets.')
  ).json();
  expect(ingested).toMatchObject([{ raw: 'raw/plan 2.md' }]);
  await send('/api/undo', { id: change });
  expect(vault.snapshot(['log.md'])).toEqual(before);
  for (const [name, body] of [
    ['tool.exe', 'MZ'],
    ['empty.md', ''],
  ])
    expect((await send(`/api/upload?name=${name}`, body)).status).toBe(400);
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

test('an MCP client reads over HTTP, without raw text or secrets, and writes only where that is allowed', async () => {
  const vault = await makeShop();
  const reader = await (await serve(vault)).connect();
  const said = async (name: string, given: Record<string, unknown>) =>
    JSON.stringify(await reader.callTool({ name, arguments: given }));
  expect(await said('wiki_recall', { question: 'What is the latency budget?' })).toContain('200 ms');
  expect(await said('wiki_recall', { question: 'Who buys it for million euros?' })).not.toContain('Zebracorp');
  expect(await said('wiki_read_page', { slug: 'raw/plan.md' })).toContain('"isError":true');
  const writer = await (await serve(vault, { write: true })).connect();
  const mayWrite = async (client: Client) =>
    (await client.listTools()).tools.some(({ name }) => name === 'wiki_submit');
  expect([await mayWrite(reader), await mayWrite(writer)]).toEqual([false, true]);
});

test('a port that was asked for and is taken is an error that says so', async () => {
  const vault = await makeVault();
  const { port } = await serve(vault);
  await expect(vault.wiki.serve({ port })).rejects.toThrow('another program uses it');
});
