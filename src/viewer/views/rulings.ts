import { decayQueue } from '../../lint/decay.js';
import type { Claim } from '../../memory/claims.js';
import { type ReviewItem, reviewItems } from '../../memory/review.js';
import type { Reader } from '../../search/reader.js';
import { choicesOf } from '../../wiki/review-file.js';
import { type ClaimCard, claimCard } from './claim-card.js';
import { oncePerState, type PageCard, pageCard, type Retention, retentionOfPage, view } from './view.js';

export interface Ruling {
  id: string;
  question: 'dispute' | 'same' | 'series' | 'merge' | 'missing';
  /** Each side with its own words. */
  claims: (ClaimCard & { quote?: string })[];
  /** For a merge, the second is the page that stays. */
  pages: PageCard[];
  /** The source page that is missing. */
  target?: string;
  /** What `resolve` takes for it. */
  choices: string[];
}

export interface Rulings {
  open: Ruling[];
  openCount: number;
  fading: { page: PageCard; retention: Retention }[];
  fadingCount: number;
}

const MOST = 30;

function rulingOf(reader: Reader, item: ReviewItem): Ruling {
  const { knowledge, index } = reader;
  const sides = (claims: Claim[]): Ruling['claims'] =>
    claims.map((claim) => ({ ...claimCard(knowledge, claim), quote: claim.quotes[0]?.text }));
  const cards = (paths: string[]): PageCard[] =>
    paths
      .flatMap((path) => index.info(path) ?? [])
      .flatMap((page) => (reader.maySee(page) ? pageCard(reader, page) : []));
  const ruling = { id: item.id, choices: choicesOf(item), claims: [], pages: [] };
  switch (item.kind) {
    case 'dispute':
      return { ...ruling, question: 'dispute', claims: sides(item.sides) };
    case 'join':
      return {
        ...ruling,
        question: item.edge.kind === 'maybe_same' ? 'same' : 'series',
        claims: sides([item.edge.from, item.edge.to]),
      };
    case 'merge':
      return { ...ruling, question: 'merge', pages: cards([item.from.path, item.into.path]) };
    case 'missing':
      return { ...ruling, question: 'missing', target: item.target, pages: cards(item.pages.slice(0, MOST)) };
  }
}

/** Rulings are made on the shared wiki, so confidential claims have no part in them for any audience. */
export function rulingsOf(given: Reader): Rulings {
  const reader = given.with({ audience: { private: false } });
  return oncePerState(reader, 'rulings', () => {
    const items = reviewItems(reader.knowledge);
    const { bands, queue } = decayQueue(reader, { top: MOST });
    const fading = queue.flatMap(({ path }) => {
      const page = reader.index.info(path);
      const retention = page && retentionOfPage(reader, page);
      return retention ? { page: pageCard(reader, page), retention } : [];
    });
    const open = items.slice(0, MOST).map((item) => rulingOf(reader, item));
    return { open, openCount: items.length, fading, fadingCount: bands.aging + bands.faded };
  });
}

export const rulings = view('What waits for a ruling, and the pages that are fading', {}, rulingsOf);
