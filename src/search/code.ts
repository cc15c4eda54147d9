import type { Block } from '../markdown/blocks.js';

const MAX_PIECE_LINES = 30;
const MAX_PIECE_CHARACTERS = 1200;
const MAX_LINE_CHARACTERS = 400;
const FENCE = /^\s*(`{3,}|~{3,}|\$\$)/;

/** A code block's lines without its fences, and without the indentation or quote marks that place it on its page. */
function codeLines(text: string, block: Block): string[] {
  const margin = new RegExp(`^${block.quoted ? '(?:\\s*>)+ ?' : ''}[ \\t]{0,${block.depth}}`);
  const lines = text
    .slice(block.start, block.end)
    .split('\n')
    .map((line) => line.replace(margin, '').trimEnd());
  if (FENCE.test(lines[0] ?? '')) lines.shift();
  if (/^\s*(?:`{3,}|~{3,}|\$\$)$/.test(lines.at(-1) ?? '')) lines.pop();
  return lines;
}

function fenced(lines: string[], language: string): string {
  const fence = lines.some((line) => line.includes('```')) ? '~~~~' : '```';
  return [fence + language, ...lines, fence].join('\n');
}

export function wholeCode(text: string, block: Block): string {
  return fenced(codeLines(text, block), block.marker);
}

/** Long code in pieces that each have their own fences, cut at an empty line where one is near. */
export function codePieces(text: string, block: Block): string[] {
  const pieces: string[][] = [[]];
  let characters = 0;
  const lines = codeLines(text, block).flatMap(
    (line) => line.match(new RegExp(`.{1,${MAX_LINE_CHARACTERS}}`, 'gu')) ?? '',
  );
  for (const line of lines) {
    const fullness = Math.max((pieces.at(-1)?.length ?? 0) / MAX_PIECE_LINES, characters / MAX_PIECE_CHARACTERS);
    if (fullness >= 1 || (line === '' && fullness > 0.7)) {
      pieces.push([]);
      characters = 0;
    }
    if (line !== '' || characters > 0) pieces.at(-1)?.push(line);
    characters += line.length;
  }
  const filled = pieces.filter((piece) => piece.length > 0);
  return filled.map(
    (piece, at) => `${at > 0 ? '…\n' : ''}${fenced(piece, block.marker)}${at < filled.length - 1 ? '\n…' : ''}`,
  );
}

/** Ends a fence that some lines leave open. */
export function closingFence(lines: string[]): string[] {
  let open: string | undefined;
  for (const line of lines) {
    const fence = /^\s*(?:```|~~~~)/.exec(line)?.[0];
    if (fence && (open === undefined || open === fence)) open = open ? undefined : fence;
  }
  return open ? [open] : [];
}
