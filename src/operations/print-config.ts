import { fileURLToPath } from 'node:url';
import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { choice, flag, text } from './inputs.js';
import { reading } from './operation.js';

/** How a client starts the server. */
export interface Launch {
  name: string;
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Registration extends Launch {
  client: string;
  /** What to do with `config`. */
  where: string;
  /** A command line, or the text for a settings file. */
  config: string;
}

interface Client {
  where: string;
  config(launch: Launch, isWindows: boolean): string;
}

function shellWord(word: string, isWindows: boolean): string {
  if (!isWindows) return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  // No way of quoting keeps these plain in both cmd.exe and PowerShell.
  const special = /[%!"$`\r\n]/.exec(word)?.[0];
  if (special) {
    throw new WikiError(
      'usage',
      `A Windows shell would change the ${JSON.stringify(special)} in ${word}.`,
      "Rename the folder, or put the values that `--client cursor` prints into the client's settings file.",
    );
  }
  // A backslash before the closing quote would escape it.
  return /^[\w:\\/-]+$/.test(word) ? word : `"${word.replace(/\\+$/, '$&$&')}"`;
}

function addCommand(...start: string[]): Client {
  return {
    where: 'Run this in a terminal',
    config({ name, command, args, env = {} }, isWindows): string {
      const settings = Object.entries(env).map(([key, value]) => `${key}=${value}`);
      // Claude Code's --env takes every word up to the next flag, and agy wants its flags before the name.
      const flagged = (option: string): string[] => settings.flatMap((setting) => [option, setting]);
      const words = start[0] === 'agy' ? [...flagged('-e'), name] : [name, ...flagged('--env')];
      return [...start, ...words, '--', command, ...args].map((word) => shellWord(word, isWindows)).join(' ');
    },
  };
}

function settingsFile(
  file: string,
  key = 'mcpServers',
  entry = (launch: Omit<Launch, 'name'>): object => launch,
): Client {
  return {
    where: `Merge this into ${file}`,
    config: ({ name, ...launch }) => JSON.stringify({ [key]: { [name]: entry(launch) } }, null, 2),
  };
}

const CLIENTS = {
  'claude-code': addCommand('claude', 'mcp', 'add', '--scope', 'user'),
  codex: addCommand('codex', 'mcp', 'add'),
  gemini: settingsFile('~/.gemini/settings.json'),
  agy: addCommand('agy', 'mcp', 'add'),
  cursor: settingsFile('~/.cursor/mcp.json'),
  windsurf: settingsFile('~/.config/devin/mcp_config.json (for Cascade, ~/.codeium/windsurf/mcp_config.json)'),
  'claude-desktop': settingsFile('claude_desktop_config.json'),
  vscode: settingsFile('.vscode/mcp.json', 'servers', (launch) => ({ type: 'stdio', ...launch })),
  opencode: settingsFile('opencode.json', 'mcp', ({ command, args, env }) => ({
    type: 'local',
    command: [command, ...args],
    environment: env,
  })),
} satisfies Record<string, Client>;

export default reading({
  summary: 'Print what registers the MCP server with a client',
  group: 'Set up',
  examples: ['print-config --client claude-code', 'print-config --client claude-desktop --write'],
  input: {
    client: choice('The client', Object.keys(CLIENTS) as (keyof typeof CLIENTS)[]),
    name: v.optional(
      v.pipe(
        text("The server's name in the client (default llmwiki)"),
        v.regex(/^[A-Za-z][\w-]{0,63}$/, 'must be a letter and up to 63 letters, digits, - or _'),
      ),
    ),
    write: flag('Let the client keep the wiki'),
    raw: flag('Let the client read the text of sources'),
    windows: flag('Quote for Windows, and pass the root in the environment (the default on Windows)'),
    global: flag('Changes nothing, since the installed program is always the one named'),
  },
  async run({ client, name = 'llmwiki', write, raw, windows }, { vault }): Promise<Registration> {
    const isWindows = windows ?? process.platform === 'win32';
    const launch: Launch = {
      name,
      // A desktop client has no shell's PATH, and a bare name given to npx could run a stranger's package.
      command: process.execPath,
      args: [
        // The build puts every chunk in one folder with the entry points.
        fileURLToPath(new URL('mcp.js', import.meta.url)),
        ...(isWindows ? [] : ['--root', vault.root]),
        ...(vault.pages === (vault.settings.pages ?? 'wiki') ? [] : ['--pages', vault.pages || '.']),
        ...(write ? ['--write'] : []),
        ...(raw ? ['--raw'] : []),
      ],
      env: isWindows ? { LLMWIKI_ROOT: vault.root } : undefined,
    };
    return { client, ...launch, where: CLIENTS[client].where, config: CLIENTS[client].config(launch, isWindows) };
  },
  text: ({ where, config }) => `# ${where}\n${config}`,
});
