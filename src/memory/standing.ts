import type { Claim, TieKind } from './claims.js';
import { datesDiffer, latest } from './dates.js';
import { compareText } from './names.js';
import { numbersDiffer, quantitiesIn } from './numbers.js';
import { foldQuote } from './quotes.js';

export type ClaimState = 'current' | 'disputed' | 'replaced' | 'closed' | 'retracted';

/** Where a claim stands among those that it is tied to. It is always computed and never stored. */
export interface Standing {
  state: ClaimState;
  /** The claims that say the same, the latest first. */
  group: Claim[];
  /** What holds in its place, for a replaced claim; what closed it, for a closed one. */
  successor?: Claim;
  until?: string;
  /** The latest claim of each group that disputes it. */
  opponents: Claim[];
  /** The latest claim of each group that it replaced, the latest first. */
  predecessors: Claim[];
}

export interface Edge {
  kind: TieKind;
  from: Claim;
  to: Claim;
}

/** `hidden` is retracted, confidential or from after the day asked about. `past` was edited out of its source. */
export type Presence = 'live' | 'past' | 'hidden';

export function isInForce(standing: Standing): boolean {
  return standing.state === 'current' || standing.state === 'disputed';
}

export function newestFirst(a: Claim, b: Claim): number {
  return (
    compareText(b.date ?? '', a.date ?? '') ||
    compareText(a.note.path, b.note.path) ||
    a.entry.block.start - b.entry.block.start
  );
}

/** Splits claims into the sets that edges of some kinds connect. */
export function connected(claims: Claim[], edges: Edge[], kinds: TieKind[]): Map<Claim, Claim[]> {
  const sets = new Map(claims.map((claim) => [claim, [claim]]));
  for (const { kind, from, to } of edges) {
    const [a, b] = [sets.get(from), sets.get(to)];
    if (!kinds.includes(kind) || !a || !b || a === b) continue;
    const [small, large] = a.length < b.length ? [a, b] : [b, a];
    for (const claim of small) {
      large.push(claim);
      sets.set(claim, large);
    }
  }
  return sets;
}

/** A later date alone does not let one person's view, or a mere proposal, displace another's. */
function mayReplace(later: Claim, earlier: Claim): boolean {
  if (!datesDiffer(later.date, earlier.date)) return false;
  if (later.kind === 'proposal' && earlier.kind === 'decision') return false;
  const bothOpinions = later.kind === 'opinion' && earlier.kind === 'opinion';
  return !bothOpinions || later.holder?.toLowerCase() === earlier.holder?.toLowerCase();
}

/** A harness vault holds a claim on its source page and again on its topic page, with no tie between the two. */
function areWordedAlike({ group: [a] }: Standing, { group: [b] }: Standing): boolean {
  return !!a && !!b && foldQuote(a.text) === foldQuote(b.text) && !numbersDiffer(a.text, b.text);
}

/**
 * Works out the standing of a set of tied claims. Ties hold through hidden claims, because "says the same" and
 * "is a value of the same thing" do not depend on the source that showed it.
 */
class Tribunal {
  readonly standings = new Map<Claim, Standing>();
  /** For each group that a person ruled against, the one that won. It still ends the values before it. */
  private readonly overruled = new Map<Standing, Standing>();
  private readonly touching = new Map<Claim, Edge[]>();

  constructor(
    private readonly claims: Claim[],
    private readonly edges: Edge[],
    private readonly presence: (claim: Claim) => Presence,
    private readonly isDone: (claim: Claim) => boolean,
  ) {
    for (const claim of claims) this.touching.set(claim, []);
    for (const edge of edges) for (const end of [edge.from, edge.to]) this.touching.get(end)?.push(edge);
    for (const members of new Set(connected(claims, edges, ['same']).values())) {
      const group = members.filter((claim) => presence(claim) === 'live').sort(newestFirst);
      const shared: Standing = {
        state: group.length ? 'current' : 'retracted',
        group,
        opponents: [],
        predecessors: [],
      };
      for (const member of members) this.standings.set(member, shared);
    }
  }

  rule(): Map<Claim, Standing> {
    this.findOverrulings();
    for (const series of new Set(connected(this.claims, this.edges, ['same', 'series']).values()))
      this.orderSeries(series);
    for (const [loser, winner] of this.overruled) if (isInForce(loser)) this.replace(loser, winner.group[0]);
    for (const { kind, from, to } of this.edges) {
      if (kind === 'completes' && this.isLive(from)) this.close(this.of(to), from);
    }
    for (const claim of this.claims)
      if (this.isLive(claim) && this.isDone(claim)) this.close(this.of(claim), undefined);
    for (const { kind, from, to } of this.edges) {
      if (kind === 'contradicts') this.dispute(this.of(from), this.of(to));
    }
    this.listPredecessors();
    for (const claim of this.claims) if (!this.isLive(claim)) this.standings.set(claim, this.absent(claim));
    return this.standings;
  }

  private of(claim: Claim): Standing {
    return this.standings.get(claim) as Standing;
  }

  private isLive(claim: Claim): boolean {
    return this.presence(claim) === 'live';
  }

