import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type ClientName, runClient } from '../../test/clients/sandbox.js';
import { inOrder, type Script, type ToolCall, type Turn } from '../../test/clients/scripted-model.js';
import { makeVault, type TestVault } from '../../test/vault.js';
import { skillFiles } from './texts.js';

const FACT = 'The latency budget of the Checkout API is 300 ms.';
const SECRET = 'The zebra earns 9000.';
const SCHEMA_HEADING = 'This vault is kept by llmwiki';
const SKILLS = Object.keys(skillFiles('')).map((path) => path.split('/')[2]);
const QUESTION = { question: 'what is the latency budget?' };
const CLAUDE = ['-p', 'Go on', '--output-format', 'stream-json', '--verbose'];
const CODEX = ['exec', '--skip-git-repo-check', '--ephemeral', 'Go on'];
const GEMINI = ['-m', 'gemini-2.5-flash', '-p', 'Go on'];
const OPENCODE = ['run', 'Go on'];

async function filledVault(files: Record<string, string> = {}): Promise<TestVault> {
  const vault = await makeVault({ 'raw/private/pay.md': SECRET, ...files });
  await vault.learn('plan', '2026-01-12', [FACT]);
  return vault;
}

const call = (name: string, input: object): ToolCall => ({ name, input });
const bash = (command: string) => call('Bash', { command });
const lastResults = (turns: Turn[]) => turns.at(-1)?.results ?? [];

test.each<[ClientName, string[], Omit<ToolCall, 'input'>]>([
  ['claude', CLAUDE, { name: 'mcp__llmwiki__wiki_recall' }],
  ['codex', CODEX, { namespace: 'mcp__llmwiki', name: 'wiki_recall' }],
  ['gemini', GEMINI, { name: 'mcp_llmwiki_wiki_recall' }],
  ['opencode', OPENCODE, { name: 'llmwiki_wiki_recall' }],
])('%s loads the schema and the skills, and reaches wiki_recall', async (client, args, tool) => {
  const vault = await filledVault();
  const before = vault.snapshot();
  const { turns } = await runClient(client, vault.root, args, inOrder({ ...tool, input: QUESTION }));
  for (const text of [SCHEMA_HEADING, ...SKILLS]) expect(turns[0]?.text).toContain(text);
  expect(lastResults(turns)).toEqual([expect.stringContaining(FACT)]);
  expect(vault.snapshot()).toMatchObject(before);
});

/** Plays the steps of the wiki-ingest skill, and of the agent that it starts. */
function ingestScript(prefix: string, tools: string): Script {
  const main = inOrder(
    call('Skill', { skill: `${prefix}wiki-ingest` }),
    bash('llmwiki add'),
    bash('llmwiki tasks --kind extract --limit 0'),
    call('Agent', {
      description: 'Ingest',
      prompt: 'One task',
      subagent_type: `${prefix}wiki-ingestor`,
      run_in_background: false,
    }),
    bash('llmwiki ingest'),
    bash('llmwiki status'),
  );
  const answer = JSON.stringify({
    summary: 'A plan.',
    topics: [{ name: 'Checkout API', type: 'entity', aliases: [], definition: 'It takes orders.' }],
    claims: [{ text: FACT, topics: ['Checkout API'], quotes: [FACT] }],
  });
  return (turn) => {
    if (!turn.text.includes('You answer tasks of kind `extract`')) return main(turn);
    const id = /"id":"([^"]+)"/.exec(turn.results[0] ?? '')?.[1];
    return inOrder(call(`${tools}wiki_tasks`, { kind: 'extract' }), call(`${tools}wiki_submit`, { id, answer }))(turn);
  };
}

