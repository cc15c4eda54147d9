import { WikiError } from '../errors.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type ReviewItem, reviewItems } from '../memory/review.js';
import { choicesOf, settleItem } from '../wiki/review-file.js';
import { claimNamed } from './find.js';
import { optionalText, text } from './inputs.js';
import { writing } from './operation.js';

/** The item and choice that the words mean. A disputed claim alone means that it holds. */
function ruling(knowledge: Knowledge, target: string, given: string | undefined): { item: ReviewItem; choice: string } {
  const items = reviewItems(knowledge);
  const named = items.find((item) => item.id === target);
  const isWord = given === undefined || ['accept', 'reject', 'all'].includes(given);
  const claim = named && isWord ? undefined : claimNamed(knowledge, named ? (given as string) : target);
  const side = claim && knowledge.standing(claim).group[0];
  const item = named ?? items.find((open) => open.kind === 'dispute' && side && open.sides.includes(side));
  if (!item) {
    const message = claim ? `${claim.ref} is not disputed.` : `${target} is neither an open item nor a claim.`;
    throw new WikiError('not-found', message, 'See `llmwiki review`.');
  }
  const choice = given === 'all' ? given : (side?.id ?? given);
  if (choice && choicesOf(item).includes(choice)) return { item, choice };
  throw new WikiError('usage', `${item.id} takes one of: ${choicesOf(item).join(', ')}.`, 'See `llmwiki review`.');
}

export default writing({
  summary: 'Settle a dispute, or another item of `review`',
  group: 'Rule',
  examples: ['resolve CLAIM_ID', 'resolve ITEM_ID accept'],
  input: {
    target: text('The disputed claim that holds, or an item of `review`'),
    choice: optionalText('For an item: the claim that holds, all, accept or reject'),
  },
  positionals: ['target', 'choice'],
  run: ({ target, choice: given }, { command }) =>
    command.change((draft): { item: string; kind: ReviewItem['kind']; choice: string } => {
      const { item, choice } = ruling(draft.knowledge, target, given);
      settleItem(draft, item, choice);
      return { item: item.id, kind: item.kind, choice };
    }),
  text: ({ item, kind, choice }) => `Settled ${kind} ${item}: ${choice}.`,
});
