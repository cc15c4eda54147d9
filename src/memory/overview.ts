import { linksIn } from '../markdown/links.js';
import { isEdited } from '../markdown/regions.js';
import { type Claim, citationsIn } from './claims.js';
import type { Knowledge } from './knowledge.js';
import type { Note } from './note.js';

/** How many claims a page's computed region shows. */
export function listedClaimCount(page: Note): number {
  return page.region('claims')?.content.match(/^(?:[-*] claim:: |> [-*] ).*#\^/gm)?.length ?? 0;
}

/**
 * The words in an overview's marker: how many claims it was written from, and the state of those cited claims that
 * were not simply current, so that we can tell later whether anything changed.
 */
export function overviewNote(knowledge: Knowledge, page: Note, cited: Claim[]): string {
  const states = [...new Set(cited)]
    .filter((claim) => knowledge.standing(claim).state !== 'current')
    .map((claim) => `${claim.id}=${knowledge.standing(claim).state}`);
  return [`claims=${listedClaimCount(page)}`, ...states].join(' ');
}

/** Whether a claim that an overview rests on stands otherwise than when it was written. */
export function isOverviewOutdated(knowledge: Knowledge, page: Note): boolean {
  const overview = page.region('overview');
  if (!overview?.content) return false;
  const cited = citationsIn(overview.content).map((citation) => knowledge.cited(citation, page));
  // A saved answer cites prose by its page.
  const quoted = page.region('claims')
    ? []
    : linksIn(overview.content).map((link) => knowledge.resolve(link.target, page.path));
  if (quoted.some((other) => other?.stale || other?.retracted)) return true;
  // Prose that was adopted cites nothing, and rests on the claims of its own page.
  return (cited.length > 0 ? cited : page.claims).some((claim) => {
    const written = overview.note
      .split(' ')
      .find((word) => word.startsWith(`${claim?.id}=`))
      ?.split('=')[1];
    return !claim || knowledge.standing(claim).state !== (written ?? 'current');
  });
}

/** An overview is due with enough sources, and again when its claims have doubled or one that it cites has fallen. */
export function needsOverview(page: Note, sources: number): boolean {
  if (!page.region('claims') || page.type === 'fact' || page.tier !== 'L3' || page.isStale) return false;
  const count = listedClaimCount(page);
  const overview = page.region('overview');
  if (!overview) return count > 0 && page.list('sources').length >= sources;
  if (count === 0 || isEdited(overview)) return false;
  const explained = Number(/claims=(\d+)/.exec(overview.note)?.[1] ?? count);
  return page.region('notice') !== undefined || count >= Math.max(1, explained) * 2;
}
