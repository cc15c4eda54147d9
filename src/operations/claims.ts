import * as v from 'valibot';
import { foldName } from '../markdown/fingerprint.js';
import type { Claim } from '../memory/claims.js';
import { CLAIM_KINDS } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import {
  actionsAndQuestions,
  allClaims,
  type ClaimFacts,
  claimFacts,
  claimLine,
  onePerGroup,
} from '../memory/listing.js';
import { nameKey } from '../memory/names.js';
import { isInForce, newestFirst } from '../memory/standing.js';
import { filesNamed, findPage, notFound, readAs } from './find.js';
import { choice, count, day, FILTERS, flag, optionalText } from './inputs.js';
import { reading } from './operation.js';

const DEFAULT_LIMIT = 50;
const STATES = ['current', 'disputed', 'replaced', 'closed', 'retracted'] as const;

/** The claims about a topic, whether or not it has a page. */
function aboutTopic(knowledge: Knowledge, name: string): Claim[] {
  const page = knowledge.note(filesNamed(knowledge, name, (file) => file.area === 'page')[0]?.path);
  if (page && knowledge.isShown(page)) return [...knowledge.claimsAbout(page), ...page.claims];
  const claims = allClaims(knowledge).filter((claim) =>
    claim.about.some((topic) => nameKey(topic.name) === nameKey(name)),
  );
  if (claims.length === 0) throw notFound(name);
  return claims;
}

export default reading({
  summary: 'List claims: what was decided, what is still open, who disagrees',
  group: 'Find',
  examples: ['claims --kind decision', 'claims --open', 'claims --state disputed', 'claims --topic "Checkout API"'],
  input: {
    kind: v.optional(choice('Only claims of this kind', CLAIM_KINDS)),
    state: v.optional(choice('Only claims in this state. The default is current and disputed', STATES)),
    open: flag('Only actions and questions that are still open'),
    topic: optionalText('Only claims about this topic'),
    source: optionalText('Only claims of this source'),
    holder: optionalText('Only claims that this person or team holds'),
    since: v.optional(day('Only claims from sources dated on or after this day')),
    asOf: v.optional(day('As the wiki stood on this day')),
    limit: count(`How many claims (default ${DEFAULT_LIMIT})`, 1, 1_000_000),
    private: FILTERS.private,
  },
  run: (request, context) =>
    readAs(
      context,
      request,
      ({ knowledge }): { claims: (ClaimFacts & { opponents: ClaimFacts[] })[]; total: number } => {
        const { kind, state, open, topic, source, holder, since, limit = DEFAULT_LIMIT } = request;
        const page = source
          ? findPage(knowledge, source, (file) => knowledge.viewpoint.withPrivate || !knowledge.isConfidential(file))
          : undefined;
        const wanted = (
          topic ? aboutTopic(knowledge, topic) : (page?.claims ?? (open ? actionsAndQuestions : allClaims)(knowledge))
        ).filter(
          (claim) =>
            (!page || claim.note === page) &&
            (!kind || claim.kind === kind) &&
            (!open || claim.isClosable) &&
            (!holder || foldName(claim.holder ?? '').includes(foldName(holder))) &&
            (!since || (claim.note.knownSince ?? '') >= since) &&
            (state ? knowledge.standing(claim).state === state : isInForce(knowledge.standing(claim))),
        );
        const claims = (page || holder || state === 'retracted' ? wanted : onePerGroup(knowledge, wanted)).sort(
          newestFirst,
        );
        const facts = claims.slice(0, limit).map((claim) => ({
          ...claimFacts(knowledge, claim),
          opponents: knowledge.standing(claim).opponents.map((opponent) => claimFacts(knowledge, opponent)),
        }));
        return { claims: facts, total: claims.length };
      },
    ),
  text({ claims, total }) {
    const shown = new Set<string>();
    const lines = claims.flatMap((claim) => {
      if (shown.has(claim.ref)) return [];
      for (const opponent of claim.opponents) shown.add(opponent.ref);
      return [`- ${claimLine(claim)}`, ...claim.opponents.map((opponent) => `  against: ${claimLine(opponent)}`)];
    });
    return (
      [...lines, ...(total > claims.length ? [`… and ${total - claims.length} more (raise --limit)`] : [])].join(
        '\n',
      ) || 'No claim matches.'
    );
  },
});
