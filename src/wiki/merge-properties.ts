import { type PropertyValue, readFrontmatter, setProperties } from '../markdown/frontmatter.js';
import { applySplices } from '../markdown/splice.js';
import { latest, readDate } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { nameKey } from '../memory/names.js';
import { linkTarget, type Note } from '../memory/note.js';
import { COMPUTED_PROPERTIES } from './views.js';

/** Lists of other pages. The two that become one no longer name each other there. */
const PAGE_LISTS = ['maybe_same', 'distinct_from', 'supersedes', 'superseded_by'];
/** Combined below, or of no meaning once the page is gone. */
const SETTLED = new Set([
  ...COMPUTED_PROPERTIES,
  'title',
  'aliases',
  'alias',
  'created',
  'claim',
  'type',
  'decay_class',
]);

function union(...lists: string[][]): string[] {
  return [...new Set(lists.flat())];
}

function orNothing(values: string[]): string[] | undefined {
  return values.length > 0 ? values : undefined;
}

/** The sources that a page listed on its own word. The rest follow from the claims about it. */
function inheritedSources(knowledge: Knowledge, page: Note): string[] {
  const isComputed = (entry: string): boolean =>
    page.region('claims') !== undefined && knowledge.sourceNamed(entry, page)?.isRecord === true;
  return union(
    page.list('prior_sources'),
    page.list('sources').filter((entry) => !isComputed(entry)),
  );
}

function support(knowledge: Knowledge, from: Note, into: Note): Record<string, PropertyValue> {
  const own = inheritedSources(knowledge, into);
  const sources = union(own, inheritedSources(knowledge, from));
  if (sources.length === own.length) return {};
  if (into.region('claims')) return { prior_sources: sources };
  const isScored = into.storedConfidence !== undefined || from.storedConfidence !== undefined;
  const pages = sources.flatMap((entry) => knowledge.sourceNamed(entry, into) ?? []);
  return {
    sources,
    confidence: isScored ? knowledge.confidence(pages, sources.length - pages.length).score : undefined,
  };
}

function names(from: Note, into: Note): Record<string, PropertyValue> {
  const known = new Set([into.title, ...into.aliases].map(nameKey));
  const added = [from.title, ...from.aliases, from.slug].filter(
    (name) => !known.has(nameKey(name)) && known.add(nameKey(name)),
  );
  return added.length > 0 ? { aliases: [...into.list('aliases'), ...added] } : {};
}

function dates(from: Note, into: Note): Record<string, PropertyValue> {
  const both = (key: string): string[] => [from, into].flatMap((page) => readDate(page.value(key)) ?? []).sort();
  const wanted = { created: both('created')[0], last_confirmed: latest(both('last_confirmed')) };
  return Object.fromEntries(Object.entries(wanted).filter(([key, day]) => day && day !== readDate(into.value(key))));
}

/**
 * The text of `into` with the properties of both pages, and the lines of those of `from` that found no place: a key
 * holds one value, and a page that is current must not turn stale. Links to `from` already lead to `into`.
 */
export function mergeProperties(knowledge: Knowledge, from: Note, into: Note): { text: string; leftOver: string[] } {
  const changes = { ...names(from, into), ...dates(from, into), ...support(knowledge, from, into) };
  const claims = union(into.list('claim'), from.list('claim'));
  if (claims.length > into.list('claim').length) changes.claim = claims.join(' ');
  const others = (page: Note, key: string): string[] =>
    page.list(key).filter((entry) => knowledge.resolve(linkTarget(entry), page.path)?.path !== into.path);
  const copied: string[] = [];
  const leftOver: string[] = from.text.slice(0, from.frontmatter.closeAt).match(/^[ \t]*#.*\S/gm) ?? [];
  for (const [key, property] of from.frontmatter.properties) {
    const written = from.text.slice(property.start, property.end).replaceAll('\r', '');
    const existing = into.frontmatter.properties.get(key);
    const isNew = property.values.some((value) => !existing?.values.includes(value));
    if (key === 'superseded_by' ? others(from, key).length > 0 : !SETTLED.has(key) && !PAGE_LISTS.includes(key)) {
      if (key === 'superseded_by') leftOver.push(written);
      else if (!existing) copied.push(written);
      else if (isNew && (existing.isList || property.isList || key === 'tags' || existing.values.length === 0))
        changes[key] = union(existing.values, property.values);
      else if (isNew) leftOver.push(written);
    }
    if (property.comment && !copied.includes(written) && !leftOver.includes(written)) leftOver.push(written);
  }
  for (const key of PAGE_LISTS) {
    changes[key] = orNothing(union(others(into, key), key === 'superseded_by' ? [] : others(from, key)));
  }
  if (into.list('superseded_by').length > 0 && !changes.superseded_by) changes.status = 'active';
  const text = setProperties(into.text, changes, into.path);
  if (copied.length === 0) return { text, leftOver };
  const { closeAt, state } = readFrontmatter(text);
  const lines = `${copied.join('\n')}\n`;
  const splice = { start: closeAt, end: closeAt, text: state === 'none' ? `---\n${lines}---\n` : lines };
  return { text: applySplices(text, [splice]), leftOver };
}
