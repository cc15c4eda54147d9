import type { PropertyValue } from '../markdown/frontmatter.js';
import type { Knowledge } from '../memory/knowledge.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { COMPUTED_PROPERTIES } from '../wiki/views.js';
import { isLaterReading } from './merged-records.js';

const LISTS = [
  ...['sources', 'prior_sources', 'aliases', 'tags', 'maybe_same', 'distinct_from', 'supersedes', 'superseded_by'],
  ...['former_hashes', 'arrivals', 'unseen', 'notes'],
];
const FIRST_DAYS = ['created', 'ingested', 'adopted', 'retracted', 'archived'];
const LAST_DAYS = ['updated', 'last_confirmed', 'confirmed', 'matched', 'matched_apart'];
/** What a judge chooses when it first makes a page. Of two choices either will do. */
const JUDGED = ['title', 'decay_class', 'source_kind', 'published', 'author', 'extracted_by'];

function written(note: Note, key: string): string | undefined {
  const property = note.frontmatter.properties.get(key);
  return property && note.text.slice(property.start, property.end).replaceAll('\r', '');
}

/** Whether each copy of the vault made this page by itself. */
function wereMadeApart(ours: Note, theirs: Note): boolean {
  if (ours.isRecord) return ours.value('ingested') !== theirs.value('ingested');
  const sources = new Set(ours.list('sources'));
  return sources.size > 0 && !theirs.list('sources').some((entry) => sources.has(entry));
}

/** Claims count as compared only if each of them was, on one side or the other. */
function comparisons(ours: Note, theirs: Note): Record<string, PropertyValue> {
  const covers = (page: Note, other: Note): boolean =>
    page.value('matched') !== undefined && other.claims.every(({ id }) => page.claims.some((own) => own.id === id));
  const isOpen = (page: Note, other: Note): boolean => page.value('matched') === undefined && !covers(other, page);
  return isOpen(ours, theirs) || isOpen(theirs, ours) ? { matched: undefined, matched_through: undefined } : {};
}

/** The changes that give our side the properties of both, or nothing where only a person can choose. */
export function joinProperties(
  knowledge: Knowledge,
  ours: Note,
  theirs: Note,
): Record<string, PropertyValue> | undefined {
  const changes: Record<string, PropertyValue> = {};
  const isView = ours.region('claims') !== undefined;
  const isLater = isLaterReading(ours, theirs);
  for (const [key, { values, isList }] of theirs.frontmatter.properties) {
    if (written(ours, key) === written(theirs, key) || key === 'matched_through') continue;
    const both = [...new Set([...ours.list(key), ...values])];
    if (isLater && ['source_hash', 'ingested', 'matched', ...JUDGED].includes(key)) continue;
    // A rebuild lists every source that is there, and the other side may name one that has been renamed since.
    if (key === 'sources' && isView)
      changes[key] = both.filter((entry) => ours.list(key).includes(entry) || knowledge.sourceNamed(entry, ours));
    else if (key === 'met') changes[key] = [...new Set(both.join(' ').split(' '))].join(' ');
    else if (LISTS.includes(key)) changes[key] = both;
    else if (FIRST_DAYS.includes(key) || LAST_DAYS.includes(key))
      changes[key] = both.sort().at(LAST_DAYS.includes(key) ? -1 : 0);
    else if (key === 'status' && both.toSorted().join() === 'active,stale') changes[key] = 'stale';
    // It must stay beside that status, for the rebuild to decide both.
    else if (key === 'unsupported') changes[key] = true;
    else if (isView && key !== 'status' && (key === 'title' || COMPUTED_PROPERTIES.includes(key))) continue;
    else if (written(ours, key) === undefined && written(theirs, key)?.match(/\n(?!\s*- [^:]*$)/m) === null)
      changes[key] = isList ? values : values[0];
    else if (!JUDGED.includes(key) || !wereMadeApart(ours, theirs)) return undefined;
  }
  if (isView && nameKey(ours.title) !== nameKey(theirs.title))
    changes.aliases = [...new Set([...ours.list('aliases'), ...theirs.list('aliases'), theirs.title])];
  return ours.isRecord && !isLater ? { ...changes, ...comparisons(ours, theirs) } : changes;
}
