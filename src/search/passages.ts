import { type Block, blockText } from '../markdown/blocks.js';
import { type Entry, fieldValues } from '../markdown/entries.js';
import { oneLine, plainText } from '../markdown/inline.js';
import { splitSentences } from '../markdown/sentences.js';
import { type Citation, type Claim, citationsIn, readQuote } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { isAttribution } from '../memory/runbook.js';
import { isHeading } from '../memory/words.js';
import { remembered } from '../remembered.js';
import { bookkeeping, type Chunk, chunksOf, descend } from './chunks.js';
import { codePieces, wholeCode } from './code.js';
import { numberedLists, tableHeaders } from './layout.js';
import { termsOf } from './terms.js';

/** The smallest piece of a file that can be shown as evidence. */
export interface Passage {
  kind: 'claim' | 'listed' | 'relation' | 'sentence' | 'row' | 'steps' | 'code';
  text: string;
  /** In the order in which they were written. */
  terms: string[];
  block: Block;
  line: number;
  /** The nearest heading above it. */
  heading: string;
  /** The terms of the headings above it, of its table's header, and of the sentence that introduces its list. */
  contextTerms: string[];
  /** A table's header row. */
  header?: string;
  /** The claim that it is. */
  claim?: Claim;
  /** The source's words behind a relation. */
  quote?: string;
  /** The claims that it cites. A `listed` passage only stands for the first of them. */
  citations: Citation[];
  /** The region that holds it. */
  region?: string;
  /** It is an entry in a list of other pages or of sources, which names a subject and says little about it. */
  isPointer: boolean;
  /** The items of a long numbered list, for a question that does not ask for steps. */
  items?: Passage[];
}

type Content = Pick<Passage, 'kind' | 'text'> & Partial<Passage>;
type Setting = Pick<Passage, 'block' | 'heading' | 'contextTerms' | 'region'>;

