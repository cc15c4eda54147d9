import type { Block } from '../markdown/blocks.js';
import type { Note } from '../memory/note.js';

/** For each block of a numbered list, the whole list, with the code and paragraphs that stand between its steps. */
export function numberedLists(note: Note): Map<Block, Block[]> {
  const lists = new Map<Block, Block[]>();
  let list: Block[] | undefined;
  for (const [at, block] of note.blocks.entries()) {
    const isStep = (other: Block | undefined): boolean => other?.kind === 'item' && /^\d/.test(other.marker);
    if (isStep(block) && !note.text.startsWith('claim::', block.textStart)) {
      // Some writers number every step "1.", and others start a second list right below the first.
      const last = list?.findLast((member) => isStep(member) && member.depth <= block.depth);
      if (!list || (block.depth === 0 && /^1\D/.test(block.marker) && !/^1\D/.test(last?.marker ?? ''))) list = [];
    } else if (block.kind === 'heading' || block.kind === 'comment' || block.kind === 'rule') list = undefined;
    else if (block.depth === 0 && block.kind !== 'code') {
      const next = note.blocks[at + 1];
      if (block.kind !== 'paragraph' || !isStep(next) || /^1\D/.test(next?.marker ?? '')) list = undefined;
    }
    list?.push(block);
    if (list) lists.set(block, list);
  }
  return lists;
}

/** For each row of a table, its header row. */
export function tableHeaders(note: Note): Map<Block, Block> {
  const headers = new Map<Block, Block>();
  let header: Block | undefined;
  for (const [at, block] of note.blocks.entries()) {
    const startsTable = note.blocks[at + 1]?.marker === '|';
    if (block.kind === 'row') header = startsTable ? block : (header ?? block);
    else if (block.marker !== '|') header = undefined;
    if (header) headers.set(block, header);
  }
  return headers;
}
