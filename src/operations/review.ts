import type { Knowledge } from '../memory/knowledge.js';
import { type ClaimFacts, claimFacts, claimLine } from '../memory/listing.js';
import { slugOf } from '../memory/names.js';
import { type ReviewItem, reviewItems } from '../memory/review.js';
import { choicesOf } from '../wiki/review-file.js';
import { firstLines, reading } from './operation.js';

export interface ReviewRow {
  id: string;
  kind: ReviewItem['kind'];
  question: string;
  claims: ClaimFacts[];
  /** Slugs. For a merge, the second is the page that stays. */
  pages: string[];
  /** What `resolve` takes for it: a side's id, `all`, `accept` or `reject`. */
  choices: string[];
}

function subjectOf(knowledge: Knowledge, item: ReviewItem): Pick<ReviewRow, 'question' | 'claims' | 'pages'> {
  switch (item.kind) {
    case 'dispute':
      return { question: 'Which holds?', claims: item.sides.map((side) => claimFacts(knowledge, side)), pages: [] };
    case 'join': {
      const question =
        item.edge.kind === 'maybe_same' ? 'Do these say the same?' : 'Are these successive values of one thing?';
      return {
        question,
        claims: [item.edge.from, item.edge.to].map((claim) => claimFacts(knowledge, claim)),
        pages: [],
      };
    }
    case 'merge':
      return {
        question: `Merge ${item.from.slug} into ${item.into.slug}?`,
        claims: [],
        pages: [item.from.slug, item.into.slug],
      };
    case 'missing':
      return {
        question: `${item.target} is missing. Drop what rests on it?`,
        claims: [],
        pages: item.pages.map(slugOf),
      };
  }
}

export default reading({
  summary: 'List what waits for your ruling',
  group: 'Rule',
  examples: ['review'],
  input: {},
  run: (_, context) =>
    context.read(({ knowledge }): { items: ReviewRow[] } => ({
      items: reviewItems(knowledge).map((item) => ({
        id: item.id,
        kind: item.kind,
        ...subjectOf(knowledge, item),
        choices: choicesOf(item),
      })),
    })),
  text: ({ items }) =>
    firstLines(
      items.map(({ id, question, claims, choices }) =>
        [
          question,
          ...claims.map((claim) => `  - ${claimLine(claim)}`),
          `  llmwiki resolve ${id} ${choices.join('|')}`,
        ].join('\n'),
      ),
    ).join('\n') || 'Nothing waits for a ruling.',
});
