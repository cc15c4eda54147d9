import * as v from 'valibot';
import { blockText } from '../markdown/blocks.js';
import { oneLine, shorten } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import { isFormerRelation } from '../memory/former-mention.js';
import type { FileInfo } from '../memory/library.js';
import { slugOf } from '../memory/names.js';
import { linkTarget, type Note } from '../memory/note.js';
import { relationsOf } from '../memory/record.js';
import { chunksOf } from '../search/chunks.js';
import { claimLines } from '../search/claim-lines.js';
import { type Passage, passagesOf } from '../search/passages.js';
import type { Reader } from '../search/reader.js';
import { confidenceOfPage } from '../search/recall.js';
import { substanceOf } from '../search/substance.js';
import { filesNamed, splitName } from './find.js';
import { texts } from './inputs.js';
import { reading } from './operation.js';

/** The members are those of the harness, which gives `?` for an unknown type and `-` for no confidence. */
export interface PackedPage {
  slug: string;
  found: boolean;
  type: string;
  confidence: string;
  status: 'active' | 'stale';
  /** Each with the lines that must go with it: what it replaced, and what disputes it. */
  claims: string[];
  /** The steps of a procedure, or the opening of a page that has no claims. */
  summary: string;
  relations: string[];
  supersededBy: string[];
  /** Why a page that exists is not shown. */
  problem?: string;
}

const MAX_SLUGS = 30;
const SUMMARY_CHARACTERS = 600;
const RELATION = /^[\p{L}\p{N}_-]+ :: \[\[|^relation:: /u;

function* passagesIn(note: Note): Generator<Passage> {
  for (const chunk of chunksOf(note).keys()) yield* passagesOf(note, chunk);
}

/** A page's claims, and the text of its opening that may be shown as it stands. */
function contentOf(reader: Reader, page: FileInfo, note: Note): { claims: Claim[]; prose: Passage[] } {
  const passages = [...passagesIn(note)];
  const isClaim = ({ kind }: Passage): boolean => kind === 'claim' || kind === 'listed';
  const needsSummary = note.tier === 'L4' || !passages.some(isClaim);
  const claims: Claim[] = [];
  const prose: Passage[] = [];
  let length = 0;
  for (const passage of passages) {
    const isWanted = needsSummary && (length < SUMMARY_CHARACTERS || (note.tier === 'L4' && passage.kind === 'steps'));
    if (!isClaim(passage) && (!isWanted || RELATION.test(blockText(note.text, passage.block)))) continue;
    const substance = substanceOf(reader, page, note, passage);
    if (substance !== 'text') claims.push(...substance);
    else {
      prose.push(passage);
      length += passage.text.length;
    }
  }
  return { claims, prose };
}

/** Sentences of one paragraph stay on one line. Bullets, rows and steps each get their own. */
function summaryOf(prose: Passage[], isProcedure: boolean): string {
  const pieces = prose.map(({ kind, text, block, header }, at) => {
    const before = prose[at - 1];
    const lead = header && header !== before?.header ? `${header}\n` : '';
    const shown = kind === 'steps' && isProcedure ? text : shorten(text, SUMMARY_CHARACTERS);
    return `${before?.block === block && kind === 'sentence' ? ' ' : '\n'}${lead}${shown}`;
  });
  return pieces.join('').trim();
}

function currentClaims(reader: Reader, claims: Claim[], path: string): string[] {
  const said = new Set<Claim>();
  return claims.flatMap((claim) => {
    const view = said.has(claim) ? undefined : claimLines(reader, claim, path);
    if (!view) return [];
    const isRepeat = said.has(view.claim);
    for (const covered of view.covered) said.add(covered);
    return isRepeat ? [] : view.lines.join('\n');
  });
}

function absent(slug: string, problem?: string): PackedPage {
  const nothing = { claims: [], summary: '', relations: [], supersededBy: [] };
  return { slug, found: false, type: '?', confidence: '-', status: 'active', ...nothing, problem };
}

function packPage(reader: Reader, page: FileInfo): PackedPage {
  const note = reader.knowledge.note(page.path);
  if (!note || note.isMarkedConfidential) return absent(page.slug, page.problem);
  if (note.isRetracted) return absent(page.slug, 'it was retracted');
  const { claims, prose } = contentOf(reader, page, note);
  const former = new Set(
    relationsOf(note).flatMap((record) => (isFormerRelation(reader.knowledge, record) ? record.entry.block : [])),
  );
  const items = note.blocks
    .filter((block) => block.kind === 'item' && !former.has(block))
    .map((block) => oneLine(blockText(note.text, block)));
  return {
    slug: page.slug,
    found: true,
    type: page.type || '?',
    confidence: String(confidenceOfPage(reader, page) ?? '-'),
    status: note.isStale ? 'stale' : 'active',
    claims: currentClaims(reader, claims, page.path),
    summary: summaryOf(prose, note.tier === 'L4'),
    relations: items.filter((item) => RELATION.test(item)).map((item) => item.replace(/^relation:: | \^[\w-]+$/g, '')),
    supersededBy: note.list('superseded_by').map((successor) => slugOf(linkTarget(successor))),
  };
}

/** Every page that a name can mean, since rows give only slugs and two pages can share one. */
function packNamed(reader: Reader, name: string): PackedPage[] {
  const pages = filesNamed(reader.knowledge, name, (file) => file.area === 'page' && reader.maySee(file));
  return pages.length > 0 ? pages.map((page) => packPage(reader, page)) : [absent(splitName(name).target)];
}

function pageText(page: PackedPage): string {
  if (!page.found) return `## ${oneLine(page.slug)}\n(없음)${page.problem ? ` ${page.problem}` : ''}`;
  const past = (text: string): string => (page.status === 'stale' && !text.startsWith('was: ') ? `was: ${text}` : text);
  const items = [
    ...page.supersededBy.map((slug) => `no longer current, see ${slug}`),
    ...(page.summary ? [`(요약) ${past(page.summary)}`] : []),
    ...page.claims.map(past),
    ...page.relations.map((relation) => `관계) ${past(relation)}`),
  ];
  // Further lines are indented, so that no text of a page can pass for the header of another.
  return [
    `## ${oneLine(page.slug)}  [${oneLine(page.type)} · conf ${page.confidence} · ${page.status}]`,
    ...items.map((item) => `- ${item.replace(/\n {0,2}/g, '\n  ')}`),
  ].join('\n');
}

export default reading({
  summary: 'Print the claims and relations of some pages',
  group: 'Find',
  examples: ['pack entity-checkout-api concept-price-cache'],
  input: {
    slugs: v.pipe(
      texts(`1 to ${MAX_SLUGS} slugs`),
      v.transform((slugs) => slugs.filter((slug) => slug.trim() !== '')),
      v.minLength(1, 'is empty'),
      v.maxLength(MAX_SLUGS, `must be at most ${MAX_SLUGS} slugs`),
    ),
  },
  positionals: ['slugs'],
  run: ({ slugs }, context) => context.read((reader) => ({ pages: slugs.flatMap((slug) => packNamed(reader, slug)) })),
  text: ({ pages }) => pages.map(pageText).join('\n\n'),
});
