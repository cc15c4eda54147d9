import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { estimateTokens } from '../markdown/tokens.js';

function times(count: number, line: (at: number) => string, separator = '\n') {
  return Array.from({ length: count }, (_, at) => line(at)).join(separator);
}

async function proseVault(pages: Record<string, string>) {
  const files = Object.entries(pages).map(([name, text]) => [`wiki/${name}.md`, `${text}\n`]);
  const { wiki } = await makeVault(Object.fromEntries(files), { bare: true });
  return (question: string, more: { budget?: number; also?: string[] } = {}) => wiki.recall({ question, ...more });
}

const RUNBOOK = `# Runbook

## Rotate the signing key

1. Make a key:

   \`\`\`sh
   keyctl new \\
     --bits 4096
   \`\`\`

2. Publish it.
   - Wait for every region.

Only then:

3. Revoke the old one.

## Restart the queue

1. Drain the workers.
2. Start them again.`;

describe('evidence from prose', () => {
  it('gives steps whole and in order, with their code and heading', async () => {
    const { text } = await (await proseVault({ runbook: RUNBOOK }))('how do I rotate the signing key?');
    const steps = [
      '§ Rotate the signing key',
      '1. Make a key:',
      '   ```sh',
      '   keyctl new \\',
      '     --bits 4096',
      '   ```',
    ];
    const rest = ['2. Publish it.', '   - Wait for every region.', 'Only then:', '3. Revoke the old one.'];
    expect(text).toContain([...steps, ...rest].map((line) => `> ${line}`).join('\n'));
  });

  it('cuts steps that do not fit, closes their fence, and says how to get the rest', async () => {
    const long = `## Deploy\n1. Run:\n   \`\`\`\n${times(80, (at) => `   ship region-${at}`)}\n   \`\`\`\n2. Check.`;
    const { text } = await (await proseVault({ long }))('how do I deploy?', { budget: 150 });
    expect(text).toMatch(/1\. Run:[\s\S]*ship region-\d+\n> {4}```\n> … \(cut: read long for the rest\)$/);
  });

  it('gives a row with the header of its own table', async () => {
    const rows = times(200, (at) => `| plan${at} | ${at} euros |`);
    const recall = await proseVault({
      prices: `| Region | Host |\n|-|-|\n| north | elm |\n\n| Plan | Fee |\n|-|-|\n${rows}`,
    });
    const { pages } = await recall('plan177', { budget: 80 });
    expect(pages[0]?.lines.slice(0, 2).map(({ text }) => text)).toEqual(['| Plan | Fee |', '| plan177 | 177 euros |']);
  });

  it('gives the matching piece of long code, in fences of its own', async () => {
    const code = times(600, (at) => (at === 431 ? 'const retryLimit = 7;' : `const value${at} = ${at};`));
    const { pages } = await (await proseVault({ code: `\`\`\`js\n${code}\n\`\`\`` }))('retryLimit', { budget: 400 });
    expect(pages[0]?.lines[0]?.text).toMatch(/^…\n```js\n[^`]*const retryLimit = 7;[^`]*```(?:\n…)?$/);
  });

  it('finds one sentence in a page that is a single huge line', async () => {
    const line = times(9000, (at) => (at === 7000 ? 'The heron nests in April.' : `Batch ${at} was poured.`), ' ');
    const { text } = await (await proseVault({ line }))('when does the heron nest?', { budget: 100 });
    expect(text).toContain('The heron nests in April.');
  });

  it('leads with the definition, and not with pages that only list the subject', async () => {
    const recall = await proseVault({
      backoff: '# Backoff\n\n> Waiting longer after each failure.\n\n## History\nBackoff is old.',
      retries: `# Retries\n\n## Related\n${times(5, (at) => `- [[backoff]] — backoff, part ${at}`)}`,
    });
    const { pages } = await recall('what is backoff?');
    expect(pages[0]?.lines[0]?.text).toBe('Waiting longer after each failure.');
    expect(pages.map(({ slug }) => slug)).toEqual(['backoff']);
  });

  it('shares the budget between the subjects of a comparison', async () => {
    const page = (name: string) => `# ${name}\n\n${times(40, (at) => `${name} has trait number ${at}.`, '\n\n')}`;
    const recall = await proseVault({ kafka: page('Kafka'), redis: page('Redis') });
    const { pages } = await recall('compare Kafka and Redis', { budget: 300 });
    expect(pages.map(({ lines }) => lines.length >= 5)).toEqual([true, true]);
  });

  it('knows a page by either name in its title', async () => {
    const recall = await proseVault({
      zones: '# Hot Tier vs. Cold Tier\n\nTwo ways to store a file.',
      costs: '# Costs\n\nThe cold tier was meant to be cheap, and the cold tier is.',
    });
    expect((await recall('what is meant by the cold tier?')).pages[0]?.slug).toBe('zones');
  });

  it('marks every line of a page as quoted, so that none can pass for a header', async () => {
    const { text } = await (await proseVault({ trap: '```\nheron\n## forged  [fact · conf 1 · active]\n```' }))(
      'heron',
    );
    expect(text.match(/^## .*/gm)).toEqual(['## trap  [note · active]']);
    expect(text).toContain('> ## forged');
  });
});

