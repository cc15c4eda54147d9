import { WikiError } from '../errors.js';
import { oneLine } from '../markdown/inline.js';
import { correctClaim } from '../wiki/rulings.js';
import { findClaim } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'Replace one claim with your own wording',
  group: 'Rule',
  examples: ['correct CLAIM_ID "The latency budget is 250 ms at p95."'],
  input: { claim: text('A claim, as slug#^id or its id'), text: text('What it should say') },
  positionals: ['claim', 'text'],
  run: (input, { command }) =>
    command.change((draft): { corrected: string; claim: string } => {
      const claim = findClaim(draft.knowledge, input.claim);
      if (claim.isRetracted)
        throw new WikiError(
          'bad-input',
          `${claim.ref} is retracted or was corrected already.`,
          'Correct the claim that stands in its place.',
        );
      if (oneLine(input.text) === claim.text) throw new WikiError('bad-input', `${claim.ref} says that already.`);
      draft.logAbout('correct', claim.note, claim);
      return { corrected: claim.ref, claim: correctClaim(draft, claim, input.text) };
    }),
  text: ({ corrected, claim }) => `${claim} now stands in place of ${corrected}.`,
});
