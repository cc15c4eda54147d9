import { escapeText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { removeLines, type Splice } from '../markdown/splice.js';
import { type Claim, newClaimId, readQuote, readTopicRefs } from '../memory/claims.js';
import { deadlineDay } from '../memory/deadlines.js';
import type { ExtractedClaim } from '../memory/extraction.js';
import { KEYS } from '../memory/library.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { quantitiesIn } from '../memory/numbers.js';
import { type FoundQuote, foldQuote } from '../memory/quotes.js';
import { ANSWER_FIELDS } from '../memory/record.js';
import { similarity, termsOf } from '../search/terms.js';
import type { Draft } from './draft.js';
import { addFields, entryLines, type FieldPair, removeEntry, removeFields } from './record-edit.js';

export type CheckedClaim = ExtractedClaim<FoundQuote>;

/** How the entries of one source page are written. */
export interface RecordStyle {
  raw: Note;
  /** A topic as a link where it has a page, and else as its name. */
  topic(name: string): string;
  quote(quote: FoundQuote): string;
}

export interface Reading {
  /** The source's body changed since the page was written. */
  isEdit: boolean;
  /** A better judge is reading what the built-in one read. */
  isUpgrade: boolean;
}

const SAME_WORDING = 0.6;
/** Missing a claim that a person ruled on would undo the ruling, so less likeness is enough. */
const RULED_WORDING = 0.3;

function values(text: string): string {
  return quantitiesIn(text)
    .map((quantity) => quantity.value)
    .sort()
    .join();
}

function overlaps(a: FoundQuote, b: FoundQuote): boolean {
  return a.start < b.end && b.start < a.end;
}

function isVerbatim(claim: Claim): boolean {
  const words = new Set(claim.quotes.flatMap((quote) => termsOf(quote.text)));
  return termsOf(claim.text).every((term) => words.has(term));
}

function likeness(old: Claim, claim: CheckedClaim): number {
  return similarity(new Set(termsOf(claim.text)), new Set(termsOf(old.text)));
}

function isWordedAlike(old: Claim, claim: CheckedClaim): boolean {
  return likeness(old, claim) >= SAME_WORDING;
}

/** Whether a claim, however it is worded, repeats one of the same passage that a person ruled on. */
function repeatsRuled(old: Claim, claim: CheckedClaim): boolean {
  if (!old.isRetracted && !old.isDone && old.field('ruled') === undefined) return false;
  const isWholeQuote = old.quotes.some(({ text }) => foldQuote(text) === foldQuote(old.text));
  return values(old.text) !== '' || isWholeQuote || likeness(old, claim) >= RULED_WORDING;
}

/** Folds a judge's new claims into a page that may already hold claims, verdicts and a person's notes. */
class ClaimMerge {
  readonly splices: Splice[] = [];
  readonly added: string[] = [];
  private readonly ids: Set<string>;
  private readonly passages = new Map<Claim, FoundQuote[]>();
  private readonly byWording: Map<string, Claim>;
  private readonly kept = new Set<Claim>();
  private readonly arrival: string | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly page: Note,
    private readonly style: RecordStyle,
    private readonly reading: Reading,
  ) {
    this.ids = new Set(page.claims.map((claim) => claim.id));
    this.byWording = new Map(page.claims.map((claim) => [foldQuote(claim.text) + values(claim.text), claim]));
    for (const claim of page.claims) {
      // No reading of the source can end what a person wrote.
      if (claim.isPersonsOwn) continue;
      const found = claim.quotes.map(({ text }) => {
        const isSame = (quote: FoundQuote): boolean => values(quote.text) === values(text);
        const quote = style.raw.sourceText.find(text, isSame);
        return quote && isSame(quote) ? quote : undefined;
      });
      this.passages.set(claim, found.every((quote) => quote !== undefined) ? found : []);
    }
    this.arrival = reading.isEdit ? draft.moment(page.value('matched')) : undefined;
  }

  run(claims: CheckedClaim[]): void {
    const unknown: CheckedClaim[] = [];
    for (const claim of claims) {
      const old =
        this.byWording.get(foldQuote(claim.text) + values(claim.text)) ?? this.saysTheSame(claim, isWordedAlike);
      if (!old) unknown.push(claim);
      else if (!this.kept.has(old)) this.keep(old, claim);
    }
    const fresh: CheckedClaim[] = [];
    for (const claim of unknown) {
      const ruled = this.saysTheSame(claim, repeatsRuled);
      if (ruled) this.keep(ruled, claim);
      else fresh.push(claim);
    }
    for (const claim of fresh) this.add(claim);
    for (const [old, passages] of this.passages) {
      if (this.kept.has(old) || old.editedAway !== undefined) continue;
      const wasReworded = (quote: FoundQuote): boolean =>
        passages.some((passage) => overlaps(passage, quote) && foldQuote(passage.text) !== foldQuote(quote.text));
      const isGone =
        passages.length === 0 ||
        (this.reading.isEdit && isVerbatim(old) && fresh.some((claim) => claim.quotes.some(wasReworded)));
      if (isGone) this.end(old);
      else if (this.reading.isUpgrade && this.isDisposable(old))
        this.splices.push(...removeEntry(this.page, old.entry), ...removeFields(this.page, old.entry, ['added']));
      else this.relocate(old, passages);
    }
  }

  private saysTheSame(claim: CheckedClaim, isAlike: (old: Claim, claim: CheckedClaim) => boolean): Claim | undefined {
    for (const [old, passages] of this.passages) {
      if (this.kept.has(old) || !passages.some((passage) => claim.quotes.some((quote) => overlaps(passage, quote))))
        continue;
      // After an edit, a longer quote around the old one may well be what changed its meaning.
      const isSamePassage =
        !this.reading.isEdit || claim.quotes.some((quote) => passages.some((passage) => passage.text === quote.text));
      if (isSamePassage && values(old.text) === values(claim.text) && isAlike(old, claim)) return old;
    }
    return undefined;
  }

  private details(claim: CheckedClaim): FieldPair[] {
    const text = (value: string | undefined): string | undefined => value && escapeText(value);
    return [
      ['kind', claim.kind === 'fact' ? undefined : claim.kind],
      ['holder', text(claim.holder)],
      ['reason', text(claim.reason)],
      ['due', claim.due && (deadlineDay(claim.due, this.page.date) ?? text(claim.due))],
    ];
  }

  private add(claim: CheckedClaim): void {
    let id = newClaimId(this.page.slug, claim.text, claim.quotes[0]?.text ?? '');
    while (this.ids.has(id)) id = newClaimId(id);
    this.ids.add(id);
    const topics = [...new Set(claim.topics.map((name) => this.style.topic(name)))];
    this.added.push(
      ...entryLines('claim', escapeText(claim.text), id, [
        ...claim.quotes.map((quote): FieldPair => ['quote', this.style.quote(quote)]),
        ...topics.map((topic): FieldPair => ['about', topic]),
        ...this.details(claim),
        ['added', this.arrival],
      ]),
    );
  }

  private keep(old: Claim, claim: CheckedClaim): void {
    const { page, style } = this;
    const { entry } = old;
    this.kept.add(old);
    const isReplaceable = this.reading.isUpgrade && this.passages.has(old) && isVerbatim(old);
    if (isReplaceable || old.editedAway !== undefined) {
      const value = isReplaceable ? escapeText(claim.text) : entry.value;
      this.splices.push({ start: entry.block.textStart, end: entry.block.end, text: `claim:: ${value} ^${old.id}` });
      this.splices.push(...removeFields(page, entry, ['until']));
    }
    const topics = new Map(claim.topics.map((name) => [this.identity(style.topic(name)), style.topic(name)]));
    for (const field of entry.fields.filter(({ key }) => key === 'about')) {
      const isBare = /^(?:\[\[[^[\]]*\]\]|[^[\]]{1,60})$/.test(field.value);
      if (!topics.delete(this.identity(field.value)) && isReplaceable && isBare)
        this.splices.push(removeLines(page.text, field.block));
    }
    const passages = this.passages.get(old) ?? [];
    const isUnfounded =
      passages.length === 0 && !old.quotes.some(({ text }) => claim.quotes.some((quote) => quote.text === text));
    if (this.passages.get(old)?.length === 0) this.dropLostQuotes(old, claim);
    this.relocate(old, passages.length > 0 ? passages : claim.quotes);
    this.splices.push(
      addFields(page, entry, [
        ...(isUnfounded ? claim.quotes : []).map((quote): FieldPair => ['quote', style.quote(quote)]),
        ...[...topics.values()].map((topic): FieldPair => ['about', topic]),
        ...this.details(claim).filter(([key]) => old.field(key) === undefined),
      ]),
    );
  }

  /** A claim that outlived a rewording rests on the new words. A quote that a person wrote beside stays. */
  private dropLostQuotes(old: Claim, claim: CheckedClaim): void {
    for (const { key, value, block } of old.entry.fields) {
      if (key !== 'quote' || !/^".*" \(\[\[[^[\]]*\]\]\)$/.test(value)) continue;
      const { text } = readQuote(value);
      const isGiven = claim.quotes.some((quote) => foldQuote(quote.text) === foldQuote(text));
      if (!isGiven && !this.style.raw.sourceText.find(text)) this.splices.push(removeLines(this.page.text, block));
    }
  }

  private identity(topic: string): string {
    const [ref] = readTopicRefs(topic);
    return (ref && this.draft.knowledge.topicOf(ref, this.page)?.path) ?? nameKey(ref?.name ?? '');
  }

  /** Only a quote's link moves. Its words stay, along with anything that a person wrote beside them. */
  private relocate(old: Claim, passages: FoundQuote[]): void {
    for (const { key, value, block } of old.entry.fields) {
      const passage =
        key === 'quote' ? passages.find(({ text }) => foldQuote(text) === foldQuote(readQuote(value).text)) : undefined;
      const link = passage && linksIn(this.page.text.slice(block.start, block.end), block.start).at(-1);
      if (!passage || !link) continue;
      const written = this.style.quote(passage);
      const fresh = linksIn(written).at(-1);
      if (fresh) this.splices.push({ start: link.start, end: link.end, text: written.slice(fresh.start, fresh.end) });
    }
  }

  private end(old: Claim): void {
    const { textStart, end } = old.entry.block;
    const start = textStart + this.page.text.slice(textStart, end).search(/claim/i);
    if (old.entry.id)
      this.splices.push(
        { start, end: start + 'claim'.length, text: 'was' },
        addFields(this.page, old.entry, [['until', this.draft.today]]),
      );
  }

  private isDisposable(old: Claim): boolean {
    const isBare = old.entry.fields.every(({ key }) => key === 'added' || ANSWER_FIELDS.includes(key));
    return isBare && isVerbatim(old) && this.draft.lookup(KEYS.cite(old.id)).length === 0;
  }
}

/** The edits to a page's existing claims, and the lines of its new ones. */
export function mergeClaims(
  draft: Draft,
  page: Note,
  claims: CheckedClaim[],
  style: RecordStyle,
  reading: Reading,
): { splices: Splice[]; added: string[] } {
  const merge = new ClaimMerge(draft, page, style, reading);
  merge.run(claims);
  return merge;
}
