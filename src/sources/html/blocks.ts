import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { codeBlock, heading, joinBlocks, quoteBlock } from '../compose.js';
import { fenceLanguage } from '../languages.js';
import { checkCount, MAX_TABLE_CELLS } from '../limits.js';
import { fillSpans, type Grid, type Span, setCell, table } from '../table.js';
import { child, children, findAll } from '../xml.js';
import { type HtmlContext, inlineMarkdown, isUnseen } from './inline.js';

const BLOCKS = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr html li main nav ol p pre section summary table td th tr ul`.split(/\s+/),
);
/** A table that holds these lays out a page, as in most newsletters. */
const LAYOUT_CONTENT = /^(?:table|pre|blockquote|h[1-6])$/;

function holdsBlock(element: Element): boolean {
  return BLOCKS.has(element.name) || children(element).some(holdsBlock);
}

export function htmlToMarkdown(root: ParentNode, context: HtmlContext): string {
  return joinBlocks(blocksIn(root, context));
}

function blocksIn(parent: ParentNode, context: HtmlContext, inCell = false): string[] {
  const blocks: string[][] = [];
  let run: AnyNode[] = [];
  for (const node of parent.children) {
    if (!isTag(node) || !holdsBlock(node)) run.push(node);
    else if (!isUnseen(node)) {
      blocks.push(
        [inlineMarkdown(run, context, !inCell)],
        inCell ? blocksIn(node, context, true) : block(node, context),
      );
      run = [];
    }
  }
  return [...blocks.flat(), inlineMarkdown(run, context, !inCell)].filter(Boolean);
}

function block(element: Element, context: HtmlContext): string[] {
  const { name } = element;
  if (/^h[1-6]$/.test(name)) {
    return [heading(Number(name[1]), blocksIn(element, context, true).join(' ').replace(/\n+/g, ' '))];
  }
  if (name === 'pre') return [codeBlock(preformatted(element), languageOf(element))];
  if (name === 'blockquote') return [quoteBlock(htmlToMarkdown(element, context))];
  if (name === 'ul' || name === 'ol') return [list(element, context)];
  if (name === 'table') return tableBlocks(element, context);
  return blocksIn(element, context);
}

function preformatted(node: AnyNode): string {
  if (isText(node)) return node.data;
  if (!isTag(node) || isUnseen(node)) return '';
  const text = node.children.map(preformatted).join('');
  return node.name === 'br' || (node.name === 'div' && !text.endsWith('\n')) ? `${text}\n` : text;
}

function languageOf(pre: Element): string {
  const labels = [child(pre, 'code'), pre, pre.parent as Element].flatMap((element) => [
    element?.attribs?.['data-language'],
    /\b(?:lang|language|highlight(?:-source)?)-(\w+)/.exec(element?.attribs?.class ?? '')?.[1],
  ]);
  return labels.find((label) => label && fenceLanguage(label)) ?? '';
}

function list(element: Element, context: HtmlContext): string {
  let number = Number.parseInt(element.attribs.start ?? '', 10) || 1;
  const items = children(element).filter((item) => !isUnseen(item));
  if (items.length === 0) return htmlToMarkdown(element, context);
  return items
    .map((item) => {
      const content = block(item, context)
        .join('\n\n')
        .replace(/\n\n(?=(?:-|1\.) )/g, '\n');
      const indented = content.replace(/\n(?=.)/g, '\n    ');
      const isMisplacedSublist = item.name === 'ul' || item.name === 'ol';
      if (isMisplacedSublist) return item === items[0] ? content : `    ${indented}`;
      return content && `${element.name === 'ol' ? `${number++}.` : '-'} ${indented}`;
    })
    .filter(Boolean)
    .join('\n');
}

function spanOf(value: string | undefined): number {
  return Math.max(1, Number.parseInt(value ?? '', 10) || 1);
}

function tableBlocks(element: Element, context: HtmlContext): string[] {
  const rows = findAll(element, 'tr')
    .filter((row) => !isUnseen(row))
    .map((row) => findAll(row, (cell) => cell.name === 'td' || cell.name === 'th'));
  const isLayout =
    element.attribs.role === 'presentation' ||
    rows.every((cells) => cells.length < 2) ||
    findAll(element, (part) => LAYOUT_CONTENT.test(part.name)).length > 0;
  const hasHeader = rows[0]?.length !== 1 && rows[0]?.every((cell) => cell.name === 'th');
  if (isLayout && !hasHeader) return blocksIn(element, context);

  const grid: Grid = [];
  const spans: Span[] = [];
  /** For each column, the first row that no cell from above reaches. */
  const freeFrom: number[] = [];
  let covered = 0;
  for (const [row, cells] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      while ((freeFrom[column] ?? 0) > row) column++;
      const height = Math.min(spanOf(cell.attribs.rowspan), rows.length - row);
      const width = spanOf(cell.attribs.colspan);
      covered += height * width;
      checkCount(covered, MAX_TABLE_CELLS, 'cells in a table');
      setCell(grid, row, column, blocksIn(cell, context, true).join('\n'));
      spans.push({ row, column, rows: height, columns: width });
      for (const end = column + width; column < end; column++) freeFrom[column] = row + height;
    }
  }
  const caption = child(element, 'caption');
  return [caption ? htmlToMarkdown(caption, context) : '', table(fillSpans(grid, spans))];
}
