import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { compareText, isConflictCopy, nameKey, tierOf } from '../memory/names.js';
import { linkTarget, type Note } from '../memory/note.js';
import { remembered } from '../remembered.js';
import { similarity, termsOf } from '../search/terms.js';

/** The forms by which a thing is compared. Two things are as alike as the closest of their forms. */
export type Forms = Set<string>[];

export interface Lookalikes<Thing> {
  a: Thing;
  b: Thing;
  /** From 0 to 1. */
  likeness: number;
}

/** A term that more things than this share tells nothing, and skipping it keeps the search linear. */
const MOST_SHARERS = 12;
const PARTNERS = 2;

/** One form that is the same for a name in any spacing, and one for its words in any order and number. */
export function spellingsOf(name: string): Forms {
  const squashed = nameKey(name).replaceAll(' ', '');
  const words = nameKey(name)
    .split(' ')
    .map((word) => (/^[a-z]+$/.test(word) && termsOf(word).join('')) || word);
  return squashed ? [new Set([`=${squashed}`]), new Set([`=${words.sort().join(' ')}`])] : [];
}

/** Also the looser forms, which only a judge should act on: shared words, a shared start, initials. */
export function resemblancesOf(name: string): Forms {
  const bare = name.replace(/\s*\([^()]*\)/g, '');
  const words = nameKey(bare).split(' ');
  const initials = words.length > 1 ? words.filter((word) => termsOf(word).length > 0).map((word) => word[0]) : [];
  const abbreviations = [initials.length > 2 ? initials.join('') : '', /\((\p{Lu}{2,8})\)/u.exec(name)?.[1] ?? ''];
  return [
    ...spellingsOf(name),
    new Set(termsOf(bare)),
    ...(words.length === 1 && /^\p{L}{6}/u.test(bare) ? [new Set([`^${nameKey(bare).slice(0, 6)}`])] : []),
    ...abbreviations.filter(Boolean).map((short) => new Set([`=${short.toLowerCase()}`])),
  ];
}

/** Pairs each thing with the few that are most like it, in the order of `things`. */
export function lookalikes<Thing>(
  things: Thing[],
  formsOf: (thing: Thing) => Forms,
  least: number,
): Lookalikes<Thing>[] {
  const forms = things.map(formsOf);
  const holders = new Map<string, { at: number; form: Set<string> }[]>();
  for (const [at, own] of forms.entries()) {
    for (const form of own) {
      for (const term of form) {
        const sharing = remembered(holders, term, () => []);
        if (sharing.at(-1)?.at !== at) sharing.push({ at, form });
      }
    }
  }
  const pairs = new Map<number, Lookalikes<Thing>>();
  for (const [at, own] of forms.entries()) {
    const scores = new Map<number, number>();
    for (const form of own) {
      for (const term of form) {
        const sharing = holders.get(term) ?? [];
        for (const other of sharing.length > MOST_SHARERS ? [] : sharing) {
          if (other.at !== at) scores.set(other.at, Math.max(scores.get(other.at) ?? 0, similarity(form, other.form)));
        }
      }
    }
    const closest = [...scores].filter(([, score]) => score >= least).sort((x, y) => y[1] - x[1] || x[0] - y[0]);
    for (const [other, likeness] of closest.slice(0, PARTNERS)) {
      const [first, second] = [Math.min(at, other), Math.max(at, other)];
      pairs.set(first * things.length + second, { a: things[first] as Thing, b: things[second] as Thing, likeness });
    }
  }
  return [...pairs].sort(([x], [y]) => x - y).map(([, pair]) => pair);
}

/** The shared, current pages of a tier that could be one with another, in path order. A fact or a saved answer is no topic. */
export function mergeablePages(knowledge: Knowledge, tier: 'L3' | 'L4'): FileInfo[] {
  return knowledge.library
    .list('page')
    .filter((page) => tierOf(page.type) === tier && page.type !== 'fact' && page.type !== 'synthesis')
    .filter((page) => !page.stale && !page.problem && !page.confidential && !isConflictCopy(page.path))
    .sort((a, b) => compareText(a.path, b.path));
}

export function namesOf(page: FileInfo): string[] {
  return [page.title, ...(page.aliases ?? [])];
}

/** What a judge or a person has said of two pages, on either of them. */
export function verdictOn(knowledge: Knowledge, a: Note, b: Note): 'maybe_same' | 'distinct_from' | undefined {
  const names = (page: Note, key: string, other: Note): boolean =>
    page.list(key).some((entry) => knowledge.resolve(linkTarget(entry), page.path)?.path === other.path);
  return (['distinct_from', 'maybe_same'] as const).find((key) => names(a, key, b) || names(b, key, a));
}