/** A sentence with no end, such as a line of a transcript, is shown in pieces of at most this length. */
const SENTENCE_PIECE = /.{1,500}(?: |$)|.{1,500}/gu;
const MAX_SENTENCE_CHARACTERS = 700;
const MAX_SHORT_LIST_CHARACTERS = 600;
const CITATION = / ?\((?:\[\[[^[\]]*#\^[^[\]]*\]\][^()[\]]{0,40})+\)| ?\[\[[^[\]]*#\^[^[\]]*\]\]/g;
const POINTER_HEADING =
  /^(?:related(?: \w+)?|see also|sources?|references|links|further reading|참고(?: ?자료)?|출처|관련(?: \S+)?)$/i;
const POINTER_ITEM = /^\[\[[^[\]]*\]\](?:$| [—–-] )/;
const CALLOUT = /^\[![\w-]+\][+-]?[ \t]*(.*\S)?/;
const SPEAKER_LINE = /\n[^\n:]{1,40}: /;
const OWN_HEADINGS = ['claims', 'history', 'relations', 'topics', 'procedures'] as const;

const cutters = new WeakMap<Note, PassageCutter>();

function lineText(note: Note, block: Block): string {
  return oneLine(plainText(blockText(note.text, block)));
}

function sentencesOf(text: string): string[] {
  return splitSentences(text).flatMap(({ text: sentence }) =>
    sentence.length <= MAX_SENTENCE_CHARACTERS
      ? sentence
      : (sentence.match(SENTENCE_PIECE) ?? []).map((piece) => piece.trim()),
  );
}

function claimContent(claim: Claim): Content {
  const extras = claim.entry.fields.filter((field) => /^(?:quote|holder|reason)$/.test(field.key));
  const searched = [claim.text, ...extras.map((field) => field.value.replace(/\[\[.*/, ''))];
  return { kind: 'claim', text: claim.text, claim, terms: termsOf(searched.join(' ')) };
}

function procedureText(entry: Entry): string {
  let step = 0;
  return entry.fields
    .filter((field) => /^(?:symptom|cause|step|check|rollback)$/.test(field.key))
    .map((field) => `${field.key === 'step' ? `${++step}.` : `${field.key}:`} ${plainText(field.value)}`)
    .join('\n');
}

/** "Checkout API → depends on → Postgres", whether a source page records it or a topic page lists it. */
function relationContent(from: string, type: string, to: string): Content {
  const text = [plainText(from), type.replaceAll('_', ' '), plainText(to)].join(' → ');
  return { kind: 'relation', text, terms: termsOf(text.replace(/ \([^()]*\)$|\b(?:concept|entity)-/g, '')) };
}

function recordContent(entry: Entry): Content | undefined {
  if (entry.key === 'procedure' && entry.fields.length > 0) {
    const heading = plainText(entry.value);
    const text = procedureText(entry);
    return { kind: 'steps', text, heading, terms: termsOf(`${heading} ${text}`) };
  }
  if (entry.key === 'topic' && entry.fields.length > 0) {
    const [name, definition] = [plainText(entry.value), plainText(fieldValues(entry, 'definition')[0] ?? '')];
    const standsAlone = !definition || definition.toLowerCase().includes(name.toLowerCase());
    return { kind: 'sentence', text: standsAlone ? definition : `${name}: ${definition}` };
  }
  const [from = '', type = '', to] = entry.key === 'relation' ? entry.value.split(' → ') : [];
  const quote = fieldValues(entry, 'quote').map(readQuote)[0]?.text;
  return to === undefined ? undefined : { ...relationContent(from, type, to), quote };
}

/** A callout's title is no part of the sentence on its next line. */
function withoutCallout(note: Note, block: Block): string {
  const markdown = blockText(note.text, block);
  const [opening, title] = block.quoted ? (CALLOUT.exec(note.text.slice(block.textStart, block.end)) ?? []) : [];
  return opening ? [title, markdown.slice(opening.length).trim()].filter(Boolean).join(' — ') : markdown;
}

function proseContent(note: Note, { block, region }: Setting): Content[] {
  if (region === 'weekly') return [];
  const markdown = withoutCallout(note, block);
  const [, type, target] = /^([\p{L}\p{N}_-]+) :: (\[\[.*)/u.exec(markdown) ?? [];
  if (type && target) return [relationContent(note.title, type, target)];
  const citations = citationsIn(markdown);
  const text = oneLine(plainText(citations.length > 0 ? markdown.replace(CITATION, '') : markdown));
  if (citations.length > 0 && (region === 'claims' || /^(?:claim|was):: /.test(text)))
    return [{ kind: 'listed', text: text.replace(/^\w+:: /, ''), citations }];
  if (region === 'summary' && text.replace(/\.$/, '') === note.title) return [];
  // The rest of a computed region is a view of records that are searched where they stand.
  if (region === 'claims' && (note.type !== 'procedure' || isAttribution(markdown))) return [];
  const written = note.text.slice(block.start, block.end);
  const isDialogue =
    block.kind === 'paragraph' && !block.quoted && citations.length === 0 && SPEAKER_LINE.test(written);
  const isPointer = block.kind === 'item' && POINTER_ITEM.test(markdown);
  if (!isDialogue)
    return sentencesOf(text).map((sentence) => ({ kind: 'sentence', text: sentence, citations, isPointer }));
  return written.split('\n').flatMap((turn, at) => {
    const said = oneLine(plainText(turn));
    const speaker = /^[^:]{1,40}: /.exec(said)?.[0] ?? '';
    const pieces =
      said.length <= MAX_SENTENCE_CHARACTERS / 2
        ? [said.slice(speaker.length)]
        : sentencesOf(said.slice(speaker.length));
    return pieces.map((piece): Content => ({ kind: 'sentence', text: speaker + piece, line: block.line + at }));
  });
}

function stepsText(note: Note, list: Block[]): string {
  const margin = list[0]?.depth ?? 0;
  return list
    .map((block) => {
      const indent = ' '.repeat(Math.max(0, block.depth - margin));
      if (block.kind === 'code') return wholeCode(note.text, block).replace(/^/gm, indent);
      return `${indent}${block.kind === 'item' ? `${block.marker} ` : ''}${lineText(note, block)}`;
    })
    .join('\n');
}

/** Every passage has the same fields in the same order, which keeps the loops over them fast. */
function toPassage(content: Content, setting: Setting): Passage {
  const block = content.block ?? setting.block;
  return {
    kind: content.kind,
    text: content.text,
    terms: content.terms ?? termsOf(content.text),
    block,
    line: content.line ?? block.line,
    heading: content.heading ?? setting.heading,
    contextTerms: content.header ? [...setting.contextTerms, ...termsOf(content.header)] : setting.contextTerms,
    header: content.header,
    claim: content.claim,
    quote: content.quote,
    citations: content.citations ?? [],
    region: setting.region,
    isPointer: content.kind === 'sentence' && (content.isPointer === true || POINTER_HEADING.test(setting.heading)),
    items: content.items,
  };
}

/** Cuts a file into passages, a chunk at a time. */
class PassageCutter {
  private readonly chunks: Chunk[];
  private readonly done = new Map<number, Passage[]>();
  private readonly entries: Map<Block, Entry>;
  private readonly claims: Map<Block, Claim>;
  private readonly fields: Set<Block>;
  private readonly lists: Map<Block, Block[]>;
  private readonly headers: Map<Block, Block>;

  constructor(private readonly note: Note) {
    this.chunks = chunksOf(note);
    this.entries = new Map(note.entries.map((entry) => [entry.block, entry]));
    this.claims = new Map(note.claims.map((claim) => [claim.entry.block, claim]));
    this.fields = bookkeeping(note).fields;
    this.lists = numberedLists(note);
    this.headers = tableHeaders(note);
  }

  passages(index: number): Passage[] {
    const chunk = this.chunks[index];
    return chunk ? remembered(this.done, index, () => this.cut(chunk)) : [];
  }

  private cut({ blocks, headings: above }: Chunk): Passage[] {
    const passages: Passage[] = [];
    const seenLists = new Set<Block[]>();
    let headings = above;
    let section = this.section(headings);
    let introduction: string[] = [];
    for (const block of blocks) {
      const list = this.lists.get(block);
      if (block.kind === 'heading') {
        headings = descend(headings, block);
        section = this.section(headings);
        introduction = [];
      }
      if (block.kind === 'heading' || this.fields.has(block) || (list && seenLists.has(list))) continue;
      if (list) seenLists.add(list);
      const isProse = block.kind === 'paragraph';
      const contextTerms =
        isProse || introduction.length === 0 ? section.contextTerms : [...section.contextTerms, ...introduction];
      const setting = { block, heading: section.heading, contextTerms, region: this.note.regionAt(block.start)?.name };
      for (const content of list ? [this.steps(list, setting, blocks)] : this.read(setting))
        if (content.text) passages.push(toPassage(content, setting));
      const last = passages.at(-1);
      if (isProse) introduction = last?.text.endsWith(':') ? last.terms : [];
    }
    return passages;
  }

  private section(headings: Block[]): Pick<Passage, 'heading' | 'contextTerms'> {
    const texts = headings
      .map((block) => lineText(this.note, block))
      .filter((text) => text !== this.note.title && !OWN_HEADINGS.some((word) => isHeading(text, word)));
    return { heading: texts.at(-1) ?? '', contextTerms: texts.flatMap(termsOf) };
  }

  private steps(list: Block[], setting: Setting, chunk: Block[]): Content {
    const text = stepsText(this.note, list);
    const citations = list.flatMap((block) => citationsIn(blockText(this.note.text, block)));
    const members =
      text.length > MAX_SHORT_LIST_CHARACTERS ? chunk.filter((block) => this.lists.get(block) === list) : [];
    const items = members.flatMap((block) =>
      this.read({ ...setting, block }).map((content, at) => {
        const number = at === 0 && /^\d/.test(block.marker) ? `${block.marker} ` : '';
        return toPassage({ ...content, text: number + content.text }, { ...setting, block });
      }),
    );
    return { kind: 'steps', text, block: list[0], citations, items: items.length > 0 ? items : undefined };
  }

  private read(setting: Setting): Content[] {
    const { note } = this;
    const { block } = setting;
    const [claim, entry, header] = [this.claims.get(block), this.entries.get(block), this.headers.get(block)];
    const record = claim ? claimContent(claim) : entry && recordContent(entry);
    if (record) return [record];
    if (block.kind === 'code') return codePieces(note.text, block).map((text) => ({ kind: 'code', text }));
    if (!header) return proseContent(note, setting);
    const citations = citationsIn(blockText(note.text, block));
    return header === block
      ? []
      : [{ kind: 'row', text: lineText(note, block), header: lineText(note, header), citations }];
  }
}

export function passagesOf(note: Note, chunk: number): Passage[] {
  return remembered(cutters, note, () => new PassageCutter(note)).passages(chunk);
}
