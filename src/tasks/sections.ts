import { type Block, blockText } from '../markdown/blocks.js';
import { plainText } from '../markdown/inline.js';
import { splitSentences } from '../markdown/sentences.js';
import { estimateTokens } from '../markdown/tokens.js';
import type { Extraction } from '../memory/extraction.js';
import type { Note } from '../memory/note.js';

const MAX_PIECE_CHARACTERS = 1200;
const MAX_SUMMARY_CHARACTERS = 1500;

function cleanedBlock(raw: Note, block: Block): string {
  if (block.kind === 'code') return raw.text.slice(block.start, block.end).replaceAll('\r', '');
  if (block.kind === 'comment' || block.kind === 'rule') return '';
  const keepsLines = block.kind === 'paragraph' && !block.quoted;
  const text = plainText(
    keepsLines ? raw.text.slice(block.textStart, block.end).replaceAll('\r', '') : blockText(raw.text, block),
  );
  const marker =
    block.kind === 'heading'
      ? '#'.repeat(block.depth)
      : block.kind === 'item'
        ? ' '.repeat(block.depth) + block.marker
        : '';
  return text && [block.quoted ? '>' : '', marker, text.replace(/ {2,}/g, ' ')].filter(Boolean).join(' ');
}

/** A source as a judge reads it, without link targets, pictures and comments, in pieces that a section may end after. */
export function cleanedPieces(raw: Note): string[] {
  const cut = new RegExp(
    `[^]{1,${MAX_PIECE_CHARACTERS}}(?:(?<=[.!?。])\\s|\\n|$)|[^]{1,${MAX_PIECE_CHARACTERS}}(?:\\s|$)|[^]{1,${MAX_PIECE_CHARACTERS}}`,
    'gu',
  );
  return raw.blocks.flatMap((block) => {
    const text = cleanedBlock(raw, block);
    return text ? (`${text}\n`.match(cut) ?? []) : [];
  });
}

/** Splits pieces into sections of about equal size. The same count always gives the same sections. */
export function splitSections(pieces: string[], count: number): string[] {
  const sizes = pieces.map(estimateTokens);
  const share = sizes.reduce((sum, size) => sum + size, 0) / count;
  const sections = Array<string>(count).fill('');
  let before = 0;
  for (const [index, piece] of pieces.entries()) {
    sections[Math.min(count - 1, Math.floor(before / share))] += piece;
    before += sizes[index] as number;
  }
  return sections;
}

export function joinSections(answers: Extraction[]): Extraction {
  const leads = answers.map(({ summary }, index) => (index === 0 ? summary : (splitSentences(summary)[0]?.text ?? '')));
  let summary = '';
  for (const lead of new Set(leads))
    if (summary.length + lead.length < MAX_SUMMARY_CHARACTERS || !summary) summary += ` ${lead}`;
  return {
    ...(Object.assign({}, ...answers.toReversed()) as Extraction),
    summary: summary.trim(),
    topics: answers.flatMap((answer) => answer.topics),
    claims: answers.flatMap((answer) => answer.claims),
    relations: answers.flatMap((answer) => answer.relations ?? []),
    procedures: answers.flatMap((answer) => answer.procedures ?? []),
  };
}
