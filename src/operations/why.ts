import * as v from 'valibot';
import type { Claim } from '../memory/claims.js';
import type { SourceKind } from '../memory/extraction.js';
import { type ClaimFacts, claimFacts, claimLine, onePerGroup } from '../memory/listing.js';
import type { Note } from '../memory/note.js';
import type { Confidence } from '../memory/rules.js';
import { isInForce, newestFirst } from '../memory/standing.js';
import { topicView } from '../memory/topic-view.js';
import type { Reader } from '../search/reader.js';
import { supportOfPage } from '../wiki/views.js';
import { claimNamed, findPage, readAs } from './find.js';
import { day, FILTERS, text } from './inputs.js';
import { counted, reading } from './operation.js';

export interface SourceFacts {
  slug: string;
  title: string;
  kind: SourceKind;
  date?: string;
  raw?: string;
}

export interface QuoteFacts {
  text: string;
  /** "line 41", "page 3" or "07:15". */
  place: string;
  source: SourceFacts;
  /** Its line in the raw file as that is now. Absent where it was not found or not looked for. */
  line?: number;
  /** Whether the raw file holds these words, which does not prove the claim. Absent where raw files are out of reach. */
  found?: boolean;
}

export interface ClaimProvenance extends ClaimFacts {
  /** The quotes of every claim that says the same. */
  quotes: QuoteFacts[];
  support: SourceFacts[];
  sum: Confidence;
  opponents: ClaimFacts[];
  replaced: ClaimFacts[];
  /** What replaced or closed it. */
  successor?: ClaimFacts;
  /** The claim that a person corrected to this one. */
  corrects?: ClaimFacts;
  /** The wording that a person put in its place. */
  correction?: ClaimFacts;
}

export interface Provenance {
  /** Absent where one claim was asked about. */
  page?: { slug: string; title: string; confidence: number; support: SourceFacts[]; sum?: Confidence };
  claims: ClaimProvenance[];
  /** How many more claims the page has. */
  more: number;
}

const PAGE_CLAIMS = 40;

function sourceFacts(reader: Reader, note: Note): SourceFacts {
  const info = reader.index.info(note.path);
  const raw = info && (reader.knowledge.rawOf(info)?.path ?? info.raw);
  return { slug: note.slug, title: note.title, kind: note.sourceKind, date: note.date, raw };
}

function quotesOf(reader: Reader, claim: Claim): QuoteFacts[] {
  const source = sourceFacts(reader, claim.note);
  return claim.quotes.map((quote) => {
    if (!reader.audience.raw) return { ...quote, source };
    const line = reader.knowledge.note(source.raw)?.sourceText.find(quote.text)?.line;
    return { ...quote, source, line, found: line !== undefined };
  });
}

function provenanceOf(reader: Reader, claim: Claim): ClaimProvenance {
  const { knowledge } = reader;
  const { group, opponents, predecessors, successor } = knowledge.standing(claim);
  const facts = (other: Claim): ClaimFacts => claimFacts(knowledge, other);
  const corrections = knowledge.cluster(claim).edges.filter(({ kind }) => kind === 'corrects');
  const corrected = corrections.find(({ from }) => from === claim)?.to;
  const correction = corrections.find(({ to }) => to === claim)?.from;
  return {
    ...facts(claim),
    quotes: [...new Set([claim, ...group])].flatMap((member) => quotesOf(reader, member)),
    support: knowledge
      .independent(group.flatMap((member) => knowledge.supportOf(member)))
      .map((note) => sourceFacts(reader, note)),
    sum: knowledge.claimConfidence(claim),
    opponents: opponents.map(facts),
    replaced: predecessors.map(facts),
    successor: successor && facts(successor),
    corrects: corrected && facts(corrected),
    correction: correction && facts(correction),
  };
}

