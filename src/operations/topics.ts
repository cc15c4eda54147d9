import * as v from 'valibot';
import { oneLine } from '../markdown/inline.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { allClaims } from '../memory/listing.js';
import { compareText, isConflictCopy, isTopicType, nameKey } from '../memory/names.js';
import { reviewItems } from '../memory/review.js';
import { remembered } from '../remembered.js';
import { passes } from '../search/filters.js';
import { choice, count, FILTERS, flag } from './inputs.js';
import { reading } from './operation.js';

const DEFAULT_LIMIT = 50;

export interface TopicRow {
  /** A stub has none. */
  slug?: string;
  title: string;
  type: string;
  status: 'active' | 'stale' | 'stub';
  confidence?: number;
  /** How many source pages name it. */
  sources: number;
  description?: string;
}

/** The topics that claims are about and that have no page, the most wanted first. */
export function stubTopics(knowledge: Knowledge): TopicRow[] {
  const stubs = new Map<string, { title: string; pages: Set<string> }>();
  for (const { about, note } of allClaims(knowledge)) {
    for (const topic of about.filter((ref) => !knowledge.topicOf(ref, note))) {
      remembered(stubs, nameKey(topic.name), () => ({ title: topic.name, pages: new Set() })).pages.add(note.path);
    }
  }
  return [...stubs.values()].map(({ title, pages }) => ({ title, type: 'stub', status: 'stub', sources: pages.size }));
}

function disputedPaths(knowledge: Knowledge): Set<string | undefined> {
  const sides = reviewItems(knowledge).flatMap((item) => (item.kind === 'dispute' ? item.sides : []));
  return new Set(
    sides.flatMap((claim) => [claim.note.path, ...claim.about.map((ref) => knowledge.topicOf(ref, claim.note)?.path)]),
  );
}

export default reading({
  summary: 'List topics, the best supported first',
  group: 'Find',
  examples: ['topics --type entity', 'topics --disputed', 'topics --stubs'],
  input: {
    type: FILTERS.type,
    tag: FILTERS.tag,
    status: v.optional(choice('Only topics with this status', ['active', 'stale'])),
    below: v.optional(v.pipe(v.number('must be a number'), v.description('Only topics with a confidence below this'))),
    disputed: flag('Only topics with a disputed claim'),
    stubs: flag('The topics that are mentioned and have no page yet'),
    limit: count(`How many topics (default ${DEFAULT_LIMIT})`, 1, 1_000_000),
  },
  run: ({ status, below, disputed, stubs, limit = DEFAULT_LIMIT, ...filters }, context) =>
    context.read((reader): { topics: TopicRow[]; total: number } => {
      const { knowledge, index } = reader;
      const contested = disputed ? disputedPaths(knowledge) : undefined;
      const pages = (): TopicRow[] =>
        index
          .list('page')
          .filter(
            (page) => isTopicType(page.type) && !isConflictCopy(page.path) && !page.problem && reader.maySee(page),
          )
          .filter((page) => passes(page, filters) && (contested?.has(page.path) ?? true))
          .filter(
            (page) =>
              (below === undefined || (page.confidence ?? 0) < below) &&
              (!status || (status === 'stale') === !!page.stale),
          )
          .map(({ slug, title, type, stale, confidence, description }) => {
            const sources = index
              .lookup(KEYS.about(slug))
              .filter((source) => !source.retracted && reader.maySee(source)).length;
            return { slug, title, type, status: stale ? 'stale' : 'active', confidence, sources, description };
          });
      const topics = (stubs ? stubTopics(knowledge) : pages()).sort(
        (a, b) => b.sources - a.sources || compareText(a.title, b.title),
      );
      return { topics: topics.slice(0, limit), total: topics.length };
    }),
  text: ({ topics, total }) =>
    [
      ...topics.map(({ slug, title, status, confidence, sources }) => {
        const remarks = [
          `sources ${sources}`,
          confidence !== undefined && `conf ${confidence}`,
          status === 'stale' && status,
        ];
        return `${oneLine(title)} (${remarks.filter(Boolean).join(', ')})${slug ? `  ${slug}` : ''}`;
      }),
      ...(total > topics.length ? [`… and ${total - topics.length} more (raise --limit)`] : []),
    ].join('\n') || 'No topic matches.',
});
