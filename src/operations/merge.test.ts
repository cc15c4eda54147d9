import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { renderRegion } from '../markdown/regions.js';

async function twoTopics() {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['It holds the orders.'], 'Postgres');
  await vault.learn('audit', '2026-02-01', ['It has two replicas.'], 'PostgreSQL');
  return vault;
}

test('no text, key or alias is lost, and the merge can be undone', async () => {
  const vault = await twoTopics();
  vault.edit(
    vault.pathOf('entity-postgres'),
    (text) => `${text.replace('type:', 'tags: [db]\nshelf: A1\ntype:')}\nOurs.[^1]\n\n[^1]: First.\n`,
  );
  vault.edit(vault.pathOf('entity-postgresql'), (text) =>
    `${text.replace('type:', '# ask first\naliases: [PG]\ntags: [sql]\nshelf: B2\nzip: 007\ntype:')}\nTheirs.[^1]\n\n[^1]: Second.\n\n- claim:: It is fast. ^abc123\n`.replace(
      '## Claims\n',
      '## Claims\nTyped in the region.\n',
    ),
  );
  vault.write({ 'Journal.md': '[[entity-postgresql#^abc123|fast]]\n' });
  const before = vault.snapshot(['log.md']);
  await vault.wiki.merge({ from: 'PostgreSQL', into: 'Postgres' });
  const page = vault.page('entity-postgres');
  for (const kept of ['Ours.[^1]', 'Theirs.[^1-entity-postgresql]', 'Typed in the region.', 'It is fast. ^abc123'])
    expect(page).toContain(kept);
  for (const kept of ['tags: ["db", "sql"]', 'shelf: A1', 'shelf: B2', 'zip: 007', '# ask first', 'confidence: 0.85'])
    expect(page).toContain(kept);
  expect(page).toContain('aliases: ["PostgreSQL", "PG", "entity-postgresql"]');
  expect(page.match(/It has two replicas/g)).toHaveLength(1);
  expect(vault.read('Journal.md')).toBe('[[entity-postgres#^abc123|fast]]\n');
  expect(Object.values(vault.snapshot(['log.md'])).join()).not.toContain('[[entity-postgresql');
  expect(vault.read('index.md').match(/\[\[entity-postgres/g)).toHaveLength(1);
  await vault.wiki.undo();
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

test('a merge outlives later sources and a rebuild', async () => {
  const vault = await twoTopics();
  await vault.wiki.merge({ from: 'entity-postgresql', into: 'entity-postgres' });
  await vault.learn('upgrade', '2026-03-01', ['It runs version 17.'], 'PostgreSQL');
  expect(vault.has('wiki/L3-semantic/entity-postgresql.md')).toBe(false);
  expect(vault.page('entity-postgres').match(/^- claim::/gm)).toHaveLength(3);
  expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
});

test('two overviews become one that is due to be written again', async () => {
  const vault = await twoTopics();
  for (const slug of ['entity-postgres', 'entity-postgresql'])
    vault.edit(vault.pathOf(slug), (text) => `${text}\n${renderRegion('overview', `About ${slug}.`, 'claims=9')}\n`);
  await vault.wiki.merge({ from: 'entity-postgresql', into: 'entity-postgres' });
  expect(vault.page('entity-postgres')).toContain('claims=1 -->\nAbout entity-postgres.\n\nAbout entity-postgresql.\n');
});

test('harness pages pool their sources, and a stale one does not make its successor stale', async () => {
  const vault = await makeVault({
    'wiki/L2-episodic/source-a.md': 'A.\n',
    'wiki/L2-episodic/source-b.md': 'B.\n',
    'wiki/L3-semantic/fact-old.md':
      '---\nsources: [a]\nconfidence: 0.6\nstatus: stale\nsuperseded_by: [[fact-new]]\n---\n# Old\nWas so.\n',
    'wiki/L3-semantic/fact-new.md':
      '---\nsources: [b]\nconfidence: 0.6\nsupersedes: [[fact-old]]\n---\n# New\nIs so.\n',
  });
  await vault.wiki.merge({ from: 'fact-old', into: 'fact-new' });
  expect(vault.page('fact-new')).toBe(
    '---\nsources: ["b", "a"]\nconfidence: 0.85\naliases: ["Old", "fact-old"]\n---\n# New\nIs so.\n\n## Old\nWas so.\n',
  );
});

test.each([
  ['entity-postgres', 'Postgres', /the same page/],
  ['source-plan', 'source-audit', /source-plan is a source page/],
  ['entity-oracle', 'Postgres', /page not found: entity-oracle/],
])('merging %s into %s is refused and writes nothing', async (from, into, message) => {
  const vault = await twoTopics();
  const before = vault.snapshot();
  await expect(vault.wiki.merge({ from, into })).rejects.toThrow(message);
  expect(vault.snapshot()).toEqual(before);
});
