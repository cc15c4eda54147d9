import type { Block } from './blocks.js';
import { editCheck } from './fingerprint.js';
import { nextLine } from './splice.js';

/** A part of a page between two `llmwiki:` markers, which code writes. */
export interface Region {
  name: string;
  /** The check of the content as we wrote it. */
  check: string;
  /** Words after the check in the opening marker. */
  note: string;
  /** From the opening marker to the end of the closing one. */
  start: number;
  end: number;
  content: string;
}

const MARKER = /^<!--\s*(\/?)llmwiki:([a-z-]{1,40})(?: ([0-9a-f]{1,64}))?(.*?)-->\s*$/;

export function findRegions(text: string, blocks: Block[]): Region[] {
  const regions: Region[] = [];
  let open: Region | undefined;
  for (const block of blocks) {
    const marker = block.kind === 'comment' ? MARKER.exec(text.slice(block.textStart, block.end)) : null;
    if (!marker) continue;
    const [, closing, name = '', check = '', note = ''] = marker;
    if (!closing) {
      // Until its closing marker turns up a region is empty, so what follows a stray marker stays the person's.
      open = { name, check, note: note.trim(), start: block.start, end: block.end, content: '' };
      regions.push(open);
    } else if (open?.name === name) {
      open.content = text.slice(nextLine(text, open.end), block.start).replaceAll('\r\n', '\n').trim();
      open.end = block.end;
      open = undefined;
    }
  }
  return regions;
}

export function isEdited(region: Region): boolean {
  return editCheck(region.content) !== region.check;
}

export function renderRegion(name: string, content: string, note = ''): string {
  const opening = ['<!--', `llmwiki:${name}`, editCheck(content), note, '-->'].filter(Boolean).join(' ');
  // The empty line keeps the closing marker out of a list or table above it.
  return `${opening}\n${content ? `${content}\n\n` : ''}<!-- /llmwiki:${name} -->`;
}
