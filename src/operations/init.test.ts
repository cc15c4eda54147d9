import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { needsPosix } from '../../test/platform.js';
import { makeVault, type TestVault } from '../../test/vault.js';
import { RECEIPT_FILE } from '../harness/receipt.js';
import { digest } from '../markdown/fingerprint.js';
import { renderRegion } from '../markdown/regions.js';

const SETTINGS = '.claude/settings.json';
const SKILL = '.claude/skills/wiki-lint/SKILL.md';
const SERVER = { command: 'llmwiki', args: ['mcp', '--write', '--raw'] };

const json = (vault: TestVault, path: string) => parseJsonc(vault.read(path).trim());
const editJson = (vault: TestVault, path: string, change: (data: ReturnType<typeof json>) => void) => {
  const data = json(vault, path);
  change(data);
  vault.write({ [path]: JSON.stringify(data, null, 2) });
};
const under = (vault: TestVault, folder: string) =>
  Object.entries(vault.snapshot())
    .filter(([path]) => path.startsWith(folder))
    .map(([path, text]) => ({ path, text, ...parseYaml(text.split('---\n')[1] ?? '') }));

describe('a new vault', () => {
  test('has six agents on two models, none with a shell, files or the web', async () => {
    const agents = under(await makeVault(), '.claude/agents/');
    expect(Object.fromEntries(agents.map(({ name, model }) => [name, model]))).toEqual({
      'meeting-scribe': 'sonnet',
      'wiki-ingestor': 'sonnet',
      'wiki-synthesizer': 'sonnet',
      'wiki-cartographer': 'opus',
      'wiki-consolidator': 'opus',
      'wiki-linter': 'opus',
    });
    for (const { tools } of agents) expect(tools).toMatch(/^(?:mcp__llmwiki__wiki_\w+(?:, |$))+$/);
  });

  test('has the same eight skills in both folders, short and routed in English and Korean', async () => {
    const vault = await makeVault();
    const skills = under(vault, '.claude/skills/');
    expect(skills).toHaveLength(8);
    for (const { path, text, name, description } of skills) {
      expect(path).toBe(`.claude/skills/${name}/SKILL.md`);
      expect(vault.read(`.agents/skills/${name}/SKILL.md`)).toBe(text);
      expect(description).toMatch(/^(?=.*"[a-z])(?=.*[가-힣])(?=.*Not for).{1,1024}$/);
      expect(text.split('\n').length).toBeLessThan(100);
    }
  });

  test('registers the server with four clients, and holds nothing that is true of one computer only', async () => {
    const vault = await makeVault();
    expect(json(vault, '.mcp.json').mcpServers.llmwiki).toMatchObject(SERVER);
    expect(json(vault, '.gemini/settings.json').mcpServers.llmwiki).toMatchObject(SERVER);
    expect(parseToml(vault.read('.codex/config.toml'))).toMatchObject({ mcp_servers: { llmwiki: SERVER } });
    expect(json(vault, 'opencode.json').mcp.llmwiki.command).toEqual([SERVER.command, ...SERVER.args]);
    expect(vault.snapshot()).toEqual((await makeVault()).snapshot());
    for (const word of ['npx', process.cwd(), process.execPath, '{{loop', '{{pages'])
      expect(Object.values(vault.snapshot()).join()).not.toContain(word);
  });

  test('keeps confidential paths from agents and from Git, in whatever page folder', async () => {
    const vault = await makeVault({}, { pages: 'notes/kb' });
    const secrets = ['raw/private/**', 'notes/kb/L2-episodic/source-private-*', '.llmwiki/**'];
    expect(json(vault, SETTINGS).permissions.deny).toEqual(
      expect.arrayContaining(secrets.map((glob) => `Read(/${glob})`)),
    );
    expect(vault.read('.gitignore').split('\n')).toEqual(
      expect.arrayContaining(['raw/private/', secrets[1], '.llmwiki/', 'CLAUDE.local.md']),
    );
  });

  test.each(['en', 'ko'] as const)(
    'has a guide in %s that adds nothing to a task until it is filled in',
    async (lang) => {
      const vault = await makeVault({ 'raw/a.md': 'The budget is 300 ms.' }, { lang });
      expect((await vault.wiki.tasks()).tasks[0]?.input.guide).toBeUndefined();
      vault.edit('wiki-guide.md', (text) => `${text}Reader: a cook.\n`);
      expect((await vault.wiki.tasks()).tasks[0]?.input.guide).toBe('Reader: a cook.');
    },
  );

  test('is previewed by a dry run, which saves no judge, and is taken back by undo', async () => {
    const vault = await makeVault({ [SETTINGS]: '{ "model": "opus" }', 'AGENTS.md': '# Mine\n' }, { bare: true });
    const before = vault.snapshot(['log.md']);
    const env = { LLMWIKI_CONFIG_DIR: join(vault.root, '.llmwiki/config') };
    const saved = join(env.LLMWIKI_CONFIG_DIR, 'settings.json');
    expect(vault.cli(['init', '--judge', 'agent', '--dry-run'], { env }).stdout).toContain(SKILL);
    expect([vault.snapshot(), existsSync(saved)]).toEqual([before, false]);
    expect(vault.cli(['init', '--judge', 'agent'], { env }).status).toBe(0);
    expect(JSON.parse(readFileSync(saved, 'utf8'))).toEqual({ judge: 'agent' });
    expect(vault.cli(['undo'], { env }).status).toBe(0);
    expect(vault.snapshot(['log.md'])).toEqual(before);
  });

  test('is not made for a judge that does not exist', async () => {
    const vault = await makeVault({}, { bare: true });
    expect(vault.cli(['init', '--judge', 'gpt'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--judge must be'),
    });
    expect(vault.snapshot()).toEqual({});
  });
});

describe('a rerun', () => {
  test('changes nothing, even after a checkout that changed every line end', async () => {
    const vault = await makeVault();
    expect(await vault.wiki.init()).toMatchObject({ change: null, kept: [], failed: [] });
    vault.write(
      Object.fromEntries(Object.entries(vault.snapshot()).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])),
    );
    expect(await vault.wiki.init()).toMatchObject({ files: [], kept: [], failed: [] });
  });

  test('updates the texts and settings of an earlier release', async () => {
    const vault = await makeVault();
    const current = vault.snapshot();
    const server = { command: 'llmwiki', args: ['old'] };
    vault.write({
      [SKILL]: 'Old text',
      'AGENTS.md': `${renderRegion('schema', 'Old rules')}\n`,
      '.codex/config.toml': '[mcp_servers.llmwiki]\ncommand = "llmwiki"\nargs = [ "old" ]\n',
      '.gitignore': `old/\n${current['.gitignore']}`,
    });
    editJson(vault, '.mcp.json', (data) => Object.assign(data.mcpServers, { llmwiki: server }));
    editJson(vault, SETTINGS, (data) => data.permissions.allow.push('Bash(old)'));
    editJson(vault, RECEIPT_FILE, ({ files, settings }) => {
      files[SKILL] = digest('Old text');
      settings['.mcp.json'][0].value = server;
      settings['.codex/config.toml'] = [{ at: ['mcp_servers', 'llmwiki'], value: server }];
      settings['.gitignore'].push({ at: ['lines'], item: 'old/' });
      settings[SETTINGS].push({ at: ['permissions', 'allow'], item: 'Bash(old)' });
    });
    expect((await vault.wiki.init()).kept).toEqual([]);
    const trimmed = (files: Record<string, string>) => Object.entries(files).map(([path, text]) => [path, text.trim()]);
    expect(trimmed(vault.snapshot())).toEqual(trimmed(current));
  });

  test('keeps what a person changed or took out, and brings back a file that they removed', async () => {
    const vault = await makeVault();
    const skill = vault.read(SKILL);
    for (const path of [SKILL, 'CLAUDE.md', 'CLAUDE.local.md']) vault.edit(path, (text) => `${text}Mine.\n`);
    vault.edit('AGENTS.md', (text) => text.replace('Never write', 'Always write'));
    vault.edit('.gitignore', (text) => text.replace('raw/private/\n', ''));
    vault.edit('.codex/config.toml', (text) => text.replace('required = true', 'required = false'));
    editJson(vault, SETTINGS, ({ hooks }) => {
      hooks.SessionStart = undefined;
      hooks.PreToolUse[0].hooks[0].timeout = 1;
    });
    const { files, kept } = await vault.wiki.init();
    expect([files, kept.map(({ path }) => path)]).toEqual([[], [SKILL, 'AGENTS.md']]);
    vault.write({ [SKILL]: null });
    await vault.wiki.init();
    expect(vault.read(SKILL)).toBe(skill);
  });

  test('adds nothing twice where the receipt was lost', async () => {
    const vault = await makeVault();
    editJson(vault, SETTINGS, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'Edit' }));
    vault.write({ [RECEIPT_FILE]: null });
    expect((await vault.wiki.init()).files).toEqual([RECEIPT_FILE]);
  });
});

