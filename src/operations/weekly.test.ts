import { join } from 'node:path';
import { expect, it } from 'vitest';
import { nameModel } from '../../test/named-model.js';
import { makeVault, type TestVault } from '../../test/vault.js';

const FRIDAY = '2026-05-08';
const SLUG = `query-weekly-review-${FRIDAY}`;
const DAILY = {
  'raw/notes/2026-05-01.md': '## Done and learned\n- Moved the desks\n',
  'raw/notes/2026-05-04.md':
    '## To do\n- [ ] Ship the price cache\n- [ ] Renew the certificate\n- [ ]\n## Notes\nLunch was late.\n',
  'raw/notes/2026-05-06.md':
    '## 할 일\r\n- [x] Ship the price cache\r\n## 한 일 · 배운 것\r\n- Fixed 3 flaky tests\r\n',
  'raw/private/notes/2026-05-05.md': '- [ ] Negotiate the salary\n',
};

function part(text: string, heading: string) {
  return text.split('\n## ').find((section) => section.startsWith(heading)) ?? '';
}

async function learnOn(vault: TestVault, today: string, name: string, claims: object[]) {
  const stated = claims as { text: string }[];
  vault.write({
    [`raw/${name}.md`]: `---\npublished: ${today}\n---\n${stated.map(({ text }) => text).join('\n\n')}\n`,
  });
  const [task] = (await vault.wiki.tasks({ kind: 'extract', today })).tasks;
  const topics = [{ name: 'Checkout API', type: 'entity', definition: 'A service.' }];
  const answer = {
    summary: '',
    topics,
    claims: stated.map((claim) => ({ topics: ['Checkout API'], quotes: [claim.text], ...claim })),
  };
  await vault.wiki.submit({ id: task?.id as string, answer, today });
}

async function busyWeek() {
  const vault = await makeVault(DAILY, { today: FRIDAY });
  await learnOn(vault, '2026-03-02', 'plan', [
    { text: 'The latency budget is 300 ms.' },
    { text: 'Checkout runs in Dublin.' },
    { text: 'Write the runbook by 2026-04-01.', kind: 'action', due: '2026-04-01' },
  ]);
  await learnOn(vault, '2026-05-05', 'sync', [
    { text: 'The latency budget is 200 ms.' },
    { text: 'Prices will be cached.', kind: 'decision' },
    { text: 'Most baskets hold a single item.' },
  ]);
  await vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[])
      .filter((pair) => /200 ms/.test(JSON.stringify(pair)) && /300 ms/.test(JSON.stringify(pair)))
      .map(({ id }) => ({ id, verdict: 'replaces', reason: 'A new value.' })),
  }));
  return vault;
}

function citing(items: unknown, words: string) {
  return (items as { id: string; text: string }[]).filter(({ text }) => text.includes(words)).map(({ id }) => id);
}

it('sorts the seven days by date, with all that is still open', async () => {
  const vault = await busyWeek();
  const topic = vault.page('entity-checkout-api');
  const { slug, text } = await vault.wiki.weekly({});
  expect(slug).toBe(SLUG);
  expect(part(text, 'Done')).toMatch(/Ship the price cache \(2026-05-06\)\n- Fixed 3 flaky tests/);
  expect(part(text, 'Decided')).toContain('Prices will be cached.');
  expect(part(text, 'Changed')).toContain('200 ms. Was: The latency budget is 300 ms.');
  expect(part(text, 'Learned')).toContain('single item');
  expect(part(text, 'Open loops')).toMatch(/^Open loops\n- Write the runbook.*\n- Renew the certificate.*\n$/);
  expect(part(text, 'Stale or risky')).toContain('Overdue: Write the runbook');
  expect(vault.page(SLUG)).not.toMatch(/desks|Dublin|salary/);
  expect(vault.page('entity-checkout-api')).toBe(topic);
  expect((await vault.wiki.weekly({})).files).toEqual([]);
});

