import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { needsPosix } from '../../test/platform.js';
import { makeVault, type TestVault } from '../../test/vault.js';

const TODAY = '2026-06-01';
const SOURCE = '---\ntags: [plan]\n---\nThe latency budget of the Checkout API is 300 ms.\n\n- [ ] Measure it again\n';

const event = (vault: TestVault, tool: string, path: string, input = {}) =>
  JSON.stringify({ cwd: vault.root, tool_name: tool, tool_input: { file_path: join(vault.root, path), ...input } });
const edit = (old_string: string, new_string: string) => ({ old_string, new_string });

describe('PreToolUse', () => {
  const reason = async (vault: TestVault, tool: string, path: string, input = {}) =>
    (await vault.wiki.hook({ event: 'PreToolUse', payload: event(vault, tool, path, input) })).hookSpecificOutput
      ?.permissionDecisionReason;
  const ingested = async (files: Record<string, string>, pages?: string) => {
    const vault = await makeVault(files, { pages });
    await vault.wiki.ingest();
    return vault;
  };

  test('refuses an edit of an ingested body and says what to do instead', async () => {
    const vault = await ingested({ 'raw/plan.md': SOURCE });
    const { status, stdout } = vault.cli(['hook', 'PreToolUse'], {
      input: event(vault, 'Edit', 'raw/plan.md', edit('300', '200')),
    });
    expect([status, JSON.parse(stdout).hookSpecificOutput]).toEqual([
      0,
      {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: expect.stringContaining('llmwiki correct'),
      },
    ]);
  });

  test.each(['\n', '\r\n'])('tells bodies from properties and ticks in lines that end in %j', async (eol) => {
    const vault = await ingested({ 'raw/plan.md': SOURCE.replaceAll('\n', eol) });
    const text = vault.read('raw/plan.md').replaceAll('\r\n', '\n');
    const cases: [string, object, boolean][] = [
      ['Edit', edit('tags: [plan]\n', 'tags: [plan, api]\n'), true],
      ['Edit', edit('- [ ]', '- [x]'), true],
      ['Write', { content: text.replace('[plan]', '[api]') }, true],
      ['Read', {}, true],
      ['Write', { content: '' }, false],
      ['Edit', edit('tags: [plan]\n', 'tags: [plan]\n---\nNew text\n'), false],
      ['Edit', { ...edit('a', 'A'), replace_all: true }, false],
      ['Edit', edit('“300”', '200'), false],
      ['MultiEdit', { edits: [edit('- [ ]', '- [x]'), edit('300', '200')] }, false],
    ];
    for (const [tool, input, isAllowed] of cases)
      expect([tool, input, !(await reason(vault, tool, 'raw/plan.md', input))]).toEqual([tool, input, isAllowed]);
  });

  test('has the person asked before a command that discloses, in any folder', async () => {
    const vault = await makeVault();
    const decision = async (command: string, tool_name: string) => {
      const payload = JSON.stringify({ tool_name, tool_input: { command } });
      return (await vault.wiki.hook({ event: 'PreToolUse', payload })).hookSpecificOutput?.permissionDecision;
    };
    const cases: [string, string | undefined][] = [
      ['llmwiki release raw/private/pay.md', 'ask'],
      ['cd notes && llmwiki --root . "release" pay', 'ask'],
      ['npx llmwiki@latest \\\n  release pay', 'ask'],
      ['llmwiki.cmd recall pay --private', 'ask'],
      ['llmwiki transcribe a.wav --confirm-upload', 'ask'],
      ['llmwiki recall "the budget of the release"', undefined],
      ['gh repo create --private && llmwiki status', undefined],
    ];
    for (const tool of ['Bash', 'PowerShell'])
      for (const [command, expected] of cases)
        expect([command, await decision(command, tool)]).toEqual([command, expected]);
  });

  test('guards a source that has no stamp, in any page folder', async () => {
    const vault = await ingested({ 'raw/My Plan.txt': 'The budget of the API is 300 ms.', 'raw/b.md': SOURCE }, 'kb');
    vault.write({ 'raw/b.md': SOURCE });
    for (const path of ['raw/My Plan.txt', 'raw/b.md', 'kb/../raw/b.md'])
      expect(await reason(vault, 'Edit', path, edit('300', '200'))).toContain('ingested');
  });

  test('guards a source that is reached through a link', async (context) => {
    needsPosix(context, 'links');
    const vault = await ingested({ 'raw/plan.md': SOURCE });
    symlinkSync('raw/plan.md', join(vault.root, 'link.md'));
    expect(await reason(vault, 'Edit', 'link.md', edit('300', '200'))).toContain('raw/plan.md');
  });

  test('allows drafts, new files and pages', async () => {
    const vault = await ingested({ 'raw/plan.md': SOURCE });
    vault.write({ 'raw/drafts/plan.md': 'A draft.' });
    for (const path of ['raw/drafts/plan.md', 'raw/new.md', vault.pathOf('source-plan')])
      expect(await reason(vault, 'Write', path, { content: 'Other text.' })).toBeUndefined();
  });

  test('refuses to open a confidential file, wherever it lies', async () => {
    const vault = await makeVault({
      'raw/pay.md': '---\nsensitivity: confidential\n---\nPay.',
      'raw/private/a.pdf': 'x',
    });
    for (const path of ['raw/pay.md', 'raw/private/a.pdf'])
      expect(await reason(vault, 'Read', path)).toContain('confidential');
  });
});

