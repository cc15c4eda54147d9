import { describe, expect, it } from 'vitest';
import { convertOne, docx, hwpx, pptx, rels, shape, wordXml, xlsx } from '../../../test/samples.js';

describe('Word', () => {
  const run = (text: string): string => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const cell = (text: string, setting = ''): string =>
    `<w:tc><w:tcPr>${setting}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;

  it('reads tracked changes as accepted', async () => {
    const body = `<w:p>${run('Price: ')}<w:del w:id="1"><w:r><w:delText>10</w:delText></w:r></w:del><w:ins w:id="2">${run('12')}</w:ins></w:p>`;
    expect(await convertOne('a.docx', docx(body))).toMatchObject({
      markdown: 'Price: 12\n',
      title: 'Plan',
      author: 'Platform team',
      notes: ['Skipped 1 tracked deletion.'],
    });
  });

  it('is dated by its text, and never by the day on which it was saved', async () => {
    const dateOf = async (text: string) => (await convertOne('a.docx', docx(`<w:p>${run(text)}</w:p>`))).published;
    expect([await dateOf('The budget is 300 ms.'), await dateOf('Date: 3 March 2019')]).toEqual([
      undefined,
      '2019-03-03',
    ]);
  });

  it('keeps values under their headers when a cell spans two rows', async () => {
    const rows = [
      cell('Region') + cell('Price'),
      cell('North', '<w:vMerge w:val="restart"/>') + cell('1'),
      cell('', '<w:vMerge/>') + cell('2'),
    ];
    const { markdown } = await convertOne(
      'a.docx',
      docx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`),
    );
    expect(markdown).toBe('| Region | Price |\n| --- | --- |\n| North | 1 |\n| North | 2 |\n');
  });

  it('keeps footnotes', async () => {
    const parts = {
      'word/footnotes.xml': wordXml('footnotes', `<w:footnote w:id="2"><w:p>${run('At p95.')}</w:p></w:footnote>`),
    };
    const body = `<w:p>${run('It takes 200')}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>`;
    expect((await convertOne('a.docx', docx(body, parts))).markdown).toBe('It takes 200[1]\n\n1. At p95.\n');
  });
});

it('reads slides in the order of the deck, with their notes and without their numbers', async () => {
  const deck = pptx([shape(['a', 'b']) + shape(['Goals'], 'title') + shape(['1'], 'sldNum'), shape(['End'], 'title')], {
    'ppt/slides/_rels/1.xml.rels': rels([['notesSlide', '../notes.xml']]),
    'ppt/notes.xml': `<p:notes>${shape(['Say thanks.'])}</p:notes>`,
  });
  expect((await convertOne('a.pptx', deck)).markdown).toBe(
    '<!-- slide 1 -->\n\n## Goals\n\n- a\n- b\n\n<!-- slide 2 -->\n\n## End\n\n> **Notes:** Say thanks.\n',
  );
});

describe('Excel', () => {
  it('shows dates, percentages and results as a reader expects', async () => {
    const cells =
      '<c t="s"><v>0</v></c><c s="1"><v>46144</v></c><c s="2"><v>0.25</v></c><c s="3"><v>46144.5</v></c><c><f>A+B</f><v>0.30000000000000004</v></c><c t="b"><v>1</v></c>';
    const { markdown, notes } = await convertOne('a.xlsx', xlsx(`<row>${cells}</row>`));
    expect(markdown).toContain('## Prices\n\n| 녹차 | 2026-05-02 | 25% | 2026-05-02 12:00 | 0.3 | TRUE |');
    expect(notes).toEqual(['Skipped the hidden sheet Old.']);
  });

  it('counts dates from 1904 where the workbook does', async () => {
    const book = xlsx('<row><c s="1"><v>44682</v></c></row>', { settings: 'date1904="1"' });
    expect((await convertOne('a.xlsx', book)).markdown).toContain('2026-05-02');
  });

  it('places cells by their address, with a merged title above the table', async () => {
    const row = (number: number, cells: Record<string, string>): string =>
      `<row r="${number}">${Object.entries(cells)
        .map(([column, text]) => `<c r="${column}${number}" t="str"><v>${text}</v></c>`)
        .join('')}</row>`;
    const rows = row(1, { B: 'May' }) + row(3, { B: 'a', C: 'b' }) + row(4, { B: 'x', C: '1' }) + row(5, { C: '2' });
    const book = xlsx(rows, { after: '<mergeCells><mergeCell ref="B1:C1"/><mergeCell ref="B4:B5"/></mergeCells>' });
    expect((await convertOne('a.xlsx', book)).markdown).toBe(
      '## Prices\n\nMay\n\n| a | b |\n| --- | --- |\n| x | 1 |\n| x | 2 |\n',
    );
  });
});

it('reads Hangul outlines, footnotes and merged cells, without headers and deleted text', async () => {
  const paragraph = (content: string, style = 0): string =>
    `<hp:p paraPrIDRef="${style}"><hp:run>${content}</hp:run></hp:p>`;
  const inner = (text: string): string => `<hp:subList>${paragraph(`<hp:t>${text}</hp:t>`)}</hp:subList>`;
  const cell = (text: string, row: number, column: number, rows = 1): string =>
    `<hp:tc>${inner(text)}<hp:cellAddr rowAddr="${row}" colAddr="${column}"/><hp:cellSpan rowSpan="${rows}" colSpan="1"/></hp:tc>`;
  const section = [
    paragraph(`<hp:ctrl><hp:header>${inner('머리말')}</hp:header></hp:ctrl><hp:t>개요</hp:t>`, 1),
    paragraph(
      `<hp:t>가격 <hp:deleteBegin/>10<hp:deleteEnd/>12</hp:t><hp:footNote>${inner('세금 포함')}</hp:footNote><hp:t> 원</hp:t>`,
    ),
    paragraph(
      `<hp:tbl><hp:tr>${cell('차', 0, 0, 2)}${cell('녹차', 0, 1)}</hp:tr><hp:tr>${cell('홍차', 1, 1)}</hp:tr></hp:tbl>`,
    ),
  ];
  const styles = { 'Contents/header.xml': '<hh:paraPr id="1"><hh:heading type="OUTLINE" level="0"/></hh:paraPr>' };
  expect((await convertOne('a.hwpx', hwpx(section.join(''), styles))).markdown).toBe(
    '# 개요\n\n가격 12[^1] 원\n\n| 차 | 녹차 |\n| --- | --- |\n| 차 | 홍차 |\n\n[^1]: 세금 포함\n',
  );
});
