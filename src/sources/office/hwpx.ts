import { isText, type ParentNode } from 'domhandler';
import { escapeParagraph, escapeText } from '../../markdown/inline.js';
import { Album } from '../album.js';
import { Archive } from '../archive.js';
import { heading, joinBlocks, joinWithLists, listItem } from '../compose.js';
import { type Converted, damaged, encrypted, type SourceFile } from '../converted.js';
import { fillSpans, type Grid, type Span, setCell, table } from '../table.js';
import { child, children, type Element, find, findAll, textOf } from '../xml.js';

interface Hangul {
  /** The outline, number or bullet setting of each paragraph style. */
  outlines: Map<string | undefined, Record<string, string> | undefined>;
  embeds: Map<string | undefined, string>;
  footnotes: string[];
  /** Inside a tracked deletion, which can run over paragraphs. */
  deleting: boolean;
}

const FURNITURE = ['header', 'footer', 'secPr', 'hiddenComment', 'fieldBegin', 'shapeComment'];
const DEEPEST_LEVEL = 9;

export async function read(file: SourceFile): Promise<Converted[]> {
  const archive = await Archive.open(file.bytes);
  if (find(await archive.optionalXml('META-INF/manifest.xml'), 'encryption-data')) throw encrypted();
  const sections = archive.paths
    .filter((path) => /^Contents\/section\d+\.xml$/.test(path))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  if (sections.length === 0) throw damaged('it has no sections');
  const contents = await archive.optionalXml('Contents/content.hpf');
  const styles = findAll(await archive.optionalXml('Contents/header.xml'), 'paraPr');
  const document: Hangul = {
    outlines: new Map(styles.map((style) => [style.attribs.id, find(style, 'heading')?.attribs])),
    embeds: new Map(),
    footnotes: [],
    deleting: false,
  };
  const album = new Album();
  for (const {
    attribs: { id, href = '' },
  } of findAll(contents, 'item')) {
    if (href.startsWith('BinData/') && archive.has(href)) document.embeds.set(id, album.add(await archive.bytes(href)));
  }
  const body: string[] = [];
  for (const path of sections) body.push(await sectionText(archive, path, document));
  const meta = (name: string): string => textOf(findAll(contents, 'meta').find(({ attribs }) => attribs.name === name));
  const converted: Converted = {
    markdown: joinBlocks([...body, ...document.footnotes.map((note, at) => `[^${at + 1}]: ${note}`)]),
    title: textOf(find(contents, 'title')),
    author: meta('creator'),
    printsDate: true,
    notes: [],
  };
  return [await album.attachTo(converted)];
}

/** Each paragraph is dropped once it is read, so a long section is never held as a tree. */
async function sectionText(archive: Archive, path: string, document: Hangul): Promise<string> {
  const blocks: string[] = [];
  const rest = await archive.xml(path, (element) => {
    const isOutermost = element.name === 'p' && element.parent?.parent?.type === 'root';
    if (isOutermost) blocks.push(...paragraphBlocks(element, document, false));
    return isOutermost;
  });
  return joinWithLists([...blocks, ...blocksIn(rest, document)]);
}

function blocksIn(parent: ParentNode | undefined, document: Hangul, inCell = false): string[] {
  return findAll(parent, 'p')
    .flatMap((paragraph) => paragraphBlocks(paragraph, document, inCell))
    .filter(Boolean);
}

function runText(run: Element, document: Hangul): string {
  let text = '';
  for (const node of run.children) {
    const name = 'name' in node ? node.name : '';
    if (name === 'deleteBegin' || name === 'deleteEnd') document.deleting = name === 'deleteBegin';
    else if (document.deleting) continue;
    else if (isText(node)) text += node.data;
    else if (/^(?:tab|lineBreak|nbSpace|fwSpace)$/.test(name)) text += ' ';
  }
  return text;
}

/** A paragraph's own text, then the tables, pictures and text boxes anchored in it. */
function paragraphBlocks(paragraph: Element, document: Hangul, inCell: boolean): string[] {
  const anchored: string[][] = [];
  let line = '';
  let text = '';
  const flush = (): void => {
    line += line || inCell ? (/^\s/.test(text) ? ' ' : '') + escapeText(text) : escapeParagraph(text);
    text = '';
  };
  const visit = (element: Element): void => {
    const { name } = element;
    if (name === 't') text += runText(element, document);
    else if (name === 'equation') text += ` ${textOf(child(element, 'script'))} `;
    else if (name === 'tbl') anchored.push(inCell ? blocksIn(element, document, true) : tableBlocks(element, document));
    else if (name === 'img') anchored.push([document.embeds.get(element.attribs.binaryItemIDRef) ?? '']);
    else if (name === 'subList') anchored.push(blocksIn(element, document, inCell));
    else if (name === 'footNote' || name === 'endNote') {
      flush();
      line += `[^${document.footnotes.push(blocksIn(element, document, true).join(' '))}]`;
    } else if (!FURNITURE.includes(name)) children(element).forEach(visit);
  };
  children(paragraph).forEach(visit);
  flush();

  const outline = inCell ? undefined : document.outlines.get(paragraph.attribs.paraPrIDRef);
  const level = Math.min(Number(outline?.level) || 0, DEEPEST_LEVEL);
  if (outline?.type === 'OUTLINE') line = heading(level + 1, line);
  else if (outline?.type === 'BULLET') line = listItem(level, '-', line);
  else if (outline?.type === 'NUMBER') line = listItem(level, '1.', line);
  return [line.trimEnd(), ...anchored.flat()];
}

function tableBlocks(element: Element, document: Hangul): string[] {
  const caption = blocksIn(child(element, 'caption'), document);
  const cells = children(element, 'tr').flatMap((row) => children(row, 'tc'));
  // A table of one cell is how Korean documents draw a box around text.
  if (cells.length === 1) return [...caption, ...blocksIn(cells[0], document)];
  const grid: Grid = [];
  const spans = cells.map((cell): Span => {
    const { rowAddr, colAddr } = child(cell, 'cellAddr')?.attribs ?? {};
    const { rowSpan, colSpan } = child(cell, 'cellSpan')?.attribs ?? {};
    const span = {
      row: Number(rowAddr),
      column: Number(colAddr),
      rows: Number(rowSpan) || 1,
      columns: Number(colSpan) || 1,
    };
    if (!(span.row < cells.length && span.column < cells.length)) throw damaged('a cell lies outside its table');
    setCell(grid, span.row, span.column, blocksIn(cell, document, true).join('\n'));
    return span;
  });
  return [...caption, table(fillSpans(grid, spans))];
}
