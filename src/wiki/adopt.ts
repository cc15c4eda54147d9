import { type Block, blockText } from '../markdown/blocks.js';
import { foldName } from '../markdown/fingerprint.js';
import { wikilink } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { renderRegion } from '../markdown/regions.js';
import { nextLine } from '../markdown/splice.js';
import { claimTarget } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { isTopicType } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { overviewNote } from '../memory/overview.js';
import { isInForce } from '../memory/standing.js';
import { remembered } from '../remembered.js';
import type { Draft } from './draft.js';
import { namesOf } from './lookalikes.js';
import { ClaimEdits, type FieldPair } from './record-edit.js';
import { withRegion } from './region-edit.js';
import { areTwins } from './twins.js';

const RESTS_ON = { en: 'Rests on', ko: '근거' };
/** What would be lost if a model rewrote it: warnings, embeds, check boxes, footnotes and the targets of block links. */
const NOT_PROSE = /\[!warning\]|!\[|^\s*[-*+] \[.\] |\[\^|\s\^[\w-]+\s*$/im;

function isTopic(page: { type: string }): boolean {
  return isTopicType(page.type);
}

/** Whether a page was written before llmwiki and is not yet taken over. A page that llmwiki made never is. */
export function isAdoptable(page: Note): boolean {
  if (page.isRecord || page.type === 'synthesis' || page.value('adopted') !== undefined) return false;
  if (page.isEvidence) return page.claims.length > 0;
  return isTopic(page) && (!page.region('claims') || page.list('prior_sources').length > 0);
}

/** The topic pages that list each source page in `sources`. */
function topicsBySource(knowledge: Knowledge): Map<Note, Note[]> {
  const topics = new Map<Note, Note[]>();
  for (const info of knowledge.library.list('page').filter((page) => isTopic(page) && !page.confidential)) {
    const page = knowledge.note(info.path) as Note | undefined;
    for (const source of page?.list('sources').flatMap((entry) => knowledge.sourceNamed(entry, page) ?? []) ?? [])
      remembered(topics, source, () => []).push(page as Note);
  }
  return topics;
}

function mentions(claim: Claim, topic: FileInfo): boolean {
  const text = ` ${foldName(claim.text)} `;
  // A Korean name runs on into its particle.
  return namesOf(topic)
    .map(foldName)
    .some((name) => name.length > 1 && text.includes(/[가-힣]$/.test(name) ? ` ${name}` : ` ${name} `));
}

/** A claim is about the page that holds it, or else about the topics that it links to, or names and is a source of. */
function topicsOfClaim(knowledge: Knowledge, claim: Claim, citing: Note[]): FileInfo[] {
  const { library } = knowledge;
  if (isTopic(claim.note)) return [library.info(claim.note.path) as FileInfo];
  const linked = linksIn(claim.entry.value).flatMap(({ target }) => knowledge.resolve(target, claim.note.path) ?? []);
  const named = citing.flatMap(({ path }) => library.info(path) ?? []).filter((topic) => mentions(claim, topic));
  const topics = [...linked, ...named].filter((page) => page.area === 'page' && isTopic(page) && !page.confidential);
  return [...new Map(topics.map((page) => [page.path, page])).values()];
}

/** Gives the claims of some pages ids and topics, and joins each to the same words on its sources. Returns their number. */
export function adoptClaims(draft: Draft, paths: string[]): number {
  const { knowledge } = draft;
  const citing = topicsBySource(knowledge);
  const edits = new ClaimEdits();
  const claims = paths.flatMap((path) => knowledge.note(path)?.claims ?? []);
  const ids = new Set<string>();
  // The same line twice would get the same id twice.
  const distinct = claims.filter((claim) => !ids.has(claim.key) && ids.add(claim.key));
  for (const claim of distinct) {
    const topics = claim.about.length > 0 ? [] : topicsOfClaim(knowledge, claim, citing.get(claim.note) ?? []);
    const sources = isTopic(claim.note) && claim.ties.length === 0 ? knowledge.supportOf(claim) : [];
    const twins = sources
      .filter((source) => source.isEvidence && knowledge.isShown(source))
      .flatMap((source) => source.claims.find((other) => areTwins(claim, other)) ?? []);
    for (const twin of twins) edits.identify(twin);
    edits.add(
      claim,
      ...topics.map((topic): FieldPair => ['about', wikilink(knowledge.linkTo(topic), topic.title)]),
      ...twins.map((twin): FieldPair => ['same', wikilink(claimTarget(knowledge, twin))]),
    );
  }
  edits.writeTo(draft);
  return distinct.length;
}

/** An overview is written again from claims, which would lose such a list. */
const BIBLIOGRAPHY =
  /^(?:sources?|references?|bibliography|further reading|see also|출처|참고(?: ?자료| ?문헌)?)(?: ?\(.*\))?$/i;

/**
 * The blocks that explain a topic: its opening paragraphs, and each section that holds nothing but prose.
 * A section goes or stays with its subsections, since the overview is one stretch of the page.
 */
function proseOf(page: Note): Set<Block> {
  const fields = new Set(page.entries.flatMap((entry) => [entry, ...entry.fields]).map(({ block }) => block));
  const isProse = (block: Block): boolean =>
    !fields.has(block) &&
    block.kind !== 'code' &&
    block.kind !== 'comment' &&
    !NOT_PROSE.test(page.text.slice(block.start, block.end));
  const isLinkOnly = (block: Block): boolean =>
    block.kind === 'item' && /^\[\[[^\]]*\]\](?:$|\s*[—–:,·(-])/.test(blockText(page.text, block));
  const sections: Block[][] = [[]];
  for (const [at, block] of page.ownBlocks.entries()) {
    if (block.kind === 'heading' && at === 0 && block.depth === 1) continue;
    const [first] = sections.at(-1) ?? [];
    const isBelow = first?.kind === 'heading' && block.depth > first.depth;
    if (block.kind === 'heading' && !isBelow) sections.push([]);
    sections.at(-1)?.push(block);
  }
  const [opening = [], ...headed] = sections;
  const lead = opening.every(isProse)
    ? opening
    : opening.filter((block) => block.kind === 'paragraph' && !block.quoted && isProse(block));
  const whole = headed.filter(
    (blocks) =>
      blocks.every(isProse) &&
      !blocks.every((block) => block.kind === 'heading' || isLinkOnly(block)) &&
      !BIBLIOGRAPHY.test(blockText(page.text, blocks[0] as Block)),
  );
  return new Set([...lead, ...whole.flat()]);
}

function runsOf(page: Note, prose: Set<Block>): { start: number; end: number }[] {
  const runs: { start: number; end: number }[] = [];
  for (const [at, block] of page.blocks.entries()) {
    const run = prose.has(page.blocks[at - 1] as Block) ? runs.at(-1) : undefined;
    if (prose.has(block) && run) run.end = block.end;
    else if (prose.has(block)) runs.push({ start: block.start, end: block.end });
  }
  return runs;
}

/** Makes a topic's prose its overview. It cites the page's old claims, so it falls due when one of them is replaced. */
export function adoptProse(draft: Draft, path: string): boolean {
  const { knowledge } = draft;
  const page = knowledge.note(path) as Note;
  const runs = page.tier === 'L3' && !page.region('overview') ? runsOf(page, proseOf(page)) : [];
  if (runs.length === 0) return false;
  const claims = [...new Set([...page.claims, ...knowledge.claimsAbout(page)])].filter((claim) => claim.entry.id);
  const old = claims.filter((claim) => !claim.note.isRecord);
  const citations = old.map((claim, at) => wikilink(claimTarget(knowledge, claim), String(at + 1)));
  const content = [
    ...runs.map(({ start, end }) => page.text.slice(start, end).replaceAll('\r', '').trimEnd()),
    ...(citations.length > 0 ? [`${RESTS_ON[draft.language]}: ${citations.join(' · ')}`] : []),
  ].join('\n\n');
  // The prose was written from the old claims alone, so later ones count towards its revision.
  const explained = new Set(old.map((claim) => knowledge.standing(claim)).filter(isInForce)).size;
  const note = overviewNote(knowledge, page, old).replace(/^claims=\d+/, `claims=${explained}`);
  const pastGap = (end: number): number => {
    const next = nextLine(page.text, end);
    return page.text.slice(next, nextLine(page.text, next)).trim() === '' ? nextLine(page.text, next) : next;
  };
  draft.splice(
    page,
    runs.map(({ start, end }, at) =>
      at === 0 ? { start, end, text: renderRegion('overview', content, note) } : { start, end: pastGap(end), text: '' },
    ),
  );
  return true;
}

/** From here on a topic's confidence is computed. The sources that it listed go on counting. */
export function adoptProperties(draft: Draft, path: string): void {
  const page = draft.note(path) as Note;
  const startsView = isTopic(page) && !page.region('claims');
  const sources = page.list('sources');
  if (startsView) draft.write(path, withRegion(page, { name: 'claims', content: '' }));
  draft.setProperties(path, {
    ...(startsView && sources.length > 0 ? { prior_sources: sources } : {}),
    // Adopting confirms nothing, so the date must not fall back on a new `updated`.
    ...(isTopic(page) && !page.value('last_confirmed') ? { last_confirmed: page.lastConfirmed } : {}),
    adopted: draft.today,
  });
}
