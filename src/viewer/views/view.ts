import type * as v from 'valibot';
import { WikiError } from '../../errors.js';
import { daysBetween } from '../../memory/dates.js';
import type { FileInfo } from '../../memory/library.js';
import { type Tier, tierOf } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { type Band, retentionOf } from '../../memory/rules.js';
import { filesNamed, notFound, readAs } from '../../operations/find.js';
import { FILTERS } from '../../operations/inputs.js';
import { type Input, type ReadOperation, reading } from '../../operations/operation.js';
import type { Reader } from '../../search/reader.js';
import { confidenceOfPage } from '../../search/recall.js';

type Private = { private: typeof FILTERS.private };

export type InputOfView<View> =
  View extends ReadOperation<infer Entries, object> ? v.InferInput<v.ObjectSchema<Entries, undefined>> : never;
export type ResultOfView<View extends { run(...given: never[]): unknown }> = Awaited<ReturnType<View['run']>>;

/** A read operation that only the viewer has. It sees confidential material where that is asked for and allowed. */
export function view<Entries extends v.ObjectEntries, Result extends object>(
  summary: string,
  input: Entries,
  work: (reader: Reader, input: Input<Entries>) => Result,
): ReadOperation<Entries & Private, Result> {
  return reading({
    summary,
    group: 'Find',
    examples: [],
    input: { ...input, private: FILTERS.private },
    run: (given, context) =>
      readAs(context, given as { private?: boolean; asOf?: string }, (reader) => work(reader, given as Input<Entries>)),
    text: JSON.stringify,
  });
}

/** Computes something of the whole vault once for each state of it, day and audience. */
export function oncePerState<Value>(reader: Reader, name: string, compute: () => Value): Value {
  return reader.index.memo(['viewer', name, reader.today, reader.audience.private].join(' '), compute);
}

export function visiblePages(reader: Reader): FileInfo[] {
  return oncePerState(reader, 'pages', () => reader.index.list('page').filter((page) => reader.maySee(page)));
}

/** The file with this path or name. One that the audience may not see does not exist for it. */
export function shownNote(reader: Reader, name: string): Note {
  const exact = reader.index.info(name);
  const file =
    exact && reader.maySee(exact) ? exact : filesNamed(reader.knowledge, name, (one) => reader.maySee(one))[0];
  if (file?.problem || file?.foreign)
    throw new WikiError('bad-input', `Cannot show ${file.path}: ${file.problem ?? 'it is not text'}.`);
  const note = reader.knowledge.note(file?.path);
  if (!note || (note.isMarkedConfidential && !reader.audience.private)) throw notFound(name);
  return note;
}

/** How far a page has faded, with what is needed to draw its curve. */
export interface Retention {
  retention: number;
  band: Band;
  stability: number;
  days: number;
  lastConfirmed: string;
}

/** Only what is known fades. Evidence keeps its date, and a map has nothing to confirm. */
export function retentionOfPage({ today, knowledge }: Reader, page: FileInfo): Retention | undefined {
  const { lastConfirmed, decayClass = '', type, stale } = page;
  if (!lastConfirmed || stale || !['L3', 'L4'].includes(tierOf(type))) return undefined;
  const days = Math.max(0, daysBetween(lastConfirmed, today));
  return { ...retentionOf(days, decayClass, knowledge.rules), days, lastConfirmed };
}

/** A page as a row of a list. */
export interface PageCard {
  path: string;
  title: string;
  type: string;
  tier: Tier | 'raw';
  description?: string;
  date?: string;
  confidence?: number;
  stale?: boolean;
}

export function pageCard(reader: Reader, page: FileInfo): PageCard {
  const { path, title, type, description, date, stale } = page;
  const tier = page.area === 'raw' ? 'raw' : tierOf(type);
  return { path, title, type, tier, description, date, stale, confidence: confidenceOfPage(reader, page) };
}
