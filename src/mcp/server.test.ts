import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { HARNESS_PAGES, MCP, serve, startServer } from '../../test/mcp-client.js';
import { CLI, makeVault } from '../../test/vault.js';

const TEA = HARNESS_PAGES['wiki/L3-semantic/concept-tea.md'];
const harnessVault = (more = {}) => makeVault({ ...HARNESS_PAGES, ...more }, { bare: true });

test('lists five short read-only tools, in the schema words that every client takes', async () => {
  const { client } = await serve(await harnessVault());
  const { tools } = await client.listTools();
  expect(client.getServerVersion()?.name).toBe('llmwiki');
  expect(Object.fromEntries(tools.map((tool) => [tool.name, Object.keys(tool.inputSchema.properties ?? {})]))).toEqual({
    wiki_recall: ['question', 'also', 'budget', 'as_of'],
    wiki_expand: ['terms', 'max', 'top_seed', 'rerank'],
    wiki_pack: ['slugs'],
    wiki_read_page: ['slug', 'section'],
    wiki_search: ['terms', 'top'],
  });
  expect(JSON.stringify(tools).length).toBeLessThan(3500);
  for (const { annotations, inputSchema, outputSchema } of tools) {
    expect(annotations).toEqual({
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    });
    expect(outputSchema).toBeUndefined();
    for (const key of Object.values(inputSchema.properties ?? {}).flatMap((input) => Object.keys(input as object)))
      expect(['type', 'description', 'items', 'minimum', 'maximum']).toContain(key);
  }
});

test('answers a question in one call, and as of a day', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The Checkout API latency budget is 300 ms.']);
  await vault.learn('review', '2026-05-02', ['The Checkout API latency budget is 200 ms.']);
  const { text } = await startServer([CLI, 'mcp', '--root', vault.root]);
  const question = 'What is the latency budget?';
  expect(await text('wiki_recall', { question })).toContain('200 ms');
  const earlier = await text('wiki_recall', { question, as_of: '2026-02-01' });
  expect(earlier).toContain('300 ms');
  expect(earlier).not.toContain('200 ms');
  expect(await text('wiki_recall', { question: '지연 예산은?', also: question, budget: '400' })).toContain('200 ms');
  expect(await text('wiki_recall', { question: 'Who bred the zebra?' })).toContain('not in the wiki');
});

test('speaks the protocol that has no handshake, too', async () => {
  const options = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const { client, text } = await serve(await harnessVault(), [], { options });
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(await text('wiki_recall', { question: 'Does tea have caffeine?' })).toContain('Tea has caffeine.');
});

test("gives the harness's rows", async () => {
  const { text, call } = await serve(await harnessVault());
  expect(await text('wiki_search', { terms: ['caffeine', 'zebra'] })).toBe('1/1\tconcept-tea\tconcept');
  expect(await text('wiki_search', { terms: ['zz', 'yy'] })).toBe('no matches for: zz yy');
  expect((await text('wiki_expand', { terms: ['caffeine'], max: 6 })).split('\n')).toEqual([
    'seed\t100\tconcept-tea\tconcept',
    '1hop\t1\tentity-kettle\tentity',
    'moc\t1\tfact-cup\tfact',
    'suggested_next: answer',
  ]);
  expect(await text('wiki_expand', { terms: ['caffeine'], rerank: 1 })).toMatch(
    /^seed\t\d+\.\d\tconcept-tea\tconcept\nsuggested_next: wiki_pack$/,
  );
  expect(await text('wiki_expand', { terms: ['zz'] })).toBe('no lexical seed for: zz\nsuggested_next: wiki_read_page');
  expect((await text('wiki_pack', { slugs: ['concept-tea', 'nope'] })).split('\n')).toEqual([
    '## concept-tea  [concept · conf 0.6 · active]',
    '- Tea has caffeine.',
    '- 관계) uses :: [[entity-kettle]] (sources: 2, confidence: 0.85)',
    '',
    '## nope',
    '(없음)',
  ]);
  expect(await text('wiki_read_page', { slug: 'entity-kettle', section: 'care' })).toBe('## Care\nDescale it monthly.');
  expect(await call('wiki_read_page', { slug: 'nope' })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^page not found: nope$/m),
  });
});

