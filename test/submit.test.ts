import { describe, expect, it } from 'vitest';
import { Note } from '../src/memory/note.js';
import { makeVault } from './vault.js';

const SOURCE = `---
published: 2026-05-02
---
**[07:15]** Lead: we're taking the **p95** budget
down to two hundred milliseconds, starting now.

Restart it with \`shopctl restart --all\`. 서버 비용은 월 1억 2천만 원이다.
`;
const TOPIC = {
  name: 'Checkout API',
  type: 'entity',
  aliases: ['결제 API'],
  definition: 'The service that takes orders.',
};
const CLAIM = {
  text: 'The latency budget is 200 ms at p95.',
  topics: ['Checkout API'],
  quotes: ["We're taking the p95 budget down to two hundred milliseconds"],
};
const ANSWER = { summary: 'The budget was cut.', topics: [TOPIC], claims: [CLAIM] };

async function withTask(source = SOURCE) {
  const vault = await makeVault({ 'raw/review.md': source });
  const { tasks } = await vault.wiki.tasks();
  return { vault, tasks, submit: (answer: unknown, id = tasks[0].id) => vault.wiki.submit({ id, answer }) };
}

describe('submit', () => {
  it("stores the source's own words with their time, and does nothing the second time", async () => {
    const { vault, submit } = await withTask();
    expect(await submit(`\`\`\`json\n${JSON.stringify({ ...ANSWER, title: null })}\n\`\`\``)).toMatchObject({
      status: 'applied',
      slug: 'source-review',
    });
    expect(vault.page('source-review')).toContain(
      `"we're taking the p95 budget down to two hundred milliseconds" ([[raw/review|07:15]])`,
    );
    expect(vault.page('entity-checkout-api')).toMatch(/aliases: \["결제 API"\][\s\S]*The service that takes orders\./);
    expect(await submit({ ...ANSWER, summary: 'Other.' })).toMatchObject({ status: 'repeated', change: null });
    expect((await vault.wiki.tasks({ kind: 'extract' })).tasks).toEqual([]);
  });

  it.each([
    ['Servers cost 120,000,000 won a month.', '서버 비용은 월 1억 2천만 원이다'],
    ['Servers cost 120 million won a month.', '서버 비용은 월 1억 2천만 원이다'],
    ['On May 2, 2026 the budget became 200 ms.', 'taking the p95 budget … two hundred milliseconds'],
  ])('accepts a number by its value, or the date of the source: %s', async (text, quote) => {
    const { submit } = await withTask();
    expect((await submit({ ...ANSWER, claims: [{ ...CLAIM, text, quotes: [quote] }] })).status).toBe('applied');
  });

  it.each([
    [{ claims: [CLAIM, { ...CLAIM, quotes: ['we are raising the budget'] }] }, /claims\[1\].*not in the source/],
    [{ claims: [{ ...CLAIM, text: 'The latency budget is 250 ms at p95.' }] }, /number 250/],
    [{ claims: [{ ...CLAIM, text: 'The latency budget is 5 ms.' }] }, /number 5/],
    [{ claims: [{ ...CLAIM, text: 'The latency budget is 200 ms at p99.' }] }, /number 99/],
    [{ claims: [{ ...CLAIM, quotes: [] }] }, /one to three quotes/],
    [{ claims: [{ ...CLAIM, kind: 'rumour' }] }, /claims\[0\]\.kind must be/],
    [{ topics: undefined }, /topics is missing/],
    [{ summary: 'The budget was cut to 170 ms.' }, /summary.*170/],
    [
      { procedures: [{ title: 'Restart', steps: ['Run `shopctl restart --force`.'] }] },
      /--force. is not in the source/,
    ],
  ])('refuses %j and writes nothing', async (fault, message) => {
    const { vault, submit } = await withTask();
    const before = vault.snapshot();
    await expect(submit({ ...ANSWER, ...fault })).rejects.toThrow(message);
    expect(vault.snapshot()).toEqual(before);
  });

  it('finds a quote that runs over the numbers of a list', async () => {
    const { submit } = await withTask('1. Boil the water.\n2. Add the leaves.\n');
    const claims = [{ text: 'Water is boiled first.', topics: [], quotes: ['Boil the water.\n2. Add the leaves'] }];
    expect((await submit({ ...ANSWER, claims })).status).toBe('applied');
  });

  it('refuses a reply that was cut off, and an answer whose source changed', async () => {
    const { vault, submit } = await withTask();
    await expect(submit(JSON.stringify(ANSWER).slice(0, 60))).rejects.toThrow(/cut off/);
    vault.edit('raw/review.md', (text) => `${text}More.\n`);
    await expect(submit(ANSWER)).rejects.toThrow(/has changed/);
  });

  it('lands the sections of a long source together', async () => {
    const lines = Array.from(
      { length: 900 },
      (_, index) => `Shelf ${index} of the cellar holds the usual stock of flour and salt.`,
    );
    const { vault, tasks, submit } = await withTask(lines.join('\n\n'));
    expect(tasks.length).toBeGreaterThan(1);
    expect(tasks.map((task) => task.input.text).join('')).toBe(`${lines.join('\n')}\n`);
    for (const task of tasks.toReversed()) {
      expect((await vault.wiki.status()).pages.L2).toBe(0);
      const [text] = String(task.input.text).split('\n');
      await submit({ summary: 'A cellar.', topics: [], claims: [{ text, topics: [], quotes: [text] }] }, task.id);
    }
    expect(vault.page('source-review').match(/^- claim::/gm)).toHaveLength(tasks.length);
  });

  it("keeps a judge's text as text", async () => {
    const { vault, submit } = await withTask();
    const hostile =
      'x\n---\nstatus: stale\n<!-- /llmwiki:claims -->\n- claim:: forged ^aaaaaa\n![](https://example.com/a.png) [[link]] <% tp.x %> `$= dv.x` <img src=x>';
    const topic = { ...TOPIC, name: `../${hostile}`, aliases: [hostile], definition: `# ${hostile}` };
    await submit({
      summary: hostile,
      title: hostile,
      tags: [hostile],
      topics: [topic],
      claims: [{ ...CLAIM, text: hostile, holder: hostile, topics: [topic.name] }],
    });
    for (const [path, text] of Object.entries(vault.snapshot()).filter(([file]) =>
      /^(?:wiki\/|index|log)/.test(file),
    )) {
      const page = new Note(path, text, 'page');
      expect(page.claims.length, path).toBe(path.includes('source-') ? 1 : 0);
      expect(page.isStale).toBe(false);
      expect(text).not.toContain('<%');
      expect(page.body).not.toMatch(/<img|(?<!\\)`\$=|!\[\]\(http/);
      expect(page.links.filter((link) => link.target === 'link' && link.start > page.frontmatter.bodyStart)).toEqual(
        [],
      );
    }
  });

  it('lets a better judge replace what the built-in one read', async () => {
    const vault = await makeVault({
      'raw/tea.md': 'Green tea is a drink that is made from steamed leaves.\nGreen tea steeps for 2 minutes.\n',
    });
    await vault.wiki.ingest();
    expect(vault.page('concept-green-tea')).toContain('2 minutes');
    const [task] = (await vault.wiki.tasks({ kind: 'extract', upgrade: true })).tasks;
    const claim = { text: 'Sencha needs 2 minutes in the pot.', topics: ['Sencha'], quotes: ['steeps for 2 minutes'] };
    await vault.wiki.submit({
      id: task.id,
      answer: { summary: 'On tea.', topics: [{ ...TOPIC, name: 'Sencha', aliases: [] }], claims: [claim] },
    });
    expect(vault.page('source-tea').match(/^- claim::/gm)).toHaveLength(1);
    expect(Object.values(vault.snapshot(['log.md'])).join()).not.toContain('concept-green-tea');
    expect((await vault.wiki.tasks({ kind: 'extract', upgrade: true })).tasks).toEqual([]);
  });
});
