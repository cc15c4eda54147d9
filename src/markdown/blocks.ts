import { nextLine } from './splice.js';

export type BlockKind = 'heading' | 'paragraph' | 'item' | 'row' | 'code' | 'comment' | 'rule';

/** A flat piece of a page. List items and table rows are blocks of their own. */
export interface Block {
  kind: BlockKind;
  /** From the start of the first line to the end of the last, without the line break. */
  start: number;
  end: number;
  /** Where the content starts, after quote, list and heading markers. */
  textStart: number;
  line: number;
  /** A heading's level, or an item's indentation in columns. */
  depth: number;
  /** An item's bullet or number, or a code block's language. */
  marker: string;
  /** Inside a block quote or callout. */
  quoted: boolean;
}

const QUOTE = /(?:[ \t]{0,8}>[ \t]?){1,50}/y;
const ITEM = /([-*+]|\d{1,9}[.)])(?:[ \t\u00a0]+|(?=\r?\n|$))/y;
const HEADING = /(#{1,6})(?:[ \t]+|(?=\r?\n|$))/y;
const FENCE = /(`{3,}(?=[^`\n]*(?:\n|$))|~{3,})[ \t]*([^\s`]*)|\$\$(?=[ \t]*\r?\n)/y;
const RULE = /^(?:[-\s]+|[*\s]+|[_\s]+)$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOfLine(text: string, start: number, next: number): number {
  let end = next;
  if (end > start && text[end - 1] === '\n') end--;
  if (end > start && text[end - 1] === '\r') end--;
  return end;
}

/** Scans block structure in one pass. A full parser is ten times slower, and indexing needs no more than this. */
export function parseBlocks(text: string, from = 0): Block[] {
  const blocks: Block[] = [];
  let line = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < from; at = text.indexOf('\n', at + 1)) line++;
  /** The block that the next line may continue. */
  let open: Block | undefined;
  let closer: string | undefined;
  let inList = false;
  const neverClosed = new Set<string>();

  for (let start = from, next = from; start < text.length; start = next) {
    next = nextLine(text, start);
    line++;
    const end = endOfLine(text, start, next);
    const quote = matchAt(QUOTE, text, start);
    let at = start + (quote?.[0].length ?? 0);
    let indent = 0;
    for (; text[at] === ' ' || text[at] === '\t'; at++) indent += text[at] === '\t' ? 4 : 1;

    if (open && closer && (quote || !open.quoted || open.kind === 'comment')) {
      open.end = end;
      const content = text.slice(at, end).trimEnd();
      const fenceEnds = content.startsWith(closer) && content.replaceAll(closer.charAt(0), '') === '';
      if (open.kind === 'comment' || closer === '$$' ? content.includes(closer) : fenceEnds) open = closer = undefined;
      continue;
    }
    if (closer) open = closer = undefined;
    if (at >= end) {
      open = undefined;
      continue;
    }

    const block: Block = {
      kind: 'paragraph',
      start,
      end,
      textStart: at,
      line,
      depth: indent,
      marker: '',
      quoted: !!quote,
    };
    const first = text.charAt(at);
    const content = text.slice(at, end);
    const item = matchAt(ITEM, text, at);
    // A list item may start with a fence, whose closing line would otherwise open one.
    const fenceAt = at + (item?.[0].length ?? 0);
    const fence = '`~$'.includes(text.charAt(fenceAt)) ? matchAt(FENCE, text, fenceAt) : null;
    const heading = first === '#' ? matchAt(HEADING, text, at) : null;
    const commentEnd = content.startsWith('%%') ? '%%' : content.startsWith('<!--') ? '-->' : undefined;
    const closesAt = commentEnd ? content.indexOf(commentEnd, 2) : -1;
    if (commentEnd && closesAt < 0 && !neverClosed.has(commentEnd) && !text.includes(commentEnd, end)) {
      neverClosed.add(commentEnd);
    }

    if (indent >= 4 && !inList && open?.kind !== 'paragraph') {
      if (open?.kind === 'code') {
        open.end = end;
        continue;
      }
      block.kind = 'code';
    } else if (fence) {
      block.kind = 'code';
      block.marker = fence[2] ?? 'math';
      closer = fence[1] ?? '$$';
    } else if (commentEnd && closesAt < 0 && !neverClosed.has(commentEnd)) {
      block.kind = 'comment';
      closer = commentEnd;
    } else if (commentEnd && closesAt >= 0 && content.slice(closesAt + commentEnd.length).trim() === '') {
      block.kind = 'comment';
    } else if (heading) {
      block.kind = 'heading';
      block.depth = heading[0].trimEnd().length;
      block.textStart += heading[0].length;
    } else if (open?.kind === 'paragraph' && /^(?:={2,}|-{2,})\s*$/.test(content)) {
      open.kind = 'heading';
      open.depth = first === '=' ? 1 : 2;
      block.kind = 'rule';
    } else if ('|:-'.includes(first) && TABLE_RULE.test(content)) {
      if (open?.kind === 'paragraph') open.kind = 'row';
      block.kind = 'rule';
      block.marker = '|';
    } else if ('-*_'.includes(first) && RULE.test(content) && content.replace(/\s/g, '').length >= 3) {
      block.kind = 'rule';
    } else if (first === '|' || ((open?.kind === 'row' || open?.marker === '|') && content.includes('|'))) {
      block.kind = 'row';
    } else {
      const continues = (open?.kind === 'paragraph' || open?.kind === 'item') && open.quoted === block.quoted;
      if (item) {
        block.kind = 'item';
        block.marker = item[1] as string;
        block.textStart += item[0].length;
      } else if (open && continues && (open.kind === 'paragraph' || indent > open.depth) && !content.includes(':: ')) {
        // Text typed flush left below an item is a paragraph of its own, so it never becomes part of a claim.
        open.end = end;
        continue;
      }
    }
    if (block.kind === 'item' || (item && closer)) inList = true;
    else if (indent === 0 && block.kind !== 'comment') inList = false;
    blocks.push(block);
    open = block;
  }
  return blocks;
}

/** A block's content as one line, without its markers. */
export function blockText(text: string, block: Block): string {
  const content = text.slice(block.textStart, block.end);
  if (block.kind === 'heading') return content.trimEnd().replace(/\s#+$/, '');
  if (!content.includes('\n')) return content.trimEnd();
  return content
    .split('\n')
    .map((line) => (block.quoted ? line.replace(/^[\s>]+/, '') : line).trim())
    .join(' ');
}

/** The blocks under the first heading that `wanted` accepts, up to the next heading of its rank. The heading comes first. */
export function sectionBlocks(text: string, blocks: Block[], wanted: (heading: string) => boolean): Block[] {
  const at = blocks.findIndex((block) => block.kind === 'heading' && wanted(blockText(text, block)));
  const heading = blocks[at];
  if (!heading) return [];
  const end = blocks.findIndex(
    (block, index) => index > at && block.kind === 'heading' && block.depth <= heading.depth,
  );
  return blocks.slice(at, end < 0 ? undefined : end);
}
