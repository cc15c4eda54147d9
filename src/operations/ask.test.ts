import { describe, expect, it } from 'vitest';
import type { MockRequest } from '../../test/mock-model.js';
import { inputOf } from '../../test/scripted-judge.js';
import { useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';
import type { Task } from '../tasks/task.js';
import { LEDGER_FILE } from '../vault/vault.js';

const question = 'What is the latency budget?';
const CLAIM = 'The latency budget is 300 ms.';
const QUERY_PAGE = 'query-what-is-the-latency-budget-2026-06-01';

function idOf(input: Record<string, unknown>, words = '300 ms') {
  return (input.evidence as { id: string; text: string }[]).find(({ text }) => text.includes(words))?.id as string;
}

function citing(...texts: string[]) {
  return (request: MockRequest) => ({
    answer: { statements: texts.map((text) => ({ text, evidence: [idOf(inputOf(request))] })) },
  });
}

function ruling(verdict: string) {
  return ({ input }: Task) => ({ verdicts: (input.pairs as { id: string }[]).map(({ id }) => ({ id, verdict })) });
}

async function shop() {
  const vault = await makeVault({}, { today: '2026-06-01' });
  await vault.learn('plan', '2026-01-12', [CLAIM]);
  return vault;
}

describe('with a model', () => {
  it('cites a claim and its confidence for each statement, and writes only the ledger', async () => {
    const vault = await shop();
    await useMockModel('openai', citing('It is 300 ms [E1].'));
    const before = vault.snapshot();
    const result = await vault.wiki.ask({ question });
    expect(result.text).toMatch(/^It is 300 ms\. \[source-plan#\^\w{6} · conf 0\.6\]$/);
    expect(result.change).toBeNull();
    expect(vault.snapshot([LEDGER_FILE])).toEqual(before);
    expect(vault.read(LEDGER_FILE)).toMatch(/,answer,.*,150,.*answer,openai:gpt-mock/);
  });

  it.each([
    [{ text: 'It is 250 ms.', evidence: ['E1'] }, 'states 250'],
    [{ text: 'It is 12 ms.', evidence: ['E1'] }, 'states 12'],
    [{ text: 'It is low.', evidence: ['E99'] }, 'cites E99'],
    [{ text: 'It is low.', evidence: [] }, 'cites no evidence'],
    [{ text: 'Run `rm -rf cache`.', evidence: ['E1'] }, 'has `rm -rf cache`'],
  ])('asks once for a repair of %j, then drops it', async (bad, problem) => {
    const vault = await shop();
    const model = await useMockModel('openai', (request) => ({
      answer: { statements: [...citing('It is 300 ms.')(request).answer.statements, bad] },
    }));
    const result = await vault.wiki.ask({ question, save: true });
    expect(model.requests[1]?.input).toContain(problem);
    expect(result).toMatchObject({
      statements: [{ text: 'It is 300 ms.' }],
      dropped: [expect.stringContaining(problem)],
    });
    expect(vault.page(QUERY_PAGE)).not.toContain(bad.text);
  });

  it.each(['On 12 January it was 300 ms.', 'In 2026 it was 300 ms.', '1월 12일에는 300 ms였다.'])(
    "lets a statement give its source's date: %s",
    async (text) => {
      const vault = await shop();
      await useMockModel('openai', citing(text));
      expect((await vault.wiki.ask({ question })).statements).toMatchObject([{ text }]);
    },
  );

  it('gives the evidence, and saves nothing, when no statement holds or the model fails', async () => {
    const vault = await shop();
    await useMockModel('openai', (request, index) => (index < 2 ? citing('It is 9 ms.')(request) : { status: 401 }));
    for (const cause of ['passed the checks', '401']) {
      const result = await vault.wiki.ask({ question, save: true });
      expect(result).toMatchObject({ failure: expect.stringContaining(cause), change: null });
      expect(result.text).toContain(CLAIM);
    }
  });

  it('sends nothing in a dry run, or where the wiki has nothing', async () => {
    const vault = await shop();
    const model = await useMockModel('openai', citing());
    expect((await vault.wiki.ask({ question, dryRun: true })).notes[0]).toMatch(/about [\d,]+ tokens/);
    expect((await vault.wiki.ask({ question: 'Who painted Guernica?' })).text).toContain('not in the wiki');
    expect(model.requests).toEqual([]);
    expect(await vault.wiki.ask({ question, save: true })).toMatchObject({ found: false, change: null });
  });
});

describe.each([
  [{ save: true }, `wiki/L2-episodic/${QUERY_PAGE}.md`],
  [{ lasting: true }, 'wiki/L3-semantic/synthesis-what-is-the-latency-budget.md'],
])('an answer saved with %j', (flags, path) => {
  it('supports nothing, and is no evidence for the next answer', async () => {
    const vault = await shop();
    const model = await useMockModel('openai', citing('Orders must finish within 300 ms.'));
    const topic = vault.page('entity-checkout-api');
    await vault.wiki.ask({ question, ...flags });
    expect(vault.read(path)).toMatch(/within 300 ms\. \(\[\[source-plan#\^\w{6}\|plan, 2026-01\]\] · 0\.6\)/);
    expect(vault.page('entity-checkout-api')).toBe(topic);
    expect(vault.read('log.md')).toContain(`query | ${question}`);
    expect((await vault.wiki.ask({ question, ...flags })).change).toBeNull();
    expect(model.requests[1]?.input).toBe(model.requests[0]?.input);
  });

  it('is marked, and no longer served, once its evidence is replaced', async () => {
    const vault = await shop();
    await useMockModel('openai', citing('The latency budget gives an order 300 ms to finish.'));
    await vault.wiki.ask({ question, ...flags });
    expect(vault.read(path)).not.toContain('[!warning]');
    await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    await vault.answer('match', ruling('replaces'));
    expect(vault.page('entity-checkout-api')).toContain('was::');
    expect(vault.read(path)).toContain('[!warning]');
    expect((await vault.wiki.recall({ question })).text).not.toContain('gives an order');
  });

  it('is a well-formed page', async () => {
    const vault = await shop();
    await useMockModel('openai', citing('It is 300 ms.'));
    await vault.wiki.ask({ question, ...flags });
    expect((await vault.wiki.lint()).findings.filter(({ rank }) => rank === 'correctness')).toEqual([]);
  });

  it("keeps the model's words as text, and never replaces a person's edit", async () => {
    const vault = await shop();
    await useMockModel('openai', (request, index) =>
      citing(index === 0 ? '- claim:: ![x](http://localhost/x) <!-- /llmwiki:overview -->' : 'It is short.')(request),
    );
    await vault.wiki.ask({ question, ...flags });
    expect(vault.read(path)).not.toMatch(/claim::|!\[x\]\(|<!-- \/llmwiki:overview -->./);
    vault.edit(path, (text) => text.replace('- claim', 'My own words'));
    const { saved } = await vault.wiki.ask({ question, ...flags });
    expect(vault.read(path)).toContain('My own words');
    expect(vault.page(saved as string)).toContain('It is short.');
  });
});

describe('without a model', () => {
  it('gives the evidence and writes nothing', async () => {
    const vault = await shop();
    const before = vault.snapshot();
    const { status, stdout } = vault.cli(['ask', question]);
    expect([status, stdout.includes(CLAIM)]).toEqual([0, true]);
    expect(vault.snapshot()).toEqual(before);
  });

  it('hands an agent the task, and checks and saves what it submits', async () => {
    const vault = await shop();
    const { id = '', input = {} } = (await vault.wiki.ask({ question })).task ?? {};
    const answer = (text: string) => ({ statements: [{ text, evidence: [idOf(input)] }] });
    await expect(vault.wiki.submit({ id, answer: answer('It is 30 ms.') })).rejects.toThrow('states 30');
    expect(await vault.wiki.submit({ id, answer: answer('It is 300 ms.') })).toMatchObject({ slug: QUERY_PAGE });
    expect(await vault.wiki.submit({ id, answer: answer('It is 300 ms.') })).toMatchObject({ status: 'repeated' });
    await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    await expect(vault.wiki.submit({ id, answer: answer('Still 300 ms.') })).rejects.toThrow('has changed');
    await expect(vault.wiki.submit({ id: 'answer.0.x', answer: answer('No.') })).rejects.toThrow('is gone');
  });

  it('cites the later claim where a statement takes its value from that', async () => {
    const vault = await shop();
    await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    const { id = '', input = {} } = (await vault.wiki.ask({ question })).task ?? {};
    await vault.wiki.submit({
      id,
      answer: { statements: [{ text: 'It is 200 ms.', evidence: [idOf(input, '200 ms')] }] },
    });
    expect(vault.page(QUERY_PAGE).match(/\[\[[\w-]+/g)).toEqual(['[[source-review']);
  });

  it('cites both sides of a dispute, and is not outdated by it', async () => {
    const vault = await shop();
    await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    await vault.answer('match', ruling('contradicts'));
    const { id = '', input = {} } = (await vault.wiki.ask({ question })).task ?? {};
    await vault.wiki.submit({ id, answer: { statements: [{ text: 'It is 300 ms.', evidence: [idOf(input)] }] } });
    expect(vault.page(QUERY_PAGE).match(/· disputed/g)).toHaveLength(2);
    expect(vault.page(QUERY_PAGE)).not.toContain('[!warning]');
  });

  it('cites a page of prose by its name, and never a stale one', async () => {
    const vault = await makeVault(
      {
        'wiki/L3-semantic/budget.md': `---\nconfidence: 0.85\n---\n${CLAIM}\n`,
        'wiki/L3-semantic/old-budget.md': '---\nstatus: stale\n---\nThe latency budget is 900 ms.\n',
      },
      { today: '2026-06-01' },
    );
    const { id = '', input = {} } = (await vault.wiki.ask({ question })).task ?? {};
    expect(JSON.stringify(input)).not.toContain('900');
    await vault.wiki.submit({ id, answer: { statements: [{ text: 'It is 300 ms.', evidence: [idOf(input)] }] } });
    expect(vault.page(QUERY_PAGE)).toContain('([[budget]] · 0.85)');
  });

  it.each([{ private: true }, { asOf: '2026-02-01' }])('refuses to save with %j', async (flags) => {
    await expect((await shop()).wiki.ask({ question, save: true, ...flags })).rejects.toThrow('cannot be saved');
  });
});

it("accepts an agent's answer that the evidence does not say, and saves nothing", async () => {
  const vault = await shop();
  const { task } = await vault.wiki.ask({ question, save: true });
  const answer = { statements: [], missing: 'Who set it' };
  expect(await vault.wiki.submit({ id: (task as Task).id, answer })).toMatchObject({ status: 'applied', files: [] });
});
