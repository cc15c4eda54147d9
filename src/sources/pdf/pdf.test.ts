import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { convertOne, pdf, printed } from '../../../test/samples.js';

const LEFT = [
  'The kettle is filled with fresh water and',
  'brought almost to the boil while the pot is',
  'warmed, and then the leaves are mea-',
];
const RIGHT = [
  'sured into it with a spoon that is kept for',
  'that purpose alone and the water is poured',
  'over them.',
];
const SENTENCE = [...LEFT, ...RIGHT].join(' ').replace('- ', '');
const FULL_PAGE_SCAN = '600 0 0 800 0 0 cm /Scan Do';

async function markdownOf(...pages: string[]): Promise<string> {
  return (await convertOne('a.pdf', pdf(pages))).markdown.replace('<!-- page 1 -->', '').trim();
}

function rowsAt(rows: string[][], y: number): string {
  return rows
    .flatMap((row, down) => row.map((text, across) => printed([text], 55 + across * 100, y + down * 20)))
    .join('');
}

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['one after the other', printed(LEFT, 50, 200) + printed(RIGHT, 300, 200)],
  ['right first', printed(RIGHT, 300, 200) + printed(LEFT, 50, 200)],
  [
    'line by line',
    LEFT.map((line, at) => printed([line], 50, 200 + at * 12) + printed([RIGHT[at] ?? ''], 300, 200 + at * 12)).join(
      '',
    ),
  ],
])('reads columns in order when they are drawn %s', async (_, columns) => {
  const title = printed(['How a pot of tea is made at home'], 120, 150, 20);
  expect(await markdownOf(title + columns)).toBe(`# How a pot of tea is made at home\n\n${SENTENCE}`);
});

it('tells a table from the columns below it', async () => {
  const rows = [
    ['a', 'b', 'c', 'd'],
    ['1', '2', '3', '4'],
    ['5', '6', '7', '8'],
  ];
  expect(await markdownOf(rowsAt(rows, 200) + printed(LEFT, 50, 300) + printed(RIGHT, 300, 300))).toBe(
    `| a | b | c | d |\n| --- | --- | --- | --- |\n| 1 | 2 | 3 | 4 |\n| 5 | 6 | 7 | 8 |\n\n${SENTENCE}`,
  );
});

it('reads a ruled table with a merged cell', async () => {
  const lines = '50 540 200 60 re S 150 540 m 150 600 l S 50 580 m 250 580 l S 150 560 m 250 560 l S\n';
  expect(
    await markdownOf(
      lines +
        rowsAt(
          [
            ['Region', 'Price'],
            ['North', '1'],
            ['', '2'],
          ],
          214,
        ),
    ),
  ).toBe('| Region | Price |\n| --- | --- |\n| North | 1 |\n| North | 2 |');
});

it('keeps a sentence whole across a page break, and its footnote after it', async () => {
  const first = printed(LEFT, 50, 600) + printed(['1 Or a jug.'], 50, 700, 7);
  expect(await markdownOf(first, printed([...RIGHT, 'Wait.'], 50, 200))).toBe(
    `${SENTENCE}\n\n1 Or a jug.\n\n<!-- page 2 -->\n\nWait.`,
  );
});

it('removes running headers and page numbers, but not figures that change', async () => {
  const pages = [1, 2, 3].map(
    (page) =>
      printed(['Tea report'], 50, 40) +
      printed([`Total ${page * 7}.`], 50, 100) +
      printed(['Done.'], 50, 400) +
      printed([`- ${page} -`], 290, 770),
  );
  const { markdown, notes } = await convertOne('a.pdf', pdf(pages));
  expect(markdown.trim()).toBe(
    [1, 2, 3].map((page) => `<!-- page ${page} -->\n\nTotal ${page * 7}.\n\nDone.`).join('\n\n'),
  );
  expect(notes).toEqual(['Removed running headers and footers: Tea report.']);
});

it('keeps a footnote mark out of the number before it', async () => {
  expect(await markdownOf(printed(['Up 20'], 50, 300) + printed(['3'], 77, 296, 6))).toBe('Up 20³');
});

it('reads bullets that are drawn and not typed', async () => {
  expect(await markdownOf(`50 501 3 3 re f 50 489 3 3 re f ${printed(['Boil', 'Pour'], 60, 300)}`)).toBe(
    '- Boil\n- Pour',
  );
});

it('joins Korean lines with a space only where one was printed', async () => {
  const lines = [
    '보험회사가 판매한 상품의 재해보험금 지',
    '급 여부를 두고 실무에서 혼선이 생겨서 ',
    '약관을 살펴보았다.',
  ];
  expect(await markdownOf(printed(lines, 50, 300))).toBe(lines.join(''));
});

it('invents nothing for a scan when there is no OCR', async () => {
  vi.stubEnv('PATH', '');
  await expect(convertOne('tax-return.pdf', pdf([FULL_PAGE_SCAN]))).rejects.toThrow('no text layer');
  const { notes } = await convertOne('a.pdf', pdf([printed(['Cover'], 50, 300), FULL_PAGE_SCAN]));
  expect(notes).toEqual(['Found no text layer on page 2. Install tesseract to read scans.']);
});

it('loses no word, wherever it stands on the page', async () => {
  const places = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(14), fc.boolean()), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
    selector: ([x, y]) => `${x} ${y}`,
  });
  const property = fc.asyncProperty(places, async (spots) => {
    const page = spots.map(([x, y, isLong], at) =>
      printed([`w${at}x${isLong ? ' and some more words' : ''}`], 20 + x * 140, 250 + y * 12),
    );
    expect((await markdownOf(page.join(''))).match(/w\d+x/g)?.sort()).toEqual(spots.map((_, at) => `w${at}x`).sort());
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});