function pageProvenance(reader: Reader, page: Note): Provenance {
  const { knowledge } = reader;
  const { pages, confidence } =
    page.tier === 'L2'
      ? { pages: knowledge.independent([page]), confidence: knowledge.confidence([page]) }
      : supportOfPage(knowledge, page, topicView(knowledge, page, 'en'));
  const stored = page.region('claims') ? undefined : page.storedConfidence;
  const listed =
    page.tier === 'L2'
      ? page.claims
      : onePerGroup(knowledge, [...knowledge.claimsAbout(page), ...page.claims]).sort(newestFirst);
  const claims = listed.toSorted(
    (a, b) => Number(isInForce(knowledge.standing(b))) - Number(isInForce(knowledge.standing(a))),
  );
  return {
    page: {
      slug: page.slug,
      title: page.title,
      confidence: stored ?? confidence.score,
      support: pages.map((note) => sourceFacts(reader, note)),
      sum: stored === undefined || stored === confidence.score ? confidence : undefined,
    },
    claims: claims.slice(0, PAGE_CLAIMS).map((claim) => provenanceOf(reader, claim)),
    more: Math.max(0, claims.length - PAGE_CLAIMS),
  };
}

function sumLine({ score, sources, base, official, verbal }: Confidence): string {
  const term = (value: number, cause: string): string =>
    value === 0 ? '' : ` ${value < 0 ? '-' : '+'} ${Math.abs(value)} (${cause})`;
  return `confidence ${score} = ${base} (${counted(sources, 'independent source')})${term(official, 'official or code')}${term(verbal, 'verbal')}`;
}

function sourceLine({ slug, kind, date }: SourceFacts): string {
  return [slug, kind, date].filter(Boolean).join(', ');
}

function claimLines(claim: ClaimProvenance): string[] {
  const related = (label: string, others: (ClaimFacts | undefined)[]): string[] =>
    others.flatMap((other) => (other ? [`  ${label}: ${claimLine(other)}`] : []));
  const verdict = (found: boolean | undefined): string =>
    found === undefined ? '' : found ? ', quote found' : ', quote no longer found';
  return [
    `- ${claimLine(claim)}`,
    ...claim.quotes.map(
      ({ text, place, source, found }) =>
        `  "${text}" (${[sourceLine(source), place].filter(Boolean).join(', ')}${verdict(found)})`,
    ),
    `  ${sumLine(claim.sum)}`,
    ...related('disputed by', claim.opponents),
    ...related('replaced', claim.replaced),
    ...related(claim.state === 'closed' ? 'closed by' : 'replaced by', [claim.successor]),
    ...related('corrects', [claim.corrects]),
    ...related('corrected to', [claim.correction]),
  ];
}

export default reading({
  summary: 'Show why a page or claim is believed: quotes, sources, the confidence sum and what it replaced',
  group: 'Find',
  examples: ['why entity-checkout-api', 'why CLAIM_ID'],
  input: {
    target: text('A page, or a claim as slug#^id or its id'),
    asOf: v.optional(day('As the wiki stood on this day')),
    private: FILTERS.private,
  },
  positionals: ['target'],
  run: (request, context) =>
    readAs(context, request, (reader): Provenance => {
      const isVisible = (file: { path: string }): boolean => !reader.isWithheld(file);
      const claim = claimNamed(reader.knowledge, request.target, isVisible);
      if (claim) return { claims: [provenanceOf(reader, claim)], more: 0 };
      return pageProvenance(reader, findPage(reader.knowledge, request.target, isVisible));
    }),
  text: ({ page, claims, more }) =>
    [
      ...(page
        ? [`${page.slug}: ${page.sum ? sumLine(page.sum) : `confidence ${page.confidence}, as stored on the page`}`]
        : []),
      ...(page?.support ?? []).map((source) => `  source: ${sourceLine(source)}`),
      ...claims.flatMap(claimLines),
      ...(more > 0 ? [`… and ${more} more (see \`llmwiki claims --topic\`)`] : []),
    ].join('\n'),
});