  private isTied(claim: Claim, kind: TieKind, other: Standing): boolean {
    return (this.touching.get(claim) ?? []).some(
      (edge) => edge.kind === kind && this.of(edge.from === claim ? edge.to : edge.from) === other,
    );
  }

  private areCompatible(a: Standing, b: Standing): boolean {
    return a.group.some((claim) => this.isTied(claim, 'compatible', b));
  }

  private replace(loser: Standing, successor: Claim | undefined): void {
    Object.assign(loser, { state: 'replaced', successor, until: successor?.date });
  }

  private close(standing: Standing, by: Claim | undefined): void {
    if (isInForce(standing)) Object.assign(standing, { state: 'closed', successor: by, until: by?.date });
  }

  private dispute(a: Standing, b: Standing): void {
    if (a === b || !isInForce(a) || !isInForce(b) || this.areCompatible(a, b)) return;
    for (const [side, other] of [
      [a, b],
      [b, a],
    ] as const) {
      side.state = 'disputed';
      if (!side.opponents.includes(other.group[0] as Claim)) side.opponents.push(other.group[0] as Claim);
    }
  }

  /** A person's ruling holds until a later source is itself judged to replace the winner. */
  private findOverrulings(): void {
    for (const { kind, from, to } of this.edges) {
      const [loser, winner] = [this.of(from), this.of(to)];
      if (kind !== 'overruled_by' || loser === winner || !this.isLive(from) || !winner.group[0]) continue;
      const won = latest(winner.group.map((claim) => claim.date)) ?? '';
      const comesBack = loser.group.some(
        (claim) =>
          !claim.ties.some((tie) => tie.kind === 'overruled_by') &&
          (claim.date ?? '') > won &&
          this.isTied(claim, 'series', winner),
      );
      if (!comesBack) this.overruled.set(loser, winner);
    }
  }

  /** Walks a series by its sources' dates. What cannot be put in order stays in force, disputed. */
  private orderSeries(series: Claim[]): void {
    const members = series
      .filter((claim) => this.isLive(claim) && this.of(claim).state === 'current')
      .sort(newestFirst);
    const inForce = new Map<Standing, Claim>();
    const seen = new Set<Standing>();
    for (const claim of members.reverse()) {
      const own = this.of(claim);
      for (const [other, held] of inForce) {
        // Repeating an old value is not news, unless this very claim was judged to replace the newer one.
        const isMereRepeat = seen.has(own) && !this.isTied(claim, 'series', other);
        if (other === own || this.overruled.get(own) === other) continue;
        if (isMereRepeat || !mayReplace(claim, held) || this.areCompatible(own, other)) continue;
        inForce.delete(other);
        this.replace(other, claim);
      }
      Object.assign(own, { state: 'current', successor: undefined, until: undefined });
      inForce.set(own, claim);
      seen.add(own);
    }
    const standing = [...inForce.keys()].filter((group) => !this.overruled.has(group));
    const agree = (a: Standing, b: Standing): boolean =>
      areWordedAlike(a, b) && !a.group.some((claim) => this.isTied(claim, 'series', b));
    for (const a of standing) for (const b of standing) if (a !== b && !agree(a, b)) this.dispute(a, b);
  }

  private listPredecessors(): void {
    const replaced = [...new Set(this.standings.values())].filter((standing) => standing.state === 'replaced');
    for (const standing of replaced) {
      const passed = new Set([standing]);
      let heir = standing.successor && this.of(standing.successor);
      while (heir?.state === 'replaced' && !passed.has(heir)) {
        passed.add(heir);
        heir = heir.successor && this.of(heir.successor);
      }
      if (!heir || heir.state === 'replaced') continue;
      standing.successor = heir.group[0];
      heir.predecessors = [...heir.predecessors, standing.group[0] as Claim].sort(newestFirst);
    }
  }

  private absent(claim: Claim): Standing {
    const isPast = this.presence(claim) === 'past';
    const until = isPast ? claim.editedAway : undefined;
    return { state: isPast ? 'replaced' : 'retracted', group: [claim], until, opponents: [], predecessors: [] };
  }
}

export function standingsOf(
  claims: Claim[],
  edges: Edge[],
  presence: (claim: Claim) => Presence,
  isDone: (claim: Claim) => boolean,
): Map<Claim, Standing> {
  const [only] = claims;
  // Most claims are tied to nothing, and each line of an answer asks for its standing.
  if (only && edges.length === 0 && presence(only) === 'live' && !isDone(only))
    return new Map([[only, { state: 'current', group: [only], opponents: [], predecessors: [] }]]);
  return new Tribunal(claims, edges, presence, isDone).rule();
}

/** Of claims that say the same, the one that gives the most figures, and of those the latest. */
export function fullest(claims: Claim[]): Claim | undefined {
  if (claims.length < 2) return claims[0];
  const figures = new Map(claims.map((claim) => [claim, quantitiesIn(claim.text).length]));
  return claims.toSorted((a, b) => (figures.get(b) ?? 0) - (figures.get(a) ?? 0) || newestFirst(a, b))[0];
}
