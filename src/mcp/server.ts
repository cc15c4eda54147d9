import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import * as v from 'valibot';
import { failureOf } from '../errors.js';
import type { Workspace } from '../wiki/workspace.js';
import { readArguments, wireSchema } from './arguments.js';
import { debug } from './debug.js';
import instructions from './instructions.md';
import { READ_TOOLS } from './read-tools.js';
import { Caller, type Reply, type Tool } from './tool.js';
import { WRITE_TOOLS } from './write-tools.js';

export interface McpOptions {
  /** Adds the tools with which an agent keeps the wiki. */
  write?: boolean;
}

type Arguments = Record<string, unknown>;

const MAX_REPLY_BYTES = 200 * 1024;
const CUT_MARKER = '\n… [truncated at 200 KiB: ask for fewer pages, or for one section]';

function bounded({ text, advice }: Reply): { text: string; truncated: boolean } {
  const ending = advice ? `\n${advice}` : '';
  if (Buffer.byteLength(text + ending) <= MAX_REPLY_BYTES) return { text: text + ending, truncated: false };
  const room = new Uint8Array(Math.max(0, MAX_REPLY_BYTES - Buffer.byteLength(CUT_MARKER + ending)));
  const { read } = new TextEncoder().encodeInto(text, room);
  return { text: text.slice(0, read) + CUT_MARKER + ending, truncated: true };
}

/** A schema that is only shown. The SDK's own check would refuse what `readArguments` accepts. */
function advertised(entries: v.ObjectEntries): StandardSchemaWithJSON<Arguments> {
  const schema = (): Arguments => ({ ...wireSchema(entries) });
  return {
    '~standard': {
      version: 1,
      vendor: 'llmwiki',
      validate: (value) => ({ value: value as Arguments }),
      jsonSchema: { input: schema, output: schema },
    },
  };
}

/** An error's cause and advice, with commands named as the tools that an agent has. */
function failure(error: unknown): Reply {
  const { code, message, hint } = failureOf(error);
  const advice = code === 'usage' ? undefined : hint?.replace(/`llmwiki (search|tasks)`/g, 'wiki_$1');
  return { text: message, advice, failed: true };
}

async function callTool(tool: Tool, given: Arguments, caller: Caller, isStructured: boolean): Promise<CallToolResult> {
  const started = performance.now();
  let reply: Reply;
  try {
    reply = await tool.run(readArguments(tool.input, given), caller);
  } catch (error) {
    reply = failure(error);
  }
  const { text, truncated } = bounded(reply);
  debug(`${tool.name} ${reply.failed ? 'failed' : 'ok'} ${(performance.now() - started).toFixed(1)} ms`);
  const content = [{ type: 'text' as const, text }];
  if (reply.failed) return { content, isError: true };
  if (!isStructured) return { content };
  return { content, structuredContent: { ...reply.details, text, truncated } };
}

/**
 * A server for one connection, or for one HTTP request. It is cheap to make, and many can share a workspace. Raw
 * text is served only where the workspace reaches it, and confidential material never.
 */
export function createMcpServer(workspace: Workspace, { write = false }: McpOptions = {}): McpServer {
  const server = new McpServer(
    { name: 'llmwiki', version: process.env.npm_package_version ?? '0.0.0' },
    { instructions: instructions.trim(), capabilities: { tools: { listChanged: false } } },
  );
  for (const tool of write ? [...READ_TOOLS, ...WRITE_TOOLS] : READ_TOOLS) {
    const output = process.env.LLMWIKI_STRUCTURED === '1' ? tool.output : undefined;
    server.registerTool(
      tool.name,
      {
        description: tool.description,
        inputSchema: advertised(tool.input),
        outputSchema: output && advertised({ text: v.string(), ...output, truncated: v.boolean() }),
        _meta: tool.isAlwaysLoaded ? { 'anthropic/alwaysLoad': true } : undefined,
        annotations: {
          readOnlyHint: !tool.writes,
          destructiveHint: false,
          idempotentHint: !tool.writes,
          openWorldHint: tool.callsOut === true,
        },
      },
      (given, context) => callTool(tool, given, new Caller(workspace, context.mcpReq.signal), output !== undefined),
    );
  }
  return server;
}
