import * as v from 'valibot';
import { addNote } from '../wiki/working-notes.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

const MAX_LENGTH = 20_000;

export default writing({
  summary: "Jot something down in today's scratch note",
  group: 'Keep',
  examples: ['note "The retry storm came from the price cache."', 'note "[ ] Ask the platform team about the quota"'],
  input: {
    text: v.pipe(
      text('What to remember. Start a line with [ ] for something to do'),
      v.maxLength(MAX_LENGTH, `must be at most ${MAX_LENGTH} characters (a longer text belongs in raw/)`),
    ),
  },
  positionals: ['text'],
  run: (input, { command }) =>
    command.change((draft) => {
      const { slug, path } = addNote(draft, input.text);
      return { slug, path };
    }),
  text: ({ path }) => `Noted in ${path}.`,
});