test('takes arguments as models send them', async () => {
  const { text } = await serve(await harnessVault({ 'wiki/c#-notes.md': 'Sharp.', 'wiki/c.md': 'Plain.' }));
  const rows = await text('wiki_expand', { terms: ['tea', 'cup'], max: 3, top_seed: 1 });
  for (const terms of [' tea  cup ', '["tea", "cup"]', ['tea', ' ', 'cup']])
    expect(await text('wiki_expand', { terms, max: '3', top_seed: 1, rerank: null, wait_for_previous: true })).toBe(
      rows,
    );
  const packed = await text('wiki_pack', { slugs: ['concept-tea', 'fact-cup'] });
  for (const slugs of ['concept-tea, fact-cup', '[[concept-tea|green tea]] fact-cup.md'])
    expect(await text('wiki_pack', { slugs })).toBe(packed);
  for (const slug of ['chai', '[[concept-tea|Tea]]', 'concept-tea#gone', 'concept-tea.md', 'wiki/old/concept-tea.md'])
    expect(await text('wiki_read_page', { slug, section: '' })).toBe(TEA);
  expect(await text('wiki_read_page', { slug: 'c#-notes' })).toBe('Sharp.');
});

test('answers a malformed call with its cause, and lives on', async () => {
  const { call, text } = await serve(await harnessVault());
  const malformed: [string, Record<string, unknown>, string][] = [
    ['wiki_recall', {}, 'question is missing'],
    ['wiki_recall', { question: ' ' }, 'question is empty'],
    ['wiki_recall', { question: { a: 1 } }, 'question must be text'],
    ['wiki_recall', { question: 'tea '.repeat(100_000) }, 'longer than the limit'],
    ['wiki_recall', { question: 'tea', as_of: '2026-02-30' }, 'as_of must be a real date'],
    ['wiki_expand', { terms: 'tea', top_seed: 21 }, 'top_seed must be a whole number from 1 to 20'],
    ['wiki_expand', { terms: [] }, 'terms is empty'],
    ['wiki_search', { terms: 'a b c d e f g h i j k' }, 'at most 10 keywords'],
    ['wiki_search', { terms: ['x'.repeat(65)] }, 'at most 64 characters'],
    ['wiki_search', { terms: 'tea', top: 2.5 }, 'top must be a whole number'],
    ['wiki_pack', { slugs: Array(31).fill('a') }, 'at most 30 slugs'],
    ['wiki_read_page', { slug: 7 }, 'slug must be text'],
  ];
  for (const [name, input, cause] of malformed)
    expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  await expect(call('wiki_submit')).rejects.toThrow('not found');
  expect(await text('wiki_read_page', { slug: 'chai' })).toBe(TEA);
});

test('lives through lines that are no requests, and ends when its input does', async () => {
  const server = spawn(process.execPath, [MCP, '--root', (await harnessVault()).root]);
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  server.stdin.write(`not JSON\n[]\n{"jsonrpc":"2.0"}\n${request}\n`);
  let reply: unknown;
  for await (const line of createInterface(server.stdout)) {
    reply = JSON.parse(line);
    if (line.includes('"id":1')) break;
  }
  server.stdin.end();
  expect(reply).toMatchObject({ result: { serverInfo: { name: 'llmwiki' } } });
  expect(await once(server, 'exit')).toEqual([0, null]);
});

