import { expect, it } from 'vitest';
import { nameModel } from '../../test/named-model.js';
import { makeVault } from '../../test/vault.js';

const DAY = '2026-05-04';
const BUDGET = 'The Checkout API has a latency budget of 200 ms.';
const CLOSE = { action: 'close' } as const;
const ANSWER = {
  summary: 'Looked into the latency of checkout.',
  claims: [{ text: BUDGET, topics: ['Checkout API'], quotes: ['budget is 200 ms'] }],
  topics: [{ name: 'Checkout API', type: 'entity', definition: 'The service that turns a basket into an order.' }],
};

it('turns notes into claims about known topics, and archives the notes', async () => {
  const vault = await makeVault({}, { today: DAY });
  await vault.learn('plan', '2026-03-01', [BUDGET]);
  await vault.wiki.note({ text: `${BUDGET}\n[ ] Ask about the quota by 2026-05-08\n[x] Restart the price cache` });
  await vault.wiki.note({ text: 'Decision: prices are cached for an hour.' });
  expect(await vault.wiki.session(CLOSE)).toMatchObject({
    sessions: [{ slug: `session-${DAY}`, claims: 4 }],
    archived: 1,
  });

  expect(vault.has(`wiki/L1-working/note-${DAY}.md`)).toBe(false);
  const archived = vault.read(`wiki/L1-working/archive/note-${DAY}.md`).split('\n');
  const page = vault.page(`session-${DAY}`);
  expect(archived[Number(/200 ms\." \(.*\|line (\d+)/.exec(page)?.[1]) - 1]).toBe(`- ${BUDGET}`);
  expect(page).toMatch(/quota by 2026-05-08 \^\w{6}\n.*\n.*kind:: action\n.*due:: 2026-05-08/);
  expect(page).toMatch(/price cache \^\w{6}\n.*\n.*kind:: action\n.*done:: 2026-05-04/);
  expect(page).toContain('kind:: decision');
  expect(vault.page('entity-checkout-api')).toMatch(/200 ms\. \(.*session-2026-05-04.* · 0\.85\)/);
  expect((await vault.wiki.session(CLOSE)).files).toEqual([]);
});

it("extends the day's page as one source, and has only the new claims matched", async () => {
  const vault = await makeVault({}, { today: DAY });
  await vault.learn('plan', '2026-03-01', ['The Checkout API has a latency budget of 300 ms.']);
  await vault.wiki.note({ text: 'The Checkout API runs in two regions.' });
  await vault.wiki.session(CLOSE);
  await vault.answer('match', () => ({ verdicts: [] }));
  vault.edit(vault.pathOf(`session-${DAY}`), (text) => `${text}\nA good day.\n`);
  await vault.wiki.note({ text: `The Checkout API runs in two regions.\n${BUDGET}` });
  expect((await vault.wiki.session(CLOSE)).sessions).toEqual([{ slug: `session-${DAY}`, claims: 2 }]);
  expect(vault.page(`session-${DAY}`)).toContain('A good day.');
  expect(vault.page('entity-checkout-api')).toContain('confidence: 0.85');

  await vault.answer('match', ({ input }) => {
    expect(JSON.stringify(input)).not.toContain('two regions');
    return {
      verdicts: (input.pairs as { id: string }[]).map(({ id }) => ({ id, verdict: 'replaces', reason: 'New.' })),
    };
  });
  expect(vault.page('entity-checkout-api')).toMatch(/was:: .*300 ms.*until 2026-05-04/);
});

it('dates a note that is closed late by its own day, and can be undone', async () => {
  const vault = await makeVault(
    { 'wiki/L1-working/scratch.md': '\uFEFFThe relay drops idle sockets\r\n' },
    { today: DAY },
  );
  await vault.wiki.note({ text: BUDGET, today: '2026-04-20' });
  const before = vault.snapshot(['log.md']);
  const { sessions } = await vault.wiki.session(CLOSE);
  expect(sessions.map(({ slug }) => slug).sort()).toEqual(['session-2026-04-20', `session-${DAY}`]);
  await vault.wiki.undo({});
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

it('leaves a confidential note alone', async () => {
  const secret = '---\nsensitivity: confidential\n---\nThe offer is 90,000.\n';
  const vault = await makeVault({ 'wiki/L1-working/note-2026-05-01.md': secret }, { today: DAY });
  expect((await vault.wiki.tasks({ kind: 'summarize' })).tasks).toEqual([]);
  expect((await vault.wiki.session(CLOSE)).files).toEqual([]);
});

it('offers an agent the notes of earlier days, checks the answer, and keeps what it left out findable', async () => {
  const vault = await makeVault({}, { today: DAY });
  await vault.wiki.note({ text: 'checkout budget is 200 ms now\nthe staging password rotates on Fridays' });
  expect((await vault.wiki.tasks({})).tasks).toEqual([]);
  expect((await vault.wiki.tasks({ kind: 'summarize' })).tasks).toHaveLength(1);
  const [task] = (await vault.wiki.tasks({ today: '2026-05-05' })).tasks;
  const id = task?.id as string;
  const wrong = { ...ANSWER, claims: [{ ...ANSWER.claims[0], text: 'The budget is 250 ms.' }] };
  await expect(vault.wiki.submit({ id, answer: wrong })).rejects.toThrow('the number 250');
  expect(await vault.wiki.submit({ id, answer: ANSWER })).toMatchObject({ status: 'applied', slug: `session-${DAY}` });
  expect(await vault.wiki.submit({ id, answer: ANSWER })).toMatchObject({ status: 'repeated', files: [] });
  expect(vault.page('entity-checkout-api')).toContain(BUDGET);
  expect((await vault.wiki.recall({ question: 'when does the staging password rotate?' })).text).toContain('Fridays');
});

it('refuses an answer for a note that has grown since', async () => {
  const vault = await makeVault({}, { today: DAY });
  await vault.wiki.note({ text: 'checkout budget is 200 ms now' });
  const [task] = (await vault.wiki.tasks({ today: '2026-05-05' })).tasks;
  await vault.wiki.note({ text: 'no, 250 ms' });
  await expect(vault.wiki.submit({ id: task?.id as string, answer: ANSWER })).rejects.toThrow('has changed');
});

it('has a named model summarize', async () => {
  const vault = await makeVault({}, { today: DAY });
  await vault.wiki.note({ text: 'checkout budget is 200 ms now' });
  await nameModel(() => ({ answer: ANSWER }));
  expect(await vault.wiki.session(CLOSE)).toMatchObject({ sessions: [{ claims: 1 }], archived: 1 });
  expect(vault.page(`session-${DAY}`)).toContain('Looked into the latency of checkout.');
});

it('keeps the notes open when the model fails', async () => {
  const vault = await makeVault({}, { today: DAY });
  const { path } = await vault.wiki.note({ text: 'checkout budget is 200 ms now' });
  await nameModel(() => ({ text: 'no JSON' }));
  expect(await vault.wiki.session(CLOSE)).toMatchObject({ sessions: [], archived: 0 });
  expect(vault.has(path)).toBe(true);
});
