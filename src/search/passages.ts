import { type Block, blockText } from '../markdown/blocks.js';
import type { Entry } from '../markdown/entries.js';
import { oneLine, plainText } from '../markdown/inline.js';
import { splitSentences } from '../markdown/sentences.js';
import { type Citation, type Claim, citationsIn } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { isHeading } from '../memory/words.js';
import { bookkeeping, type Chunk, chunksOf, descend } from './chunks.js';
import { termsOf } from './terms.js';

/** The smallest piece of a file that can be shown as evidence. */
export interface Passage {
  kind: 'claim' | 'listed' | 'sentence' | 'row' | 'steps' | 'code';
  text: string;
  terms: Set<string>;
  block: Block;
  /** The nearest heading above it, and the terms of all headings above it. */
  heading: string;
  headingTerms: Set<string>;
  /** A table's header row. */
  header?: string;
  /** The claim that it is. */
  claim?: Claim;
  /** The claims that it cites. A `listed` passage only stands for the first of them. */
  citations: Citation[];
  /** The region that holds it. */
  region?: string;
}

/** A sentence with no end, such as a line of a transcript, is shown in pieces of about this length. */
const MAX_SENTENCE_CHARACTERS = 700;
const MAX_CODE_LINES = 40;
const CITATION = / ?\(?\[\[[^[\]]*#\^[^[\]]*\]\](?:[^()[\]]{0,40}\))?/g;
const OWN_HEADINGS = ['claims', 'history', 'relations', 'related', 'topics', 'procedures'] as const;

const prepared = new WeakMap<Note, PassageReader>();

function rowText(note: Note, block: Block): string {
  return oneLine(plainText(blockText(note.text, block)));
}

function verbatim(note: Note, block: Block): string {
  return note.text.slice(block.start, block.end).replaceAll('\r', '');
}

function pieces(sentence: string): string[] {
  if (sentence.length <= MAX_SENTENCE_CHARACTERS) return [sentence];
  return (
    sentence.match(new RegExp(`.{1,${MAX_SENTENCE_CHARACTERS}}(?: |$)|.{1,${MAX_SENTENCE_CHARACTERS}}`, 'gu')) ?? []
  );
}

function procedureText(entry: Entry): string {
  let step = 0;
  const lines = entry.fields
    .filter((field) => /^(?:symptom|cause|step|check|rollback)$/.test(field.key))
    .map((field) => `${field.key === 'step' ? `${++step}.` : `${field.key}:`} ${plainText(field.value)}`);
  return [plainText(entry.value), ...lines].join('\n');
}

/** Cuts a file into passages, a chunk at a time. */
class PassageReader {
  private readonly chunks: Chunk[];
  private readonly done = new Map<number, Passage[]>();
  private readonly entries: Map<Block, Entry>;
  private readonly claims: Map<Block, Claim>;
  private readonly fields: Set<Block>;
  /** For a block of a numbered list, the whole list. For a table row, the header row. */
  private readonly lists = new Map<Block, Block[]>();
  private readonly headers = new Map<Block, Block>();

  constructor(private readonly note: Note) {
    this.chunks = chunksOf(note);
    this.entries = new Map(note.entries.map((entry) => [entry.block, entry]));
    this.claims = new Map(note.claims.map((claim) => [claim.entry.block, claim]));
    this.fields = bookkeeping(note).fields;
    let list: Block[] | undefined;
    let header: Block | undefined;
    for (const block of note.blocks) {
      const isNumbered = block.kind === 'item' && /^\d/.test(block.marker) && !this.entries.has(block);
      if (isNumbered && (!list || (block.depth === 0 && /^1\D/.test(block.marker) && list.at(-1)?.kind !== 'item')))
        list = [];
      else if (!isNumbered && (block.kind === 'heading' || (block.depth === 0 && block.kind !== 'code')))
        list = undefined;
      if (list) this.lists.set(block, list);
      list?.push(block);
      header = block.kind === 'row' ? (header ?? block) : block.marker === '|' ? header : undefined;
      if (header) this.headers.set(block, header);
    }
  }

  passages(index: number): Passage[] {
    let passages = this.done.get(index);
    if (passages) return passages;
    passages = [];
    const chunk = this.chunks[index];
    let headings = chunk?.headings ?? [];
    let context = this.context(headings);
    const seenLists = new Set<Block[]>();
    for (const block of chunk?.blocks ?? []) {
      const list = this.lists.get(block);
      if (block.kind === 'heading') {
        headings = descend(headings, block);
        context = this.context(headings);
      } else if (!this.fields.has(block) && !(list && seenLists.has(list))) {
        if (list) seenLists.add(list);
        const region = this.note.regionAt(block.start)?.name;
        for (const piece of this.read(block, region)) {
          if (piece.text)
            passages.push({ citations: [], terms: new Set(termsOf(piece.text)), block, region, ...context, ...piece });
        }
      }
    }
    this.done.set(index, passages);
    return passages;
  }

  private context(headings: Block[]): Pick<Passage, 'heading' | 'headingTerms'> {
    const texts = headings
      .map((block) => rowText(this.note, block))
      .filter((text) => text !== this.note.title && !OWN_HEADINGS.some((word) => isHeading(text, word)));
    return { heading: texts.at(-1) ?? '', headingTerms: new Set(texts.flatMap(termsOf)) };
  }

  private read(block: Block, region: string | undefined): (Pick<Passage, 'kind' | 'text'> & Partial<Passage>)[] {
    const { note } = this;
    const claim = this.claims.get(block);
    if (claim) {
      const extras = claim.entry.fields.filter((field) => /^(?:quote|holder|reason)$/.test(field.key));
      const terms = new Set([claim.text, ...extras.map((field) => field.value.replace(/\[\[.*/, ''))].flatMap(termsOf));
      return [{ kind: 'claim', text: claim.text, claim, terms }];
    }
    const entry = this.entries.get(block);
    if (entry?.key === 'procedure') return [{ kind: 'steps', text: procedureText(entry) }];
    if (entry?.key === 'topic') {
      return [
        { kind: 'sentence', text: plainText(entry.fields.find((field) => field.key === 'definition')?.value ?? '') },
      ];
    }
    const list = this.lists.get(block);
    if (list) {
      const lines = list.map((member) =>
        member.kind === 'code'
          ? verbatim(note, member)
          : `${' '.repeat(member.depth)}${member.marker} ${rowText(note, member)}`,
      );
      return [{ kind: 'steps', text: lines.join('\n'), block: list[0] }];
    }
    if (block.kind === 'code') {
      const lines = verbatim(note, block).split('\n');
      return Array.from({ length: Math.ceil(lines.length / MAX_CODE_LINES) }, (_, part) => ({
        kind: 'code',
        text: lines.slice(part * MAX_CODE_LINES, (part + 1) * MAX_CODE_LINES).join('\n'),
      }));
    }
    const header = this.headers.get(block);
    if (header)
      return header === block ? [] : [{ kind: 'row', text: rowText(note, block), header: rowText(note, header) }];
    const markdown = blockText(note.text, block).replace(/^\[![\w-]+\][+-]?\s*/, '');
    const citations = citationsIn(markdown);
    const text = oneLine(plainText(citations.length ? markdown.replace(CITATION, '') : markdown));
    if (citations.length && (region === 'claims' || /^(?:claim|was):: /.test(text))) {
      return [{ kind: 'listed', text: text.replace(/^\w+:: /, ''), citations }];
    }
    // The rest of a computed region is a view of records that are searched where they stand.
    if (region === 'claims' && !/^\S+ :: /.test(text) && note.type !== 'procedure') return [];
    const lines =
      block.kind === 'paragraph' && /\n[^\n:]{1,40}: /.test(verbatim(note, block))
        ? verbatim(note, block)
            .split('\n')
            .map((line) => oneLine(plainText(line)))
        : [text];
    return lines
      .flatMap((line) => splitSentences(line).flatMap((sentence) => pieces(sentence.text)))
      .map((piece) => ({ kind: 'sentence', text: piece.trim(), citations }));
  }
}

export function passagesOf(note: Note, chunk: number): Passage[] {
  let reader = prepared.get(note);
  if (!reader) {
    reader = new PassageReader(note);
    prepared.set(note, reader);
  }
  return reader.passages(chunk);
}
