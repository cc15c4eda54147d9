import { plainText } from '../../markdown/inline.js';
import type { Knowledge } from '../../memory/knowledge.js';
import type { FileInfo } from '../../memory/library.js';
import { tierOf } from '../../memory/names.js';
import { remembered } from '../../remembered.js';
import { termsOf, wordsOf } from '../../search/terms.js';
import { isMappable } from './map-page.js';

/** Something that pages can have in common. */
export interface Trait {
  kind: 'page' | 'source' | 'tag' | 'word';
  weight: number;
  /** How a map's name would say it. A word that is not known to be a noun has none. */
  label: string | undefined;
  isPerson?: boolean;
}

/** By a key that is the same on every page that has the trait. A page's key is its path. */
export type Traits = Map<string, Trait>;

const WEIGHTS = { self: 3, link: 2, source: 2, tag: 2, titleWord: 1.5, leadWord: 0.8, bodyWord: 0.5 };
const PEOPLE = /^(?:people|persons?|authors?|인물|사람)$/i;
const MOST_LINKS = 30;
const BODY_CHARACTERS = 1500;

/** Words that any subject uses, and tags that only say what sort of page it is. */
const EMPTY_WORDS = new Set(
  `after all author because before between call called concept each entity fact first how just last like made make many more most
   much must new no not note now one only other out over page part procedure project same see since some source still thing thread three
   through topic two under up use used uses using very way well without work
   가장 가지 각각 같은 개념 경우 그는 기타 다른 다음 당시 대부분 동안 두 때문 또한 매우 모두 모든 사용 사이 여러 위해 위한 의미 의해 이름 이상 이후
   일반적 일부 자신 정도 중 중요 처음 최초 통해 포함 하나 함께 현재`
    .trim()
    .split(/\s+/),
);

/** The index holds a Korean word as its pairs of syllables, which spell the word without its ending. */
function bareKorean(pairs: string[]): string {
  return pairs.map((pair, index) => (index === 0 ? pair : pair.slice(1))).join('');
}

interface TellingWord {
  key: string;
  /** The form that a name would use. */
  word: string;
  isNoun: boolean;
}

function readWord(written: string): TellingWord | undefined {
  const terms = termsOf(written);
  const isKorean = /^[가-힣]+$/.test(written);
  const word = isKorean ? bareKorean(terms) : written.replace(/(?<=[^가-힣])[가-힣]+$/, '');
  if (!terms[0] || word.length < 2 || /^\d/.test(word) || EMPTY_WORDS.has(word.toLowerCase())) return undefined;
  if (isKorean && /[다며고서는은던면여어져]$|^[있없되하]./.test(word)) return undefined;
  const isNoun = isKorean && /^(?:[이가을를의와과]|이다|에서|으?로)$/.test(written.slice(word.length));
  return { key: `word:${isKorean ? word : terms[0]}`, word, isNoun };
}

const REMEMBERED_WORDS = 200_000;
/** Pages share the keys of their words, which would otherwise be most of the memory that drawing maps takes. */
const knownWords = new Map<string, TellingWord | undefined>();

/** The words of a text that can tell one subject from another, by key. */
export function tellingWords(text: string): Map<string, TellingWord> {
  if (knownWords.size > REMEMBERED_WORDS) knownWords.clear();
  const found = new Map<string, TellingWord>();
  for (const written of wordsOf(text)) {
    const telling = remembered(knownWords, written, () => readWord(written));
    if (telling && !found.get(telling.key)?.isNoun) found.set(telling.key, telling);
  }
  return found;
}

function addWords(traits: Traits, text: string, weight: number): void {
  const nameless: Trait = { kind: 'word', weight, label: undefined };
  for (const { key, word, isNoun } of tellingWords(text).values()) {
    const names = weight === WEIGHTS.titleWord || (isNoun && weight === WEIGHTS.leadWord);
    if (!traits.has(key)) traits.set(key, names ? { kind: 'word', weight, label: word } : nameless);
  }
}

function pageTrait(page: FileInfo, weight: number): Trait {
  const isPerson = [page.type, ...(page.tags ?? []), ...page.path.split('/')].some((word) => PEOPLE.test(word));
  return { kind: 'page', weight, label: page.title, isPerson };
}

/** What the index knows of a page without opening it. */
export function listedTraits(page: FileInfo): Traits {
  const traits: Traits = new Map([[page.path, pageTrait(page, WEIGHTS.self)]]);
  for (const tag of page.tags ?? []) {
    if (!EMPTY_WORDS.has(tag) && tag !== page.type)
      traits.set(`tag:${tag}`, { kind: 'tag', weight: WEIGHTS.tag, label: tag.replace(/[-_/]+/g, ' ') });
  }
  addWords(traits, page.title, WEIGHTS.titleWord);
  addWords(traits, page.description ?? '', WEIGHTS.leadWord);
  return traits;
}

/** A page's words and tags, the topics that it links to, and the sources that it cites. */
export function traitsOf(knowledge: Knowledge, page: FileInfo): Traits {
  const traits = listedTraits(page);
  const note = knowledge.note(page.path);
  if (!note) return traits;
  for (const target of [...new Set(note.links.map((link) => link.target))].slice(0, MOST_LINKS)) {
    const linked = knowledge.resolve(target, page.path);
    if (!linked || traits.has(linked.path) || knowledge.isConfidential(linked)) continue;
    if (isMappable(knowledge, linked)) traits.set(linked.path, pageTrait(linked, WEIGHTS.link));
    else if (tierOf(linked.type) === 'L2')
      traits.set(linked.path, {
        kind: 'source',
        weight: WEIGHTS.source,
        label: linked.date ? undefined : linked.title,
      });
  }
  const prose = note.body
    .slice(0, BODY_CHARACTERS)
    .replace(/^(?:#|<!--).*| \((?:\[\[|sources:).*|\w+ ?::|\[\[[^\]]*$/gm, '');
  addWords(traits, plainText(prose), WEIGHTS.bodyWord);
  return traits;
}

/** The traits of several pages as one, for comparing and not for naming. */
export function mergedTraits(members: Traits[]): Traits {
  const merged: Traits = new Map();
  for (const traits of members) {
    for (const [key, { kind, weight }] of traits) {
      const sum = merged.get(key);
      if (sum) sum.weight += weight;
      else merged.set(key, { kind, weight, label: undefined });
    }
  }
  // Pages from one source repeat each other, so repetition counts for less and less.
  for (const trait of merged.values()) trait.weight = Math.sqrt(trait.weight);
  return merged;
}
