import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';

const TOPIC = 'wiki/L3-semantic/entity-checkout-api.md';

function git(vault: TestVault, ...args: string[]) {
  const settings = ['user.name=Tester', 'user.email=tester@example.com', 'core.autocrlf=false', 'commit.gpgsign=false'];
  return spawnSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: vault.root }).status;
}

/** Two branches that each learn a source about one topic, merged by git. */
async function mergedVault(files: Record<string, string>, style: string) {
  const vault = await makeVault({ '.gitignore': '.llmwiki\n', ...files });
  const commit = () => [git(vault, 'add', '-A'), git(vault, 'commit', '-m', 'Learn')];
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  git(vault, 'init', '-b', 'one');
  commit();
  git(vault, 'branch', 'two');
  await vault.learn('audit', '2026-02-01', ['It logs each call.']);
  await vault.learn('cache', '2026-02-02', ['It keeps prices for a minute.'], 'Price cache');
  commit();
  git(vault, 'checkout', 'two');
  await vault.learn('review', '2026-03-01', ['It runs in two regions.']);
  await vault.learn('cache-2', '2026-03-02', ['It runs beside the shop.'], 'Price cache');
  vault.edit(TOPIC, (text) => text.replace('## Claims\n', '## Claims\nAsk the platform team.\n'));
  commit();
  git(vault, '-c', `merge.conflictStyle=${style}`, 'merge', 'one', '-m', 'Merge');
  return vault;
}

test.each([
  ['conflict markers', {}, 'merge', 'merge-conflict'],
  ['markers with the base', {}, 'diff3', 'merge-conflict'],
  ['both sides kept', { '.gitattributes': '*.md merge=union\n' }, 'merge', 'broken-region'],
])('one --fix mends the views after a git merge with %s', async (_, files, style, rule) => {
  const vault = await mergedVault(files, style);
  const { fixed, findings } = await vault.wiki.lint({ fix: true });
  expect(fixed.map((finding) => finding.rule)).toContain(rule);
  expect(findings).toEqual([]);
  const topic = vault.read(TOPIC);
  expect(topic.match(/^- claim::/gm)).toHaveLength(3);
  expect(topic).toContain('confidence: 0.95\nsources: ["audit", "plan", "review"]');
  expect(topic).toMatch(/<!-- \/llmwiki:claims -->\s+Ask the platform team.\n$/);
  expect(vault.page('entity-price-cache')).toMatch(/confidence: 0.85[\s\S]*<!-- \/llmwiki:claims -->\n$/);
  expect(vault.read('index.md')).toMatch(/<!-- \/llmwiki:catalogue -->\n$/);
  expect(vault.read('log.md').match(/\] ingest \|/g)).toHaveLength(5);
  expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
});

test('--fix is one change: it can be previewed and undone, and it logs only when it repairs', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  const sound = vault.snapshot();
  expect((await vault.wiki.lint({ fix: true })).change).toBeNull();
  vault.edit(TOPIC, (text) => text.replace('confidence: 0.6', 'confidence: 0.9'));
  vault.edit('raw/plan.md', (text) => text.replace('ingest_status: done', 'ingest_status: yes'));
  vault.write({ 'index.md': null });
  const damaged = vault.snapshot();
  const preview = await vault.wiki.lint({ fix: true, dryRun: true });
  expect(preview.fixed.map(({ rule }) => rule)).toEqual(['bad-stamp', 'outdated-view', 'catalogue-out-of-step']);
  expect(preview.diff).toContain('+confidence: 0.6');
  expect(vault.snapshot()).toEqual(damaged);
  await vault.wiki.lint({ fix: true });
  expect(vault.snapshot()).toEqual({ ...sound, 'log.md': expect.stringMatching(/\] lint \| 3 files repaired\n$/) });
  await vault.wiki.undo();
  expect({ ...vault.snapshot(), 'log.md': '' }).toEqual({ ...damaged, 'log.md': '' });
});

test('while a source page is absent, --fix leaves what rests on it', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  const topic = vault.read(TOPIC);
  vault.write({ 'wiki/L2-episodic/source-plan.md': null });
  const { findings } = await vault.wiki.lint({ fix: true });
  expect(findings.filter(({ rule }) => rule === 'missing-source')).toMatchObject([{ path: TOPIC }]);
  expect(vault.read(TOPIC)).toBe(topic);
  expect(vault.read('index.md')).not.toContain('source-plan');
});
