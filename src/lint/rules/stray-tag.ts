import { removeLines } from '../../markdown/splice.js';
import type { Flaw, Rule } from '../rule.js';

const CLOSING_TAG = /^[ \t]*<\/([a-z][\w:-]*)>[ \t]*$/gim;

export const strayTag: Rule = {
  name: 'stray-tag',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of survey.pages.filter(({ text }) => text.includes('</'))) {
      const opened = new Set(note.text.toLowerCase().match(/(?<=<)[a-z][\w:-]*/g));
      for (const block of note.ownBlocks.filter(({ kind }) => kind !== 'code' && kind !== 'comment')) {
        for (const { index, 0: line, 1: name = '' } of note.text.slice(block.start, block.end).matchAll(CLOSING_TAG)) {
          if (opened.has(name.toLowerCase())) continue;
          const start = block.start + index;
          yield {
            ...survey.at(note, start),
            message: `</${name}> closes nothing, as when a model's reply is saved with its wrapper`,
            repair: [removeLines(note.text, { start, end: start + line.length })],
          };
        }
      }
    }
  },
};
