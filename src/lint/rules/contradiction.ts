import { shorten } from '../../markdown/inline.js';
import type { Claim } from '../../memory/claims.js';
import type { Flaw, Rule } from '../rule.js';

const QUOTED_LENGTH = 70;
/** How the harness marks a conflict. A link to a claim is a tie, which the claim's standing covers. */
const WRITTEN_CONFLICT =
  /^(?:\[!warning\][+-]? *(?:상충|모순|conflict|contradict|disputed)|contradicts ?:: \[\[[^#\]]*\]\])/i;

/** The sides of a dispute may lie in different parts of the vault. */
function toldSides(): Set<string | undefined> {
  return new Set();
}

export const contradiction: Rule = {
  name: 'contradiction',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge } = survey;
    const told = survey.whole.once(toldSides);
    const keyOf = (claim: Claim): string | undefined => knowledge.standing(claim).group[0]?.key;
    for (const page of survey.pages) {
      for (const claim of page.claims.filter(({ entry }) => entry.id)) {
        const standing = knowledge.standing(claim);
        const [opponent] = standing.opponents;
        if (standing.state !== 'disputed' || !opponent || told.has(keyOf(claim))) continue;
        for (const side of [claim, ...standing.opponents]) told.add(keyOf(side));
        yield {
          ...survey.at(page, claim.entry.block.start),
          message: `^${claim.id} and ${opponent.ref} disagree: \`llmwiki resolve\` settles it`,
          question: `Which holds: "${shorten(claim.text, QUOTED_LENGTH)}" or "${shorten(opponent.text, QUOTED_LENGTH)}"?`,
        };
      }
      for (const block of page.isStale ? [] : page.ownBlocks) {
        if (
          !WRITTEN_CONFLICT.test(page.text.slice(block.textStart, block.end)) ||
          page.isRecord ||
          block.kind === 'code'
        )
          continue;
        yield {
          ...survey.at(page, block.start),
          message: 'records a conflict that is still open',
          question: `What would settle the conflict on ${page.title}?`,
        };
      }
    }
  },
};
