import { costReport } from '../../judges/cost-report.js';
import { changesSince } from '../../memory/changes.js';
import type { Claim } from '../../memory/claims.js';
import { addDays } from '../../memory/dates.js';
import { compareText, tierOf } from '../../memory/names.js';
import { type RawStatus, type Status, statusOf } from '../../operations/status.js';
import type { Reader } from '../../search/reader.js';
import { type ClaimCard, claimCard } from './claim-card.js';
import { type Rulings, rulingsOf } from './rulings.js';
import { oncePerState, type PageCard, pageCard, view, visiblePages } from './view.js';

export interface Home {
  tiers: Status['pages'];
  /** Without their names for an audience that may not see raw files. */
  pending: { count: number; first: RawStatus[] };
  week: {
    counts: Record<'learned' | 'replaced' | 'disputed' | 'closed', number>;
    /** Each as the old value and then, where there is one, the new. */
    replaced: ClaimCard[][];
    learned: ClaimCard[];
  };
  recent: PageCard[];
  rulings: Rulings;
  tokens: number;
}

const SHOWN = 5;
const SHOWN_BRIEFLY = 3;

function weekOf({ knowledge, today }: Reader): Home['week'] {
  const { learned, replaced, disputed, closed } = changesSince(knowledge, addDays(today, -6));
  const cards = (claims: (Claim | undefined)[]): ClaimCard[] =>
    claims.flatMap((claim) => (claim ? claimCard(knowledge, claim) : []));
  const shown = replaced.slice(0, SHOWN_BRIEFLY);
  return {
    counts: { learned: learned.length, replaced: replaced.length, disputed: disputed.length, closed: closed.length },
    replaced: shown.map(({ claim, by }) => cards([claim, by])),
    learned: cards(learned.filter((claim) => !shown.some(({ by }) => by === claim)).slice(0, SHOWN)),
  };
}

function recentPages(reader: Reader): PageCard[] {
  return visiblePages(reader)
    .filter((page) => page.lastConfirmed && !page.stale && ['L3', 'L4'].includes(tierOf(page.type)))
    .sort((a, b) => compareText(b.lastConfirmed ?? '', a.lastConfirmed ?? ''))
    .slice(0, SHOWN)
    .map((page) => pageCard(reader, page));
}

function survey(reader: Reader): Omit<Home, 'tokens'> {
  const { pages, raw } = statusOf(reader);
  const pending = raw.filter(({ state }) => state !== 'done');
  const { open, fading, ...counts } = rulingsOf(reader);
  return {
    tiers: pages,
    pending: { count: pending.length, first: reader.audience.raw ? pending.slice(0, SHOWN) : [] },
    week: weekOf(reader),
    recent: recentPages(reader),
    rulings: { open: open.slice(0, SHOWN_BRIEFLY), fading: fading.slice(0, SHOWN_BRIEFLY), ...counts },
  };
}

export const home = view(
  'The state of the wiki at a glance',
  {},
  (reader): Home => ({
    ...oncePerState(reader, 'home', () => survey(reader)),
    tokens: costReport(reader.index.vault.root, false, (source) => source).summary.tokens,
  }),
);
