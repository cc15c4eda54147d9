import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** An MCP server in a process of its own, behind the official client. */
export interface Server {
  call(tool: string, input: Record<string, unknown>): Promise<string>;
  /** The most memory that it has held on Linux, and elsewhere what it holds now. */
  megabytes(): number;
  close(): Promise<void>;
}

export async function startServer(script: string, root: string, flags: string[] = []): Promise<Server> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [script, '--root', root, ...flags],
    env: process.env as Record<string, string>,
    stderr: 'ignore',
  });
  const client = new Client({ name: 'llmwiki-bench', version: '1' });
  await client.connect(transport);
  return {
    async call(name, input): Promise<string> {
      const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 300_000 });
      const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('\n');
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    megabytes(): number {
      const kilobytes =
        process.platform === 'linux'
          ? /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, 'utf8'))?.[1]
          : execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)], { encoding: 'utf8' });
      return Number(kilobytes) / 1024;
    },
    close: () => client.close(),
  };
}
