import { type Entry, fieldValues } from '../markdown/entries.js';
import { plainText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { remembered } from '../remembered.js';
import { type Quote, readQuote, readTopicRefs, TIES, type TopicRef } from './claims.js';
import type { Note } from './note.js';

/** The fields that a judge's answer gives to the entries of a source page. */
export const ANSWER_FIELDS = [
  ...['quote', 'about', 'kind', 'holder', 'reason', 'due'],
  ...['type', 'alias', 'definition', 'decay_class'],
  ...['symptom', 'cause', 'step', 'check', 'rollback'],
];
/** Every field that belongs to the entry above it. */
export const NESTED_FIELDS: ReadonlySet<string> = new Set([
  ...ANSWER_FIELDS,
  ...TIES,
  ...['added', 'until', 'retracted', 'done', 'ruled', 'distinct_from'],
]);

const RECORD_KEYS = new Set(['claim', 'was', 'topic', 'relation', 'procedure']);

export interface TopicRecord extends TopicRef {
  type: string;
  aliases: string[];
  definition: string;
  decayClass: string | undefined;
  note: Note;
  entry: Entry;
}

export interface RelationRecord {
  /** Absent where the relation stands on the page of the topic that it starts from. */
  from: TopicRef | undefined;
  type: string;
  to: TopicRef;
  quote: Quote | undefined;
  note: Note;
  entry: Entry;
}

export interface ProcedureRecord {
  title: string;
  symptom: string | undefined;
  cause: string | undefined;
  steps: string[];
  check: string | undefined;
  rollback: string | undefined;
  note: Note;
  entry: Entry;
}

function plainFields(entry: Entry, key: string): string[] {
  return fieldValues(entry, key).map(plainText);
}

const topics = new WeakMap<Note, TopicRecord[]>();

/** Remembered, since the view of each topic asks every source that names it. */
export function topicsOf(note: Note): TopicRecord[] {
  return remembered(topics, note, () => readTopics(note));
}

function readTopics(note: Note): TopicRecord[] {
  return note.entries.flatMap((entry) => {
    const ref = entry.key === 'topic' && entry.fields.length > 0 ? readTopicRefs(entry.value)[0] : undefined;
    if (!ref) return [];
    const [type = 'concept'] = plainFields(entry, 'type');
    const [definition = ''] = plainFields(entry, 'definition');
    const [decayClass] = plainFields(entry, 'decay_class');
    return [
      {
        name: ref.name,
        target: ref.target,
        type,
        aliases: plainFields(entry, 'alias'),
        definition,
        decayClass,
        note,
        entry,
      },
    ];
  });
}

/** Reads `relation:: A → type → B` on a source page, and `type :: [[B]]` on any other. */
export function relationsOf(note: Note): RelationRecord[] {
  return note.entries.flatMap((entry): RelationRecord[] => {
    if (entry.key !== 'relation' && RECORD_KEYS.has(entry.key)) return [];
    const quote = fieldValues(entry, 'quote').map(readQuote)[0];
    if (entry.key === 'relation') {
      const [start = '', type = '', end = ''] = entry.value.split(' → ');
      const [from, to] = [readTopicRefs(start)[0], readTopicRefs(end)[0]];
      return from && to ? [{ from, type: plainText(type), to, quote, note, entry }] : [];
    }
    if (linksIn(entry.value)[0]?.start !== 0) return [];
    return readTopicRefs(entry.value).map((to) => ({ from: undefined, type: entry.key, to, quote, note, entry }));
  });
}

export function proceduresOf(note: Note): ProcedureRecord[] {
  return note.entries
    .filter((entry) => entry.key === 'procedure' && entry.fields.length > 0)
    .map((entry) => ({
      title: plainText(entry.value),
      symptom: plainFields(entry, 'symptom')[0],
      cause: plainFields(entry, 'cause')[0],
      steps: plainFields(entry, 'step'),
      check: plainFields(entry, 'check')[0],
      rollback: plainFields(entry, 'rollback')[0],
      note,
      entry,
    }));
}

/** Every topic that a page's records name. */
export function topicRefsOf(note: Note): TopicRef[] {
  if (note.entries.length === 0) return [];
  return [
    ...note.claims.flatMap((claim) => claim.about),
    ...topicsOf(note),
    ...relationsOf(note).flatMap((relation) => (relation.from ? [relation.from, relation.to] : [])),
    ...proceduresOf(note).map((procedure) => ({ name: procedure.title, target: undefined })),
  ];
}
