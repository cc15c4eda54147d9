import { WikiError } from '../errors.js';
import { entryEnd } from '../markdown/entries.js';
import { escapeText, wikilink } from '../markdown/inline.js';
import { insertBelow, removeLines } from '../markdown/splice.js';
import { claimTarget } from '../memory/citing.js';
import { type Claim, newClaimId, type TieKind } from '../memory/claims.js';
import { KEYS } from '../memory/library.js';
import { linkTarget, type Note } from '../memory/note.js';
import type { Edge } from '../memory/standing.js';
import type { Draft } from './draft.js';
import { ClaimEdits, entryLines, type FieldPair, removeFields } from './record-edit.js';

/** Records that one claim stands to another in some way. */
export function tie(draft: Draft, edits: ClaimEdits, from: Claim, kind: TieKind, to: Claim): void {
  edits.identify(to);
  edits.add(from, [kind, wikilink(claimTarget(draft.knowledge, to))]);
}

export function markClaim(draft: Draft, claim: Claim, mark: 'retracted' | 'done'): void {
  const edits = new ClaimEdits();
  if (claim.field(mark) === undefined) edits.add(claim, [mark, draft.today]);
  edits.writeTo(draft);
}

/** Retracts a claim and puts the person's wording beside it, with the same quotes, topics and place in a series. */
export function correctClaim(draft: Draft, claim: Claim, text: string): string {
  const { knowledge } = draft;
  const id = newClaimId(claim.id, text);
  const link = wikilink(claimTarget(knowledge, claim));
  const { state, predecessors } = knowledge.standing(claim);
  const isInSeries = predecessors.length > 0 || state === 'replaced';
  const kept = claim.entry.fields.filter(({ key }) => /^(?:quote|about|kind|holder|reason|due|done)$/.test(key));
  const fields: FieldPair[] = [
    ...kept.map(({ key, value }): FieldPair => [key, value]),
    ['corrects', link],
    ['series', isInSeries ? link : undefined],
    ['added', draft.moment(claim.note.value('matched'))],
  ];
  const edits = new ClaimEdits();
  edits.add(claim, ['retracted', draft.today]);
  edits.splice(claim.note, insertBelow(entryEnd(claim.entry), entryLines('claim', escapeText(text), id, fields)));
  edits.writeTo(draft);
  return `${claim.note.slug}#^${id}`;
}

/** Rules for one claim against others, and against every claim that says what they do. */
export function overrule(draft: Draft, winner: Claim, losers: Claim[]): void {
  const { knowledge } = draft;
  const edits = new ClaimEdits();
  const winning = knowledge.standing(winner).group;
  for (const member of winning) edits.splice(member.note, ...removeFields(member.note, member.entry, ['overruled_by']));
  for (const member of new Set(losers.flatMap((loser) => knowledge.standing(loser).group))) {
    if (winning.includes(member))
      throw new WikiError(
        'bad-input',
        `${member.ref} and ${winner.ref} say the same, so neither can replace the other.`,
        'Use `retract` or `correct`.',
      );
    tie(draft, edits, member, 'overruled_by', winner);
    if (member.field('ruled') === undefined) edits.add(member, ['ruled', draft.today]);
  }
  edits.writeTo(draft);
}

/** Rules that disputed claims can all be true. */
export function reconcile(draft: Draft, sides: Claim[]): void {
  const edits = new ClaimEdits();
  for (const [index, side] of sides.entries())
    for (const other of sides.slice(0, index)) tie(draft, edits, side, 'compatible', other);
  edits.writeTo(draft);
}

/** Accepts or rejects a verdict that waited for review. */
export function settleJoin(draft: Draft, { kind, from, to }: Edge, isAccepted: boolean): void {
  const edits = new ClaimEdits();
  for (const field of from.entry.fields) {
    if (field.key === kind && field.value.includes(`#^${to.id}`))
      edits.splice(from.note, removeLines(from.note.text, field.block));
  }
  edits.add(from, [
    isAccepted ? kind.replace('maybe_', '') : 'distinct_from',
    wikilink(claimTarget(draft.knowledge, to)),
  ]);
  edits.writeTo(draft);
}

/** A page's list of links with one more, unless it has that one. */
export function withLink(draft: Draft, page: Note, key: string, other: Note): string[] {
  const isListed = page
    .list(key)
    .some((name) => draft.knowledge.resolve(linkTarget(name), page.path)?.path === other.path);
  return isListed ? page.list(key) : [...page.list(key), wikilink(draft.knowledge.linkTo(other))];
}

export function supersedePage(draft: Draft, old: Note, successor: Note): void {
  const single = (links: string[]): string | string[] => (links.length === 1 ? (links[0] as string) : links);
  draft.setProperties(old.path, {
    status: 'stale',
    superseded_by: single(withLink(draft, old, 'superseded_by', successor)),
    updated: draft.today,
  });
  draft.setProperties(successor.path, {
    supersedes: single(withLink(draft, successor, 'supersedes', old)),
    updated: draft.today,
  });
}

/** Writes down the actions whose box a person ticked in the source. Returns how many. */
export function recordTickedActions(draft: Draft): number {
  const { knowledge } = draft;
  const edits = new ClaimEdits();
  const ticked = knowledge
    .pages(KEYS.flag('open'))
    .flatMap((page) => page.claims)
    .filter((claim) => !claim.isDone && knowledge.isTickedInSource(claim));
  for (const claim of ticked) edits.add(claim, ['done', draft.today]);
  edits.writeTo(draft);
  return ticked.length;
}