test('cuts a reply at 200 KiB between characters, and still says that the page is stale', async () => {
  const long = `---\nstatus: stale\n---\n${'차 한 잔 🍵\n\n'.repeat(20_000)}`;
  const { text } = await serve(await harnessVault({ 'wiki/long.md': long }));
  const reply = await text('wiki_read_page', { slug: 'long' });
  expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(200 * 1024);
  expect(Buffer.byteLength(reply)).toBeGreaterThan(199 * 1024);
  expect(reply).toMatch(/\[truncated at 200 KiB.*\nThis page is stale.*$/);
  expect(reply).not.toMatch(/\p{Surrogate}|\uFFFD/u);
});

test('names the claims of a source page that no longer hold', async () => {
  const vault = await makeVault({
    'wiki/source-plan.md': '---\ntype: source\npublished: 2026-01-12\n---\n- claim:: The budget is 300 ms. ^aaa111\n',
    'wiki/source-review.md':
      '---\ntype: source\npublished: 2026-05-02\n---\n- claim:: The budget is 200 ms. ^bbb222\n' +
      '    - series:: [[source-plan#^aaa111]]\n',
  });
  const { text } = await serve(vault);
  expect(await text('wiki_read_page', { slug: 'source-plan' })).toMatch(/\nNo longer current: The budget is 300 ms\.$/);
  expect(await text('wiki_read_page', { slug: 'source-review' })).toBe(vault.page('source-review'));
});

test('adds structured replies that fit their schemas when asked to', async () => {
  const { client, call } = await serve(await harnessVault(), [], { env: { LLMWIKI_STRUCTURED: '1' } });
  // Once it has the list, the client checks every reply against its tool's schema.
  expect((await client.listTools()).tools.map((tool) => tool.outputSchema?.type)).toEqual(Array(5).fill('object'));
  const expected: [string, Record<string, unknown>, object][] = [
    ['wiki_recall', { question: 'caffeine' }, { found: true }],
    ['wiki_search', { terms: 'caffeine' }, { rows: [{ distinct: 1, total: 1, slug: 'concept-tea' }], matched: 1 }],
    ['wiki_expand', { terms: 'caffeine', max: 1 }, { rows: [{ tier: 'seed', refs: 100 }], suggested_next: 'answer' }],
    ['wiki_pack', { slugs: 'chai nope' }, { pages: [{ claims: ['Tea has caffeine.'] }, { found: false }] }],
    ['wiki_read_page', { slug: 'chai' }, { resolved_from_alias: true, frontmatter: { confidence: '0.6' } }],
  ];
  for (const [name, input, members] of expected) {
    const { text, structuredContent } = await call(name, input);
    expect(structuredContent).toMatchObject({ ...members, text, truncated: false });
  }
});

test('is driven by the Inspector', async () => {
  const { root } = await harnessVault();
  const inspector = resolve('node_modules/@modelcontextprotocol/inspector-cli/build/index.js');
  const inspect = (...args: string[]) => {
    // It looks for its own package.json from the working folder.
    const options = { cwd: dirname(inspector), env: { ...process.env, LLMWIKI_ROOT: root }, encoding: 'utf8' } as const;
    const { stdout, stderr } = spawnSync(process.execPath, [inspector, process.execPath, MCP, ...args], options);
    expect(stderr).not.toContain('Fail');
    return JSON.parse(stdout);
  };
  const call = (name: string, input: string) =>
    inspect('--method', 'tools/call', '--tool-name', name, '--tool-arg', input);
  expect(inspect('--method', 'tools/list').tools).toHaveLength(5);
  for (const [name, input] of [
    ['wiki_recall', 'question=Does tea have caffeine?'],
    ['wiki_search', 'terms=["caffeine"]'],
    ['wiki_expand', 'terms=["caffeine"]'],
    ['wiki_pack', 'slugs=["chai"]'],
    ['wiki_read_page', 'slug=drinks-moc'],
  ] as const)
    expect(call(name, input).content[0].text).toContain('concept-tea');
  expect(call('wiki_search', 'terms=[]').isError).toBe(true);
});
