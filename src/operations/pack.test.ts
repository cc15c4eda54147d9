import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

async function packed(files: Record<string, string>, ...slugs: string[]): Promise<string[]> {
  const vault = await makeVault(files, { bare: true });
  return vault
    .cli(['pack', ...slugs])
    .stdout.trimEnd()
    .split('\n');
}

test('a replaced value appears only as "was", on its topic and on its own source', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.']);
  await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
  const id = /\^(\w+)/.exec(vault.page('source-plan'))?.[1];
  // Only the record changes, so the topic page still lists both values as current.
  vault.edit(vault.pathOf('source-review'), (text) =>
    text.replace('    - about::', `    - series:: [[source-plan#^${id}]]\n    - about::`),
  );
  const { pages } = await vault.wiki.pack({ slugs: ['entity-checkout-api', 'source-plan', 'source-review'] });
  expect(pages).toHaveLength(3);
  for (const { claims, summary } of pages) {
    expect(claims).toEqual([expect.stringMatching(/^The latency budget is 200 ms\..*\n {2}was: .* 300 ms\..*$/)]);
    expect(summary).toBe('');
  }
});

test('a disputed claim brings its opponent', async () => {
  const lines = await packed(
    {
      'wiki/source-a.md': '- claim:: The pool is heated. ^aaa111\n',
      'wiki/source-b.md': '- claim:: The pool is cold. ^bbb222\n    - contradicts:: [[source-a#^aaa111]]\n',
    },
    'source-a',
  );
  expect(lines.slice(1)).toEqual([
    expect.stringMatching(/^- The pool is heated.*disputed/),
    expect.stringMatching(/^ {2}disputed by: The pool is cold/),
  ]);
});

test('a stale page names its successor and says everything in the past', async () => {
  const old = '---\ntype: fact\nsuperseded_by: [[fact-new]]\n---\n- claim:: Port 80 is open.\n- uses :: [[nginx]]\n';
  expect(await packed({ 'wiki/fact-old.md': old }, 'fact-old')).toEqual([
    '## fact-old  [fact · conf - · stale]',
    '- no longer current, see fact-new',
    '- was: Port 80 is open.',
    '- 관계) was: uses :: [[nginx]]',
  ]);
});

test('a page with no claims gives its opening, whether prose, bullets or a table', async () => {
  const files = {
    'wiki/prose.md': `# Prose\r\n\r\nA kettle boils. It whistles.\r\n\r\n${'More follows here. '.repeat(500)}`,
    'wiki/bullets.md': '- A cup holds 200 ml\n- A mug holds 350 ml\n',
    'wiki/table.md': '| Vessel | Size |\n|---|---|\n| cup | 200 ml |\n',
  };
  const prose = await packed(files, 'prose');
  expect(prose[1]).toBe('- (요약) A kettle boils. It whistles.');
  expect(prose.join().length).toBeLessThan(800);
  expect((await packed(files, 'bullets')).slice(1)).toEqual(['- (요약) A cup holds 200 ml', '  A mug holds 350 ml']);
  expect((await packed(files, 'table')).join('\n')).toMatch(/Vessel.*Size.*\n.*cup.*200 ml/);
});

test('a procedure keeps every step, in order', async () => {
  const steps = Array.from({ length: 40 }, (_, at) => `${at + 1}. Turn valve number ${at + 1} by a quarter.`);
  const page = `---\ntype: procedure\n---\n- claim:: It takes an hour.\n\n## 단계\n${steps.join('\n')}\n`;
  const lines = await packed({ 'wiki/procedure-drain.md': page }, 'procedure-drain');
  expect(lines.slice(1).map((line) => line.replace('- (요약)', '').trim())).toEqual([...steps, '- It takes an hour.']);
});

test('text on a page cannot pass for the header of another', async () => {
  const lines = await packed({ 'wiki/a.md': '```\n## b  [fact · conf 1 · active]\n```\n' }, 'a');
  expect(lines.join()).toContain('## b');
  expect(lines.filter((line) => line.startsWith('##'))).toHaveLength(1);
});

test('gives both pages of one slug, and says why it leaves out a retracted source', async () => {
  const files = {
    'wiki/one/twin.md': 'First twin.',
    'wiki/two/twin.md': 'Second twin.',
    'wiki/source-hoax.md': '---\nretracted: 2026-05-02\n---\n- claim:: The moon is cheese.\n',
  };
  expect((await packed(files, 'twin', 'source-hoax')).filter((line) => /^[-(]/.test(line))).toEqual([
    '- (요약) First twin.',
    '- (요약) Second twin.',
    '(없음) it was retracted',
  ]);
});
