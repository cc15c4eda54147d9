import { sectionBlocks } from '../markdown/blocks.js';
import { type Entry, entryEnd, fieldLine } from '../markdown/entries.js';
import { editCheck } from '../markdown/fingerprint.js';
import { appendBlock, applySplices, insertBelow, removeLines, type Splice } from '../markdown/splice.js';
import type { Claim } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { ANSWER_FIELDS } from '../memory/record.js';
import { isHeading, type Language, WORDS, type Word } from '../memory/words.js';
import type { Draft } from './draft.js';

export type FieldPair = [key: string, markdown: string | undefined];

export function fieldLines(fields: FieldPair[]): string[] {
  return fields.flatMap(([key, value]) => (value ? [fieldLine(key, value)] : []));
}

/** The lines of a new entry. */
export function entryLines(key: string, value: string, id: string, fields: FieldPair[]): string[] {
  return [`- ${key}:: ${value} ^${id}`, ...fieldLines(fields)];
}

/** The id of a topic, relation or procedure entry. It is a check of the words, by which we know that they are still ours. */
export function checkId(value: string, fields: FieldPair[]): string {
  const words = [value, ...fields.flatMap(([key, text]) => (text && key !== 'quote' ? [text] : []))].join('\n');
  return editCheck(words.replace(/\[\[(?:[^[\]|]*\|)?|\]\]/g, '')).slice(0, 6);
}

export function isAsWritten(entry: Entry): boolean {
  const fields = entry.fields.filter((field) => ANSWER_FIELDS.includes(field.key));
  const hasPlainQuotes = fields.every((field) => field.key !== 'quote' || /(?:\]\]|\))\)$/.test(field.value));
  return (
    hasPlainQuotes &&
    entry.id ===
      checkId(
        entry.value,
        fields.map((field) => [field.key, field.value]),
      )
  );
}

/** Removes an entry and the fields that a judge gave it. Any other line beneath it stays. */
export function removeEntry(note: Note, entry: Entry): Splice[] {
  return [entry, ...entry.fields.filter((field) => ANSWER_FIELDS.includes(field.key))].map(({ block }) =>
    removeLines(note.text, block),
  );
}

/** The page's text with entries added at the end of their section, which is made if the page lacks it. */
export function withEntries(note: Note, section: Word, lines: string[], language: Language): string {
  if (lines.length === 0) return note.text;
  const blocks = sectionBlocks(note.text, note.ownBlocks, (heading) => isHeading(heading, section));
  const last = blocks.findLast((block) => block.kind === 'item') ?? blocks[0];
  if (!last) return appendBlock(note.text, [`## ${WORDS[section][language]}`, ...lines].join('\n'));
  return applySplices(note.text, [insertBelow(last.end, lines)]);
}

/** Adds fields to an entry, at the indentation of those that it has. */
export function addFields(note: Note, entry: Entry, fields: FieldPair[]): Splice {
  const sibling = entry.fields.at(-1)?.block;
  const prefix =
    sibling?.kind === 'item'
      ? note.text.slice(sibling.start, sibling.textStart)
      : `${' '.repeat(entry.block.depth + 4)}- `;
  return insertBelow(
    entryEnd(entry),
    fields.flatMap(([key, value]) => (value ? [`${prefix}${key}:: ${value}`] : [])),
  );
}

export function removeFields(note: Note, entry: Entry, keys: string[]): Splice[] {
  return entry.fields.filter((field) => keys.includes(field.key)).map((field) => removeLines(note.text, field.block));
}

/** Edits to claims on any pages. They are gathered first, since writing a page outdates the claims read from it. */
export class ClaimEdits {
  private readonly splices = new Map<Note, Splice[]>();
  private readonly identified = new Set<Claim>();

  /** Writes down the id of a claim that was typed without one, so that it can be cited. */
  identify(claim: Claim): void {
    if (claim.entry.id || this.identified.has(claim)) return;
    this.identified.add(claim);
    const end = claim.note.text.slice(0, claim.entry.block.end).trimEnd().length;
    this.splice(claim.note, { start: end, end, text: ` ^${claim.id}` });
  }

  add(claim: Claim, ...fields: FieldPair[]): void {
    this.identify(claim);
    const missing = fields.filter(
      ([key, value]) => !claim.entry.fields.some((field) => field.key === key && field.value === value),
    );
    this.splice(claim.note, addFields(claim.note, claim.entry, missing));
  }

  splice(note: Note, ...splices: Splice[]): void {
    this.splices.set(note, [...(this.splices.get(note) ?? []), ...splices]);
  }

  writeTo(draft: Draft): void {
    for (const [note, splices] of this.splices) draft.splice(note, splices);
  }
}
