import { isEdited } from '../markdown/regions.js';
import type { Note } from './note.js';

/** How many claims a page's computed region shows. */
export function listedClaimCount(page: Note): number {
  return page.region('claims')?.content.match(/^(?:[-*] claim:: |> [-*] ).*#\^/gm)?.length ?? 0;
}

/** The words in an overview's marker, by which we know later how much it was written from. */
export function overviewNote(page: Note): string {
  return `claims=${listedClaimCount(page)}`;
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
