import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeVault, type TestVault } from './vault.js';

const SHARED =
  "The Checkout API is the service that takes orders.\nThe Checkout API's latency budget is 300 ms at p95.\n";
const SECRET = `# Zebrafish deal

Project Zebrafish is the plan to buy a rival for 40 million dollars.
The Checkout API will move to the Zebrafish cluster in the spring.
The Checkout API's latency budget is 300 ms at p95.
`;

/** The shared files, and the answers to shared questions, that hold the marker. */
async function leaks(vault: TestVault, files = true) {
  const { wiki } = vault;
  const answers = {
    recall: await wiki.recall({ question: 'Checkout API cluster, rival and the plan to buy' }),
    search: await wiki.search({ query: 'Checkout API rival' }),
    literal: await wiki.search({ query: 'fish', literal: true }),
    tasks: await wiki.tasks({ upgrade: true, limit: 50 }),
    claims: await wiki.claims(),
    topics: await wiki.topics(),
    stubs: await wiki.topics({ stubs: true }),
    changes: await wiki.changes({ since: '2000-01-01' }),
  };
  const shared = Object.entries(files ? vault.snapshot() : {}).filter(([path]) => !/^raw\/|source-private-/.test(path));
  return [...shared, ...Object.entries(answers)]
    .filter((entry) => /zebrafish/i.test(JSON.stringify(entry)))
    .map(([name]) => name);
}

describe('a confidential source', () => {
  it.each([
    ['raw/private/zebrafish.md', SECRET],
    ['raw/zebrafish.md', `---\nSensitivity: "Confidential" # legal\n---\n${SECRET}`],
    ['raw/zebrafish.md', `\n---\nsensitivity: confidential\n---\n${SECRET}`],
  ])('at %s adds nothing to shared pages or tasks', async (path, text) => {
    const vault = await makeVault({ 'raw/api.md': SHARED, [path]: text });
    expect(await leaks(vault)).toEqual([]);
    await vault.wiki.ingest();
    await vault.wiki.consolidate();
    expect(await leaks(vault)).toEqual([]);
    expect(vault.page('entity-checkout-api')).toContain('confidence: 0.6\n');
    expect(await vault.wiki.recall({ question: 'How much to buy the rival?' })).toMatchObject({ withheld: true });
    expect((await vault.wiki.recall({ question: 'How much to buy the rival?', private: true })).text).toContain(
      '40 million',
    );
  });

  it.each([
    [
      'its property',
      (vault: TestVault) =>
        vault.edit('raw/zebrafish.md', (text) => text.replace('---\n', '$&sensitivity: confidential\n')),
    ],
    [
      'a move',
      (vault: TestVault) =>
        renameSync(join(vault.root, 'raw/zebrafish.md'), join(vault.root, 'raw/private/zebrafish.md')),
    ],
  ])('that is marked later by %s is withheld at once and withdrawn by the next write', async (_, mark) => {
    const vault = await makeVault({ 'raw/api.md': SHARED, 'raw/zebrafish.md': SECRET });
    await vault.wiki.ingest();
    await vault.wiki.consolidate();
    expect(await leaks(vault)).toEqual(expect.arrayContaining(['index.md', 'log.md', 'recall']));
    mark(vault);
    expect(await leaks(vault, false)).toEqual([]);
    await vault.wiki.ingest();
    expect(await leaks(vault)).toEqual([]);
    expect(vault.page('entity-checkout-api')).toContain('confidence: 0.6\n');
    expect((await vault.wiki.lint({ private: true })).findings.filter(({ rule }) => rule === 'broken-link')).toEqual(
      [],
    );
  });

  it('may be a note, whose session is withdrawn and released with it', async () => {
    const vault = await makeVault({ 'raw/api.md': SHARED }, { today: '2026-06-01' });
    await vault.wiki.ingest();
    await vault.wiki.note({ text: 'The Checkout API will move to the Zebrafish cluster in the spring.' });
    await vault.wiki.session({ action: 'close' });
    vault.edit(vault.pathOf('note-2026-06-01'), (text) => text.replace('---\n', '$&sensitivity: confidential\n'));
    await vault.wiki.ingest();
    expect(vault.page('entity-checkout-api')).not.toContain('Zebrafish');
    expect((await vault.wiki.ingest()).files).toEqual([]);
    await vault.wiki.release({ source: 'note-2026-06-01' });
    expect(vault.page('entity-checkout-api')).toContain('Zebrafish');
  });

  it('joins the wiki when it is released, until that is undone', async () => {
    const vault = await makeVault({ 'raw/api.md': SHARED, 'raw/private/zebrafish.md': SECRET });
    await vault.wiki.ingest();
    const before = vault.snapshot(['log.md']);
    expect(await vault.wiki.release({ source: 'raw/private/zebrafish.md' })).toMatchObject({
      slug: 'source-zebrafish',
      raw: 'raw/zebrafish.md',
    });
    expect(vault.page('entity-checkout-api')).toContain('Zebrafish cluster');
    expect((await vault.wiki.status()).raw.map(({ state }) => state)).toEqual(['done', 'done']);
    await vault.wiki.undo();
    expect(vault.snapshot(['log.md'])).toEqual(before);
    expect(await leaks(vault)).toEqual([]);
  });
});
