import type { Claim } from './claims.js';
import type { ClaimKind } from './extraction.js';
import type { Knowledge } from './knowledge.js';
import { type FileInfo, KEYS } from './library.js';
import { compareText, isConflictCopy } from './names.js';
import type { ClaimState } from './standing.js';

/** A claim as commands report it. */
export interface ClaimFacts {
  /** `slug#^id`, by which other commands take it. */
  ref: string;
  id: string;
  text: string;
  kind: ClaimKind;
  state: ClaimState;
  confidence: number;
  /** How many independent sources say it. */
  sources: number;
  /** The page that holds it. */
  source: string;
  date?: string;
  until?: string;
  holder?: string;
  reason?: string;
  due?: string;
  topics: string[];
}

/** Every claim that counts from this viewpoint, in path order. The wiki's own answers hold none. */
export function allClaims(knowledge: Knowledge, isWanted: (page: FileInfo) => boolean = () => true): Claim[] {
  return knowledge.library
    .list('page')
    .filter((page) => page.hasClaims && isWanted(page) && page.type !== 'query' && !isConflictCopy(page.path))
    .sort((a, b) => compareText(a.path, b.path))
    .flatMap((page) => {
      const note = knowledge.note(page.path);
      return note && knowledge.isShown(note) ? note.claims : [];
    });
}

/** Every action and question, in any state, without reading the pages that have none. */
export function actionsAndQuestions(knowledge: Knowledge): Claim[] {
  return knowledge
    .pages(KEYS.flag('open'))
    .filter((page) => page.type !== 'query' && knowledge.isShown(page))
    .flatMap((page) => page.claims.filter((claim) => claim.isClosable));
}

/** Of claims that say the same, the latest. Retracted claims are left out. */
export function onePerGroup(knowledge: Knowledge, claims: Claim[]): Claim[] {
  const standings = new Set(claims.map((claim) => knowledge.standing(claim)));
  return [...standings].flatMap((standing) => (standing.state === 'retracted' ? [] : standing.group.slice(0, 1)));
}

export function claimFacts(knowledge: Knowledge, claim: Claim): ClaimFacts {
  const { state, until } = knowledge.standing(claim);
  const { score, sources } = knowledge.claimConfidence(claim);
  const { ref, id, text, kind, date, holder, note } = claim;
  return {
    ref,
    id,
    text,
    kind,
    state,
    confidence: score,
    sources,
    source: note.slug,
    date,
    until,
    holder,
    reason: claim.field('reason'),
    due: claim.field('due'),
    topics: claim.about.map((topic) => knowledge.topicOf(topic, note)?.slug ?? topic.name),
  };
}

/** One claim on one line of a listing. */
export function claimLine({
  ref,
  text,
  kind,
  state,
  confidence,
  date,
  until,
  holder,
  reason,
  due,
}: ClaimFacts): string {
  const remarks = [
    kind !== 'fact' && kind,
    state !== 'current' && state,
    holder && `by ${holder}`,
    due && `due ${due}`,
    reason && `reason: ${reason}`,
    date,
    until && `until ${until}`,
    `conf ${confidence}`,
  ];
  return `${text} (${remarks.filter(Boolean).join(', ')})  ${ref}`;
}
