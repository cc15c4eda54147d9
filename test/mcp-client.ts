import { resolve } from 'node:path';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

/** The built server. `npm test` builds it first. */
export const MCP = resolve('dist/mcp.js');

interface Start {
  command?: string;
  env?: Record<string, string>;
  options?: ClientOptions;
}

/** Starts a server in a process of its own, behind the official client. */
export async function startServer(args: string[], { command = process.execPath, env, options }: Start = {}) {
  const environment = { ...(process.env as Record<string, string>), ...env };
  const transport = new StdioClientTransport({ command, args, env: environment, stderr: 'pipe' });
  let log = '';
  transport.stderr?.on('data', (data) => {
    log += data;
  });
  const client = new Client({ name: 'test', version: '1' }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());

  const call = async (name: string, input: Record<string, unknown> = {}) => {
    const { content, isError, structuredContent } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    return { text, isError: isError === true, structuredContent };
  };
  /** The text of a call that must succeed. */
  const text = async (name: string, input?: Record<string, unknown>) => {
    const reply = await call(name, input);
    if (reply.isError) throw new Error(`${name} failed: ${reply.text}`);
    return reply.text;
  };
  /** All that the reading tools say, errors included, for some words and some names of pages. */
  const everything = async (words: string, names: string[]) => {
    const replies = await Promise.all([
      call('wiki_recall', { question: words, private: true }),
      call('wiki_search', { terms: words, top: 50, private: true }),
      call('wiki_expand', { terms: words, max: 50 }),
      call('wiki_pack', { slugs: names }),
      ...names.map((slug) => call('wiki_read_page', { slug, private: true })),
    ]);
    return JSON.stringify(replies);
  };
  return { client, call, text, everything, log: () => log };
}

export function serve(vault: { root: string }, flags: string[] = [], start?: Start) {
  return startServer([MCP, '--root', vault.root, ...flags], start);
}

/** A few pages as the harness writes them. */
export const HARNESS_PAGES = {
  'wiki/L3-semantic/concept-tea.md': [
    '---\ntype: concept\ntitle: Tea\naliases: [chai]\nconfidence: 0.6\n---',
    '- claim:: Tea has caffeine.',
    '## 관계',
    '- uses :: [[entity-kettle]] (sources: 2, confidence: 0.85)\n',
  ].join('\n'),
  'wiki/L3-semantic/entity-kettle.md':
    '---\ntype: entity\n---\nA kettle boils water.\n\n## Care\nDescale it monthly.\n',
  'wiki/L3-semantic/fact-cup.md': '---\ntype: fact\n---\n- A cup holds 200 ml.\n- A mug holds 350 ml.\n',
  'wiki/moc/drinks-moc.md': '---\ntype: moc\n---\n- [[concept-tea]]\n- [[fact-cup]]\n',
};