describe('PostToolUse', () => {
  const edited = async (path: string, text: string, bare = false) => {
    const vault = await makeVault({ [path]: text }, { today: TODAY, bare });
    expect(await vault.wiki.hook({ event: 'PostToolUse', payload: event(vault, 'Edit', path) })).toEqual({});
    return vault.read(path);
  };
  const OLD = '---\nupdated: 2026-01-01\n---\nTea.\n';

  test('sets `updated` in the properties and no other byte', async () => {
    const page = (day: string) =>
      `\uFEFF---\r\nupdated: ${day} # note\r\nlast_confirmed: 2025-01-01\r\n---\r\nupdated: 2026-01-01\r\n`;
    expect(await edited('wiki/a.md', page('"2026-01-01"'))).toBe(page(TODAY));
  });

  test('does not reset the retention of a page that counts it from `updated`', async () => {
    expect(await edited('wiki/a.md', OLD)).toBe(`---\nupdated: ${TODAY}\nlast_confirmed: 2026-01-01\n---\nTea.\n`);
  });

  test.each([
    ['raw/a.md', OLD],
    ['wiki-notes/a.md', OLD],
    ['wiki/a.md', 'No properties.\nupdated: 2026-01-01\n'],
    ['wiki/a.md', '---\nupdated: 2026-01-01\nNo closing line.\n'],
  ])('leaves %s alone when it holds %j', async (path, text) => expect(await edited(path, text)).toBe(text));

  test("leaves another project's wiki folder alone", async () =>
    expect(await edited('wiki/a.md', OLD, true)).toBe(OLD));
});

describe('SessionStart', () => {
  const said = async (vault: TestVault, today = TODAY) =>
    (await vault.wiki.hook({ event: 'SessionStart', today })).hookSpecificOutput?.additionalContext ?? '';

  test('prints {} in an empty vault, however old, and outside any vault', async () => {
    for (const vault of [await makeVault(), await makeVault({}, { bare: true })])
      expect(vault.cli(['hook', 'SessionStart', '--today', '2099-01-01'])).toEqual({
        status: 0,
        stdout: '{}\n',
        stderr: '',
      });
  });

  test('counts sources, recordings, notes and open decisions, and names none', async () => {
    const vault = await makeVault({
      'raw/zebra.md': SOURCE,
      'raw/assets/zebra.m4a': 'x',
      'raw/notes/2026-05-30.md': 'A daily note is never pending.',
      '_workspace/needs-confirm.md': '- [ ] Zebra?\n- [x] Settled\n- [ ] And this?\n',
    });
    await vault.wiki.note({ text: 'Zebras' });
    const { additionalContext } = JSON.parse(vault.cli(['hook', 'SessionStart']).stdout).hookSpecificOutput;
    expect(additionalContext).toMatch(/sources: 1 .*\n.*recordings: 1 .*\n.*notes.*: 1 .*\n.*needs-confirm.md: 2 .*$/);
    expect(additionalContext).not.toMatch(/zebra/i);
  });

  test('says nothing of confidential material', async () => {
    const vault = await makeVault({ 'raw/private/pay.md': SOURCE, 'raw/private/talk.m4a': 'x' }, { today: TODAY });
    expect(await said(vault)).toBe('');
    await vault.wiki.ingest();
    expect(await said(vault, '2026-07-01')).toBe('');
  });

  test('asks for a lint after three days or five ingests', async () => {
    const ingest = '## [2026-06-01] ingest | A\r\n';
    const vault = await makeVault({
      'wiki/L3-semantic/concept-tea.md': 'Tea.',
      'log.md': `${ingest.repeat(9)}## [2026-06-01] lint | Fine\r\n${ingest.repeat(4)}`,
    });
    expect(await said(vault, '2026-06-03')).toBe('');
    expect(await said(vault, '2026-06-04')).toContain('Days without a lint: 3');
    vault.edit('log.md', (log) => log + ingest);
    expect(await said(vault)).toContain('Ingests since the last lint: 5');
    await vault.wiki.lint({ today: TODAY });
    expect(await said(vault)).toBe('');
  });

  test('tells of too many maps and of pages that cannot be read', async () => {
    const names = Array.from({ length: 13 }, (_, number) => `map${number}-moc`);
    const vault = await makeVault({
      ...Object.fromEntries(names.map((name) => [`wiki/moc/${name}.md`, '# A map'])),
      'wiki/moc/home-moc.md': names.map((name) => `- [[${name}]]\n`).join(''),
      'wiki/L3-semantic/concept-tea.md': new Uint8Array([0xff, 0xfe, 0xfd]),
    });
    expect(await said(vault)).toMatch(/Unreadable pages.*: 1 .*\n.*Maps to regroup: 13/);
  });
});

test.each([
  [['PreToolUse'], 'not JSON', 'is not JSON'],
  [['PostToolUse'], '{"tool_input":{"file_path":7}}', 'llmwiki hook'],
  [['PreToolUse', '--unknown'], '{}', '--unknown'],
  [['Stop'], '{}', 'EVENT must be one of'],
  [['SessionStart'], '', 'llmwiki.yaml'],
])('hook %j never blocks work when it fails, and says why', async (args, input, cause) => {
  const vault = await makeVault();
  vault.write({ 'llmwiki.yaml': 'colour: red' });
  expect(vault.cli(['hook', ...args], { input })).toEqual({
    status: 0,
    stdout: '{}\n',
    stderr: expect.stringContaining(cause),
  });
});
