import { type Block, blockText, parseBlocks } from '../../markdown/blocks.js';
import { oneLine, plainText } from '../../markdown/inline.js';
import { withoutDescriptions } from '../../sources/picture-description.js';
import { readTurn } from './speech.js';

export interface Section {
  heading: string;
  depth: number;
  parent: Section | undefined;
}

/** A paragraph, list item, table row, code block or turn of speech. */
export interface Passage {
  block: Block;
  markdown: string;
  /** What a reader sees of it. */
  text: string;
  section: Section;
  /** For a table row, its cells and those of the table's header. */
  table?: { cells: string[]; header: string[] };
}

/** A line that was wrapped by an editor is longer than this. */
const SHORT_LINE = 50;
const FULL_STOP = /[.!?。！？]["'”’)*_]*$/;
/** A line such as "Decisions:" or "**Decisions**" does a heading's work in plain text. */
const LABEL_LINE =
  /^(?:\*\*[^*.!?]{1,60}\*\*:?|[^\s:]{1,20}(?: [^\s:]{1,20}){0,2}:|\[[가-힣 ]{2,20}\]|[■□▶◆] ?.{2,20})$/;
/** A label ranks below every heading. */
export const LABEL_DEPTH = 7;
const LONGEST_HEADING = 200;
const MOST_COLUMNS = 30;
const CELL_BORDER = /(?<!\\)\|(?![^[\]|]*\]\])/;
const PICTURE_LABEL = /!\[[^[\]]{1,2000}\]/g;
const UNFINISHED = /(?:,|\b(?:the|an?|of|and|to|in|by|with|for|from|on|at))$/;

function seen(markdown: string): string {
  return oneLine(plainText(markdown));
}

function startsAfresh(line: string, before: string, punctuated: boolean): boolean {
  const { timed, speaker } = readTurn(plainText(line.slice(0, 80)));
  if (timed || (speaker && /^\P{Ll}/u.test(line)) || /^[•·○※]/.test(line) || LABEL_LINE.test(line)) return true;
  if (/[다함음됨임요]$|^\[!/.test(before) || LABEL_LINE.test(before)) return true;
  if (FULL_STOP.test(before) || UNFINISHED.test(before)) return false;
  const [short, capital] = [before.length < SHORT_LINE, /^\p{Lu}/u.test(line)];
  return punctuated ? short && capital : short || capital;
}

/** People type one statement to a line, with no mark between them; Markdown makes one paragraph of those. */
function unwrappedLines(body: string, block: Block): string[] {
  const lines = body
    .slice(block.textStart, block.end)
    .replace(PICTURE_LABEL, (label) => label.replace(/\s*\n[\s>]*/g, ' '))
    .split('\n')
    .map((line) => (block.quoted ? line.replace(/^[\s>]+/, '') : line).trim());
  const punctuated = lines.some((line) => FULL_STOP.test(line));
  const groups: string[][] = [];
  let before = '';
  for (const line of lines) {
    const group = groups.at(-1);
    if (!group || startsAfresh(line, before, punctuated)) groups.push([line]);
    else group.push(line);
    before = line;
  }
  return groups.map((group) => group.join(' '));
}

function cellsOf(row: string): string[] {
  return row
    .replace(/^\||\|$/g, '')
    .split(CELL_BORDER, MOST_COLUMNS)
    .map(seen);
}

export function readPassages(body: string): Passage[] {
  const passages: Passage[] = [];
  let section: Section = { heading: '', depth: 0, parent: undefined };
  let header: string[] | undefined;
  const enter = (heading: string, depth: number): void => {
    let parent = section;
    while (parent.parent && parent.depth >= depth) parent = parent.parent;
    section = {
      heading: withoutDescriptions(seen(heading.slice(0, LONGEST_HEADING))).replace(
        /^\d+(?:\.\d+)*[.)]? |^[[■□▶◆] ?|[\]:]$/g,
        '',
      ),
      depth,
      parent,
    };
  };
  for (const block of parseBlocks(body)) {
    if (block.kind !== 'row' && block.marker !== '|') header = undefined;
    if (block.kind === 'heading') enter(blockText(body, block), block.depth);
    else if (block.kind === 'code')
      passages.push({ block, markdown: body.slice(block.start, block.end), text: '', section });
    else if (block.kind === 'row') {
      const markdown = blockText(body, block);
      const written = cellsOf(markdown);
      const cells = written.map(withoutDescriptions);
      if (header) passages.push({ block, markdown, text: written.join(' | '), section, table: { cells, header } });
      header ??= cells;
    } else if (block.kind === 'item' || block.kind === 'paragraph') {
      for (const markdown of block.kind === 'item' ? [blockText(body, block)] : unwrappedLines(body, block)) {
        if (block.kind === 'paragraph' && LABEL_LINE.test(markdown)) enter(markdown, LABEL_DEPTH);
        else passages.push({ block, markdown, text: seen(markdown), section });
      }
    }
  }
  return passages;
}
