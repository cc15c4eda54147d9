import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESS_PAGES, MCP, startServer } from '../../test/mcp-client.js';
import { needsPosix } from '../../test/platform.js';
import { makeVault } from '../../test/vault.js';

function printConfig(root: string, client: string, ...flags: string[]) {
  const args = [MCP, 'print-config', '--client', client, '--root', root, ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return { status, stderr, config: stdout.replace(/^#.*\n/, '').trim() };
}

async function rootNamed(name: string): Promise<string> {
  return join((await makeVault({ [`${name}/wiki/a.md`]: 'A page.' }, { bare: true })).root, name);
}

test('what it prints starts the installed server, with its page folder and flags, and it writes nothing', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  const before = vault.snapshot();
  const flags = ['--name', 'notes', '--pages', 'wiki/L3-semantic', '--write', '--global', '--windows'];
  const { command, args, env } = JSON.parse(printConfig(vault.root, 'claude-desktop', ...flags).config).mcpServers
    .notes;
  expect(vault.snapshot()).toEqual(before);
  expect(env).toEqual({ LLMWIKI_ROOT: vault.root });
  const { client, text } = await startServer(args, { command, env });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('wiki_submit');
  expect(await text('wiki_pack', { slugs: 'chai drinks-moc' })).toMatch(/caffeine[\s\S]*## drinks-moc\n\(없음\)/);
});

test("each settings file has its client's shape", async () => {
  const root = await rootNamed('notes');
  const config = (client: string) => JSON.parse(printConfig(root, client, '--windows').config);
  const launch = { command: process.execPath, args: [MCP], env: { LLMWIKI_ROOT: root } };
  for (const client of ['gemini', 'cursor', 'windsurf'])
    expect(config(client)).toEqual({ mcpServers: { llmwiki: launch } });
  expect(config('vscode')).toEqual({ servers: { llmwiki: { type: 'stdio', ...launch } } });
  expect(config('opencode')).toEqual({
    mcp: { llmwiki: { type: 'local', command: [process.execPath, MCP], environment: launch.env } },
  });
});

test('a shell reads an awkward folder name as one plain word', async (context) => {
  needsPosix(context, 'shell');
  const root = await rootNamed("it's $HOME `pwd` 노트");
  const starts = { 'claude-code': 'claude mcp add --scope user', codex: 'codex mcp add', agy: 'agy mcp add' };
  for (const [client, start] of Object.entries(starts)) {
    const { stdout } = spawnSync('sh', ['-c', `printf '%s\\n' ${printConfig(root, client).config}`], {
      encoding: 'utf8',
    });
    expect(stdout.trim().split('\n')).toEqual([
      ...start.split(' '),
      'llmwiki',
      '--',
      process.execPath,
      MCP,
      '--root',
      root,
    ]);
  }
});

test('for Windows, a command refuses what the shell would expand, and a settings file takes it', async () => {
  const plain = await rootNamed('my notes');
  expect(printConfig(plain, 'codex', '--windows').config).toContain(`llmwiki --env "LLMWIKI_ROOT=${plain}" -- `);
  for (const name of ['100%', 'wow!']) {
    const root = await rootNamed(name);
    expect(printConfig(root, 'codex', '--windows')).toMatchObject({ status: 2, config: '' });
    expect(printConfig(root, 'cursor', '--windows').config).toContain(name);
  }
});

test('refuses an unknown client and a name that is not one word', async () => {
  const root = await rootNamed('notes');
  expect(printConfig(root, 'emacs')).toMatchObject({ status: 2, stderr: expect.stringContaining('opencode') });
  expect(printConfig(root, 'codex', '--name', 'a b')).toMatchObject({ status: 2, config: '' });
});
