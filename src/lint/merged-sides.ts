import { diffArrays } from 'diff';
import { canSetProperties, setProperties } from '../markdown/frontmatter.js';
import { linksIn } from '../markdown/links.js';
import { isEdited, renderRegion } from '../markdown/regions.js';
import { appendBlock, applySplices, lineEnding } from '../markdown/splice.js';
import { citationsIn } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { compareText } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { isHeading, type Language } from '../memory/words.js';
import { LEDGER_FILE, LOG_FILE, REVIEW_FILE } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { applyTicks, withoutItems } from '../wiki/review-file.js';
import { joinProperties } from './merged-properties.js';
import { isLaterReading, joinRecords, recordEntries } from './merged-records.js';
import { mendedRegion, REBUILT_REGIONS } from './merged-text.js';

const RECORD_SECTIONS = ['claims', 'topics', 'relations', 'procedures'] as const;

/** The lines of both texts, in their order. */
function bothTexts(ours: string, theirs: string, isWanted: (line: string) => boolean = () => true): string {
  const [own, other] = [ours, theirs].map((text) => text.replace(/\r?\n$/, '').split(/\r?\n/)) as [string[], string[]];
  const lines = diffArrays(own, other).flatMap(({ added, value }) => (added ? value.filter(isWanted) : value));
  return [...lines, ''].join(lineEnding(ours));
}

/** The lines that are neither in a region nor part of a record. */
function ownLines(note: Note): string[] {
  const entries = recordEntries(note).flatMap((entry) => [entry, ...entry.fields].map(({ block }) => block));
  const cuts = [...note.regions, ...entries].map(({ start, end }) => ({ start, end, text: '' }));
  const isOurHeading = (line: string): boolean =>
    note.isRecord && line.startsWith('## ') && RECORD_SECTIONS.some((word) => isHeading(line.slice(3), word));
  return applySplices(note.text, cuts)
    .slice(note.frontmatter.bodyStart)
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter((line) => line !== '' && !isOurHeading(line));
}

function linesOnlyIn(note: Note, other: Note): string[] {
  const known = new Set(ownLines(other));
  return ownLines(note).filter((line) => !known.has(line));
}

/** A map or a day's notes, to which both sides added items. A page that both maps list keeps one row. */
function joinLists(ours: Note, theirs: Note): Note {
  const target = (line: string): string | undefined => (line.startsWith('- [[') ? linksIn(line)[0]?.target : undefined);
  const own = new Set(ours.body.split(/\r?\n/).map((line) => target(line) ?? line));
  const isNew = (line: string): boolean => ours.type !== 'moc' || !line.trim() || !own.has(target(line) ?? line);
  const body = bothTexts(ours.body, withOurRegions(ours, theirs), isNew);
  return new Note(ours.path, ours.text.slice(0, ours.frontmatter.bodyStart) + body, ours.area);
}

function withOurRegions(ours: Note, theirs: Note): string {
  const splices = theirs.regions.map(({ name, start, end }) => {
    const own = ours.region(name);
    return { start, end, text: own ? ours.text.slice(own.start, own.end) : '' };
  });
  return applySplices(theirs.text, splices).slice(theirs.frontmatter.bodyStart);
}

/** One region for the two sides' own, or nothing where a person wrote differently in both. */
function joinRegion(knowledge: Knowledge, name: string, ours: Note, theirs: Note): string | undefined {
  const sides = [ours, theirs].flatMap((note) => {
    const region = note.region(name);
    return region ? [{ region, text: note.text.slice(region.start, region.end) }] : [];
  });
  const contents = (list: typeof sides): string[] => list.map(({ region }) => region.content);
  const edited = sides.filter(({ region }) => isEdited(region));
  if (name === 'review') {
    const typed = new Set(contents(edited).map(withoutItems));
    const ticks = contents(sides).flatMap((content) => content.match(/^\s*[-*+] \[[xX]\] .* \^r\S+$/gm) ?? []);
    return [renderRegion(name, [...new Set(ticks)].join('\n')), ...typed].filter(Boolean).join('\n\n');
  }
  if (REBUILT_REGIONS.includes(name) && edited.length > 0) return mendedRegion(knowledge, ours, name, contents(edited));
  // Of two texts that a judge wrote either will do, but one that a person edited must stay.
  if (new Set(contents(edited)).size > 1) return undefined;
  return (edited[0] ?? sides[0])?.text;
}

