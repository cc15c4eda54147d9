import { blockText } from '../markdown/blocks.js';
import { digest, foldPath } from '../markdown/fingerprint.js';
import { oneLine, plainText, shorten } from '../markdown/inline.js';
import { splitSentences } from '../markdown/sentences.js';
import { citationsIn } from './claims.js';
import { latest } from './dates.js';
import { fileName, isConflictCopy, nameKey, slugOf, tierOf, withoutMd } from './names.js';
import { type Area, isPrivatePath, linkTarget, type Note } from './note.js';
import { needsOverview } from './overview.js';
import { foldQuote } from './quotes.js';
import { topicRefsOf, topicsOf } from './record.js';

/** What is known of a file without opening it. */
export interface FileInfo {
  path: string;
  area: Area;
  slug: string;
  type: string;
  title: string;
  description?: string;
  aliases?: string[];
  tags?: string[];
  date?: string;
  confidence?: number;
  lastConfirmed?: string;
  decayClass?: string;
  stale?: true;
  /** A topic that has lost all its sources. */
  unsupported?: true;
  retracted?: true;
  /** By its own folder or properties. */
  confidential?: true;
  /** A raw file's body hash, or the one that a source page records. */
  hash?: string;
  /** The raw file of a source page. */
  raw?: string;
  extractedBy?: string;
  hasClaims?: true;
  /** The last day on which one of its claims arrived, ended or was ruled on. */
  lastNews?: string;
  /** The pages whose claims its computed region cites. */
  cites?: string[];
  /** A raw file's stamp. */
  stamp?: { page: string; status: string };
  /** The file that this raw file was converted from, as its `original` property names it. */
  original?: string;
  /** Every file that this raw file or session was made from. */
  origins?: string[];
  /** A raw file that is neither Markdown nor plain text, and was not opened. */
  foreign?: true;
  /** Why the file could not be read. */
  problem?: string;
}

/** The files of a vault, found by key. The index is one library; a draft of changes over it is another. */
export interface Library {
  lookup(key: string): FileInfo[];
  info(path: string): FileInfo | undefined;
  note(path: string): Note | undefined;
  list(area: Area): FileInfo[];
  /** The number of files in the page folder. */
  readonly pageCount: number;
}

/** The ways in which a file can be looked up. */
export const KEYS = {
  /** Files with this name, in any folder. */
  file: (target: string): string => `file:${foldPath(withoutMd(fileName(target)))}`,
  /** Files that link to a file with this name. */
  link: (target: string): string => `link:${foldPath(withoutMd(fileName(target)))}`,
  /** Pages with this title or alias. */
  name: (name: string): string => `name:${nameKey(name)}`,
  /** Pages whose records name this topic, by slug or by name. */
  about: (name: string): string => `about:${nameKey(name)}`,
  /** Source pages that define this topic. */
  defined: (name: string): string => `defined:${nameKey(name)}`,
  /** The page that holds this claim id. */
  claim: (id: string): string => `claim:${id}`,
  /** Pages that cite this claim id. */
  cite: (id: string): string => `cite:${id}`,
  /** Source pages with a claim in these words. */
  wording: (text: string): string => `wording:${digest(foldQuote(text), 10)}`,
  /** Raw files with this body, and source pages that record it or once did. */
  hash: (hash: string): string => `hash:${hash}`,
  /** Source pages of this raw file. */
  raw: (path: string): string => `raw:${foldPath(path)}`,
  /** Raw files whose stamp names this page. */
  stamp: (slug: string): string => `stamp:${foldPath(slug)}`,
  /** Files whose properties name this page without a link, as `sources` does. */
  named: (slug: string): string => `named:${foldPath(slugOf(slug)).replace(/^(?:source|query)-/, '')}`,
  type: (type: string): string => `type:${type}`,
  /** Pages in one part of a large catalogue. */
  part: (part: string): string => `part:${part}`,
  /** Files in a state that some command looks for. */
  flag: (
    flag:
      | 'confidential'
      | 'unmatched'
      | 'contested'
      | 'grouped'
      | 'procedure'
      | 'open'
      | 'view'
      | 'unexplained'
      | 'doubled'
      | 'troubled',
  ): string => `flag:${flag}`,
};

