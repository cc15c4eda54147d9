import * as v from 'valibot';
import { claimNamed } from '../../operations/find.js';
import { day, text } from '../../operations/inputs.js';
import { coverage, parseQuery } from '../../search/query.js';
import type { Reader } from '../../search/reader.js';
import { type RecalledPage, recall } from '../../search/recall.js';
import { termsOf } from '../../search/terms.js';
import { type ClaimCard, claimCard } from './claim-card.js';
import { type PageCard, pageCard, view } from './view.js';

export interface EvidenceLine {
  text: string;
  claim?: ClaimCard;
  /** What must never be shown without the claim, such as what it replaced or what disputes it. */
  beside: { label: string; text: string; claim?: ClaimCard }[];
}

export interface Evidence {
  pages: (PageCard & { lines: EvidenceLine[] })[];
  unmatched: string[];
  withheld: boolean;
}

/** Under a claim, `recall` writes each line as `label: text (remarks)`. */
function lineOf(reader: Reader, page: string, { text, claim: ref }: RecalledPage['lines'][number]): EvidenceLine {
  const { knowledge } = reader;
  const own = knowledge.note(page)?.claims.find((candidate) => candidate.ref === ref);
  const claim = own ?? (ref && claimNamed(knowledge, ref, (file) => reader.maySee(file)));
  if (!claim) return { text, beside: [] };
  const { predecessors, opponents, successor } = knowledge.standing(claim);
  const beside = text
    .split('\n')
    .slice(1)
    .map((line) => {
      const [label = '', rest = ''] = line.trim().split(/: (.*)/);
      const other = [...opponents, ...predecessors, successor].find(
        (tied) => tied && rest.startsWith(`${tied.text} (`),
      );
      return { label, text: rest, claim: other && claimCard(knowledge, other) };
    });
  return { text: claim.text, claim: claimCard(knowledge, claim), beside };
}

export const evidence = view(
  'What `recall` finds, with a card for each claim',
  { question: text('A question'), asOf: v.optional(day('Only what was known on this day')) },
  (reader, request): Evidence => {
    const { pages, unmatched, withheld } = recall(reader, request);
    const query = parseQuery(reader, [request.question]);
    const fit = (line: EvidenceLine): number => {
      const terms = new Set(termsOf(line.text));
      return coverage(query, (term) => terms.has(term));
    };
    return {
      pages: pages.flatMap(({ path, lines: recalled }) => {
        const page = reader.index.info(path);
        const lines = recalled.map((line) => lineOf(reader, path, line));
        // Prose needs its order. Claims stand alone, and a person wants the answer first.
        if (lines.every((line) => line.claim)) lines.sort((a, b) => fit(b) - fit(a));
        return page ? { ...pageCard(reader, page), lines } : [];
      }),
      unmatched,
      withheld,
    };
  },
);