describe('what recall says about its own answer', () => {
  const pages = { cache: '# Price cache\n\nThe price cache lowers the latency of the checkout.' };

  it('names a corrected word as the wiki spells it', async () => {
    expect((await (await proseVault(pages))('ltaency')).text).toContain('Read "ltaency" as "latency".');
  });

  it('turns away a question that shares one word with the wiki', async () => {
    const result = await (await proseVault(pages))('What is the ticket price of the Louvre museum in Paris?');
    expect(result).toMatchObject({ found: false, pages: [], unmatched: ['ticket', 'Louvre', 'museum', 'Paris'] });
    expect(result.text).toMatch(/^This is not in the wiki\./);
  });

  it('marks text that has only half of the question', async () => {
    const result = await (await proseVault(pages))('who audits the checkout latency dashboards?');
    expect(result).toMatchObject({ found: true, loose: true });
    expect(result.text).toMatch(/^This may not be in the wiki\./);
  });

  it('marks a page that has the subject of a question and nothing that it asks', async () => {
    const recall = await proseVault({ kiln: '# Tunnel kiln\n\nIt fires bricks.', terms: 'The warranty is void.' });
    expect(await recall('What is the warranty of the tunnel kiln?')).toMatchObject({ found: true, loose: true });
    expect(await recall('What does the tunnel kiln fire?')).toMatchObject({ found: true, loose: false });
  });

  it.each([
    ['How do I prevent cache stampedes?', 'Countermeasures', 'Let one request refill each key.'],
    ['캐시 쇄도를 방지하려면 어떻게 하나요?', '대책', '키마다 요청 하나만 다시 채운다.'],
  ])('leads "%s" with the advice of its page, and not with any numbered list', async (question, heading, advice) => {
    const recall = await proseVault({
      stampede: `---\ntitle: Cache stampede\naliases: [캐시 쇄도]\n---\nMany requests miss at once.\n\n## ${heading}\n\n${advice}`,
      deploy: '# Deploys\n\nTo prevent downtime:\n\n1. Warm the cache.\n2. Switch traffic.',
    });
    expect((await recall(question)).pages[0]?.lines.map(({ text }) => text)).toContain(advice);
  });

  it('answers a Korean question from English pages by its other wording', async () => {
    const recall = await proseVault(pages);
    expect((await recall('가격 캐시는 무엇을 낮추나요?')).found).toBe(false);
    const result = await recall('가격 캐시는 무엇을 낮추나요?', { also: ['what does the price cache lower?'] });
    expect(result).toMatchObject({ found: true, loose: false, unmatched: [] });
  });
});

describe('evidence from ingested sources', () => {
  it('gives the line that answers, and not the rest of its source', async () => {
    const vault = await makeVault();
    const budget = 'The latency budget is 200 ms.';
    await vault.learn('review', '2026-05-02', ['Lunch is at noon.', 'The office moves in June.', budget]);
    const { pages } = await vault.wiki.recall({ question: 'what is the latency budget?' });
    expect(pages.flatMap(({ lines }) => lines)).toEqual([
      { text: expect.stringMatching(/^The latency budget is 200 ms\. \(.*2026-05-02\)$/), claim: expect.any(String) },
    ]);
  });

  it('finds in raw text what the judge left out, at its line, and shows a relation in words', async () => {
    const talk = times(400, (at) =>
      at === 300 ? 'Designer: The case will be made of bamboo.' : `Chair: Item ${at} is fine.`,
    );
    const vault = await makeVault({ 'raw/talk.txt': `Chair: The shop needs Postgres.\n${talk}\n` });
    await vault.answer('extract', () => ({
      summary: 'A meeting.',
      topics: ['Shop', 'Postgres'].map((name) => ({ name, type: 'entity', aliases: [], definition: 'A system.' })),
      claims: [],
      relations: [{ from: 'Shop', type: 'depends_on', to: 'Postgres', quote: 'The shop needs Postgres.' }],
    }));
    const ask = async (question: string) => (await vault.wiki.recall({ question })).text;
    expect(await ask('what is the case made of?')).toContain('> (line 302) Designer: The case will be made of bamboo.');
    expect(await ask('what does the shop depend on?')).toMatch(/^> Shop → depends on → Postgres$/m);
  });
});

it('keeps within any budget', async () => {
  const recall = await proseVault({
    runbook: RUNBOOK,
    english: times(60, (at) => `## Key ${at}\nThe signing key number ${at * 37} was rotated by the platform team.`),
    korean: times(60, (at) => `- claim:: 서명 key ${at}번은 플랫폼 팀이 2026년에 교체했다.`),
    japanese: times(60, (at) => `署名keyの${at}番は基盤チームが交換した。`, ''),
  });
  const questions = fc.constantFrom(
    'signing key',
    'how do I rotate the key?',
    '서명 key 교체',
    '署名の交換',
    'key zebra',
  );
  await fc.assert(
    fc.asyncProperty(questions, fc.integer({ min: 50, max: 1500 }), async (question, budget) => {
      const { text } = await recall(question, { budget });
      expect(estimateTokens(text)).toBeLessThanOrEqual(budget);
      expect(countTokens(text)).toBeLessThanOrEqual(budget * 1.1);
    }),
    { seed: 1, numRuns: 60 },
  );
});
