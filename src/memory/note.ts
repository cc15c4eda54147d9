import { type Block, blockText, parseBlocks } from '../markdown/blocks.js';
import { type Entry, readEntries } from '../markdown/entries.js';
import { bodyHash } from '../markdown/fingerprint.js';
import { type Frontmatter, readFrontmatter } from '../markdown/frontmatter.js';
import { plainText, shorten } from '../markdown/inline.js';
import { type Link, linksIn, linksInBlocks } from '../markdown/links.js';
import { findRegions, type Region } from '../markdown/regions.js';
import { lastAtOrBefore } from '../markdown/splice.js';
import { Claim, citationsIn } from './claims.js';
import { findDay, readDate } from './dates.js';
import { SOURCE_KINDS, type SourceKind } from './extraction.js';
import { slugOf, type Tier, tierOf, typeFromPath } from './names.js';
import { foldQuote, SourceText } from './quotes.js';
import { NESTED_FIELDS } from './record.js';

/** `page` is the page folder, `raw` the person's sources, and `other` the rest, such as the catalogue. */
export type Area = 'page' | 'raw' | 'other';

const SECRET = '(?:(?:strictly|highly)[ -])?(?:confidential|secret|private|기밀|대외비|비밀)';
const SECRET_VALUE = new RegExp(`^[[#]*${SECRET}`, 'i');
const SECRET_LINE = new RegExp(String.raw`^[ \t{]*["']?sensitivity["']? ?:[\s"'[-]*${SECRET}`, 'im');
/** A title is repeated in every link, row and log entry. */
const MAX_TITLE_LENGTH = 300;
const SLIP_CHARACTERS = 2000;

export function isPrivatePath(path: string): boolean {
  return /^raw\/private\//i.test(path);
}

/** The file that a property names, whether as a link or as bare text. */
export function linkTarget(value: string): string {
  return linksIn(value)[0]?.target ?? value.trim();
}

/** One text file of a vault. It is parsed only as far as it is asked. */
export class Note {
  readonly slug: string;
  readonly frontmatter: Frontmatter;
  private readonly parsed: {
    blocks?: Block[];
    regions?: Region[];
    regionStarts?: number[];
    ownBlocks?: Block[];
    entries?: Entry[];
    claims?: Claim[];
    links?: Link[];
    hash?: string;
    type?: string;
    date?: { value: string | undefined };
    sourceText?: SourceText;
    tickedItems?: string[];
  } = {};

  constructor(
    readonly path: string,
    readonly text: string,
    readonly area: Area,
  ) {
    this.slug = slugOf(path);
    this.frontmatter = readFrontmatter(text);
  }

  value(key: string): string | undefined {
    return this.frontmatter.properties.get(key)?.values[0];
  }

  list(key: string): string[] {
    return this.frontmatter.properties.get(key)?.values ?? [];
  }

  get body(): string {
    return this.text.slice(this.frontmatter.bodyStart);
  }

  get blocks(): Block[] {
    this.parsed.blocks ??= parseBlocks(this.text, this.frontmatter.bodyStart);
    return this.parsed.blocks;
  }

  /** A marker in a source is the source's text, so raw files have no regions. */
  get regions(): Region[] {
    this.parsed.regions ??= this.area === 'raw' ? [] : findRegions(this.text, this.blocks);
    return this.parsed.regions;
  }

  region(name: string): Region | undefined {
    return this.regions.find((region) => region.name === name);
  }

  regionAt(offset: number): Region | undefined {
    this.parsed.regionStarts ??= this.regions.map((region) => region.start);
    const region = this.regions[lastAtOrBefore(this.parsed.regionStarts, offset)];
    return region && offset < region.end ? region : undefined;
  }

  /** The blocks outside every region. */
  get ownBlocks(): Block[] {
    this.parsed.ownBlocks ??= this.regions.length
      ? this.blocks.filter((block) => !this.regionAt(block.start))
      : this.blocks;
    return this.parsed.ownBlocks;
  }

  get entries(): Entry[] {
    this.parsed.entries ??= this.area === 'page' ? readEntries(this.text, this.ownBlocks, NESTED_FIELDS) : [];
    return this.parsed.entries;
  }

  get claims(): Claim[] {
    this.parsed.claims ??= this.entries
      .filter((entry) => (entry.key === 'claim' || (entry.key === 'was' && entry.id)) && entry.value)
      .filter((entry) => citationsIn(entry.value).length === 0)
      .map((entry) => new Claim(this, entry));
    return this.parsed.claims;
  }

  /** The links of the properties and of the body. */
  get links(): Link[] {
    this.parsed.links ??= [
      ...linksIn(this.text.slice(0, this.frontmatter.bodyStart)),
      ...linksInBlocks(this.text, this.blocks),
    ];
    return this.parsed.links;
  }

