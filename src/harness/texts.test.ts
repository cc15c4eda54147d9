import { cpSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, makeVault, TestVault } from '../../test/vault.js';
import { TASK_KINDS } from '../tasks/kinds.js';
import { SERVER } from './clients.js';
import outside from './texts/outside.md';
import schema from './texts/schema.md';
import { agentFiles, skillFiles } from './texts.js';

const FILES = { ...agentFiles(''), ...skillFiles('') };
const ALL = [...Object.values(FILES), schema, outside].join('\n');
const ANSWER = JSON.stringify({ summary: 'Some news.', topics: [], claims: [] });
/** These exit with 1 where they find something, such as a program that is not installed. */
const CHECKS = /^(?:doctor|transcribe --check)$/;

function quoted(pattern: RegExp): string[] {
  return [...new Set([...ALL.matchAll(pattern)].map((match) => match[1] as string))];
}

/** A vault with something for every command, and the value that each of the texts' placeholders has in it. */
async function stage(): Promise<{ vault: TestVault; values: Record<string, string | undefined> }> {
  const vault = await makeVault({
    'raw/assets/talk.m4a': 'sound',
    'raw/meetings/transcripts/talk.transcript.md':
      '---\ntype: transcript\nsource_audio: raw/assets/talk.m4a\n---\n**[00:05]** We decided to cache the prices.\n',
    'article.md': 'The price cache holds 500 entries.',
  });
  await vault.learn('plan', '2026-01-12', [{ text: 'The team will measure the latency budget.', kind: 'action' }]);
  await vault.learn('audit', '2026-01-12', ['The queue of orders has 2 replicas.'], 'Order queue');
  await vault.learn('memo', '2026-01-12', ['The queue of orders has 3 replicas.'], 'Order queue');
  await vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[])
      .filter((pair) => !JSON.stringify(pair).includes('latency'))
      .map(({ id }) => ({ id, verdict: 'contradicts' })),
  }));
  const { change } = await vault.wiki.note({ text: 'The cache is cold on Mondays.' });
  vault.write({ 'raw/news.md': 'Some news.' });
  const claimOf = (slug: string) => /\^(\w+)$/m.exec(vault.page(slug))?.[1];
  const values = {
    QUESTION: 'how many replicas has the queue of orders?',
    TEXT: 'The latency budget is measured weekly.',
    DATE: '2026-02-01',
    PATH: 'article.md',
    RECORDING: 'raw/assets/talk.m4a',
    SLUG: 'entity-order-queue',
    OLD: 'entity-order-queue',
    NEW: 'entity-checkout-api',
    NAME: 'entity-order-line',
    SOURCE: 'source-plan',
    ACTION: claimOf('source-plan'),
    CLAIM: claimOf('source-audit'),
    ITEM: /\^(r\w+)-all/.exec(vault.read('_workspace/needs-confirm.md'))?.[1],
    CHOICE: 'all',
    CHANGE: change ?? undefined,
    KIND: 'extract',
    TASK_ID: (await vault.wiki.tasks({ kind: 'extract' })).tasks[0]?.id,
  };
  return { vault, values };
}

let staged: ReturnType<typeof stage> | undefined;

test.each(quoted(/`llmwiki ([^`]+)`/g))('`llmwiki %s` works as it is quoted', async (line) => {
  staged ??= stage();
  const { vault: original, values } = await staged;
  const vault = new TestVault();
  cpSync(original.root, vault.root, { recursive: true });
  const words = line.split(' ').map((word) => {
    const placeholder = /^"?([A-Z_]+)"?$/.exec(word)?.[1];
    if (placeholder) expect(values[placeholder], placeholder).toBeDefined();
    return placeholder ? (values[placeholder] as string) : word;
  });
  const { status, stdout, stderr } = vault.cli(words, { input: ANSWER });
  expect(stderr).not.toContain('llmwiki:');
  expect(stdout).not.toBe('');
  expect(CHECKS.test(line) ? [0, 1] : [0], stdout).toContain(status);
});

test('every tool that a text names is offered by the server that init registers', async () => {
  const vault = await makeVault();
  const client = new Client({ name: 'test', version: '1' });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...SERVER.args], cwd: vault.root, env }),
  );
  onTestFinished(() => client.close());
  const offered = (await client.listTools()).tools.map(({ name }) => name);
  expect(offered).toEqual(expect.arrayContaining(quoted(/(wiki_[a-z]\w*)/g)));
});

test('every skill, agent and kind of task that a text names exists', () => {
  const names = Object.values(FILES).map((text) => /^name: (.+)/m.exec(text)?.[1]);
  expect(names).toEqual(expect.arrayContaining(quoted(/`((?:wiki|meeting|weekly)-[a-z]+)`/g)));
  expect(TASK_KINDS.map(({ kind }) => kind)).toEqual(expect.arrayContaining(quoted(/of kind `(\w+)`/g)));
});
