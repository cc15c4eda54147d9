import { setFlagsFromString } from 'node:v8';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Workspace } from '../wiki/workspace.js';
import { debug } from './debug.js';
import { createMcpServer, type McpOptions } from './server.js';

/** Starts to serve on standard input and output. The process ends when the client closes its end. */
export function serveOverStdio(workspace: Workspace, options: McpOptions): void {
  // Every open agent runs a server, and on a large machine V8 lets a heap grow fourfold before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  // The message of a protocol error can quote the request.
  serveStdio(() => createMcpServer(workspace, options), { onerror: (error) => debug(`protocol ${error.name}`) });
  debug('ready');
}
