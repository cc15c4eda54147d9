import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { inputRows, usageLine } from '../src/cli/help.js';
import { loadOperation, OPERATION_NAMES } from '../src/operations/table.js';
import { makeVault } from './vault.js';

const NOTE = '---\ndate: 2026-01-12\n---\nThe Checkout API is the service that takes orders.\n';

describe('the command line', () => {
  it('prints with --json what the library returns, and finds the vault from a folder within it', async () => {
    const vault = await makeVault({ 'raw/plan.md': NOTE });
    expect(vault.cli(['ingest'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('raw/plan.md → source-plan'),
    });
    const printed = vault.cli(['--json', 'recall', 'what', 'takes', 'orders'], { cwd: join(vault.root, 'raw') });
    expect(JSON.parse(printed.stdout)).toEqual(await vault.wiki.recall({ question: 'what takes orders' }));
  });

  it.each([
    [['ingset'], 2, 'Did you mean `ingest`?'],
    [['검색'], 2, 'is not a command. See'],
    [['recall'], 2, 'QUESTION is missing'],
    [['recall', 'x', '--budget', 'much'], 2, '--budget must be a whole number'],
    [['recall', 'x', '--bugdet', '9'], 2, "Unknown option '--bugdet'"],
    [['status', 'now'], 2, 'does not take "now"'],
    [['status', '--root', 'raw'], 1, 'is not a vault: it has no wiki/ folder. To search or lint'],
    [['status', '--pages', '../..'], 1, 'lies outside'],
    [['read', 'nowhere'], 1, 'page not found: nowhere. Find'],
    [['submit', 'extract.x', 'nowhere.json'], 1, 'Cannot read nowhere.json: it does not exist'],
  ])('answers %j with exit code %i and the cause', async (words, status, cause) => {
    const vault = await makeVault();
    expect(vault.cli(words)).toEqual({ status, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it.each([
    ['thresholds:\n  fresh: 7\n', '"thresholds.fresh" must be a number from 0 to 1'],
    ['langauge: ko\n', '"langauge" is not one of'],
    ['decay: [\n', 'llmwiki.yaml: '],
  ])('names the bad setting in %j', async (text, cause) => {
    const vault = await makeVault();
    vault.write({ 'llmwiki.yaml': text });
    expect(vault.cli(['status'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  });

  it('takes its numbers from the settings', async () => {
    const vault = await makeVault({ 'raw/plan.md': NOTE, 'llmwiki.yaml': '\uFEFFconfidence:\r\n  one: 0.55\r\n' });
    await vault.wiki.ingest();
    expect(vault.page('entity-checkout-api')).toContain('confidence: 0.55\n');
  });

  it("keeps a source's control characters from the terminal", async () => {
    const vault = await makeVault({ 'wiki/a.md': 'Red \u001b[31m alert.\n' });
    expect(vault.cli(['read', 'a']).stdout).toBe('Red [31m alert.\n');
  });

  it('makes a Korean vault, and overwrites nothing', async () => {
    const vault = await makeVault({ 'templates/daily.md': 'Mine.\n' }, { bare: true });
    expect(vault.cli(['init', '--lang', 'ko']).status).toBe(0);
    expect([vault.read('templates/daily.md'), vault.read('templates/meeting.md')]).toEqual([
      'Mine.\n',
      expect.stringContaining('## 안건'),
    ]);
    expect(JSON.parse(vault.cli(['init', '--json']).stdout).files).toEqual([]);
  });
});

it("shows a reversal in the README's example", () => {
  const cwd = mkdtempSync(join(tmpdir(), 'example'));
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  symlinkSync(resolve('dist'), join(cwd, 'dist'), 'junction');
  const printed = execFileSync(process.execPath, [resolve('scripts/example.js')], { cwd, encoding: 'utf8' });
  const [before, after, asOf] = printed.split('$ llmwiki recall').slice(1);
  expect([before, before]).toEqual([
    expect.stringMatching(/300 ms.*2026-01-12/),
    expect.stringMatching(/200 ms.*2026-05-02/),
  ]);
  expect(after).toMatch(/200 ms.*\n.*was: .*300 ms/);
  expect(asOf).not.toContain('200 ms');
});

it('keeps the reference in step with the operation table (update it with `npm test -- -u`)', async () => {
  const cell = (text: string) => text.replaceAll('|', '\\|');
  const sections = await Promise.all(
    OPERATION_NAMES.map(async (name) => {
      const operation = await loadOperation(name);
      const rows = inputRows(operation).filter(([spelt]) => !/^--(?:today|dry-run)/.test(spelt));
      return [
        `## ${name}`,
        `${operation.summary}.${operation.access === 'write' ? ' Takes `--dry-run`.' : ''}`,
        [
          '```text',
          usageLine(name, operation),
          ...operation.examples.map((example) => `  llmwiki ${example}`),
          '```',
        ].join('\n'),
        ...(rows.length > 0
          ? [
              [
                '| Input | Meaning |',
                '| --- | --- |',
                ...rows.map(([spelt, meaning]) => `| \`${cell(spelt)}\` | ${cell(meaning)} |`),
              ].join('\n'),
            ]
          : []),
      ].join('\n\n');
    }),
  );
  const head =
    '# Commands\n\nThis page is generated from the operation table. [Library and common options](library.md) covers what all commands share.';
  await expect(`${[head, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../docs/reference.md');
});
