import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tally } from '../counting.js';
import { deviceFolder, makeDeviceFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';
import { Journal } from '../vault/journal.js';

const NOTES_FILE = 'task-notes.jsonl';
const MOST_FAILURES = 2;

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

export function addNote(root: string, note: TaskNote): void {
  // The line end comes first, so that a line which a crash cut short spoils no other.
  appendFileSync(join(makeDeviceFolder(root), NOTES_FILE), `\n${JSON.stringify(note)}`);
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

function undoneInJournal(root: string): string[] {
  if (!Journal.exists(deviceFolder(root))) return [];
  const journal = new Journal(deviceFolder(root));
  try {
    return journal.commands().flatMap(({ id, undoneBy }) => (undoneBy ? id : []));
  } finally {
    journal.close();
  }
}

/** The sections of a long source land together, so they are undone together. */
function withoutSection(id: string): string {
  return id.replace(/\.\d+of\d+$/, '');
}

/** Tells the tasks that an unattended run leaves to a person: those that failed twice, or whose answer was undone. */
export function setAside(root: string): (id: string) => boolean {
  const notes = readNotes(root);
  const undone = new Set(notes.map((note) => note.undone));
  for (const change of undoneInJournal(root)) {
    if (!undone.has(change)) addNote(root, { undone: change });
    undone.add(change);
  }
  const failures = tally(notes.map((note) => note.failed));
  const lastChange = new Map<string, string | undefined>();
  for (const { answered = [], change } of notes) {
    for (const id of answered) lastChange.set(withoutSection(id), change);
  }
  return (id) => (failures.get(id) ?? 0) >= MOST_FAILURES || undone.has(lastChange.get(withoutSection(id)) ?? '');
}

export function spentUnattended(root: string, day: string): number {
  return readNotes(root).reduce((sum, note) => sum + (note.day === day ? (note.tokens ?? 0) : 0), 0);
}
