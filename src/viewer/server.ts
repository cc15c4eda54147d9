import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { systemCode, WikiError } from '../errors.js';
import { createMcpServer } from '../mcp/server.js';
import { causeOf } from '../vault/files.js';
import type { Vault } from '../vault/vault.js';
import { Workspace } from '../wiki/workspace.js';
import { type Access, accessFor, type ServeOptions } from './access.js';
import { createApp } from './app.js';
import { Caller } from './calls.js';

const DEFAULT_PORT = 4747;

export interface RunningServer {
  /** The viewer's address, with the token. */
  url: string;
  mcp: string;
  access: Access;
  close(): void;
}

async function listen(server: Server, host: string, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const isTaken = systemCode(error) === 'EADDRINUSE';
    if (isTaken && port === undefined) return listen(server, host, 0);
    const cause = isTaken ? 'another program uses it' : causeOf(error);
    throw new WikiError(
      'network',
      `Cannot listen on ${host}, port ${port ?? DEFAULT_PORT}: ${cause}.`,
      'Choose another with --host or --port.',
    );
  }
}

/** Serves the viewer and MCP until it is closed. `today` fixes the day, which otherwise follows the clock. */
export async function startServer(vault: Vault, options: ServeOptions, today?: string): Promise<RunningServer> {
  const access = accessFor(options);
  const workspace = new Workspace(vault, { reach: access.viewer.reach, watch: true });
  // On the person's own machine the viewer may see more than an agent does.
  const agents = access.isShared ? workspace : new Workspace(vault, { reach: access.mcp.reach, watch: true });
  const endpoint = createMcpHandler(() => createMcpServer(agents, { write: access.mcp.write }));
  const app = createApp(access, new Caller(workspace, access.viewer, today), (request) => endpoint.fetch(request));
  // The adapter would otherwise replace `Request` and `Response` for the whole program that uses the library.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const port = await listen(server, access.host, options.port);

  const [name = ''] = access.names;
  const origin = `http://${['0.0.0.0', '[::]'].includes(name) ? hostname() : name}:${port}`;
  return {
    url: `${origin}/?token=${access.token}`,
    mcp: `${origin}/mcp?token=${access.token}`,
    access,
    close(): void {
      server.close();
      server.closeAllConnections();
      void endpoint.close();
      workspace.close();
      agents.close();
    },
  };
}
