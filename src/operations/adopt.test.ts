import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { Note } from '../memory/note.js';
import { needsOverview } from '../memory/overview.js';

const TOPIC = 'wiki/L3-semantic/entity-checkout-api.md';
const HARNESS = {
  'wiki/L2-episodic/source-plan.md':
    '---\ntype: source\nsource_kind: official\ndate: 2026-01-01\n---\n## 주장 (claims)\n- claim:: The budget is 300 ms.\n- claim:: The Checkout API logs each call.\n- claim:: Lunch is at noon.\n',
  [TOPIC]: [
    '---\ntype: entity\ntitle: Checkout API\nsources: [plan, lost]\nconfidence: 0.6 # guessed\nupdated: 2026-01-02\n---\n# Checkout API',
    'It answers within 300 ms.',
    '## 주장 (claims)\n- claim:: The budget is 300 ms.\n- claim:: It has one owner.',
    '## Design\nIt is stateless.',
    '## To do\n- [ ] Ask the platform team',
    '## 관계\n- uses :: [[source-plan]] (sources: 1, confidence: 0.6)\n',
  ].join('\n\n'),
};

test('the preview shows the changed confidence and writes nothing', async () => {
  const vault = await makeVault(HARNESS);
  const before = vault.snapshot();
  expect(vault.cli(['adopt', '--dry-run']).stdout).toContain('entity-checkout-api: 0.6 → 0.95');
  expect(vault.snapshot()).toEqual(before);
});

test.each(['\n', '\r\n'])(
  'claims get ids and topics, prose becomes the overview, and nothing is lost (%j)',
  async (eol) => {
    const vault = await makeVault(
      Object.fromEntries(Object.entries(HARNESS).map(([path, text]) => [path, text.replaceAll('\n', eol)])),
    );
    const before = vault.snapshot(['log.md']);
    expect(await vault.wiki.adopt()).toMatchObject({ claims: 5, overviews: 1, confidence: [{ from: 0.6, to: 0.95 }] });
    const page = new Note(TOPIC, vault.read(TOPIC), 'page');
    expect(page.text.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
    expect(page.region('overview')).toMatchObject({
      note: 'claims=3',
      content: expect.stringMatching(/^It answers within 300 ms.\n\n## Design\nIt is stateless.\n\nRests on: \[\[/),
    });
    expect(page.claims.map((claim) => [claim.entry.id?.length, claim.about[0]?.target])).toEqual(
      Array(2).fill([6, page.slug]),
    );
    expect(page.region('claims')?.content).toContain('logs each call');
    expect(page.text).not.toContain('Lunch');
    expect(page.list('sources')).toEqual(['plan', 'lost']);
    expect(page.lastConfirmed).toBe('2026-01-02');
    for (const line of HARNESS[TOPIC].split('\n').slice(7)) expect(page.text).toContain(line);
    expect(needsOverview(page, 2)).toBe(false);
    expect((await vault.wiki.adopt()).files).toEqual([]);
    expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
    await vault.wiki.undo();
    expect(vault.snapshot(['log.md'])).toEqual(before);
  },
);

test('the overview falls due when an old claim is replaced', async () => {
  const vault = await makeVault(HARNESS);
  await vault.wiki.adopt();
  const topic = () => new Note(TOPIC, vault.read(TOPIC), 'page');
  await vault.learn('review', '2026-05-02', ['The budget is 200 ms.']);
  expect(needsOverview(topic(), 2)).toBe(false);
  vault.edit(vault.pathOf('source-review'), (text) =>
    text.replace('    - about::', `    - series:: [[${topic().claims[0]?.ref}]]\n$&`),
  );
  await vault.wiki.lint({ fix: true });
  expect(needsOverview(topic(), 2)).toBe(true);
  expect(topic().region('claims')?.content).toContain('- was:: The budget is 300 ms.');
  expect(topic().list('sources')).toEqual(['plan', 'lost', 'review']);
});

test("only the named pages are adopted, and never a person's text on a page that llmwiki made", async () => {
  const vault = await makeVault(HARNESS);
  await vault.learn('audit', '2026-02-01', ['It has two replicas.'], 'Postgres');
  vault.edit(vault.pathOf('entity-postgres'), (text) => `${text}\nMy own remark.\n`);
  expect(await vault.wiki.adopt({ slugs: ['Postgres', 'entity-checkout-api'] })).toMatchObject({
    adopted: ['entity-checkout-api'],
    skipped: [{ slug: 'entity-postgres' }],
  });
  await expect(vault.wiki.adopt({ slugs: ['nothing'] })).rejects.toThrow('page not found: nothing');
});

test('a section goes or stays with its subsections, and a list of sources stays', async () => {
  const layers =
    '## Layers\n\n### 1. Web\nIt routes.\n\n### 2. Store\n```sql\nSELECT 1\n```\n\n### 3. Queue\nIt waits.';
  const design = '## Design\n\n### State\nIt has none.';
  const sources = '## Sources\n- `raw/plan.md` — the first plan';
  const vault = await makeVault({
    [TOPIC]: `---\ntype: entity\n---\nIt takes orders.\n\n${layers}\n\n${design}\n\n${sources}\n`,
  });
  await vault.wiki.adopt();
  const page = new Note(TOPIC, vault.read(TOPIC), 'page');
  expect(page.region('overview')?.content.trim()).toBe(`It takes orders.\n\n${design}`);
  expect(page.text).toContain(`${layers}\n\n${sources}`);
});
