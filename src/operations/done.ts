import { WikiError } from '../errors.js';
import { markClaim } from '../wiki/rulings.js';
import { findClaim } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'Close an action or a question. Ticking its box in the note does the same',
  group: 'Rule',
  examples: ['done CLAIM_ID'],
  input: { claim: text('An action or question, as slug#^id or its id') },
  positionals: ['claim'],
  run: (input, { command }) =>
    command.change((draft): { done: string } => {
      const claim = findClaim(draft.knowledge, input.claim);
      if (!claim.isClosable) {
        throw new WikiError(
          'bad-input',
          `${claim.ref} is a ${claim.kind}, not an action or a question.`,
          'See `llmwiki claims --open`.',
        );
      }
      if (!claim.isDone) {
        markClaim(draft, claim, 'done');
        draft.logAbout('done', claim.note, claim);
      }
      return { done: claim.ref };
    }),
  text: ({ done }) => `${done} is closed.`,
});