/** The side to build on: the later reading, else the one with more of a person's lines, else the first reading or the sounder view. */
function ordered(knowledge: Knowledge, a: Note, b: Note): [Note, Note] {
  const absent = (note: Note): number =>
    citationsIn(note.region('claims')?.content ?? '').filter(({ target }) => !knowledge.resolve(target)).length;
  const lead =
    Number(isLaterReading(b, a)) - Number(isLaterReading(a, b)) ||
    Number(linesOnlyIn(b, a).length > 0) - Number(linesOnlyIn(a, b).length > 0) ||
    (a.isRecord ? compareText(a.value('ingested') ?? '', b.value('ingested') ?? '') : absent(a) - absent(b));
  return lead > 0 ? [b, a] : [a, b];
}

function joinBodies(knowledge: Knowledge, ours: Note, theirs: Note, language: Language): Note | undefined {
  if (ours.area === 'raw') return ours.body === theirs.body ? ours : undefined;
  const added = linesOnlyIn(theirs, ours);
  const isList =
    (ours.type === 'moc' && added.every((line) => /^(?:- .*\[\[|#)/.test(line))) || ours.type === 'working';
  if (isList) return joinLists(ours, theirs);
  // On a page that is wholly a person's, a line that one side lacks may as well have been deleted there.
  if (added.length > 0 || (ours.regions.length === 0 && !ours.isRecord && linesOnlyIn(ours, theirs).length > 0))
    return undefined;
  return joinRecords(ours, theirs, language, (id) => knowledge.library.lookup(KEYS.cite(id)).length > 0);
}

/** One text for two versions of a file, or nothing where they differ in what a person wrote. */
export function joinSides(knowledge: Knowledge, a: Note, b: Note, language: Language): string | undefined {
  if (a.path === LOG_FILE || a.path === LEDGER_FILE) return joinAppended(a.text, b.text);
  const [ours, theirs] = ordered(knowledge, a, b);
  const changes = joinProperties(knowledge, ours, theirs);
  const canJoin = changes && canSetProperties(ours.frontmatter) && canSetProperties(theirs.frontmatter);
  let page = canJoin ? joinBodies(knowledge, ours, theirs, language) : undefined;
  if (!page || !changes) return undefined;
  for (const name of new Set([...ours.regions, ...theirs.regions].map((region) => region.name))) {
    const [own, text] = [page.region(name), joinRegion(knowledge, name, page, theirs)];
    if (text === undefined) return undefined;
    const whole: string = own ? applySplices(page.text, [{ ...own, text }]) : appendBlock(page.text, text);
    page = new Note(page.path, whole, page.area);
  }
  return setProperties(page.text, changes);
}

/** The log and the ledger: our lines, and then those that only they have. */
function joinAppended(ours: string, theirs: string): string {
  const left = new Map<string, number>();
  for (const line of ours.split(/\r?\n/)) left.set(line, (left.get(line) ?? 0) + 1);
  const added = theirs.split(/\r?\n/).filter((line) => {
    left.set(line, (left.get(line) ?? 0) - 1);
    return line.trim() !== '' && (left.get(line) as number) < 0;
  });
  const text = added.map((line) => `${line.startsWith('#') ? '\n' : ''}${line}\n`).join('');
  return applySplices(ours, [{ start: ours.length, end: ours.length, text: /[^\n]$/.test(ours) ? `\n${text}` : text }]);
}

/** Writes a joined text. The boxes that either side ticked are applied before the review file is computed again. */
export function writeJoined(draft: Draft, path: string, text: string): void {
  draft.write(path, text);
  if (path === REVIEW_FILE) applyTicks(draft);
}
