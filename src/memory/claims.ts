import { type Entry, fieldValues } from '../markdown/entries.js';
import { digest } from '../markdown/fingerprint.js';
import { plainText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { readDate } from './dates.js';
import { CLAIM_KINDS, type ClaimKind } from './extraction.js';
import type { Note } from './note.js';

/** The fields by which one claim points at another. */
export const TIES = [
  'same',
  'series',
  'contradicts',
  'completes',
  'maybe_same',
  'maybe_series',
  'overruled_by',
  'compatible',
  'corrects',
] as const;

export type TieKind = (typeof TIES)[number];

/** A link to a claim: `[[target#^id]]`. */
export interface Citation {
  target: string;
  id: string;
}

export interface Tie extends Citation {
  kind: TieKind;
}

/** A topic as a record names it: a link where the topic had a page, and otherwise its name. */
export interface TopicRef {
  name: string;
  target: string | undefined;
}

export interface Quote {
  text: string;
  /** "line 41", "page 3" or "07:15". */
  place: string;
}

export function citationsIn(markdown: string): Citation[] {
  if (!markdown.includes('#^')) return [];
  return linksIn(markdown).flatMap(({ target, anchor }) =>
    anchor[0] === '^' ? [{ target, id: anchor.slice(1) }] : [],
  );
}

export function readTopicRefs(markdown: string): TopicRef[] {
  const links = linksIn(markdown);
  if (links.length === 0) return markdown ? [{ name: plainText(markdown), target: undefined }] : [];
  return links.map((link) => ({ name: link.label || link.target, target: link.target }));
}

export function readQuote(markdown: string): Quote {
  const link = linksIn(markdown).at(-1);
  const words = (link ? markdown.slice(0, link.start).replace(/ ?\($/, '') : markdown).replace(/^["“](.*)["”]$/, '$1');
  return { text: plainText(words), place: link?.label ?? '' };
}

export function newClaimId(...parts: string[]): string {
  return Number.parseInt(digest(parts.join('\n'), 12), 16)
    .toString(36)
    .padStart(6, '0')
    .slice(-6);
}

/** One statement on a page: a `claim::` line, or a `was::` line once its source no longer says it. */
export class Claim {
  private plain: string | undefined;
  private topics: TopicRef[] | undefined;
  private derivedId: string | undefined;

  constructor(
    readonly note: Note,
    readonly entry: Entry,
  ) {}

  get text(): string {
    this.plain ??= plainText(this.entry.value);
    return this.plain;
  }

  /** A claim typed without an id has one derived from its text, which is written down when something cites it. */
  get id(): string {
    this.derivedId ??= this.entry.id ?? newClaimId(this.note.slug, this.text);
    return this.derivedId;
  }

  /** How commands name this claim. */
  get ref(): string {
    return `${this.note.slug}#^${this.id}`;
  }

  /** Unique in a vault, also where two pages share a slug. */
  get key(): string {
    return `${this.note.path}#^${this.id}`;
  }

  field(key: string): string | undefined {
    const value = this.entry.fields.find((field) => field.key === key)?.value;
    return value === undefined ? undefined : plainText(value);
  }

  get kind(): ClaimKind {
    const kind = this.field('kind')?.toLowerCase();
    return CLAIM_KINDS.find((known) => known === kind) ?? 'fact';
  }

  /** An action or a question, which stays open until it is done or answered. */
  get isClosable(): boolean {
    return this.kind === 'action' || this.kind === 'question';
  }

  get holder(): string | undefined {
    return this.field('holder');
  }

  get quotes(): Quote[] {
    return fieldValues(this.entry, 'quote').map(readQuote);
  }

  get about(): TopicRef[] {
    this.topics ??= fieldValues(this.entry, 'about').flatMap(readTopicRefs);
    return this.topics;
  }

  get ties(): Tie[] {
    return this.entry.fields.flatMap((field) => {
      const kind = TIES.find((known) => known === field.key);
      return kind ? citationsIn(field.value).map((citation) => ({ ...citation, kind })) : [];
    });
  }

  get date(): string | undefined {
    return this.note.date;
  }

  /** When it reached the wiki. Empty for a claim that no judge brought. */
  get arrived(): string {
    return this.field('added') ?? (this.note.isRecord ? this.note.value('ingested') : undefined) ?? '';
  }

  /** A correction, or a claim with no quote. */
  get isPersonsOwn(): boolean {
    return this.quotes.length === 0 || this.field('corrects') !== undefined;
  }

  /** The day on which its source stopped saying it. */
  get editedAway(): string | undefined {
    return this.entry.key === 'was' ? (readDate(this.field('until')) ?? '') : undefined;
  }

  get isRetracted(): boolean {
    return this.field('retracted') !== undefined || this.note.isRetracted;
  }

  get isDone(): boolean {
    return this.field('done') !== undefined || this.entry.box?.toLowerCase() === 'x';
  }
}