const NAMING_PROPERTIES = ['sources', 'prior_sources', 'supersedes', 'superseded_by'];
const ORIGIN_PROPERTIES = ['original', 'source_audio', 'recording', 'transcript'];
const DESCRIPTION_LENGTH = 140;
const HANGUL_INITIALS = 'ㄱㄱㄴㄷㄷㄹㅁㅂㅂㅅㅅㅇㅈㅈㅊㅋㅌㅍㅎ';

/** The part of a large catalogue that lists a page: its tier and initial. */
export function cataloguePart({ slug, type }: Pick<FileInfo, 'slug' | 'type'>): string {
  const first = slug.replace(/^(?:source|session|query|concept|entity|fact|procedure)-/, '').toLowerCase();
  const syllable = first.charCodeAt(0) - 0xac00;
  const initial = /^[a-z]/.test(first)
    ? first[0]
    : /^\d/.test(first)
      ? '0'
      : HANGUL_INITIALS[Math.floor(syllable / 588)];
  return `${tierOf(type)}-${initial ?? 'other'}`;
}

/** The first sentence of a page, for its row in a map or the catalogue. */
function descriptionOf(note: Note): string {
  const stated = note.value('description') ?? note.value('summary');
  if (stated) return shorten(oneLine(stated), DESCRIPTION_LENGTH);
  const nested = new Set(
    note.entries
      .flatMap((entry) => (entry.key === 'claim' ? entry.fields : [entry, ...entry.fields]))
      .map((field) => field.block),
  );
  for (const block of note.blocks) {
    if ((block.kind !== 'paragraph' && block.kind !== 'item') || nested.has(block)) continue;
    const line = blockText(note.text, block).slice(0, 600);
    if (/^(?:\[!|was::)/.test(line) || (note.region('notice') && note.regionAt(block.start)?.name !== 'claims'))
      continue;
    const text = plainText(line.replace(/^claim:: | \^[\w-]+$| \(\[\[.*$/g, ''));
    if (text) return shorten(oneLine(splitSentences(text)[0]?.text ?? text), DESCRIPTION_LENGTH);
  }
  return '';
}

function lastNewsOf(note: Note): string | undefined {
  const dated = note.claims
    .flatMap(({ entry }) => entry.fields)
    .filter(({ key }) => /^(?:added|until|done|ruled)$/.test(key));
  return latest([note.isRecord ? note.value('ingested') : note.knownSince, ...dated.map(({ value }) => value)])?.slice(
    0,
    10,
  );
}

function flag(value: boolean): true | undefined {
  return value || undefined;
}

function someOrNone(values: string[]): string[] | undefined {
  return values.length > 0 ? values : undefined;
}

/** The raw file that a source page was made from. */
export function rawPathOf(page: Note): string | undefined {
  const named = page.value('source_url');
  if (!named) return undefined;
  const path = named.startsWith('[[') ? linkTarget(named) : named.replaceAll('\\', '/').replace(/^\.\//, '');
  if (!/^raw\//i.test(path)) return undefined;
  return /\.\w{1,8}$/.test(path) ? path : `${path}.md`;
}

export function describe(note: Note): FileInfo {
  const { path, area, slug, type, title } = note;
  const common = {
    path,
    area,
    slug,
    type,
    title,
    aliases: someOrNone(note.aliases),
    tags: someOrNone(note.tags),
    confidential: flag(note.isMarkedConfidential),
  };
  // Spreading `common` into these literals would take a tenth of the time of a first index.
  if (area === 'raw') {
    const page = slugOf(linkTarget(note.value('wiki_source') ?? ''));
    const status = note.value('ingest_status')?.toLowerCase();
    const original = note.value('original');
    return Object.assign(common, {
      date: note.date,
      hash: note.hash,
      stamp: page || status ? { page, status: status ?? 'pending' } : undefined,
      original: original && linkTarget(original),
      origins: someOrNone(ORIGIN_PROPERTIES.flatMap((key) => note.list(key)).map(linkTarget)),
      problem: /[\p{L}\p{N}]/u.test(note.body) ? undefined : 'it is empty',
    });
  }
  return Object.assign(common, {
    description: tierOf(type) === 'maps' ? note.value('description') : descriptionOf(note),
    date: note.knownSince,
    confidence: note.storedConfidence,
    lastConfirmed: note.lastConfirmed,
    decayClass: note.decayClass,
    stale: flag(note.isStale),
    unsupported: flag(note.isStale && note.value('unsupported') === 'true'),
    retracted: flag(note.isRetracted),
    hash: note.value('source_hash'),
    raw: rawPathOf(note),
    origins: type === 'session' ? someOrNone(note.list('notes').map(linkTarget)) : undefined,
    extractedBy: note.value('extracted_by'),
    hasClaims: flag(note.claims.length > 0),
    lastNews: lastNewsOf(note),
    cites: someOrNone([...new Set(citationsIn(note.region('claims')?.content ?? '').map(({ target }) => target))]),
    problem: note.text.trim() === '' && type === 'source' ? 'it is empty' : undefined,
  });
}

/** Describes a file that is not read: one in a foreign format, or one with a problem. */
export function describeUnread(path: string, area: Area, problem?: string): FileInfo {
  const slug = slugOf(path);
  const confidential = flag(isPrivatePath(path));
  return { path, area, slug, type: 'file', title: slug, confidential, problem, foreign: flag(!problem) };
}

function* recordKeys(note: Note): Generator<string> {
  for (const ref of topicRefsOf(note)) yield KEYS.about(ref.target ? fileName(ref.target) : ref.name);
  for (const hash of note.list('former_hashes')) yield KEYS.hash(hash);
  if (note.entries.some((entry) => entry.key === 'procedure')) yield KEYS.flag('procedure');
  for (const topic of topicsOf(note)) if (topic.definition) yield KEYS.defined(topic.name);
  if (note.list('maybe_same').length > 0) yield KEYS.flag('doubled');
  if (note.region('claims')) yield KEYS.flag('view');
  if (needsOverview(note, 2)) yield KEYS.flag('unexplained');
  for (const { id } of citationsIn(note.value('claim') ?? '')) yield KEYS.cite(id);
  const matched = note.value('matched') ?? '';
  for (const claim of note.claims) {
    if (!claim.entry.id && claim.entry.fields.length === 0) continue;
    yield KEYS.claim(claim.id);
    if (note.isRecord) yield KEYS.wording(claim.text);
    if (claim.arrived > matched && claim.editedAway === undefined) yield KEYS.flag('unmatched');
    if (claim.isClosable) yield KEYS.flag('open');
    for (const tie of claim.ties) {
      yield KEYS.cite(tie.id);
      yield KEYS.flag(tie.kind === 'same' ? 'grouped' : 'contested');
    }
  }
}

export function keysOf(info: FileInfo, note: Note | undefined): Set<string> {
  const keys = new Set([KEYS.file(info.path)]);
  if (info.confidential) keys.add(KEYS.flag('confidential'));
  if (info.area === 'page') keys.add(KEYS.part(cataloguePart(info))).add(KEYS.type(info.type));
  if (info.area === 'page' && (info.problem || isConflictCopy(info.path))) keys.add(KEYS.flag('troubled'));
  // A conflict copy can be searched, but is never evidence and never answers to a topic's name.
  if (!note || isConflictCopy(info.path)) return keys;
  for (const link of note.links) if (link.target) keys.add(KEYS.link(link.target));
  if (info.hash) keys.add(KEYS.hash(info.hash));
  if (info.raw) keys.add(KEYS.raw(info.raw));
  for (const origin of info.origins ?? []) keys.add(KEYS.link(origin));
  if (info.stamp?.page) keys.add(KEYS.stamp(info.stamp.page));
  if (info.area !== 'page') return keys;
  for (const name of [info.title, ...(info.aliases ?? [])]) keys.add(KEYS.name(name));
  for (const property of NAMING_PROPERTIES) for (const entry of note.list(property)) keys.add(KEYS.named(entry));
  for (const key of recordKeys(note)) keys.add(key);
  return keys;
}
