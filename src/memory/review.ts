import { digest } from '../markdown/fingerprint.js';
import { remembered } from '../remembered.js';
import { disputesAmong } from './changes.js';
import type { Claim } from './claims.js';
import type { Knowledge } from './knowledge.js';
import { KEYS } from './library.js';
import { compareText } from './names.js';
import { linkTarget, type Note } from './note.js';
import { awaitedPage } from './source-state.js';
import { connected, type Edge } from './standing.js';

/** Something lossy or uncertain that waits for a person. Its id stays the same for as long as it is open. */
export type ReviewItem = { id: string } & (
  | { kind: 'dispute'; sides: Claim[] }
  | { kind: 'join'; edge: Edge }
  | { kind: 'merge'; from: Note; into: Note }
  | { kind: 'missing'; target: string; pages: string[] }
);

function itemId(...parts: string[]): string {
  return `r${digest(parts.join('\n'), 7)}`;
}

function disputeItems(knowledge: Knowledge, claims: Claim[]): ReviewItem[] {
  const weight = (sides: Claim[]): number =>
    sides.reduce((sum, side) => sum + knowledge.claimConfidence(side).score + (side.kind === 'decision' ? 1 : 0), 0);
  // Named after each side's first claim, so that new support for a side does not outdate a tick.
  const anchor = (side: Claim): string => knowledge.standing(side).group.at(-1)?.id ?? side.id;
  return disputesAmong(knowledge, claims)
    .map((sides) => ({
      id: itemId(...sides.map(anchor).sort()),
      kind: 'dispute' as const,
      sides: sides.toSorted((a, b) => compareText(a.date ?? '', b.date ?? '')),
    }))
    .sort((a, b) => weight(b.sides) - weight(a.sides) || compareText(a.id, b.id));
}

function joinItems(knowledge: Knowledge, claims: Claim[]): ReviewItem[] {
  const edges = new Set(claims.flatMap((claim) => knowledge.cluster(claim).edges));
  const isSettled = ({ kind, from, to }: Edge): boolean => {
    const cluster = knowledge.cluster(from);
    const sets = connected(cluster.claims, cluster.edges, kind === 'maybe_same' ? ['same'] : ['same', 'series']);
    return sets.get(from) === sets.get(to);
  };
  return [...edges]
    .filter(
      ({ kind, from, to }) =>
        kind.startsWith('maybe_') && [from, to].every((claim) => knowledge.standing(claim).state !== 'retracted'),
    )
    .filter((edge) => !isSettled(edge))
    .map((edge) => ({ id: itemId(edge.kind, edge.from.id, edge.to.id), kind: 'join', edge }));
}

function mergeItems(knowledge: Knowledge): ReviewItem[] {
  return knowledge.pages(KEYS.flag('doubled')).flatMap((page) =>
    page.list('maybe_same').flatMap((name): ReviewItem[] => {
      const other = knowledge.note(knowledge.resolve(linkTarget(name), page.path)?.path);
      if (!other || other === page || ![page, other].every((note) => knowledge.isShown(note))) return [];
      const [from, into] = page.list('sources').length > other.list('sources').length ? [other, page] : [page, other];
      return [{ id: itemId(...[page.slug, other.slug].sort()), kind: 'merge', from, into }];
    }),
  );
}

function missingItems(knowledge: Knowledge): ReviewItem[] {
  const citing = new Map<string, string[]>();
  for (const page of knowledge.library.lookup(KEYS.flag('view'))) {
    for (const target of knowledge.missingSources(page)) remembered(citing, target, () => []).push(page.path);
  }
  for (const raw of knowledge.library.list('raw')) {
    const target = awaitedPage(knowledge, raw);
    if (target && !citing.has(target) && !knowledge.isConfidential(raw)) citing.set(target, []);
  }
  return [...citing]
    .sort(([a], [b]) => compareText(a, b))
    .map(([target, pages]) => ({ id: itemId(target), kind: 'missing', target, pages: pages.sort() }));
}

/** The open items, grouped by kind and the most important first. They are derived, so none can be lost. */
export function reviewItems(knowledge: Knowledge): ReviewItem[] {
  const claims = knowledge
    .pages(KEYS.flag('contested'))
    .flatMap((page) => page.claims.filter((claim) => claim.ties.length > 0));
  const tied = [...new Set(claims.flatMap((claim) => knowledge.cluster(claim).claims))];
  const items = [
    ...disputeItems(knowledge, tied),
    ...joinItems(knowledge, tied),
    ...mergeItems(knowledge),
    ...missingItems(knowledge),
  ];
  return [...new Map(items.map((item) => [item.id, item])).values()];
}
