import * as v from 'valibot';
import { compareText, TIER_FOLDERS, type Tier, tierOf } from '../../memory/names.js';
import { choice, count } from '../../operations/inputs.js';
import { oncePerState, type PageCard, pageCard, view, visiblePages } from './view.js';

const PAGE_SIZE = 60;

export const pages = view(
  'The pages of a tier, a part at a time',
  {
    tier: v.optional(choice('A tier', Object.keys(TIER_FOLDERS) as Tier[])),
    part: count('Which part, from 0', 0, 1_000_000),
  },
  (reader, { tier, part = 0 }): { pages: PageCard[]; total: number; parts: number } => {
    const all = oncePerState(reader, `pages of ${tier}`, () =>
      visiblePages(reader)
        .filter((page) => !tier || tierOf(page.type) === tier)
        .sort(
          (a, b) =>
            (tier === 'L2' ? compareText(b.date ?? '', a.date ?? '') : 0) ||
            compareText(a.title.toLowerCase(), b.title.toLowerCase()),
        ),
    );
    return {
      pages: all.slice(part * PAGE_SIZE, (part + 1) * PAGE_SIZE).map((page) => pageCard(reader, page)),
      total: all.length,
      parts: Math.ceil(all.length / PAGE_SIZE),
    };
  },
);
