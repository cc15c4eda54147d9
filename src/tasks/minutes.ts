import { confidentialParts, listMeetings } from '../audio/recordings.js';
import { estimateTokens } from '../markdown/tokens.js';
import { BUILTIN } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Note } from '../memory/note.js';
import { sourceState } from '../memory/source-state.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { statedDate } from '../wiki/source-page.js';
import { HeldSections } from './held-sections.js';
import instructions from './minutes.md';
import { checkMinutes, MINUTES, type Minutes, mapParts } from './minutes-checks.js';
import { isUnedited, writeMinutes } from './minutes-note.js';
import { cleanedPieces, joinSections, splitSections } from './sections.js';
import {
  type Applied,
  type DueTask,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  type TaskOptions,
} from './task.js';

/** About an hour of talk. A meeting may take back what it decided, so it is read whole where it can be. */
const SECTION_TOKENS = 14_000;

/** A transcript with something in it, and how its minutes stand. */
export interface Minuted {
  transcript: string;
  hash: string;
  minutes?: string;
  /** `extractive` is the built-in judge's draft, which nobody has edited or ingested. */
  state: 'due' | 'extractive' | 'final';
  isConfidential: boolean;
}

function isExtractive(knowledge: Knowledge, path: string): boolean {
  const [info, note] = [knowledge.library.info(path), knowledge.note(path)];
  if (!info || !note || sourceState(knowledge, info).state !== 'pending') return false;
  return note.value('drafted_by') === BUILTIN && isUnedited(note);
}

/** Each transcript once, also where it has copies or several recordings. One that was ingested is due only by name. */
export function listTranscripts(knowledge: Knowledge, named?: string[]): Minuted[] {
  const meetings = listMeetings(knowledge);
  const secret = confidentialParts(knowledge, meetings);
  const byHash = new Map<string, Minuted>();
  for (const { transcript = '', minutes, state } of meetings) {
    const { hash, problem } = knowledge.library.info(transcript) ?? {};
    if (!hash || problem || byHash.get(hash)?.minutes) continue;
    const isDue = state !== 'done' || named?.includes(transcript);
    const progress = minutes ? (isExtractive(knowledge, minutes) ? 'extractive' : 'final') : isDue ? 'due' : 'final';
    const isConfidential = secret.has(transcript) || byHash.get(hash)?.isConfidential === true;
    byHash.set(hash, { transcript, hash, minutes, state: progress, isConfidential });
  }
  const wanted = named?.map((path) => knowledge.library.info(path)?.hash);
  return [...byHash.values()].filter(({ hash }) => wanted?.includes(hash) ?? true);
}

function heldFor(root: string, hash: string): HeldSections<Minutes> {
  return new HeldSections(root, `minutes-${hash}`);
}

function tasksFor(reader: Reader, transcript: Note, { materialTokens = SECTION_TOKENS }: TaskOptions): DueTask[] {
  const held = heldFor(reader.index.vault.root, transcript.hash);
  const pieces = cleanedPieces(transcript);
  const total = held.count ?? (Math.ceil(estimateTokens(pieces.join('')) / materialTokens) || 1);
  const about = { name: transcript.title.slice(0, 200), date: statedDate(transcript, reader.today) };
  const tasks = splitSections(pieces, total).map((text, index) => {
    const section = total > 1 ? `${index + 1} of ${total}` : undefined;
    const id = `minutes.${transcript.hash}.${index + 1}of${total}`;
    return { id, subject: transcript.path, input: () => ({ ...about, section, text }) };
  });
  return held.open(tasks);
}

function joined(sections: Minutes[]): Minutes {
  return {
    title: sections.find(({ title }) => title)?.title,
    summary: joinSections(sections.map(({ summary }) => ({ summary, topics: [], claims: [] }))).summary,
    ...mapParts((part) => sections.flatMap((section) => section[part])),
  };
}

/** Checks the minutes of a whole meeting and plans their file. */
export function acceptMinutes(draft: Draft, subject: Minuted, given: Minutes, submission: Submission): Applied {
  const transcript = draft.note(subject.transcript) as Note;
  const { minutes: checked, problems } = checkMinutes(transcript, given);
  const dropped = refuseOrDrop(problems, submission);
  const earlier = subject.minutes === undefined ? undefined : draft.note(subject.minutes);
  const drafting = { judge: submission.judge, isConfidential: subject.isConfidential, earlier };
  return { status: 'applied', raw: writeMinutes(draft, transcript, checked, drafting), dropped };
}

function apply(draft: Draft, id: string, answer: Minutes, submission: Submission): Applied {
  const [, hash = '', ...place] = /^minutes\.(\w{16})\.([1-9]\d*)of([1-9]\d{0,3})$/.exec(id) ?? [];
  const [number = 0, total = 0] = place.map(Number);
  const subject = listTranscripts(draft.knowledge).find(
    (known) => known.hash === hash && (submission.withPrivate || !known.isConfidential),
  );
  const transcript = subject && draft.note(subject.transcript);
  if (!subject || transcript?.hash !== hash || number > total) throw subjectChanged(id);
  if (subject.minutes && subject.state === 'final') return { status: 'repeated', raw: subject.minutes };
  const dropped = refuseOrDrop(checkMinutes(transcript, answer).problems, submission);
  const sections = heldFor(draft.vault.root, hash).join(draft, number, total, answer);
  if (!sections) return { status: 'kept', dropped };
  return { ...acceptMinutes(draft, subject, joined(sections), { ...submission, dropFailures: true }), dropped };
}

export const minutes: TaskKind<Minutes> = {
  kind: 'minutes',
  role: 'fast',
  instructions,
  answer: MINUTES,
  due: (reader, options) =>
    listTranscripts(reader.knowledge, options.paths)
      .filter(({ state }) => state === 'due' || (state === 'extractive' && options.upgrade))
      .filter(({ isConfidential }) => options.withPrivate || !isConfidential)
      .flatMap(({ transcript }) => reader.knowledge.note(transcript) ?? [])
      .flatMap((transcript) => tasksFor(reader, transcript, options)),
  apply,
};
