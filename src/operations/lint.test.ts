import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { sinceLastLint } from '../lint/last-run.js';
import { renderRegion } from '../markdown/regions.js';
import { openVault } from '../vault/vault.js';

test('a freshly ingested vault has no findings, and a broken link makes the exit code 1', async () => {
  const vault = await makeVault();
  cpSync('examples/checkout', join(vault.root, 'raw'), { recursive: true });
  await vault.wiki.ingest();
  const before = vault.snapshot();
  expect(vault.cli(['lint'])).toMatchObject({ status: 0, stdout: expect.stringContaining('no findings') });
  expect(vault.snapshot()).toEqual(before);
  vault.edit(vault.pathOf('entity-postgres'), (text) => `${text}\nSee [[Sharding]].\n`);
  const { status, stdout } = vault.cli(['lint', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([{ rule: 'broken-link', severity: 'error' }]);
});

test('hundreds of findings fit one screen, which ends in questions and missing pages', async () => {
  const text = (n: number) => `---\nstatus: odd\nup: [[Oolong]]\nupdated: 2020-01-01\n---\n[[gone-${n}]]\n</x>\n`;
  const vault = await makeVault(
    Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`wiki/L3-semantic/concept-${n}.md`, text(n)])),
  );
  const lines = vault.cli(['lint']).stdout.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(40);
  expect(lines).toContain('  broken-link: 200');
  expect(lines.slice(-2)).toEqual(['  What is Oolong?', expect.stringMatching(/^Missing pages.*: Oolong \(100\)/)]);
});

test('a plain vault gets no file of ours, and only the repairs that were asked for', async () => {
  const vault = await makeVault(
    { 'Tea.md': '[[Pots]] [[Cups]]\n', 'Pots.md': '[[Tea]]\n' },
    { bare: true, pages: '.' },
  );
  expect((await vault.wiki.lint({ fix: true })).findings.map(({ rule }) => rule)).toEqual(['broken-link']);
  vault.write({ 'Cups.md': '---\nup: [[Tea]]\n---\n' });
  expect((await vault.wiki.lint()).findings.map(({ rule }) => rule)).toEqual(['unquoted-link']);
  expect(readdirSync(vault.root).sort()).toEqual(['Cups.md', 'Pots.md', 'Tea.md']);
  expect((await vault.wiki.lint({ fix: true })).files).toEqual(['Cups.md']);
});

test('an edited source, a lost quote and a lost source are each told', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.', 'It logs each call.']);
  const rules = async () => (await vault.wiki.lint()).findings.map(({ rule }) => rule);
  vault.edit('raw/plan.md', (text) => text.replace('300', '250'));
  expect(await rules()).toEqual(['quote-not-found', 'changed-source']);
  vault.write({ 'raw/plan.md': null });
  expect(await rules()).toEqual(['missing-raw']);
});

test('a claim whose passage was reworded rests on the new words alone', async () => {
  const vault = await makeVault();
  const [text, reworded] = ['The budget is 300 ms.', 'We allow each call 300 ms.'];
  await vault.learn('plan', '2026-01-01', [text]);
  vault.edit('raw/plan.md', (raw) => raw.replace(text, reworded));
  await vault.answer('extract', () => ({
    summary: 'A plan.',
    topics: [{ name: 'Checkout API', type: 'entity', aliases: [], definition: 'It takes orders.' }],
    claims: [{ text, topics: ['Checkout API'], quotes: [reworded] }],
  }));
  expect(vault.page('source-plan').match(/quote:: ".*"/g)).toEqual([`quote:: "${reworded}"`]);
  expect((await vault.wiki.lint()).findings).toEqual([]);
});

test('a date or kind that was changed in the raw file alone is told', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  vault.edit('raw/plan.md', (text) => text.replace('2026-01-01', '2026-02-02\nsource_kind: official'));
  expect((await vault.wiki.lint()).findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('published is 2026-01-01, but raw/plan.md gives 2026-02-02'),
    expect.stringContaining('source_kind is normal, but raw/plan.md gives official'),
  ]);
});

test('a dispute is told once, with its question, and so is an overview of a retracted claim', async () => {
  const source = (claims: string) => `---\ntype: source\n---\n${claims}\n`;
  const vault = await makeVault({
    'wiki/L2-episodic/source-a.md': source(
      '- claim:: Tea is hot. ^a1\n- claim:: Tea is blue. ^a2\n    - retracted:: 2026-01-01',
    ),
    'wiki/L2-episodic/source-b.md': source('- claim:: Tea is cold. ^b1\n    - contradicts:: [[source-a#^a1]]'),
    'wiki/L3-semantic/concept-tea.md': renderRegion('overview', 'It is blue. ([[source-a#^a2]])'),
  });
  const { findings, questions } = await vault.wiki.lint();
  expect(findings.slice(0, 3).map(({ rule }) => rule)).toEqual([
    'contradiction',
    'outdated-overview',
    expect.not.stringMatching(/contra/),
  ]);
  expect(questions[0]).toBe('Which holds: "Tea is hot." or "Tea is cold."?');
});

test('confidential names and text appear only on request', async () => {
  const vault = await makeVault({
    'raw/private/Falcon layoffs.md': '# Falcon\nThe Falcon project is a plan that closes two offices in March.\n',
    'wiki/L3-semantic/concept-falcon.md':
      '---\ntype: concept\nsensitivity: confidential\naliases: [Bird]\n---\n[[Falcon budget]]\n',
    'wiki/L3-semantic/concept-open.md': '---\ntype: concept\n---\n[[Bird]]\n',
  });
  await vault.wiki.ingest();
  vault.write({
    'raw/private/Falcon layoffs.md': 'Changed.\n',
    'raw/private/Falcon (Conflicted copy A 202601021530).md': 'x',
  });
  const shared = await vault.wiki.lint();
  expect(JSON.stringify(shared)).not.toMatch(/falcon/i);
  expect(shared.withheld).toBe(2);
  expect(JSON.stringify(await vault.wiki.lint({ private: true }))).toContain('Falcon budget');
});

test("the last lint is known from the harness's log or from this computer, without a write to the vault", async () => {
  const ingests = (day: string, count: number) => `## [${day}] ingest | Notes\n`.repeat(count);
  const vault = await makeVault({ 'log.md': `## [2026-03-01] lint | ok\n${ingests('2026-03-02', 2)}` });
  const since = async (today: string) => sinceLastLint(await openVault({ root: vault.root }), today);
  expect(await since('2026-03-04')).toEqual({ last: '2026-03-01', days: 3, ingests: 2, isDue: true });
  expect((await vault.wiki.lint({ today: '2026-03-04' })).files).toEqual([]);
  expect(await since('2026-03-05')).toEqual({ last: '2026-03-04', days: 1, ingests: 0, isDue: false });
  vault.edit('log.md', (text) => text + ingests('2026-03-05', 5));
  expect(await since('2026-03-05')).toMatchObject({ ingests: 5, isDue: true });
});

test('spells out how to lint a plain vault', async () => {
  const vault = await makeVault({ 'Tea.md': 'See [[Tea]].\n' }, { bare: true });
  expect(vault.cli(['lint']).stderr).toContain('add `--pages .`');
  expect(vault.cli(['lint', '--pages', '.']).status).toBe(0);
});
