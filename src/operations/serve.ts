import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { localDay } from '../memory/dates.js';
import { count, flag, optionalText, texts } from './inputs.js';
import { reading } from './operation.js';

export interface Serving {
  /** The viewer's address, with the token. */
  url: string;
  mcp: string;
  /** Other machines can reach it. */
  shared: boolean;
  writable: { viewer: boolean; mcp: boolean };
}

export default reading({
  summary: 'Serve the web viewer, and MCP over HTTP, until stopped',
  group: 'Find',
  examples: ['serve', 'serve --host 0.0.0.0 --port 8080 --write'],
  input: {
    port: count('The port (default 4747, or a free one if that is taken; 0 takes any)', 0, 65535),
    host: optionalText(
      'The interface to listen on (default 127.0.0.1). Any but loopback is read-only and withholds sources',
    ),
    name: v.optional(texts('A host name by which others reach it, such as that of a proxy. It then counts as shared')),
    write: flag('Allow writing through MCP, and through the viewer of a shared server'),
    readOnly: flag('Allow no writing through the viewer on this machine either'),
    raw: flag('Give out the text of sources through MCP, and through the viewer of a shared server'),
  },
  /** Returns once it listens. The socket keeps the process alive, and the call's signal closes it. */
  async run(options, { vault, today, signal, isRemote }): Promise<Serving> {
    if (isRemote) throw new WikiError('refused', 'A remote caller cannot start a server.');
    const { startServer } = await import('../viewer/server.js');
    const { url, mcp, access, close } = await startServer(vault, options, today === localDay() ? undefined : today);
    if (signal?.aborted) close();
    else signal?.addEventListener('abort', close, { once: true });
    return { url, mcp, shared: access.isShared, writable: { viewer: access.viewer.write, mcp: access.mcp.write } };
  },
  text: ({ url, mcp, shared, writable }) =>
    [
      `Viewer: ${url}${writable.viewer ? '' : '  (read-only)'}`,
      `MCP:    ${mcp}${writable.mcp ? '' : '  (read-only)'}`,
      ...(shared ? ['Anyone with this address can use it, and the connection is not encrypted.'] : []),
      'Press Ctrl+C to stop.',
    ].join('\n'),
});