describe('existing files', () => {
  test('keep their settings, comments, line ends and BOM', async () => {
    const vault = await makeVault({
      [SETTINGS]:
        '\uFEFF{\r\n\t// mine\r\n\t"permissions": { "deny": [\r\n\t\t"Read(.env)", // secrets\r\n\t] },\r\n}\r\n',
      '.codex/config.toml': '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # too',
      '.gemini/settings.json': '{"context":{"fileName":"MINE.md"}}',
      'opencode.jsonc': '// only a comment\n',
      '.mcp.json': '',
      '.gitignore': '# mine\r\n\r\n.DS_Store\r\nbuild',
      'AGENTS.md': '# Mine\n',
      'CLAUDE.md': '# Also mine\n',
    });
    expect(vault.read(SETTINGS)).toMatch(/^\uFEFF{\r\n\t\/\/ mine[\s\S]*\/\/ secrets/);
    expect(vault.read(SETTINGS) + vault.read('.gitignore')).not.toMatch(/[^\r]\n/);
    expect(json(vault, SETTINGS).permissions.deny.slice(0, 2)).toEqual(['Read(.env)', 'Read(/raw/private/**)']);
    expect(vault.read('.codex/config.toml')).toMatch(/^# mine\n[\s\S]*# too\n\n\[mcp_servers.llmwiki]/);
    expect(json(vault, '.gemini/settings.json').context.fileName).toEqual(['MINE.md', 'GEMINI.md', 'AGENTS.md']);
    expect([vault.has('opencode.json'), json(vault, 'opencode.jsonc').mcp.llmwiki.type]).toEqual([false, 'local']);
    expect(vault.read('opencode.jsonc')).toContain('// only a comment');
    expect(vault.read('.gitignore')).toMatch(
      /^# mine\r\n\r\n.DS_Store\r\nbuild\r\nraw\/private\/\r\n(?![\s\S]*DS_Store)/,
    );
    expect(vault.read('AGENTS.md')).toMatch(/^# Mine\n\n<!-- llmwiki:schema/);
    expect([vault.read('CLAUDE.md'), vault.read('.claude/rules/llmwiki.md')]).toEqual([
      '# Also mine\n',
      '@../../AGENTS.md\n',
    ]);
    expect((await vault.wiki.init()).files).toEqual([]);
  });

  test('keep their own server of our name, and say so', async () => {
    const own = '{"mcpServers":{"llmwiki":{"command":"mine"}}}';
    const vault = await makeVault({ '.mcp.json': own }, { bare: true });
    expect((await vault.wiki.init()).kept).toEqual([
      { path: '.mcp.json', reason: 'it has its own mcpServers.llmwiki' },
    ]);
    expect(vault.read('.mcp.json')).toBe(own);
  });

  test.each([
    [SETTINGS, '{\n"a": 1 "b": 2}', 'CommaExpected at line 2'],
    ['.mcp.json', '[]', 'does not hold a JSON object'],
    ['.codex/config.toml', 'model = ', 'not TOML'],
    ['.codex/config.toml', 'mcp_servers = { a = { command = "x" } }', 'not TOML'],
  ])('are left and named where %s holds %j, and the rest is installed', async (path, text, cause) => {
    const vault = await makeVault({ [path]: text }, { bare: true });
    const { status, stdout } = vault.cli(['init']);
    expect([status, vault.read(path), vault.has(SKILL)]).toEqual([1, text, true]);
    expect(stdout).toMatch(new RegExp(`Not set up: ${path}: .*${cause}`));
  });

  test('are left where they are links or read-only, until that ends', async (context) => {
    needsPosix(context, 'links');
    const vault = await makeVault({ 'AGENTS.md': '# Mine\n', '.gitignore': 'build\n' }, { bare: true });
    symlinkSync('AGENTS.md', join(vault.root, 'CLAUDE.md'));
    mkdirSync(join(vault.root, '.agents'));
    symlinkSync('../.claude/skills', join(vault.root, '.agents/skills'));
    chmodSync(join(vault.root, '.gitignore'), 0o444);
    const { kept, failed } = await vault.wiki.init();
    expect([[...new Set(kept.map(({ reason }) => reason))], failed]).toEqual([
      ['.agents/skills is a symbolic link', 'it is read-only'],
      [],
    ]);
    chmodSync(join(vault.root, '.gitignore'), 0o644);
    await vault.wiki.init();
    expect(vault.read('.gitignore')).toContain('raw/private/');
  });
});

describe('a vault of the Python harness', () => {
  const script = '.claude/skills/wiki-lint/scripts/stamp-updated.py';
  const own = { type: 'command', command: 'prettier --write .' };
  const python = (path: string) => ({ type: 'command', command: `python3 "$CLAUDE_PROJECT_DIR"/${path}` });
  const hooks = {
    SessionStart: [{ hooks: [python('.claude/skills/wiki-lint/scripts/wiki-status-check.py')] }],
    PostToolUse: [{ matcher: 'Write|Edit', hooks: [python(script), own] }],
  };
  const files = {
    [SETTINGS]: JSON.stringify({ hooks }, null, 2),
    [SKILL]: 'Run the scripts.',
    [script]: 'print()',
    '.claude/skills/wiki-lint/scripts/mine.py': 'print()',
    '.claude/agents/wiki-linter.md': 'Lint.',
    'CLAUDE.md': 'Use the `wiki-ops` skill. My own rule.',
    'wiki/L3-semantic/concept-tea.md': '---\ntype: concept\n---\nTea.',
  };

  test('keeps its hooks and skills unless it is asked to replace them', async () => {
    const vault = await makeVault(files, { bare: true });
    expect(vault.cli(['init']).stdout).toContain('llmwiki init --replace-harness');
    expect(vault.snapshot()).toMatchObject({ ...files, [SETTINGS]: expect.any(String) });
    expect(json(vault, SETTINGS).hooks).toEqual(hooks);
  });

  test("has them replaced with a backup, keeps the person's own, and gets them back by undo", async () => {
    const vault = await makeVault(files);
    const before = vault.snapshot(['log.md']);
    expect(await vault.wiki.init({ replaceHarness: true })).toMatchObject({ harness: 'replaced', kept: [] });
    expect(vault.read(SETTINGS)).not.toContain('python3');
    expect(json(vault, SETTINGS).hooks.PostToolUse).toMatchObject([
      { hooks: [own] },
      { hooks: [{ command: 'llmwiki hook PostToolUse' }] },
    ]);
    expect([vault.has(script), vault.has('.claude/skills/wiki-lint/scripts/mine.py')]).toEqual([false, true]);
    expect([vault.read('CLAUDE.md'), vault.read(SKILL)]).toEqual([
      '@AGENTS.md\n',
      vault.read(SKILL.replace('.claude', '.agents')),
    ]);
    expect(vault.read('.harness-backup/CLAUDE.md')).toBe(files['CLAUDE.md']);
    expect((await vault.wiki.init({ replaceHarness: true })).files).toEqual([]);
    await vault.wiki.undo();
    expect(vault.snapshot(['log.md'])).toEqual(before);
  });
});

test('says how to change the language of a vault that has one', async () => {
  const vault = await makeVault({}, { lang: 'en' });
  expect(vault.cli(['init', '--lang', 'ko']).stdout).toContain('Its language stays en');
  expect(vault.cli(['init', '--lang', 'en']).stdout).not.toContain('stays');
});
