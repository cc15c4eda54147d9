import fc from 'fast-check';
import { expect, it } from 'vitest';
import { convertOne } from '../../test/samples.js';

const TABLE = '| item | price |\n| --- | --- |\n| tea, green | 1,5 |\n';

it.each([
  ['commas', 'item,price\n"tea, green","1,5"'],
  ['semicolons', 'item;price\ntea, green;1,5\n'],
  ['tabs, CRLF and a BOM', '\ufeffitem\tprice\r\ntea, green\t1,5\r\n'],
  ["Excel's separator line", 'sep=;\nitem;price\ntea, green;1,5'],
  ['a fence and terminal colours', '```csv\nitem;price\n\u001b[32mtea, green\u001b[0m;1,5\n```\n'],
  ['spaces before quotes', 'item, price\n"tea, green", "1,5"'],
  ['empty rows and columns', '\n,item,price,\n,,,\n,"tea, green","1,5",\n\n'],
])('reads the same table with %s', async (_, text) => {
  expect((await convertOne('a.csv', text)).markdown).toBe(TABLE);
});

it('puts a title above the table and not in its header', async () => {
  expect((await convertOne('a.csv', 'Prices;\n\nitem;price\ntea, green;1,5')).markdown).toBe(`Prices\n\n${TABLE}`);
});

it('keeps pipes and line breaks inside their cell', async () => {
  expect((await convertOne('a.tsv', 'a\tb\n"x\ny"\tp|q')).markdown).toContain('| x<br>y | p\\|q |');
});

it('names the row of a quotation mark that is not closed', async () => {
  await expect(convertOne('a.csv', 'a,b\n1,"two\n3,4')).rejects.toThrow('Row 2');
});

it('keeps every value in its row and column', async () => {
  const cell = fc.stringMatching(/^[a-z가][a-z,;"]{0,5}$/);
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 2 });
  const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (grid, delimiter) => {
    const text = grid.map((row) => row.map((value) => `"${value.replaceAll('"', '""')}"`).join(delimiter)).join('\n');
    const lines = (await convertOne('a.csv', text)).markdown.trim().split('\n').toSpliced(1, 1);
    expect(lines).toEqual(grid.map((row) => `| ${row.join(' | ')} |`));
  });
  await fc.assert(property, { seed: 7 });
});
