import type { Claim } from '../memory/claims.js';
import { datesDiffer } from '../memory/dates.js';
import type { FileInfo } from '../memory/library.js';
import { numbersDiffer } from '../memory/numbers.js';
import { isInForce } from '../memory/standing.js';
import { remembered } from '../remembered.js';
import { closeClaims } from './close-claims.js';
import type { Reader } from './reader.js';

/** A claim as evidence: its line, and the lines that must never be shown without it. */
export interface ClaimLines {
  /** The claim that leads. For a replaced claim, that is its successor. */
  claim: Claim;
  lines: string[];
  /** Every claim that the lines speak for. */
  covered: Claim[];
  /** A close claim from a later source that nobody has compared with it. */
  later?: Claim;
}

const SHOWN_PREDECESSORS = 2;
const LATER_CLOSENESS = 0.5;
const LATER_VALUE_CLOSENESS = 0.3;
const MATCHED_VALUE_CLOSENESS = 0.7;
const LATER_PAGES = 6;

const laterClaims = new WeakMap<Reader, Map<Claim, Claim | undefined>>();

function remarks(reader: Reader, claim: Claim, underPage: string, extra: (string | undefined)[] = []): string {
  const { sources, score } = reader.knowledge.claimConfidence(claim);
  const [holder, due, reason] = [claim.holder, claim.field('due'), claim.field('reason')];
  const parts = [
    claim.kind === 'fact' ? undefined : claim.kind,
    holder && !claim.text.includes(holder) ? `by ${holder}` : undefined,
    due && `due ${due}`,
    reason && `reason: ${reason}`,
    claim.note.path === underPage ? undefined : claim.note.slug,
    claim.date,
    claim.note.isEvidence && sources > 1 ? `${sources} sources, conf ${score}` : undefined,
    ...extra,
  ].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

/** The closest claim from a later source that no judge has compared with this one. */
export function laterUncompared(reader: Reader, claim: Claim): Claim | undefined {
  const since = reader.index.info(claim.note.path)?.date;
  if (!since) return undefined;
  const known = remembered(laterClaims, reader, () => new Map<Claim, Claim | undefined>());
  return remembered(known, claim, () => findLater(reader, claim, since));
}

function findLater(reader: Reader, claim: Claim, since: string): Claim | undefined {
  const { knowledge } = reader;
  const { claims: tied } = knowledge.cluster(claim);
  const wasMatched = (other: Claim): boolean => {
    const arrivedLast = other.arrived > claim.arrived ? other : claim;
    return (arrivedLast.note.value('matched') ?? '') >= (arrivedLast.arrived || '~');
  };
  const isLater = ({ date }: FileInfo): boolean => datesDiffer(date, since) && (date as string) > since;
  const least = (other: Claim): number => {
    if (!numbersDiffer(claim.text, other.text)) return wasMatched(other) ? Number.POSITIVE_INFINITY : LATER_CLOSENESS;
    // A judge sees only a claim's few closest, so this pair may never have been before one.
    return wasMatched(other) ? MATCHED_VALUE_CLOSENESS : LATER_VALUE_CLOSENESS;
  };
  return closeClaims(reader, claim, (other) => !tied.includes(other), LATER_PAGES, isLater)
    .filter(({ claim: other, closeness }) => closeness >= LATER_VALUE_CLOSENESS && closeness >= least(other))
    .find(({ claim: other }) => isInForce(knowledge.standing(other)))?.claim;
}

export function claimLines(reader: Reader, found: Claim, underPage: string): ClaimLines | undefined {
  const { knowledge } = reader;
  const asFound = knowledge.standing(found);
  if (asFound.state === 'retracted') return undefined;
  const line = (label: string, claim: Claim, ...extra: (string | undefined)[]): string =>
    `${label}${claim.text}${remarks(reader, claim, underPage, extra)}`;
  const was = (claim: Claim): string => {
    const { until } = knowledge.standing(claim);
    return line('  was: ', claim, until ? `until ${until}` : 'no longer current');
  };
  if (asFound.state === 'replaced' && !asFound.successor)
    return { claim: found, lines: [was(found).trim()], covered: [found] };

  const claim = asFound.state === 'replaced' ? (asFound.successor as Claim) : found;
  const standing = knowledge.standing(claim);
  const past = [
    ...new Set([
      ...(claim === found ? [] : asFound.group.slice(0, 1)),
      ...standing.predecessors.slice(0, SHOWN_PREDECESSORS),
    ]),
  ];
  const later = isInForce(standing) ? laterUncompared(reader, standing.group[0] ?? claim) : undefined;
  const missing = knowledge.missingAround(claim);
  const state = { disputed: 'disputed', closed: claim.kind === 'question' ? 'answered' : 'done' }[
    standing.state as string
  ];
  const lines = [
    line('', claim, state, missing.length > 0 ? `tied to a missing page: ${missing.join(' ')}` : undefined),
    ...(standing.state === 'closed' && standing.successor ? [line('  closed by: ', standing.successor)] : []),
    ...standing.opponents.map((opponent) => line('  disputed by: ', opponent)),
    ...past.map(was),
    ...(later ? [line('  later source, not compared: ', later)] : []),
  ];
  const covered = [claim, ...past, ...standing.opponents, ...(later ? [later] : [])].flatMap(
    (member) => knowledge.standing(member).group,
  );
  return { claim, lines, covered: [found, ...covered], later };
}
