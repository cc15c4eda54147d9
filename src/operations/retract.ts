import { WikiError } from '../errors.js';
import { markClaim } from '../wiki/rulings.js';
import { claimNamed, findPage } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'Withdraw a source or one claim. What it had replaced holds again',
  group: 'Rule',
  examples: ['retract source-2026-01-12-q1-plan', 'retract CLAIM_ID'],
  input: { target: text('A source, by its page or its raw file, or a claim') },
  positionals: ['target'],
  run: ({ target }, { command }) =>
    command.change((draft): { retracted: string } => {
      const claim = claimNamed(draft.knowledge, target);
      const page = claim?.note ?? findPage(draft.knowledge, target);
      if (!claim && page.tier !== 'L2') {
        throw new WikiError(
          'bad-input',
          `${page.slug} is not a source.`,
          'Retract one of its sources or claims, or use `supersede`.',
        );
      }
      if (!(claim ?? page).isRetracted) {
        if (claim) markClaim(draft, claim, 'retracted');
        else draft.setProperties(page.path, { retracted: draft.today });
        draft.logAbout('retract', page, claim);
      }
      return { retracted: claim?.ref ?? page.slug };
    }),
  text: ({ retracted }) => `${retracted} is retracted.`,
});
