import { WikiError } from '../errors.js';
import { shorten } from '../markdown/inline.js';
import { KEYS } from '../memory/library.js';
import { nameKey, slugOf } from '../memory/names.js';
import { topicsOf } from '../memory/record.js';
import type { Draft } from '../wiki/draft.js';
import { factPageOf, procedureVersions, promoteClaim, promoteDue, promoteProcedure } from '../wiki/promotion.js';
import { createPage } from '../wiki/topics.js';
import { claimNamed } from './find.js';
import { optionalText } from './inputs.js';
import { writing } from './operation.js';

function promoteNamed(draft: Draft, name: string): string {
  const { knowledge } = draft;
  const claim = claimNamed(knowledge, name);
  if (claim) {
    const { state } = knowledge.standing(claim);
    if (state !== 'current')
      throw new WikiError(
        'bad-input',
        `${claim.ref} is ${state} or confidential. Only a current, shared claim becomes a fact.`,
      );
    return factPageOf(knowledge, claim)?.slug ?? promoteClaim(draft, claim);
  }
  const versions = procedureVersions(knowledge).find((set) =>
    set.some(({ title, entry }) => nameKey(title) === nameKey(name) || entry.id === name),
  );
  if (versions) return promoteProcedure(draft, versions);
  const mentions = knowledge.pages(KEYS.about(name)).filter((page) => knowledge.isShown(page));
  const ref = mentions
    .flatMap((page) => page.claims.flatMap(({ about }) => about))
    .find((topic) => nameKey(topic.name) === nameKey(name));
  if (!ref)
    throw new WikiError(
      'not-found',
      `"${name}" is no claim, procedure or mentioned topic.`,
      'See `llmwiki claims` and `llmwiki topics --stubs`.',
    );
  const type =
    mentions.flatMap(topicsOf).find((topic) => nameKey(topic.name) === nameKey(name))?.type === 'entity'
      ? 'entity'
      : 'concept';
  return (
    knowledge.topicNamed(name)?.slug ?? slugOf(createPage(draft, 'L3', { type, title: ref.name, decayClass: type }))
  );
}

export default writing({
  summary: 'Give a claim, a procedure or a mentioned topic a page of its own',
  group: 'Rule',
  examples: ['promote CLAIM_ID', 'promote "Fail over Postgres"'],
  input: {
    target: optionalText("A claim, a procedure's title or a topic's name. The default is all that the rules promote"),
  },
  positionals: ['target'],
  run: ({ target }, { command }) =>
    command.change((draft): { promoted: string[] } => {
      const promoted = target ? [promoteNamed(draft, target)] : promoteDue(draft);
      if (draft.changedPaths.length > 0) draft.log('promote', shorten(promoted.join(', '), 200));
      return { promoted };
    }),
  text: ({ promoted }) =>
    promoted.length > 0 ? `Promoted: ${promoted.join(', ')}` : 'Nothing has earned a promotion.',
});