it('does not count an old decision that was read this week as decided in it', async () => {
  const vault = await makeVault({}, { today: FRIDAY });
  await vault.learn('old', '2025-11-03', [{ text: 'Prices will be cached.', kind: 'decision' }]);
  expect((await vault.wiki.weekly({})).text).toMatch(/2026-05-08\n\n## Learned\n- Prices will be cached/);
});

it('gives a manager a page of results and risks', async () => {
  const vault = await busyWeek();
  const { slug, text } = await vault.wiki.weekly({ manager: true });
  expect(slug).toBe(`${SLUG}-manager`);
  expect(text).toMatch(/Prices will be cached[\s\S]*200 ms[\s\S]*Overdue/);
  expect(text).not.toMatch(/Ship|certificate|flaky|Lunch|single item|\[\[/);
});

it("gives a manager, and a manager's judge, only the tagged lines of the person's own notes", async () => {
  const vault = await busyWeek();
  vault.edit('raw/notes/2026-05-04.md', (text) => text.replace('price cache', 'price cache #report'));
  vault.write({ 'raw/notes/2026-05-07.md': '- [ ] Call the dentist about the tooth\n- [x] #보고 배포 자동화 완료\n' });
  await vault.wiki.ingest({ paths: [join(vault.root, 'raw/notes/2026-05-07.md')] });
  await vault.wiki.note({ text: 'We decided to look for another job.' });
  await vault.wiki.session({ action: 'close' });
  expect((await vault.wiki.weekly({})).text).toMatch(/another job[\s\S]*dentist/);

  const { text } = await vault.wiki.weekly({ manager: true });
  expect(part(text, 'Done')).toBe('Done\n- Ship the price cache (2026-05-06)\n- 배포 자동화 완료 (2026-05-07)\n');
  const { tasks } = await vault.wiki.tasks({ kind: 'review' });
  const sent = JSON.stringify(tasks.find(({ input }) => input.reader === 'manager')?.input);
  for (const shown of [text, sent]) expect(shown).not.toMatch(/dentist|another job|certificate|flaky/);
});

it("updates the page on a rerun and keeps a person's lines, once", async () => {
  const vault = await busyWeek();
  await vault.wiki.weekly({});
  vault.edit(
    vault.pathOf(SLUG),
    (text) => `${text.replace('## Decided\n', '## Decided\n- I disagree with this.\n')}\nMy own words.\n`,
  );
  vault.edit('raw/notes/2026-05-04.md', (text) =>
    text.replace('[ ] Renew', '[x] Renew').replace('Lunch was late.', ''),
  );
  const { text } = await vault.wiki.weekly({});
  expect(part(text, 'Done')).toContain('Renew the certificate');
  expect(vault.page(SLUG).split('<!-- /llmwiki:weekly -->')[1]?.trim()).toBe(
    '- I disagree with this.\n\nMy own words.',
  );
});

it('says so, in Korean, when a week was empty', async () => {
  const vault = await makeVault({}, { lang: 'ko', today: FRIDAY });
  expect((await vault.wiki.weekly({})).text).toContain('기록된 것도, 열린 일도 없습니다');
  expect((await vault.wiki.tasks({})).tasks).toEqual([]);
});

it('drops what is marked confidential later, at the next write', async () => {
  const vault = await busyWeek();
  await vault.wiki.weekly({});
  vault.edit('raw/sync.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  vault.edit('raw/notes/2026-05-04.md', (text) => `---\nsensitivity: confidential\n---\n${text}`);
  await vault.wiki.note({ text: 'Anything.' });
  expect(vault.page(SLUG)).not.toMatch(/200 ms|cached|single item|Lunch|sync/);
  expect(vault.page(SLUG)).toContain('flaky tests');
});

it('offers an agent the review once it is gathered, and checks what it cites', async () => {
  const vault = await busyWeek();
  expect((await vault.wiki.tasks({ kind: 'review' })).tasks).toEqual([]);
  await vault.wiki.weekly({});
  const [task] = (await vault.wiki.tasks({ kind: 'review' })).tasks;
  expect(JSON.stringify(task)).not.toContain('salary');
  const cites = citing(task?.input.items, 'flaky');
  const submit = (text: string, ids: string[]) =>
    vault.wiki.submit({ id: task?.id as string, answer: { summary: [{ text, cites: ids }] } });
  await expect(submit('All went well.', [])).rejects.toThrow('cites no item');
  await expect(submit('All went well.', ['nope'])).rejects.toThrow('nope is not the id');
  await expect(submit('Fixed 30 tests.', cites)).rejects.toThrow('the number 30');
  await submit('3 tests are steady again.', cites);
  expect(vault.page(SLUG)).toContain('- 3 tests are steady again. ([[raw/notes/2026-05-06|2026-05-06]])');
  expect(vault.page(SLUG)).toContain('Renew the certificate');
  expect(await submit('Other words.', cites)).toMatchObject({ status: 'repeated', files: [] });
  expect((await vault.wiki.weekly({})).files).toEqual([]);
  expect((await vault.wiki.tasks({ kind: 'review' })).tasks).toEqual([]);
});

it('pays a named model once for the same week', async () => {
  const vault = await busyWeek();
  const model = await nameModel(({ input }) => {
    const id = /"id": ?"(\w+)",\s*"kind": ?"decided"/.exec(input)?.[1];
    return { answer: { summary: [{ text: 'Caching was settled.', cites: [id] }] } };
  });
  expect((await vault.wiki.weekly({})).text).toContain('## In short\n- Caching was settled.');
  await vault.wiki.weekly({});
  expect(model.requests).toHaveLength(1);
});

it('says the kind of a changed decision once, and ends it before the old one', async () => {
  const vault = await makeVault({}, { today: FRIDAY });
  await learnOn(vault, '2026-01-12', 'plan', [{ text: 'The budget is 300 ms.', kind: 'decision' }]);
  await learnOn(vault, '2026-05-05', 'review', [{ text: 'The budget is 200 ms.', kind: 'decision' }]);
  const { claims } = await vault.wiki.claims();
  const [old = '', next = ''] = ['300', '200'].map((value) => claims.find(({ text }) => text.includes(value))?.ref);
  await vault.wiki.supersede({ old, new: next });
  await vault.wiki.weekly();
  expect(part(vault.page(SLUG), 'Changed')).toContain('200 ms. — decision. Was: The budget is 300 ms. (');
});
