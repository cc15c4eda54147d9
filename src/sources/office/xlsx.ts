import type { ParentNode } from 'domhandler';
import { format, getFormatDateInfo, isDateFormat, isValidFormat } from 'numfmt';
import { counted } from '../../counting.js';
import { escapeText } from '../../markdown/inline.js';
import { Archive } from '../archive.js';
import { heading, joinBlocks } from '../compose.js';
import { type Converted, damaged, type SourceFile } from '../converted.js';
import { checkCount, MAX_TABLE_CELLS } from '../limits.js';
import { fillSpans, type Grid, type Span, setCell, sheet } from '../table.js';
import { child, children, type Element, find, findAll, textOf } from '../xml.js';
import { mainPart, partOfType, properties, relatedPart, relationships } from './package.js';

type NumberStyle = (value: number) => string;

interface Workbook {
  strings: string[];
  styles: NumberStyle[];
  cells: number;
  uncomputed: number;
}

const DAYS_FROM_1900_TO_1904 = 1462;
/** The significant digits that Excel keeps, beyond which 0.1 + 0.2 shows its binary error. */
const PRECISION = 15;

/** The formats that a file names by number alone. From 27 on they are the dates and times of East Asian versions. */
const BUILT_IN: [ids: number[], pattern: string][] = [
  [[1], '0'],
  [[2], '0.00'],
  [[3, 37, 38], '#,##0'],
  [[4, 39, 40], '#,##0.00'],
  [[9], '0%'],
  [[10], '0.00%'],
  [[14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58], 'yyyy-mm-dd'],
  [[18, 20, 32], 'hh:mm'],
  [[19, 21, 33], 'hh:mm:ss'],
  [[22], 'yyyy-mm-dd hh:mm'],
  [[45, 47], 'mm:ss'],
  [[46], '[h]:mm:ss'],
];

export async function read(file: SourceFile): Promise<Converted[]> {
  const archive = await Archive.open(file.bytes);
  const main = await mainPart(archive);
  const related = await relationships(archive, main);
  const root = await archive.xml(main);
  const startsIn1904 = ['1', 'true'].includes(find(root, 'workbookPr')?.attribs.date1904 ?? '');
  const book: Workbook = {
    strings: await sharedStrings(archive, partOfType(related, 'sharedStrings')),
    styles: numberStyles(
      await archive.optionalXml(partOfType(related, 'styles')),
      startsIn1904 ? DAYS_FROM_1900_TO_1904 : 0,
    ),
    cells: 0,
    uncomputed: 0,
  };
  const blocks: string[] = [];
  const notes: string[] = [];
  for (const entry of findAll(root, 'sheet')) {
    const { name = '', state = 'visible' } = entry.attribs;
    const path = relatedPart(related, entry);
    if (!path) throw damaged(`the sheet ${name} is missing`);
    if (state !== 'visible') notes.push(`Skipped the hidden sheet ${name}.`);
    const markdown = state === 'visible' && sheet(await readGrid(archive, path, book));
    if (markdown) blocks.push(heading(2, escapeText(name)), markdown);
  }
  if (book.uncomputed > 0)
    notes.push(`Kept ${counted(book.uncomputed, 'formula')} as written, since no result was saved.`);
  if (archive.paths.some((path) => /^xl\/(?:media|charts|comments)/.test(path)))
    notes.push('Skipped charts, pictures and comments.');
  return [{ ...(await properties(archive)), markdown: joinBlocks(blocks), notes }];
}

/** Without the phonetic guides that Japanese text carries. */
function stringOf(item: Element | undefined): string {
  return findAll(item, ({ name }) => name === 't' || name === 'rPh')
    .map((part) => (part.name === 't' ? textOf(part) : ''))
    .join('')
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

async function sharedStrings(archive: Archive, path: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  if (path) await archive.xml(path, (element) => element.name === 'si' && strings.push(stringOf(element)) > 0);
  return strings;
}

function plainNumber(value: number): string {
  return String(Number(value.toPrecision(PRECISION)));
}

/** Numbers read as the sheet shows them. Dates are written year first, however it shows them. */
function numberStyle(pattern: string | undefined, dayOffset: number): NumberStyle {
  if (!pattern || /^(?:general|@)$/i.test(pattern) || !isValidFormat(pattern)) return plainNumber;
  const { year, month, day, hours, seconds } = getFormatDateInfo(pattern);
  if (!isDateFormat(pattern) || !(year || month || day)) return (value) => format(pattern, value, { nbsp: false });
  const iso = `yyyy-mm-dd${hours ? ' hh:mm' : ''}${seconds ? ':ss' : ''}`;
  return (value) => format(iso, value + dayOffset, { nbsp: false });
}

function numberStyles(styles: ParentNode | undefined, dayOffset: number): NumberStyle[] {
  const patterns = new Map<number, string | undefined>([
    ...BUILT_IN.flatMap(([ids, pattern]) => ids.map((id) => [id, pattern] as const)),
    ...children(find(styles, 'numFmts')).map(({ attribs }) => [Number(attribs.numFmtId), attribs.formatCode] as const),
  ]);
  return children(find(styles, 'cellXfs')).map(({ attribs }) =>
    numberStyle(patterns.get(Number(attribs.numFmtId)), dayOffset),
  );
}

function cellValue(cell: Element, book: Workbook): string {
  const { t: type = 'n', s: style } = cell.attribs;
  const value = textOf(child(cell, 'v'));
  const formula = textOf(child(cell, 'f'));
  if (type === 'inlineStr') return stringOf(child(cell, 'is'));
  if (!value && formula && type !== 'str') {
    book.uncomputed++;
    return `=${formula}`;
  }
  if (!value) return '';
  if (type === 's') return book.strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  return type === 'n' ? (book.styles[Number(style ?? 0)] ?? plainNumber)(Number(value)) : value;
}

/** `B3` is row 2 and column 1. */
function position(reference = ''): { row: number; column: number } | undefined {
  const [, letters, digits] = /^([A-Z]{1,3})(\d{1,7})$/.exec(reference) ?? [];
  if (!letters) return undefined;
  return {
    row: Number(digits) - 1,
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

async function readGrid(archive: Archive, path: string, book: Workbook): Promise<Grid> {
  const grid: Grid = [];
  let row = -1;
  const rest = await archive.xml(path, (element) => {
    if (element.name !== 'row') return false;
    row = Number(element.attribs.r ?? row + 2) - 1;
    let column = -1;
    for (const cell of children(element, 'c')) {
      column = position(cell.attribs.r)?.column ?? column + 1;
      const value = cellValue(cell, book);
      if (value) setCell(grid, row, column, value);
    }
    book.cells += grid[row]?.length ?? 0;
    checkCount(book.cells, MAX_TABLE_CELLS, 'cells');
    return true;
  });
  const spans = findAll(rest, 'mergeCell').flatMap(({ attribs }): Span[] => {
    const [first, last] = (attribs.ref ?? '').split(':').map((reference) => position(reference));
    if (!first || !last) return [];
    return [
      { ...first, rows: Math.min(last.row, grid.length - 1) - first.row + 1, columns: last.column - first.column + 1 },
    ];
  });
  return fillSpans(grid, spans);
}
