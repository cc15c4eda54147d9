import { applySplices } from '../markdown/splice.js';
import { Note } from '../memory/note.js';

const CONFLICT =
  /^<{7}(?: .*)?\r?\n((?:(?!<{7}|={7}|\|{7}).*\r?\n)*)(?:\|{7}.*\r?\n(?:(?!<{7}|={7}).*\r?\n)*)?={7}\r?\n((?:(?!<{7}|>{7}).*\r?\n)*)>{7}.*(?:\r?\n|$)/gm;

/** The conflicts that git marked in a note. One in a code block is an example. */
export function conflictsIn(note: Note): RegExpExecArray[] {
  if (!note.text.includes('<<<<<<<')) return [];
  const code = note.blocks.filter((block) => block.kind === 'code');
  return [...note.text.matchAll(CONFLICT)].filter(
    ({ index }) => !code.some(({ start, end }) => start < index && index < end),
  );
}

/** The note with each conflict replaced by what `choose` makes of its two sides. */
export function settled(note: Note, choose: (ours: string, theirs: string) => string): Note {
  const splices = conflictsIn(note).map(({ index, 0: whole, 1: ours = '', 2: theirs = '' }) => ({
    start: index,
    end: index + whole.length,
    text: choose(ours, theirs),
  }));
  return new Note(note.path, applySplices(note.text, splices), note.area);
}