function expectIngest(vault: TestVault, turns: Turn[], tools: string): void {
  expect(turns[0]?.text).toContain('New or changed sources: 1');
  expect(turns[1]?.text).toContain('Do not read a source yourself');
  const agent = turns.find((turn) => !turn.tools.includes('Bash'));
  expect(agent?.model).toContain('sonnet');
  expect(agent?.tools.filter((name) => name !== 'DeferredToolPlaceholder').toSorted()).toEqual([
    `${tools}wiki_submit`,
    `${tools}wiki_tasks`,
  ]);
  expect(vault.page('source-plan')).toContain('extracted_by: agent');
  expect(vault.page('entity-checkout-api')).toContain(FACT);
}

describe('Claude Code', () => {
  test('ingests through the skill with no permission to give, and its agent has two tools', async () => {
    const vault = await makeVault({ 'raw/plan.md': FACT });
    const { turns, output } = await runClient(
      'claude',
      vault.root,
      [...CLAUDE, '--model', 'opus'],
      ingestScript('', 'mcp__llmwiki__'),
    );
    expectIngest(vault, turns, 'mcp__llmwiki__');
    expect(output).toContain('"permission_denials":[]');
  });

  test('is refused an edit of a raw body, may edit its properties, and has its page edits dated', async () => {
    const page = 'wiki/L3-semantic/concept-tea.md';
    const vault = await filledVault({ [page]: '---\nupdated: 2020-01-01\n---\nTea.\n' });
    const [source, tea] = ['raw/plan.md', page].map((path) => ({ file_path: join(vault.root, path) }));
    const script = inOrder(
      call('Read', source),
      call('Edit', { ...source, old_string: '300 ms', new_string: '200 ms' }),
      call('Edit', { ...source, old_string: 'published:', new_string: 'tags: [api]\npublished:' }),
      call('Read', tea),
      call('Edit', { ...tea, old_string: 'Tea.', new_string: 'Green tea.' }),
    );
    const { turns } = await runClient('claude', vault.root, [...CLAUDE, '--permission-mode', 'acceptEdits'], script);
    expect(lastResults(turns)[1]).toContain('raw/plan.md is an ingested source');
    expect(vault.read('raw/plan.md')).toMatch(/tags: \[api\][\s\S]*300 ms/);
    expect(vault.read(page)).toMatch(/^---\nupdated: (?!2020).*\nlast_confirmed: 2020-01-01\n---\nGreen tea/);
  });

  test('cannot open confidential files, and must ask even where the person allows every llmwiki command', async () => {
    const vault = await filledVault({ 'raw/marked.md': `---\nsensitivity: confidential\n---\n${SECRET} Twice.` });
    await vault.wiki.ingest();
    const record = Object.keys(vault.snapshot()).find((path) => path.includes('source-private-')) as string;
    const refused = [
      ...['raw/private/pay.md', 'raw/marked.md', record].map((path) =>
        call('Read', { file_path: join(vault.root, path) }),
      ),
      bash('cat raw/private/pay.md'),
      bash('llmwiki recall zebra --private'),
      bash('llmwiki release raw/private/pay.md'),
      bash('llmwiki --root . release raw/private/pay.md'),
      bash('llmwiki transcribe --backend openai --input a.wav --confirm-upload'),
    ];
    const script = inOrder(...refused, bash('llmwiki recall "the latency budget of the release"'));
    const { turns, output } = await runClient(
      'claude',
      vault.root,
      [...CLAUDE, '--allowedTools', 'Bash(llmwiki *)'],
      script,
    );
    const denial = expect.stringMatching(/denied|permission|approval|confidential, so/i);
    expect(lastResults(turns)).toEqual([...refused.map(() => denial), expect.stringContaining(FACT)]);
    expect(output).not.toContain(SECRET);
  });

  test("reads the schema beside a person's own CLAUDE.md", async () => {
    const vault = await makeVault({ 'CLAUDE.md': 'My own rule.' });
    const { turns } = await runClient('claude', vault.root, CLAUDE);
    for (const text of ['My own rule.', SCHEMA_HEADING, 'What I am learning']) expect(turns[0]?.text).toContain(text);
  });

  test('validates the plugin, its marketplace and what init wrote', async () => {
    const vault = await makeVault();
    for (const folder of [resolve('plugin'), resolve('.claude-plugin/marketplace.json'), '.claude']) {
      const { output } = await runClient('claude', vault.root, ['plugin', 'validate', folder, '--strict']);
      expect(output).toContain('Validation passed');
    }
  });

  test('asks through the plugin before a release or --private', async () => {
    const vault = await filledVault();
    vault.write({ '.claude': null, '.mcp.json': null });
    const lines = ['release raw/private/pay.md', 'recall zebra --private', 'recall "the latency budget"'];
    const script = inOrder(...lines.map((line) => call('Bash', { command: `llmwiki ${line}` })));
    const args = [...CLAUDE, '--plugin-dir', resolve('plugin'), '--allowedTools', 'Bash(llmwiki *)'];
    const { turns } = await runClient('claude', vault.root, args, script);
    const asked = expect.stringContaining('only you may allow');
    expect(lastResults(turns)).toEqual([asked, asked, expect.stringContaining(FACT)]);
    expect(vault.has('raw/private/pay.md')).toBe(true);
  });

  test('ingests through the plugin in a vault that has none of those files', async () => {
    const vault = await makeVault({ 'raw/plan.md': FACT });
    vault.write({ '.claude': null, '.mcp.json': null });
    const server = 'mcp__plugin_llmwiki_llmwiki';
    const args = [...CLAUDE, '--plugin-dir', resolve('plugin'), '--allowedTools', server, 'Skill', 'Bash(llmwiki *)'];
    const { turns } = await runClient('claude', vault.root, args, ingestScript('llmwiki:', `${server}__`));
    expectIngest(vault, turns, `${server}__`);
  });
});

