import { commonest } from '../../counting.js';
import { escapeParagraph, escapeText } from '../../markdown/inline.js';
import { splitSentences } from '../../markdown/sentences.js';
import { codeBlock, heading, joinWithLists, listItem } from '../compose.js';
import { type LineJoiner, lineJoiner } from '../line-joining.js';
import { cellText, table } from '../table.js';
import { linesWithTables } from './aligned-tables.js';
import { readingOrder } from './columns.js';
import { removeFurniture } from './furniture.js';
import { groupWhile, type Run } from './geometry.js';
import type { PageText } from './page.js';
import { isSameSize, type Paragraph, paragraphsOf, type Setting } from './paragraphs.js';
import { type BodyType, BULLET, LIST_MARK } from './typography.js';

export interface Layout {
  /** The Markdown of each page. */
  pages: string[];
  /** The first page's largest heading. */
  title?: string;
  /** The running headers and footers that were removed. */
  furniture: string[];
}

interface Flow {
  text: Paragraph[];
  footnotes: Paragraph[];
}

const FOOTNOTE_MARK = /^[\d*†‡¹²³⁴-⁹]/;
const FOOTNOTE_SIZE = 0.92;
/** Where this share of lines end in a space, the program that made the file keeps such spaces. */
const SPACED_SHARE = 0.1;
const LONGEST_CARRIED = 400;
const DEEPEST_HEADING = 4;

/** Turns positioned text into Markdown. It takes all pages, since body type, headers and spelling show only across them. */
export function layOut(pages: PageText[]): Layout {
  const runs = pages.flatMap((page) => page.runs);
  const length = (run: Run): number => run.text.length;
  const body = {
    size: commonest(runs, (run) => run.size, length) ?? 0,
    font: commonest(runs, (run) => run.font, length) ?? '',
  };
  const texts = runs.flatMap((run) => run.cells?.flat(2) ?? run.text);
  const join = lineJoiner(texts, texts.filter((text) => /[^.]\s$/.test(text)).length > texts.length * SPACED_SHARE);
  const furniture = removeFurniture(pages, body);

  const flows = pages.map((page) => flowOf(page, { body, join }));
  for (const [at, flow] of flows.entries()) finishSentence(flows[at - 1]?.text.at(-1), flow.text[0], join);
  const headings = flows.flatMap((flow) => flow.text).filter(({ kind }) => kind === 'heading');
  const sizes = [...new Set(headings.map(({ first }) => Math.round(first.size)))].sort((a, b) => b - a);
  const largest = flows[0]?.text.find(({ kind, first }) => kind === 'heading' && Math.round(first.size) === sizes[0]);
  const markdown = flows.map(({ text, footnotes }, at) => {
    const blocks = [...text, ...footnotes].map((paragraph) => render(paragraph, sizes, join));
    return joinWithLists([...blocks, escapeParagraph(pages[at]?.turned.join(' ') ?? '')]);
  });
  return { pages: markdown, title: largest?.text, furniture };
}

/** Footnotes are set aside, so that a paragraph runs on from one column into the next. */
function flowOf(page: PageText, setting: Setting): Flow {
  const flow: Flow = { text: [], footnotes: [] };
  for (const region of readingOrder(page.runs)) {
    const lines = linesWithTables(region);
    const notesAt = footnotesStart(lines, setting.body, page.height, flow.footnotes.length > 0);
    append(flow.text, paragraphsOf(lines.slice(0, notesAt), setting), setting.join);
    append(flow.footnotes, paragraphsOf(lines.slice(notesAt), setting), setting.join);
  }
  return flow;
}

function footnotesStart(lines: Run[], body: BodyType, pageHeight: number, mayContinue: boolean): number {
  const smallFrom = lines.findLastIndex((line) => line.cells || line.size > body.size * FOOTNOTE_SIZE) + 1;
  const start = lines.findIndex(
    (line, at) => at >= smallFrom && line.y > pageHeight / 2 && (mayContinue || FOOTNOTE_MARK.test(line.text)),
  );
  return start < 0 ? lines.length : start;
}

function runsOn(before: Paragraph, after: Paragraph): boolean {
  return before.isOpen && after.kind === 'text' && isSameSize(before.first, after.first) && !LIST_MARK.test(after.text);
}

function append(flow: Paragraph[], column: Paragraph[], join: LineJoiner): void {
  const before = flow.at(-1);
  const after = column[0];
  const isJoined = before && after && runsOn(before, after);
  if (isJoined) Object.assign(before, { text: join(before.text, after.text), isOpen: after.isOpen });
  for (const paragraph of column.slice(isJoined ? 1 : 0)) flow.push(paragraph);
}

/** A sentence that runs over a page break stays whole, on the page where it starts, so that it can be quoted. */
function finishSentence(before: Paragraph | undefined, after: Paragraph | undefined, join: LineJoiner): void {
  if (!before || !after || !runsOn(before, after)) return;
  const sentenceEnd = splitSentences(after.text)[0]?.end ?? 0;
  const end = sentenceEnd <= LONGEST_CARRIED ? sentenceEnd : after.text.indexOf(' ') + 1;
  before.text = join(before.text, after.text.slice(0, end));
  after.text = after.text.slice(end);
}

function render({ kind, text, first }: Paragraph, headingSizes: number[], join: LineJoiner): string {
  if (first.cells) return table(first.cells.map((row) => row.map((lines) => cellMarkdown(lines, join))));
  if (kind === 'code') return codeBlock(text);
  if (kind === 'heading')
    return heading(Math.min(headingSizes.indexOf(Math.round(first.size)) + 1, DEEPEST_HEADING), escapeText(text));
  const [mark, number] = BULLET.exec(text) ?? /^(\d{1,2}\.) /.exec(text) ?? [];
  return mark ? listItem(0, number ?? '-', escapeParagraph(text.slice(mark.length))) : escapeParagraph(text);
}

function cellMarkdown(lines: string[], join: LineJoiner): string {
  const items = groupWhile(lines, (line) => !LIST_MARK.test(line));
  return cellText(items.map((item) => item.reduce(join)).join('\n'));
}
