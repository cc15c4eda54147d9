import * as v from 'valibot';
import { estimateTokens } from '../markdown/tokens.js';
import type { Extraction } from '../memory/extraction.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { slugify } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { recordSession } from '../wiki/session-page.js';
import { isArchived, openNotes } from '../wiki/working-notes.js';
import { EXTRACTION } from './extract.js';
import { checkExtraction } from './extract-checks.js';
import instructions from './summarize.md';
import {
  type Applied,
  type DueTask,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  type TaskOptions,
} from './task.js';
import { likelyTopics } from './topic-hints.js';

/** A longer note is left to `session close`, which takes it in sentence by sentence. */
const NOTE_TOKENS = 6000;

const { summary, topics, claims } = EXTRACTION.entries;
const ANSWER = v.object({ summary, claims, topics: v.optional(topics, []) });

function idOf(note: Note): string {
  return `summarize.${slugify(note.slug)}.${note.hash}`;
}

function due(reader: Reader, { asked, materialTokens = NOTE_TOKENS }: TaskOptions): DueTask[] {
  // Today's session is still going on, unless someone asks to close it.
  const isOver = (note: Note): boolean => (note.date ?? note.lastConfirmed ?? reader.today) < reader.today;
  return openNotes(reader.knowledge)
    .flatMap((info) => reader.knowledge.note(info.path) ?? [])
    .filter(
      (note) =>
        (asked || isOver(note)) && /[\p{L}\p{N}]/u.test(note.body) && estimateTokens(note.body) <= materialTokens,
    )
    .map((note) => ({
      id: idOf(note),
      subject: note.path,
      input: () => ({ date: note.date, topics: likelyTopics(reader, note.body), text: note.body }),
    }));
}

function apply(draft: Draft, id: string, answer: Extraction, submission: Submission): Applied {
  const { knowledge } = draft;
  const subjectAmong = (notes: FileInfo[]): Note | undefined =>
    notes
      .filter((note) => id.startsWith(`summarize.${slugify(note.slug)}.`))
      .flatMap((info) => knowledge.note(info.path) ?? [])
      .find((note) => idOf(note) === id);
  const open = subjectAmong(openNotes(knowledge));
  if (!open) {
    if (subjectAmong(draft.lookup(KEYS.type('working')).filter(isArchived))) return { status: 'repeated' };
    throw subjectChanged(id);
  }
  const dropped = refuseOrDrop(checkExtraction(open, answer).problems, submission);
  const { slug } = recordSession(draft, open, submission.judge, (note) => checkExtraction(note, answer).answer);
  return { status: 'applied', slug, dropped };
}

export const summarize: TaskKind<Extraction> = {
  kind: 'summarize',
  role: 'fast',
  instructions,
  answer: ANSWER,
  due,
  apply,
};
