import type { ParentNode } from 'domhandler';
import { escapeParagraph, escapeText } from '../../markdown/inline.js';
import { Album } from '../album.js';
import { Archive } from '../archive.js';
import { heading, joinBlocks, joinWithLists, listItem, locator, quoteBlock } from '../compose.js';
import { type Converted, damaged, type SourceFile } from '../converted.js';
import { pictureDescription } from '../picture-description.js';
import { cellText, fillSpans, type Grid, type Span, setCell, table } from '../table.js';
import { child, children, type Element, find, findAll, textOf } from '../xml.js';
import { mainPart, partOfType, properties, type Relationship, relatedPart, relationships } from './package.js';

interface Slide {
  archive: Archive;
  album: Album;
  related: Map<string, Relationship>;
}

const TITLES = ['title', 'ctrTitle'];
const FURNITURE = ['sldNum', 'ftr', 'hdr', 'dt', 'sldImg'];
const DEEPEST_LEVEL = 8;

export async function read(file: SourceFile): Promise<Converted[]> {
  const archive = await Archive.open(file.bytes);
  const main = await mainPart(archive);
  const deck = await relationships(archive, main);
  const album = new Album();
  const slides: string[] = [];
  const notes: string[] = [];
  let firstTitle: string | undefined;
  for (const [at, entry] of children(find(await archive.xml(main), 'sldIdLst')).entries()) {
    const path = relatedPart(deck, entry);
    if (!path) throw damaged(`slide ${at + 1} is missing`);
    const root = await archive.xml(path);
    if (['0', 'false'].includes(child(root, 'sld')?.attribs.show ?? '')) {
      notes.push(`Skipped the hidden slide ${at + 1}.`);
      continue;
    }
    const slide = { archive, album, related: await relationships(archive, path) };
    const shapes = shapesIn(root);
    const titleShape = shapes.find((shape) => TITLES.includes(placeholder(shape) ?? ''));
    const title = linesIn(titleShape).join(' ');
    firstTitle ??= title;
    const blocks = [locator('slide', at + 1), heading(2, escapeText(title))];
    for (const shape of shapes) if (shape !== titleShape) blocks.push(await shapeMarkdown(shape, slide));
    slides.push(joinBlocks([...blocks, await speakerNotes(slide)]));
  }
  const stated = await properties(archive);
  const hasContent = slides.some((slide) => slide.includes('\n'));
  const markdown = hasContent ? joinBlocks(slides) : '';
  return [await album.attachTo({ ...stated, title: firstTitle || stated.title, markdown, notes })];
}

/** In the author's order, which is also the order that a screen reader uses. */
function shapesIn(root: ParentNode | undefined): Element[] {
  return findAll(root, ({ name }) => ['sp', 'pic', 'graphicFrame', 'Fallback'].includes(name)).filter(
    (shape) => shape.name !== 'Fallback' && !FURNITURE.includes(placeholder(shape) ?? ''),
  );
}

function placeholder(shape: Element): string | undefined {
  const mark = find(shape, 'ph');
  return mark && (mark.attribs.type ?? 'body');
}

function paragraphText(paragraph: Element): string {
  const parts = findAll(paragraph, ({ name }) => name === 't' || name === 'br');
  return parts
    .map((part) => (part.name === 'br' ? ' ' : textOf(part)))
    .join('')
    .trim();
}

function linesIn(parent: ParentNode | undefined): string[] {
  return findAll(parent, 'p').map(paragraphText).filter(Boolean);
}

async function shapeMarkdown(shape: Element, { archive, album, related }: Slide): Promise<string> {
  if (shape.name === 'pic') {
    const path = relatedPart(related, find(shape, 'blip'), 'embed');
    const embed = path && archive.has(path) && album.hasRoom() ? album.add(await archive.bytes(path)) : '';
    return joinBlocks([embed, escapeParagraph(pictureDescription(find(shape, 'cNvPr')?.attribs.descr))]);
  }
  const grid = find(shape, 'tbl');
  if (grid) return slideTable(grid);
  const chart = await archive.optionalXml(relatedPart(related, find(shape, 'chart')));
  if (chart) return chartData(chart);
  const diagram = await archive.optionalXml(relatedPart(related, find(shape, 'relIds'), 'dm'));
  if (diagram) return joinWithLists(linesIn(diagram).map((line) => listItem(0, '-', escapeParagraph(line))));
  return textBox(shape);
}

function textBox(shape: Element): string {
  const paragraphs = findAll(shape, 'p').filter(paragraphText);
  const inheritsBullets = placeholder(shape) === 'body' && paragraphs.length > 1;
  const numbers: number[] = [];
  return joinWithLists(
    paragraphs.map((paragraph) => {
      const style = child(paragraph, 'pPr');
      const text = escapeParagraph(paragraphText(paragraph));
      const level = Math.min(Number(style?.attribs.lvl) || 0, DEEPEST_LEVEL, numbers.length);
      const numbering = child(style, 'buAutoNum');
      numbers.length = level + 1;
      numbers[level] = numbering ? (numbers[level] || (Number(numbering.attribs.startAt) || 1) - 1) + 1 : 0;
      if (numbering) return listItem(level, `${numbers[level]}.`, text);
      return child(style, 'buChar') || (inheritsBullets && !child(style, 'buNone')) ? listItem(level, '-', text) : text;
    }),
  );
}

function slideTable(element: Element): string {
  const spans: Span[] = [];
  const grid = children(element, 'tr').map((cells, row) =>
    children(cells, 'tc').map((cell, column) => {
      spans.push({ row, column, rows: Number(cell.attribs.rowSpan) || 1, columns: Number(cell.attribs.gridSpan) || 1 });
      return cellText(linesIn(cell).join('\n'));
    }),
  );
  return table(fillSpans(grid, spans));
}

/** A chart becomes the table of its values. */
function chartData(chart: ParentNode): string {
  const grid: Grid = [];
  const addColumn = (column: number, values: Element | undefined): void => {
    for (const point of findAll(values, 'pt'))
      setCell(grid, Number(point.attribs.idx) + 1, column, cellText(textOf(point)));
  };
  for (const [at, series] of findAll(chart, 'ser').entries()) {
    setCell(grid, 0, at + 1, cellText(textOf(find(child(series, 'tx'), 'v'))) || `${at + 1}`);
    addColumn(0, child(series, 'cat') ?? child(series, 'xVal'));
    addColumn(at + 1, child(series, 'val') ?? child(series, 'yVal'));
  }
  return joinBlocks([escapeParagraph(linesIn(child(find(chart, 'chart'), 'title')).join(' ')), table(grid)]);
}

async function speakerNotes({ archive, related }: Slide): Promise<string> {
  const lines = shapesIn(await archive.optionalXml(partOfType(related, 'notesSlide'))).flatMap(linesIn);
  return lines.length > 0 ? quoteBlock(`**Notes:** ${joinBlocks(lines.map(escapeParagraph))}`) : '';
}
