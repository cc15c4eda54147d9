import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, tally } from '../counting.js';
import { deviceFolder, makeDeviceFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';
import { patiently, replaceFile } from '../vault/held-files.js';
import { Journal } from '../vault/journal.js';

const NOTES_FILE = 'task-notes.jsonl';
const MOST_FAILURES = 2;
/** The file is condensed each time that it has grown by this much. */
const GROWTH_BYTES = 2 ** 20;
const KEPT_FAILURES = 5000;
const KEPT_DAYS = 31;

/** What this device remembers of its judges' work, which the vault itself does not show. */
export interface TaskNote {
  failed?: string;
  /** The tasks that `change` answered. */
  answered?: string[];
  change?: string;
  /** A change that was undone, noted because the journal forgets old ones. */
  undone?: string;
  /** Tokens that an unattended run spent on `day`. */
  tokens?: number;
  day?: string;
}

/** The line end comes first, so that a line which a crash cut short spoils no other. */
function lineOf(note: TaskNote): string {
  return `\n${JSON.stringify(note)}`;
}

export function addNote(root: string, note: TaskNote): void {
  const file = join(makeDeviceFolder(root), NOTES_FILE);
  const [size, line] = [statOf(file)?.size ?? 0, lineOf(note)];
  if ((size % GROWTH_BYTES) + Buffer.byteLength(line) >= GROWTH_BYTES) {
    // A note that another process adds at this moment is lost, which costs at most one more call to a model.
    replaceFile(file, condensed(root).map(lineOf).join(''));
  }
  patiently(() => appendFileSync(file, line));
}

function readNotes(root: string): TaskNote[] {
  const file = join(deviceFolder(root), NOTES_FILE);
  return (statOf(file) ? readFileSync(file, 'utf8') : '').split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line) as TaskNote];
    } catch {
      return [];
    }
  });
}

/** The changes that can still be undone, or were. */
function journaled(root: string): { id: string; undoneBy?: string | null }[] {
  return Journal.read(deviceFolder(root), (journal) => journal.commands()) ?? [];
}

/** The sections of a long source land together, so they are undone together. */
function withoutSection(id: string): string {
  return id.replace(/\.\d+of\d+$/, '');
}

/** For each task, the change that last answered it. */
function lastChanges(notes: TaskNote[]): Map<string, string | undefined> {
  return new Map(
    notes.flatMap(({ answered = [], change }) => answered.map((id) => [withoutSection(id), change] as const)),
  );
}

function tokensIn(notes: TaskNote[]): number {
  return notes.reduce((sum, { tokens = 0 }) => sum + tokens, 0);
}

/** The notes that can still set a task aside or count against a day's cap. */
function condensed(root: string): TaskNote[] {
  const notes = readNotes(root);
  const undone = new Set(notes.flatMap((note) => note.undone ?? []));
  const known = new Set(journaled(root).map(({ id }) => id));
  const answers = [...groupBy([...lastChanges(notes)], ([, change = '']) => change)].flatMap(([change, tasks]) => {
    const answer = { answered: tasks.map(([id]) => id), change };
    if (undone.has(change)) return { ...answer, undone: change };
    return known.has(change) ? answer : [];
  });
  const days = [
    ...groupBy(
      notes.filter(({ day }) => day),
      ({ day }) => day,
    ),
  ];
  return [
    ...answers,
    ...notes.filter(({ failed }) => failed).slice(-KEPT_FAILURES),
    ...days.slice(-KEPT_DAYS).map(([day, spent]) => ({ day, tokens: tokensIn(spent) })),
  ];
}

/** Tells the tasks that an unattended run leaves to a person: those that failed twice, or whose answer was undone. */
export function setAside(root: string): (id: string) => boolean {
  const notes = readNotes(root);
  const undone = new Set(notes.map((note) => note.undone));
  for (const { id, undoneBy } of journaled(root)) {
    if (!undoneBy || undone.has(id)) continue;
    addNote(root, { undone: id });
    undone.add(id);
  }
  const failures = tally(notes.map((note) => note.failed));
  const lastChange = lastChanges(notes);
  return (id) => (failures.get(id) ?? 0) >= MOST_FAILURES || undone.has(lastChange.get(withoutSection(id)) ?? '');
}

export function spentUnattended(root: string, day: string): number {
  return tokensIn(readNotes(root).filter((note) => note.day === day));
}