test.each<[ClientName, string[], (path: string) => ToolCall]>([
  ['opencode', OPENCODE, (filePath) => call('read', { filePath })],
  ['gemini', GEMINI, (file_path) => call('read_file', { file_path })],
])('%s reads a source and not a confidential one', async (client, args, read) => {
  const vault = await filledVault();
  const script = inOrder(...['raw/plan.md', 'raw/private/pay.md'].map((path) => read(join(vault.root, path))));
  const { turns } = await runClient(client, vault.root, args, script);
  expect(lastResults(turns)).toEqual([expect.stringContaining(FACT), expect.not.stringContaining(SECRET)]);
});

test('OpenCode and Codex ask before a release', async () => {
  const vault = await filledVault();
  const command = 'llmwiki release raw/private/pay.md';
  const openCode = await runClient(
    'opencode',
    vault.root,
    OPENCODE,
    inOrder(call('bash', { command, description: 'Release' })),
  );
  expect(openCode.output).toMatch(/permission requested: bash/);
  const check = ['execpolicy', 'check', '--rules', '.codex/rules/llmwiki.rules', ...command.split(' ')];
  expect((await runClient('codex', vault.root, check)).output).toContain('"decision":"prompt"');
});

test.each<[ClientName, string[], ToolCall]>([
  ['claude', CLAUDE, bash('llmwiki status')],
  ['codex', CODEX, call('exec_command', { cmd: 'llmwiki status', login: false })],
  [
    'gemini',
    [...GEMINI, '--allowed-tools', 'run_shell_command'],
    call('run_shell_command', { command: 'llmwiki status' }),
  ],
  ['opencode', OPENCODE, call('bash', { command: 'llmwiki status', description: 'Status' })],
])('a command that %s runs names no confidential file', async (client, args, status) => {
  const vault = await makeVault({ 'raw/news.md': 'Some news.', 'raw/private/pay.md': SECRET });
  const [result] = lastResults((await runClient(client, vault.root, args, inOrder(status))).turns);
  expect(result).toContain('raw/news.md');
  expect(result).not.toContain('pay.md');
});
