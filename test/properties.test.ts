import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { makeVault, type TestVault } from './vault.js';

const RUNS = { seed: 20260502, numRuns: 12 };
const TOPICS = ['Checkout API', 'Price Cache', 'Postgres', '결제 대행사'];

const sentence = fc
  .tuple(fc.constantFrom(...TOPICS), fc.integer({ min: 2, max: 5 }), fc.nat(5))
  .map(([topic, number, form]) =>
    /[가-힣]/.test(topic)
      ? [`${topic}는 카드 승인을 처리하는 외부 업체이다.`, `${topic}의 수수료는 ${number}%이다.`][form % 2]
      : [
          `${topic} is a service that the shop runs in *every* region.`,
          `The ${topic} has a budget of ${number}00 ms at p95.`,
          `${topic} keeps __${number} replicas__ of the order_items table.`,
          `We decided to scale ${topic} to ${number} nodes with \`shopctl scale --to ${number}\`.`,
          `${topic} costs $${number} a day <net> & needs 2 * ${number} cores: see [the notes](https://example.com/a_b).`,
          `${topic} depends on Postgres for its [[raw data]] and std::sort.`,
        ][form],
  );
const block = fc.oneof(
  { weight: 3, arbitrary: fc.array(sentence, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n')) },
  fc.array(sentence, { minLength: 1, maxLength: 3 }).map((lines) => lines.map((line) => `* ${line}`).join('\n')),
  fc.constantFrom(
    '## Notes ##',
    '***',
    '|a|b|\n|-|:-:|\n|1|22|',
    "```js\nconst a = {b:'c'}\n```",
    '1) Stop it.\n1) Start it.',
    '> Quoted   words.',
  ),
);
const source = fc
  .tuple(
    fc.constantFrom('', "---\n# mine\ntags: [a,b]\npublished: '2026-01-12'\n---\n", '\uFEFF'),
    sentence,
    fc.array(block, { maxLength: 4 }),
  )
  .map(([head, first, blocks]) => `${head}${[first, ...blocks].join('\n\n')}\n`);
const sources = fc.array(source, { minLength: 1, maxLength: 4 });

async function grown(texts: string[]) {
  const vault = await makeVault({}, { today: '2026-06-01' });
  for (const [index, text] of texts.entries()) {
    vault.write({ [`raw/note ${index}.md`]: text });
    await vault.wiki.ingest();
  }
  return vault;
}

function wikiFiles(vault: TestVault) {
  return Object.entries(vault.snapshot()).filter(([path]) => /^(?:wiki\/|raw\/|index\.md|log\.md)/.test(path));
}

async function claims(vault: TestVault) {
  return (await vault.wiki.claims({ limit: 999 })).claims.map(({ ref, text, confidence }) => [ref, text, confidence]);
}

describe('for any sources', () => {
  it('a second ingest changes nothing, and no body changes at all', () =>
    fc.assert(
      fc.asyncProperty(sources, async (texts) => {
        const vault = await grown(texts);
        expect((await vault.wiki.ingest()).files).toEqual([]);
        for (const [index, text] of texts.entries()) {
          expect(vault.read(`raw/note ${index}.md`).endsWith(text.replace(/^\uFEFF|^---\n[\s\S]*?\n---\n/, ''))).toBe(
            true,
          );
        }
      }),
      RUNS,
    ));

  it('undo restores every byte but the log', () =>
    fc.assert(
      fc.asyncProperty(
        sources,
        fc.array(fc.tuple(fc.nat(4), source), { minLength: 1, maxLength: 3 }),
        async (texts, edits) => {
          const vault = await grown(texts);
          for (const [index, text] of edits) vault.write({ [`raw/note ${index}.md`]: text });
          const states = [];
          for (const step of [
            () => vault.wiki.ingest(),
            () => vault.wiki.consolidate(),
            () => vault.wiki.retract({ target: 'source-note-0' }),
          ]) {
            const before = vault.snapshot(['log.md']);
            if ((await step()).change) states.push(before);
          }
          for (const state of states.reverse()) {
            await vault.wiki.undo();
            expect(vault.snapshot(['log.md'])).toEqual(state);
          }
        },
      ),
      RUNS,
    ));

  it('text that a person added anywhere survives', () =>
    fc.assert(
      fc.asyncProperty(sources, sources, fc.infiniteStream(fc.nat(999)), async (texts, later, random) => {
        const vault = await grown(texts);
        const marks: string[] = [];
        for (const [path, text] of wikiFiles(vault).filter(([file]) => !file.startsWith('raw/'))) {
          const lines = text.split('\n');
          const body = lines.indexOf('---', 1) + 1;
          for (let count = 0; count < 3; count++) {
            const mark = `mine${marks.length}x`;
            const at = body + (random.next().value % (lines.length - body));
            const form = random.next().value % 5;
            if (form === 0) lines[at] += ` ${mark}`;
            else if (form === 1 && /\w{4} \w/.test(lines[at]) && !/<!--|\[\[/.test(lines[at]))
              lines[at] = lines[at].replace(/\w{4} (?=\w)/, `$&${mark} `);
            else lines.splice(at, 0, [`${mark} is my remark.`, `- ${mark}`, `    - ${mark}`][form % 3]);
            marks.push(mark);
          }
          lines.splice(1, 0, `shelf: mine${marks.length}x`);
          marks.push(`mine${marks.length}x`);
          vault.write({ [path]: lines.join('\n') });
        }
        for (const [index, text] of later.entries()) vault.write({ [`raw/note ${index * 2}.md`]: text });
        await vault.wiki.ingest();
        await vault.wiki.consolidate();
        await vault.wiki.lint({ fix: true });
        const all = wikiFiles(vault)
          .map(([, text]) => text)
          .join('\n');
        expect(marks.filter((mark) => !all.includes(mark))).toEqual([]);
      }),
      { ...RUNS, numRuns: 20 },
    ));

  it.each([
    ['Prettier', (text: string) => format(text, { parser: 'markdown' })],
    [
      'Prettier, wrapping lines',
      (text: string) => format(text, { parser: 'markdown', proseWrap: 'always', printWidth: 60 }),
    ],
    ['CRLF', async (text: string) => text.replaceAll('\n', '\r\n')],
  ])('a vault run through %s has nothing stale and no new claim', (_, convert) =>
    fc.assert(
      fc.asyncProperty(sources, async (texts) => {
        const vault = await grown(texts);
        const before = await claims(vault);
        for (const [path, text] of wikiFiles(vault)) vault.write({ [path]: await convert(text) });
        expect((await vault.wiki.status()).raw.filter(({ state }) => state !== 'done')).toEqual([]);
        expect((await vault.wiki.ingest()).files).toEqual([]);
        expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
        expect(await claims(vault)).toEqual(before);
      }),
      RUNS,
    ),
  );

  it('an incremental update equals a rebuild', () =>
    fc.assert(
      fc.asyncProperty(sources, sources, async (texts, edits) => {
        const vault = await grown(texts);
        for (const [index, text] of edits.entries()) {
          vault.write({ [`raw/note ${index * 2}.md`]: text });
          await vault.wiki.ingest();
        }
        await vault.wiki.retract({ target: 'source-note-0' });
        const incremental = vault.snapshot(['log.md']);
        expect((await vault.wiki.lint({ fix: true, dryRun: true })).diff).toBe('');
        for (const [path, text] of wikiFiles(vault)) {
          vault.write({
            [path]: text.replace(/(<!-- llmwiki:(?:claims|catalogue) ).*\n[\s\S]*?(<!-- \/llm)/, '$1-->\n$2'),
          });
        }
        await vault.wiki.lint({ fix: true });
        expect(vault.snapshot(['log.md'])).toEqual(incremental);
      }),
      RUNS,
    ));
});
