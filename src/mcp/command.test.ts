import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { HARNESS_PAGES, MCP, startServer } from '../../test/mcp-client.js';
import { CLI, makeVault } from '../../test/vault.js';

function run(...args: string[]) {
  return spawnSync(process.execPath, [MCP, ...args], { encoding: 'utf8', input: '' });
}

test('takes the root from the environment', async () => {
  const { root } = await makeVault(HARNESS_PAGES, { bare: true });
  const { text } = await startServer([MCP], { env: { LLMWIKI_ROOT: root, LLMWIKI_CACHE: '0' } });
  expect(await text('wiki_search', { terms: 'caffeine' })).toContain('concept-tea');
});

test('prints its version and its help', async () => {
  expect(run('--version').stdout.trim()).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
  expect(run('--help').stdout).toContain('--selftest');
  const vault = await makeVault({}, { bare: true });
  expect(vault.cli(['help', 'mcp']).stdout).toBe(run('--help').stdout);
  expect(vault.cli(['--help']).stdout).toMatch(/^ {2}mcp +Serve/m);
});

test('--selftest counts pages, and shows the path only when asked to', async () => {
  const { root } = await makeVault(HARNESS_PAGES, { bare: true });
  const { stdout, status } = run('--selftest', '--root', root);
  expect(status).toBe(0);
  expect(stdout).toContain('\npages: 4\nmocs: 1\n');
  expect(stdout).not.toContain(root);
  expect(run('--selftest', '--show-root', '--root', root).stdout).toContain(`root: ${root}\n`);
});

test('--once prints the rows of one tool', async () => {
  const { root } = await makeVault(HARNESS_PAGES, { bare: true });
  const once = (...words: string[]) => run('--root', root, '--once', ...words).stdout;
  expect(once('search', 'tea', 'caffeine', '--top', '1')).toBe('2/3\tconcept-tea\tconcept\n');
  expect(once('expand', 'caffeine', '--max', '2', '--top-seed', '1')).toBe(
    'seed\t100\tconcept-tea\tconcept\n1hop\t1\tentity-kettle\tentity\n',
  );
  expect(once('pack', 'nope')).toBe('## nope\n(없음)\n');
});

test('exits with 2, and says why on standard error, for a bad root or bad flags', async () => {
  const { root } = await makeVault(HARNESS_PAGES, { bare: true });
  const linked = await makeVault({}, { bare: true });
  symlinkSync(join(root, 'wiki'), join(linked.root, 'wiki'), 'junction');
  const cases: [string[], string][] = [
    [['--root', join(root, 'gone')], 'is not a vault'],
    [['--root', join(root, 'wiki'), '--selftest'], 'it has no wiki/ folder'],
    [['--root', linked.root], 'symbolic link'],
    [['--root', root, '--private'], "Unknown option '--private'"],
    [['--root', root, 'search'], 'does not take "search"'],
    [['--root', root, '--once', 'read_page', 'x'], '--once takes one of'],
    [['--root', root, '--once', 'search'], 'terms is empty'],
  ];
  for (const [args, cause] of cases)
    expect(run(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('only the server loads the MCP SDK', async () => {
  const vault = await makeVault(HARNESS_PAGES, { bare: true });
  vault.write({
    'hooks.mjs': `import { writeSync } from 'node:fs';
      export async function load(url, context, next) {
        const loaded = await next(url, context);
        if (url.includes('modelcontextprotocol') || String(loaded.source).includes('server/discover')) writeSync(2, 'SDK');
        return loaded;
      }`,
    'register.mjs': "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);",
  });
  const loadsSdk = (...words: string[]) => {
    const args = ['--import', pathToFileURL(join(vault.root, 'register.mjs')).href, CLI, ...words];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: vault.root, encoding: 'utf8', input: '' });
    expect(status).toBe(0);
    return stderr.includes('SDK');
  };
  expect(loadsSdk('mcp')).toBe(true);
  expect(loadsSdk('recall', 'tea')).toBe(false);
  expect(loadsSdk('--help')).toBe(false);
  expect(loadsSdk('mcp', '--once', 'search', 'tea')).toBe(false);
});
