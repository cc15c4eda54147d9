import { WikiError } from '../errors.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeText, wikilink } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
import { appendBlock, applySplices, removeLines, type Splice } from '../markdown/splice.js';
import type { FileInfo } from '../memory/library.js';
import { Note } from '../memory/note.js';
import { topicView } from '../memory/topic-view.js';
import { rowOf } from './catalogue.js';
import type { Draft } from './draft.js';
import { mapsListing, rowsOfMap } from './maps.js';
import { mergeProperties } from './merge-properties.js';
import { linesOfThePerson, withRegion } from './region-edit.js';
import { rebaseLinks, redirectLinks } from './relink.js';

const FORMER_PROPERTIES = { en: 'Its other properties:', ko: '그 밖의 속성:' };
/** Two overviews side by side are due to be written again as one. */
const DUE_AT_ONCE = 'claims=1';

function blockIds(page: Note): string[] {
  return page.ownBlocks.flatMap(({ kind, start, end }) =>
    kind === 'code' ? [] : (/(?:^|\s)\^([A-Za-z0-9-]+)\s*$/.exec(page.text.slice(start, end))?.[1] ?? []),
  );
}

function checkMergeable(draft: Draft, from: Note, into: Note): void {
  const refuse = (cause: string, hint?: string): never => {
    throw new WikiError('refused', `Cannot merge ${from.slug} into ${into.slug}: ${cause}.`, hint);
  };
  if (from.path === into.path) refuse('they are the same page');
  for (const page of [from, into]) {
    if (draft.knowledge.isConfidential(page)) refuse(`${page.slug} is confidential`);
    if (page.area !== 'page' || (page.tier !== 'L3' && page.tier !== 'L4'))
      refuse(`${page.slug} is a ${page.type} page`, 'Only topics and procedures can be merged.');
    if (!canSetProperties(page.frontmatter))
      refuse(`the properties of ${page.path} cannot be edited`, 'Run `llmwiki lint` to see why.');
    const [missing] = draft.knowledge.missingSources(page);
    if (missing) refuse(`${page.slug} rests on ${missing}, which is absent`, 'Put it back, or wait for your sync.');
  }
  if (from.tier !== into.tier) refuse('one is a procedure and the other is not');
  const taken = new Set(blockIds(into));
  const clash = blockIds(from).find((id) => taken.has(id));
  if (clash) refuse(`both have the block id ^${clash}`, 'Change it on one of them.');
}

/** A row that we wrote goes where the other page has a place already. One that a person described is redirected. */
function removeRows(draft: Draft, from: Note, into: Note): void {
  const { knowledge } = draft;
  if (mapsListing(knowledge, into).length === 0) return;
  const ours = [rowOf(knowledge, draft.info(from.path) as FileInfo), `- ${wikilink(knowledge.linkTo(from))}`];
  for (const map of mapsListing(knowledge, from).flatMap(({ path }) => draft.note(path) ?? [])) {
    const rows = rowsOfMap(map).filter(({ text }) => ours.includes(`- ${text}`));
    draft.splice(
      map,
      rows.map(({ block }) => removeLines(map.text, block)),
    );
  }
}

function withOwnFootnotes(text: string, into: Note, suffix: string): string {
  const taken = new Set(into.text.match(/\[\^[^[\]\s]+\]/g));
  const defined = new Set(text.match(/^\[\^[^[\]\s]+\](?=:)/gm));
  return text.replace(/\[\^[^[\]\s]+\]/g, (mark) =>
    taken.has(mark) && defined.has(mark) ? `${mark.slice(0, -1)}-${suffix.replace(/\s/g, '-')}]` : mark,
  );
}

/** What a page holds besides its computed regions, under its title. */
function ownText(from: Note, view: string, keepsOverview: boolean, addition: string): string {
  const splices = from.regions.map((region): Splice => {
    const kept = region.name === 'claims' ? linesOfThePerson(region, [view]).join('\n') : region.content;
    const isDropped = region.name === 'overview' ? !keepsOverview : region.name === 'notice' && !isEdited(region);
    return { start: region.start, end: region.end, text: isDropped ? '' : kept };
  });
  const [first] = from.ownBlocks;
  const hasTitle = first?.kind === 'heading' && from.text.startsWith('# ', first.start);
  if (hasTitle) splices.push({ start: first.start, end: first.start, text: '#' });
  const body = applySplices(from.text, splices)
    .slice(from.frontmatter.bodyStart)
    .replace(/^(?:[ \t]*\r?\n)+/, '');
  const parts = [body.trimEnd(), addition].filter(Boolean);
  return (parts.length > 0 && !hasTitle ? [`## ${escapeText(from.title)}`, ...parts] : parts).join('\n\n');
}

function mergedText(draft: Draft, from: Note, into: Note, view: string): string {
  const { text, leftOver } = mergeProperties(draft.knowledge, from, into);
  const page = new Note(into.path, text, 'page');
  const [brought, own] = [from.region('overview'), page.region('overview')];
  const joinsOverview = brought !== undefined && !isEdited(brought) && !(own && isEdited(own));
  const joined = joinsOverview
    ? withRegion(page, {
        name: 'overview',
        content: [own?.content, withOwnFootnotes(brought.content, into, from.slug)].filter(Boolean).join('\n\n'),
        note: own ? DUE_AT_ONCE : brought.note,
        at: page.region('claims')?.start,
      })
    : text;
  const properties = leftOver.length > 0 ? [FORMER_PROPERTIES[draft.language], '````yaml', ...leftOver, '````'] : [];
  const added = withOwnFootnotes(ownText(from, view, !joinsOverview, properties.join('\n')), into, from.slug);
  return added ? appendBlock(joined, added) : joined;
}

/**
 * Makes two topic pages one. The text, properties, names and claims of `fromPath` move to `intoPath`, and every link
 * follows. Returns the files that still link to the page that is gone, since a raw body is never changed.
 */
export function mergePages(draft: Draft, fromPath: string, intoPath: string): string[] {
  const read = (path: string): Note => {
    const page = draft.knowledge.note(path);
    if (!page) throw new WikiError('not-found', `There is no page ${path}.`);
    return page;
  };
  checkMergeable(draft, read(fromPath), read(intoPath));
  const view = topicView(draft.knowledge, read(fromPath), draft.language).content;
  removeRows(draft, read(fromPath), read(intoPath));
  const left = redirectLinks(draft, fromPath, intoPath);
  rebaseLinks(draft, read(fromPath), intoPath);
  draft.write(intoPath, mergedText(draft, read(fromPath), read(intoPath), view));
  draft.remove(fromPath);
  return left;
}
