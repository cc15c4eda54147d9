import { canSetProperties, type PropertyValue, setProperties } from '../markdown/frontmatter.js';
import { plainText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { isEdited, renderRegion } from '../markdown/regions.js';
import { appendBlock, applySplices } from '../markdown/splice.js';
import { statementOf } from '../memory/citing.js';
import { citationsIn } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { LANGUAGES, WORDS } from '../memory/words.js';
import { linesOfThePerson } from '../wiki/region-edit.js';
import { COMPUTED_PROPERTIES } from '../wiki/views.js';

/** The regions that a rebuild writes from nothing. */
export const REBUILT_REGIONS = ['claims', 'catalogue', 'notice'];
/** A shorter line may stand in a record by chance. */
const TELLING_LETTERS = 12;
const PHRASES = Object.values(WORDS).flatMap((word) => Object.values(word).map(foldQuote));
const LISTS = ['sources', 'prior_sources', 'aliases', 'tags', 'maybe_same', 'distinct_from'];
const FIRST_DAYS = ['created', 'ingested', 'adopted'];
const LAST_DAYS = ['updated', 'last_confirmed', 'confirmed'];

function recordedWords(knowledge: Knowledge, page: Note | undefined, withOwn: boolean): string {
  const notes = page ? [...(withOwn ? [page] : []), ...knowledge.recordsNaming(page)] : [];
  return notes.map((note) => foldQuote(plainText(note.body))).join('\n');
}

/** A line without our marks, labels and citations around it, folded like a quote. */
function statement(line: string): string {
  const bare = line
    .replace(/^[\s>]*(?:[-*+] |\d+\. |#+ |\[!warning\])?(?:(?:claim|was):: )?/, '')
    .replace(/ \(\[\[.*\)\s*$|^\S+ :: \[\[.*\]\] \(sources: .*\)\s*$| \(\+\d+\)$/, '')
    .replace(/\[\[[^[\]]*\]\]/g, '');
  const [label = '', ...rest] = bare.split(': ');
  return foldQuote(plainText(PHRASES.includes(foldQuote(label)) ? rest.join(': ') : bare));
}

/**
 * Tells the lines that either device computed from those that a person typed. A merged region matches no check, and
 * neither side's view can be computed again, so a line is ours when the records hold its words.
 */
function isComputedLine(knowledge: Knowledge, page: Note, line: string, recorded: string): boolean {
  const words = statement(line);
  if (words === '' || PHRASES.includes(words) || /^- private-[0-9a-f]{8}$/.test(line)) return true;
  if (page.area !== 'page') {
    const listed = knowledge.resolve(linksIn(line)[0]?.target || '-', page.path);
    return recordedWords(knowledge, knowledge.note(listed?.path), true).includes(words);
  }
  const cited = citationsIn(line).flatMap((citation) => knowledge.cited(citation, page) ?? []);
  if (cited.length === 0)
    return (words.length >= TELLING_LETTERS || /^\s*\d+\. /.test(line)) && recorded.includes(words);
  return cited.some((claim) => LANGUAGES.some((language) => words === statement(statementOf(claim, language))));
}

/** One sound region in place of the merged lines of several, followed by what a person typed among them. */
export function mendedRegion(knowledge: Knowledge, page: Note, name: string, contents: string[]): string {
  const recorded = name === 'claims' ? recordedWords(knowledge, page, false) : '';
  const lines = [...new Set(contents.flatMap((content) => content.split(/\r?\n/)))].filter(
    (line) => line.trim() !== '' && !/^<!--\s*\/?llmwiki:/.test(line),
  );
  const ours = new Set(lines.filter((line) => isComputedLine(knowledge, page, line, recorded)));
  const content = lines.filter((line) => !ours.has(line)).join('\n');
  const typed = linesOfThePerson({ name, check: '', note: '', start: 0, end: 0, content }, []);
  return [renderRegion(name, [...ours].join('\n')), ...typed].join('\n\n');
}

function ownText(note: Note): string {
  const cuts = note.regions.map(({ start, end }) => ({ start, end, text: '' }));
  return applySplices(note.text, cuts).slice(note.frontmatter.bodyStart).replace(/\s+/g, ' ').trim();
}

function joinedProperties(ours: Note, theirs: Note): Record<string, PropertyValue> | undefined {
  const changes: Record<string, PropertyValue> = {};
  const written = (note: Note, key: string): string | undefined => {
    const property = note.frontmatter.properties.get(key);
    return property && note.text.slice(property.start, property.end);
  };
  for (const key of theirs.frontmatter.properties.keys()) {
    if (written(ours, key) === written(theirs, key)) continue;
    const both = [...new Set([...ours.list(key), ...theirs.list(key)])];
    const isComputed = COMPUTED_PROPERTIES.includes(key) && ours.region('claims') !== undefined;
    if (LISTS.includes(key)) changes[key] = both;
    else if (FIRST_DAYS.includes(key) || LAST_DAYS.includes(key))
      changes[key] = both.sort().at(LAST_DAYS.includes(key) ? -1 : 0);
    else if (!isComputed || key === 'status') return undefined;
  }
  return changes;
}

/** One text for the two sides of a merge, or nothing where they differ in what a person or a judge wrote. */
export function joinSides(knowledge: Knowledge, ours: Note, theirs: Note): string | undefined {
  const changes = joinedProperties(ours, theirs);
  if (!changes || ownText(ours) !== ownText(theirs) || !canSetProperties(ours.frontmatter)) return undefined;
  let text = ours.text;
  for (const name of new Set([...ours.regions, ...theirs.regions].map((region) => region.name))) {
    const own = new Note(ours.path, text, ours.area).region(name);
    const sides = [own, theirs.region(name)].flatMap((region) => region ?? []);
    // Of two texts that a judge wrote either will do, but one that a person edited must stay.
    const edited = sides.filter(isEdited);
    const isRebuilt = REBUILT_REGIONS.includes(name);
    if (!isRebuilt && edited.length > 1 && edited[0]?.content !== edited[1]?.content) return undefined;
    const kept = edited[0] ?? sides[0];
    const region =
      isRebuilt && edited.length > 0
        ? mendedRegion(
            knowledge,
            ours,
            name,
            edited.map(({ content }) => content),
          )
        : (kept === own ? text : theirs.text).slice(kept?.start, kept?.end);
    text = own ? applySplices(text, [{ start: own.start, end: own.end, text: region }]) : appendBlock(text, region);
  }
  return setProperties(text, changes);
}
