import { wikilink } from '../markdown/inline.js';
import { claimTarget } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import { KEYS } from '../memory/library.js';
import { compareText, nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { hasMet } from './arrivals.js';
import type { Draft } from './draft.js';
import { ClaimEdits } from './record-edit.js';

/** A statement this long names its own subject. A shorter one must share a topic with its twin. */
const SELF_CONTAINED_LENGTH = 60;

/** Case, spacing and a closing stop never change a meaning. Signs, decimal points and question marks can. */
function wording(claim: Claim): string {
  return claim.text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.。]$|(?<!\d)\s+|\s+(?!\d)|,(?!\d)|["'“”‘’]/g, '');
}

/** Whether `a` is among the earlier claims that `b` is to be compared with. */
export function arrivedBefore(a: Claim, b: Claim): boolean {
  return (compareText(a.arrived, b.arrived) || compareText(a.note.slug, b.note.slug)) < 0 && !hasMet(b, a);
}

/** Whether two claims are the same without any judgement. The same action may well be asked for twice. */
export function areTwins(a: Claim, b: Claim): boolean {
  if (a.kind !== b.kind || a.kind === 'action' || a.holder !== b.holder || wording(a) !== wording(b)) return false;
  const topics = new Set(a.about.map((ref) => nameKey(ref.name)));
  const hasNoTopics = topics.size === 0 && b.about.length === 0;
  return hasNoTopics || a.text.length >= SELF_CONTAINED_LENGTH || b.about.some((ref) => topics.has(nameKey(ref.name)));
}

/** Joins a page's claims to earlier ones in the very same words. Returns how many it joined. */
export function joinTwins(draft: Draft, path: string): number {
  const { knowledge } = draft;
  const page = knowledge.note(path) as Note;
  const edits = new ClaimEdits();
  let joined = 0;
  for (const claim of knowledge.isShown(page) ? page.claims : []) {
    if (claim.editedAway !== undefined || claim.ties.some((tie) => tie.kind === 'same')) continue;
    const isTwin = (other: Claim): boolean =>
      other.editedAway === undefined && arrivedBefore(other, claim) && areTwins(claim, other);
    for (const file of draft.lookup(KEYS.wording(claim.text))) {
      const other = file.path === path ? undefined : knowledge.note(file.path);
      const twin = other && knowledge.isShown(other) ? other.claims.find(isTwin) : undefined;
      if (!twin) continue;
      edits.identify(twin);
      edits.add(claim, ['same', wikilink(claimTarget(knowledge, twin))]);
      joined++;
      break;
    }
  }
  edits.writeTo(draft);
  return joined;
}

/** `joinTwins` for every page that waits to be compared. The index tells which of them repeat any wording. */
export function joinAllTwins(draft: Draft): number {
  const repeating = draft.reader.index.sharing('wording');
  const pages = draft.lookup(KEYS.flag('unmatched')).filter(({ path }) => repeating.has(path));
  return pages.reduce((sum, { path }) => sum + joinTwins(draft, path), 0);
}
