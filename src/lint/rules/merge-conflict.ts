import { applySplices } from '../../markdown/splice.js';
import { Note } from '../../memory/note.js';
import { LOG_FILE } from '../../vault/vault.js';
import { joinSides } from '../merged-text.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

const CONFLICT =
  /^<{7}(?: .*)?\r?\n((?:(?!<{7}|={7}|\|{7}).*\r?\n)*)(?:\|{7}.*\r?\n(?:(?!<{7}|={7}).*\r?\n)*)?={7}\r?\n((?:(?!<{7}|>{7}).*\r?\n)*)>{7}.*(?:\r?\n|$)/gm;
const ROWS = /^(?:- .*\[\[|#|\s*$)/;

/** The conflicts that git marked in a note. One in a code block is an example. */
export function conflictsIn(note: Note): RegExpExecArray[] {
  if (!note.text.includes('<<<<<<<')) return [];
  const code = note.blocks.filter((block) => block.kind === 'code');
  return [...note.text.matchAll(CONFLICT)].filter(
    ({ index }) => !code.some(({ start, end }) => start < index && index < end),
  );
}

/** The log, a map and the catalogue are lists that both sides added to. */
function bothLists(note: Note, ours: string, theirs: string): string | undefined {
  if (note.path === LOG_FILE) return `${ours}\n${theirs}`;
  const [own, added] = [ours.split(/(?<=\n)/), theirs.split(/(?<=\n)/)];
  const isList = (note.type === 'moc' || note.area === 'other') && [...own, ...added].every((line) => ROWS.test(line));
  const known = new Set(own);
  return isList ? ours + added.filter((line) => !known.has(line)).join('') : undefined;
}

function joined(survey: Survey, note: Note): string | undefined {
  const side = (pick: 1 | 2): Note => {
    const splices = conflictsIn(note).map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      text: bothLists(note, match[1] ?? '', match[2] ?? '') ?? match[pick] ?? '',
    }));
    return new Note(note.path, applySplices(note.text, splices), note.area);
  };
  return joinSides(survey.knowledge, side(1), side(2));
}

export const mergeConflict: Rule = {
  name: 'merge-conflict',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    const log = survey.isWiki ? survey.note(LOG_FILE) : undefined;
    for (const note of [...survey.pages, ...survey.catalogues, ...(log ? [log] : [])]) {
      const [first] = conflictsIn(note);
      if (!first) continue;
      const text = joined(survey, note);
      yield {
        ...survey.at(note, first.index),
        message:
          text === undefined
            ? 'git left two versions of written text: keep one by hand'
            : 'git left two versions of computed text',
        repair: text === undefined ? undefined : [{ start: 0, end: note.text.length, text }],
      };
    }
  },
};
