import { type Block, blockText } from '../markdown/blocks.js';
import type { Note } from '../memory/note.js';

/** A run of blocks that is ranked as one, so that a long file is found by its best part. */
export interface Chunk {
  blocks: Block[];
  /** The headings above its first block. */
  headings: Block[];
}

const CHUNK_CHARACTERS = 2400;
const MIN_SECTION_CHARACTERS = 800;
/** The fields of a record whose words a person would search for. */
const SEARCHED_FIELD = /^(?:quote|definition|alias|holder|reason|symptom|cause|step|check|rollback)$/;

/** Adds a heading to the path of headings above it. */
export function descend(headings: Block[], heading: Block): Block[] {
  return [...headings.filter((above) => above.depth < heading.depth), heading];
}

/** Where a long block is cut: after a line if one ends nearby, else after a sentence, else after a word. */
function cutAfter(text: string, from: number): number {
  const window = text.slice(from + CHUNK_CHARACTERS, from + CHUNK_CHARACTERS * 1.5);
  const end = [/\n/, /[.!?] |[。！？]/, / /, /[^\ud800-\udbff]/].map((mark) => mark.exec(window)).find(Boolean);
  return from + CHUNK_CHARACTERS + (end ? end.index + end[0].length : 0);
}

function isLong(block: Block): boolean {
  return block.end - block.start > CHUNK_CHARACTERS * 2;
}

/** A transcript or a program may be one block of any length. It is ranked and read in parts. */
function partsOf(note: Note, block: Block): Block[] {
  if (!isLong(block) || (block.kind !== 'paragraph' && block.kind !== 'code')) return [block];
  if (note.entries.some((entry) => entry.block === block)) return [block];
  const parts: Block[] = [];
  let rest = block;
  while (isLong(rest)) {
    const cut = cutAfter(note.text, rest.start);
    parts.push({ ...rest, end: note.text[cut - 1] === '\n' ? cut - 1 : cut });
    const line = rest.line + note.text.slice(rest.start, cut).split('\n').length - 1;
    rest = { ...rest, start: cut, textStart: cut, line };
  }
  return [...parts, rest];
}

/** Never empty: a page with no body is still found by its title. */
export function chunksOf(note: Note): Chunk[] {
  let chunk: Chunk = { blocks: [], headings: [] };
  const chunks = [chunk];
  let headings: Block[] = [];
  let size = 0;
  const { fields } = bookkeeping(note);
  const blocks = note.blocks.some(isLong) ? note.blocks.flatMap((whole) => partsOf(note, whole)) : note.blocks;
  for (const block of blocks) {
    if (block.kind === 'comment' || block.kind === 'rule') continue;
    const isFull = size > (block.kind === 'heading' ? MIN_SECTION_CHARACTERS : CHUNK_CHARACTERS);
    if (block.kind === 'heading') headings = descend(headings, block);
    if (isFull && !fields.has(block)) {
      chunk = { blocks: [], headings: headings.filter((heading) => heading !== block) };
      chunks.push(chunk);
      size = 0;
    }
    chunk.blocks.push(block);
    size += block.end - block.start;
  }
  return chunks;
}

/** The blocks that are fields of a record, and those of them that say nothing of their own. */
export function bookkeeping(note: Note): { fields: Set<Block>; silent: Set<Block> } {
  const fields = new Set<Block>();
  const silent = new Set<Block>();
  for (const entry of note.entries) {
    for (const field of entry.fields) {
      fields.add(field.block);
      const repeatsClaim = field.key === 'quote' && field.value.includes(entry.value.slice(0, 40));
      if (repeatsClaim || !SEARCHED_FIELD.test(field.key)) silent.add(field.block);
    }
  }
  return { fields, silent };
}

/** A block's words, without field names, ids, citations and link targets. Cheaper than `plainText`. */
export function searchableText(note: Note, block: Block): string {
  let text = blockText(note.text, block);
  if (block.kind === 'code') return text;
  const field = /^\w+:: /.exec(text);
  if (field) text = text.slice(field[0].length);
  if (field && (text.includes('^') || text.endsWith(')')))
    text = text.replace(/ \^[\w-]+$| \(\[\[[^[\]]*\]\][^()]*\)$/, '');
  return text.includes('[') ? text.replace(/\[\[[^[\]|]*#\^[^[\]]*\]\]|\[\[[^[\]|]*\||\]\([^()\s]*\)/g, ' ') : text;
}
