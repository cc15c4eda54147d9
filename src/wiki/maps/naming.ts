import { tally } from '../../counting.js';
import { shorten } from '../../markdown/inline.js';
import { compareText, nameKey } from '../../memory/names.js';
import type { Language } from '../../memory/words.js';
import { remembered } from '../../remembered.js';
import { type Trait, type Traits, tellingWords } from './traits.js';

interface Candidate {
  label: string;
  kind: Trait['kind'];
  isPerson?: boolean;
  /** The positions of the members that have it. */
  holders: number[];
  /** The share of all who have it that are in this group. */
  share: number;
}

/** A person chose a tag to say what a page is about, whereas a lone word may be an accident. */
const PREFERENCE: Record<Trait['kind'], number> = { tag: 1.3, page: 1, source: 0.9, word: 0.9 };
const LABEL_LENGTH = 32;
const NAME_LENGTH = 56;
const SPELLING_CHARACTERS = 2000;
/** Two labels make a name where they stand for this share of the pages. Otherwise it takes a third. */
const ENOUGH_COVERED = 0.6;
const AND: Record<Language, string> = { en: ' and ', ko: ', ' };
const AND_RELATED: Record<Language, string> = { en: ' and related', ko: ' 관련' };

/** How many pages have each trait. */
export function countTraits(pages: Traits[]): Map<string, number> {
  function* keys(): Generator<string> {
    for (const traits of pages) yield* traits.keys();
  }
  return tally(keys());
}

/** A tag with its abbreviations and names as the pages' titles write them: "graphrag" as "GraphRAG". */
function spelt(tag: string, titles: string): string {
  const written = titles.slice(0, SPELLING_CHARACTERS).match(/\b\w+[A-Z]\w*/g) ?? [];
  return tag.replace(/\w+/g, (word) => written.find((other) => other.toLowerCase() === word) ?? word);
}

function candidatesOf(members: Traits[], around: Map<string, number>): Candidate[] {
  const own = new Set(members.map((traits) => traits.keys().next().value));
  const titles = members.map((traits) => traits.values().next().value?.label).join(' ');
  const found = new Map<
    string,
    { kind: Trait['kind']; label?: string; isPerson?: boolean; holders: number[]; weak: number }
  >();
  for (const [index, traits] of members.entries()) {
    for (const [key, { kind, label, isPerson }] of traits) {
      const entry = remembered(found, key, () => ({ kind, isPerson, holders: [], weak: 0 }));
      entry.label ??= label;
      if (label) entry.holders.push(index);
      else entry.weak++;
    }
  }
  return [...found].flatMap(([key, { kind, label, isPerson, holders, weak }]) => {
    if (!label || (kind === 'page' ? !own.has(key) : holders.length < 2)) return [];
    const inside = holders.length + weak;
    return [
      {
        label: kind === 'tag' ? spelt(label, titles) : label,
        kind,
        isPerson,
        holders,
        share: inside / Math.max(inside, around.get(key) ?? 0),
      },
    ];
  });
}

function capitalised({ label, kind }: Candidate): string {
  const short = shorten(label.replace(/(?<=...)(?: \(.*\)$|: .*| [—–] .*)/, ''), LABEL_LENGTH);
  return kind === 'page' || /^\S*\p{Lu}/u.test(short) ? short : short.replace(/^./, (first) => first.toUpperCase());
}

/**
 * Names a group after what most of its pages have and the pages `around` it lack: a tag, a word of their titles, a
 * source, or the page that the others link to. No map gets just the name of a topic, which would hide the topic.
 */
export function nameOf(members: Traits[], around: Map<string, number>, language: Language, above = ''): string {
  const covered = new Set<number>();
  const labels: string[] = [];
  const inherited = above.split(/, | and /).map(nameKey);
  const merit = ({ label, kind, isPerson, holders, share }: Candidate): number => {
    const reach = holders.reduce((sum, holder) => sum + (covered.has(holder) ? 0.3 : 1), 0);
    const isAwkward = isPerson || label.length > LABEL_LENGTH || inherited.includes(nameKey(label));
    return reach * share * PREFERENCE[kind] * (isAwkward ? 0.3 : 1);
  };
  let candidates = candidatesOf(members, around);
  while (labels.length < 2 || (labels.length < 3 && covered.size < members.length * ENOUGH_COVERED)) {
    const [best] = candidates
      .map((candidate) => ({ candidate, merit: merit(candidate) }))
      .sort((a, b) => b.merit - a.merit || compareText(a.candidate.label, b.candidate.label));
    if (!best) break;
    const label = capitalised(best.candidate);
    if (labels.length >= 2 && [...labels, label].join(', ').length > NAME_LENGTH) break;
    labels.push(label);
    for (const holder of best.candidate.holders) covered.add(holder);
    const said = [...tellingWords(label).keys()];
    const repeats = (other: Candidate): boolean => {
      const words = tellingWords(other.label);
      return nameKey(other.label) === nameKey(best.candidate.label) || said.some((key) => words.has(key));
    };
    candidates = candidates.filter((other) => !repeats(other));
  }
  if (labels.length === 1) return `${labels[0]}${AND_RELATED[language]}`;
  return labels.join(labels.length === 2 ? AND[language] : ', ');
}

/** The name of an alphabetical run of pages that have nothing else in common. */
export function rangeName(titles: string[]): string {
  return [titles[0], titles.at(-1)].map((title) => shorten(title?.split(/, | – /)[0] ?? '', LABEL_LENGTH)).join(' – ');
}