  get sourceText(): SourceText {
    this.parsed.sourceText ??= new SourceText(this.text, this.blocks);
    return this.parsed.sourceText;
  }

  /** The text of each ticked check box, folded like a quote. */
  get tickedItems(): string[] {
    this.parsed.tickedItems ??= this.blocks
      .filter(
        (block) => block.kind === 'item' && /^\[x\] /i.test(this.text.slice(block.textStart, block.textStart + 4)),
      )
      .map((block) => foldQuote(plainText(blockText(this.text, block))))
      .filter(Boolean);
    return this.parsed.tickedItems;
  }

  get hash(): string {
    this.parsed.hash ??= bodyHash(this.body);
    return this.parsed.hash;
  }

  get type(): string {
    const stated = this.value('type');
    this.parsed.type ??= stated ? plainText(stated).toLowerCase() : typeFromPath(this.path);
    return this.parsed.type;
  }

  get tier(): Tier {
    return tierOf(this.type);
  }

  get title(): string {
    const stated = this.list('title').join(', ');
    if (stated) return shorten(stated, MAX_TITLE_LENGTH).normalize('NFC');
    const heading = this.blocks.slice(0, 3).find((block) => block.kind === 'heading');
    const line = heading?.depth === 1 ? blockText(this.text, heading).slice(0, MAX_TITLE_LENGTH * 4) : '';
    const written = shorten(plainText(line), MAX_TITLE_LENGTH).normalize('NFC');
    return written || this.slug.replace(/\.(?:txt|markdown|text)$/i, '');
  }

  get aliases(): string[] {
    return [...this.list('aliases'), ...this.list('alias')];
  }

  get tags(): string[] {
    return [...this.list('tags'), ...this.list('tag')]
      .flatMap((tags) => tags.split(/[\s,]+/))
      .map((tag) => tag.replace(/^#/, '').toLowerCase())
      .filter(Boolean);
  }

  /** The date that the file gives itself. */
  get date(): string | undefined {
    // A source page's name may hold a date that was set aside, so only its `published` counts.
    this.parsed.date ??= {
      value:
        readDate(this.value('published')) ??
        readDate(this.value('date')) ??
        (this.isRecord ? undefined : findDay(this.slug)),
    };
    return this.parsed.date.value;
  }

  /** The day from which `--as-of` shows this file. */
  get knownSince(): string | undefined {
    return (
      this.date ??
      readDate(this.value('ingested')) ??
      (this.tier === 'L2' ? readDate(this.value('created')) : undefined)
    );
  }

  get lastConfirmed(): string | undefined {
    return readDate(this.value('last_confirmed')) ?? readDate(this.value('updated')) ?? readDate(this.value('created'));
  }

  get decayClass(): string {
    const byType = this.type === 'fact' ? 'semantic' : this.tier === 'L2' ? 'episodic' : this.type;
    return this.value('decay_class')?.toLowerCase() ?? byType;
  }

  get storedConfidence(): number | undefined {
    const value = Number(this.value('confidence')?.replace(',', '.'));
    return Number.isFinite(value) ? value : undefined;
  }

  get sourceKind(): SourceKind {
    const stated = this.value('source_kind')?.toLowerCase();
    return SOURCE_KINDS.find((kind) => kind === stated) ?? (this.type === 'meeting' ? 'verbal' : 'normal');
  }

  /** Whether this page holds a judge's accepted answer. */
  get isRecord(): boolean {
    return this.area === 'page' && this.frontmatter.properties.has('extracted_by');
  }

  /** Whether this page counts as support for what it says. The wiki's own answers do not. */
  get isEvidence(): boolean {
    return this.tier === 'L2' && this.type !== 'query';
  }

  get isStale(): boolean {
    return this.value('status')?.toLowerCase() === 'stale' || this.list('superseded_by').length > 0;
  }

  get isRetracted(): boolean {
    return this.area === 'page' && !/^(?:false|no)$/i.test(this.value('retracted') ?? 'no');
  }

  /** By its own folder or properties. `Knowledge.isConfidential` also follows a source to its page and its copies. */
  get isMarkedConfidential(): boolean {
    if (isPrivatePath(this.path) || this.list('sensitivity').some((value) => SECRET_VALUE.test(value))) return true;
    // A mark must hold even where a slip, such as a blank first line or a lost `---`, broke the properties.
    const { state, bodyStart } = this.frontmatter;
    const head = this.text.slice(0, bodyStart + SLIP_CHARACTERS);
    const isBlockAlone = state === 'block' && !/^\s*---/.test(head.slice(bodyStart));
    return /^\s*---/.test(head) && SECRET_LINE.test(isBlockAlone ? head.slice(0, bodyStart) : head);
  }
}
