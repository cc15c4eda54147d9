import type { Entry, Field } from '../markdown/entries.js';
import { applySplices, type Splice } from '../markdown/splice.js';
import { readQuote, TIES } from '../memory/claims.js';
import { BUILTIN } from '../memory/extraction.js';
import { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { ANSWER_FIELDS } from '../memory/record.js';
import type { Language, Word } from '../memory/words.js';
import { addFields, type FieldPair, fieldLines, withEntries } from '../wiki/record-edit.js';

const SECTIONS: Record<string, Word> = {
  claim: 'claims',
  was: 'claims',
  topic: 'topics',
  relation: 'relations',
  procedure: 'procedures',
};
const REPEATABLE: string[] = [...TIES, 'about', 'alias', 'step', 'distinct_from'];

/** The entries that we wrote, which two copies of a page can be joined by. */
export function recordEntries(page: Note): Entry[] {
  return page.isRecord ? page.entries.filter((entry) => entry.id && Object.hasOwn(SECTIONS, entry.key)) : [];
}

/** Whether a page holds a later reading of the source than another copy of it: of an edited text, or by a better judge. */
export function isLaterReading(page: Note, other: Note): boolean {
  if (page.value('source_hash') !== other.value('source_hash'))
    return page.list('former_hashes').includes(other.value('source_hash') ?? '');
  return page.isRecord && page.value('extracted_by') !== BUILTIN && other.value('extracted_by') === BUILTIN;
}

function identity({ key, value }: Field): string {
  if (key === 'quote') return foldQuote(readQuote(value).text);
  return REPEATABLE.includes(key) ? `${key} ${value}` : key;
}

/** Verdicts and rulings are never made by a reading, so they are kept from either side. */
function isRuling({ key }: Field): boolean {
  return !ANSWER_FIELDS.includes(key) && key !== 'until' && key !== 'added';
}

function pairs(fields: Field[]): FieldPair[] {
  return fields.map(({ key, value }) => [key, value]);
}

/**
 * Our page with the entries, verdicts and rulings that only theirs has. Nothing where one entry has two wordings.
 * `isCited` tells the claims that must stay although a later reading dropped them.
 */
export function joinRecords(
  ours: Note,
  theirs: Note,
  language: Language,
  isCited: (id: string) => boolean,
): Note | undefined {
  const isLater = isLaterReading(ours, theirs);
  const own = new Map(recordEntries(ours).map((entry) => [entry.id, entry]));
  const read = theirs.value('ingested') ?? '';
  const splices: Splice[] = [];
  const added = new Map<Word, string[]>();
  for (const entry of recordEntries(theirs)) {
    const twin = own.get(entry.id);
    const line = theirs.text.slice(entry.block.start, entry.block.end);
    if (twin) {
      if (!isLater && (twin.value !== entry.value || twin.box !== entry.box)) return undefined;
      // Git may have merged the `until` of a statement that was edited away, and not the line above it.
      if (
        !isLater &&
        twin.key !== entry.key &&
        (entry.key === 'was') === twin.fields.some(({ key }) => key === 'until')
      )
        splices.push({ start: twin.block.start, end: twin.block.end, text: line });
      const known = new Set(twin.fields.map(identity));
      const missing = entry.fields.filter((field) => !known.has(identity(field)) && (!isLater || isRuling(field)));
      if (missing.length > 0) splices.push(addFields(ours, twin, pairs(missing)));
    } else if (!isLater || entry.fields.some(isRuling) || isCited(entry.id as string)) {
      const section = SECTIONS[entry.key] as Word;
      const isNewer =
        section === 'claims' &&
        read > (ours.value('ingested') ?? '') &&
        !entry.fields.some(({ key }) => key === 'added');
      added.set(section, [
        ...(added.get(section) ?? []),
        line,
        ...fieldLines([...pairs(entry.fields), ['added', isNewer ? read : undefined]]),
      ]);
    }
  }
  let page = new Note(ours.path, applySplices(ours.text, splices), ours.area);
  for (const [section, lines] of added)
    page = new Note(ours.path, withEntries(page, section, lines, language), ours.area);
  return page;
}
