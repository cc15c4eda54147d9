import { MOST_WORDS, NOT_A_NOUN } from './names.js';
import { CALENDAR_WORDS, NAME_JOINERS, VERBS } from './vocabulary.js';
import { bare, HANGUL, isCapitalised, isFunctionWord, isUnspaced, type Word, wordsOf } from './words.js';

/** What a sentence starts by naming. */
export interface Subject {
  name: string;
  /** What stands in brackets after the name. */
  gloss: string;
  /** The sentence goes on to say what the thing is. */
  defines: boolean;
}

export interface Phrase {
  name: string;
  /** It is written as a name, and not merely as nouns in a row. */
  proper: boolean;
  alias?: string;
}

const GLOSS = /^['"’”》〉」]? ?[(（]((?:[^()（）]|\([^()]*\)){0,200})[)）]/;
const DEFINES =
  /^(?:,[^.]{1,120}?,)? (?:(?:is|are|was|were) (?:an?|one of|any|defined as|the(?! (?:same|only|next|best|reason|problem)))\s|(?:refers? to|means|stands for|denotes) )|^ — (?:это|[а-я])/;
const KOREAN_SUBJECT =
  /^[《〈'"‘“]?((?:[^\s(),]{1,20} ){0,4}?[^\s(),]{1,20}?)['"’”》〉]?(?: ?\(((?:[^()]|\([^()]*\)){0,200})\))?['"’”》〉]?(이란|란|은|는|이|가|의),? /;
const KOREAN_DEFINES =
  /(?:(?<![것때문예정뿐중편])(?:이다|입니다)|[가어자제체시류구기사나리스수회도재지소]다|(?:말|의미|뜻)(?:한다|합니다)|가리킨다|일컫는다|이른다)\.?$/;
const UNSPACED_SUBJECT = /^([^、，。（(はが是]{2,20}?)(?:[（(]([^）)]{0,100})[）)])?(とは|は|是)/;
const SUBJECT_WORDS = 4;

function koreanSubject(sentence: string): Subject | undefined {
  const [, name, gloss = '', particle = ''] = KOREAN_SUBJECT.exec(sentence) ?? [];
  if (!name) return undefined;
  const words = wordsOf(name);
  const last = `${words.at(-1)?.text}${particle}`;
  const isVerb =
    !gloss &&
    /(?:[하되있없않받에로와과서리지오가]는|[많작높낮같좋않받]은|[기부터]는|같이|없이|[었았였했].?.)$/.test(last) &&
    !/[아스시리지]는$/.test(last);
  const hasClause = words
    .slice(0, -1)
    .some((word) => NOT_A_NOUN.test(word.text) || isFunctionWord(word) || /^\d+[년월일]|.[와과로]$/.test(word.text));
  if (isVerb || (!gloss && NOT_A_NOUN.test(name)) || hasClause) return undefined;
  const topical = /[란은는]$/.test(particle);
  const measures = /\d[^\s]{0,4}(?:이다|입니다)\.?$/.test(sentence);
  return { name, gloss, defines: topical && !measures && KOREAN_DEFINES.test(sentence) };
}

function englishSubject(sentence: string, words: Word[]): Subject | undefined {
  const from = /^(?:the|an?|our)$/.test(words[0]?.lower ?? '') ? 1 : 0;
  const first = words[from];
  if (!first || isFunctionWord(first)) return undefined;
  for (let at = from; at < from + MOST_WORDS; at++) {
    const [word, next] = [words[at], words[at + 1]];
    if (!word || !next) break;
    const owns = /['’]s$/.test(word.text) && !isCapitalised(next.text);
    const verb = VERBS.has(next.text) || /^\p{Ll}{2,}[^e]ed$|^(?:also|now|still|usually|often|only)$/u.test(next.text);
    const rest = sentence.slice(word.end);
    const gloss = GLOSS.exec(rest);
    const defines = DEFINES.test(rest.slice(gloss?.[0].length ?? 0).replace(/^["”]/, ''));
    const name = sentence.slice(first.start, owns ? word.end - 2 : word.end);
    if (owns || defines || gloss || (verb && rest.startsWith(' '))) {
      const tooLong = at - from >= SUBJECT_WORDS && !isCapitalised(word.text);
      return tooLong ? undefined : { name, gloss: gloss?.[1] ?? '', defines: defines && !owns };
    }
    const initial = /^\p{Lu}$/u.test(word.text) && rest.startsWith('. ');
    const inName = isCapitalised(word.text) && NAME_JOINERS.has(next.text) && isCapitalised(words[at + 2]?.text ?? '');
    if ((!next.joined && !initial) || (isFunctionWord(next) && !inName)) break;
  }
  return undefined;
}

export function subjectOf(sentence: string, words: Word[]): Subject | undefined {
  if (isUnspaced(sentence)) {
    const [, name, gloss = '', marker] = UNSPACED_SUBJECT.exec(sentence) ?? [];
    return name ? { name, gloss, defines: marker !== 'は' || /(?:である|です|のこと)。$/.test(sentence) } : undefined;
  }
  return /[가-힣][.!]?$|[가-힣][은는이가] /.test(sentence) ? koreanSubject(sentence) : englishSubject(sentence, words);
}

/** The other name in a gloss such as "(MLB)" or "(영어: machine learning, 1959년~)". */
export function aliasIn(name: string, gloss: string): string | undefined {
  const alias = (gloss.split(/[,;，、]/)[0] ?? '').replace(/^[가-힣]+어: ?/, '').trim();
  const isShortForm = (short: string, long: string): boolean =>
    /^[A-Z][A-Za-z0-9&]{0,6}[A-Z]s?$/.test(short) && short[0] === long[0]?.toUpperCase() && long.length > short.length;
  const translates = /^[^A-Za-z]+$/.test(name) && /^[A-Za-z][A-Za-z .'-]+$/.test(alias);
  return translates || isShortForm(alias, name) || isShortForm(name, alias) ? alias : undefined;
}

/** Runs of capitalised words. One that only opens the sentence is not known to be a name. */
function capitalisedPhrases(sentence: string, words: Word[]): Phrase[] {
  const phrases: Phrase[] = [];
  const fits = (word: Word): boolean =>
    isCapitalised(word.text) && !isFunctionWord(word) && !CALENDAR_WORDS.has(word.lower);
  for (let at = 0; at < words.length; at++) {
    const first = words[at];
    if (!first || !fits(first) || sentence[first.start - 1] === '`') continue;
    const opens = at === 0 || /[:"“—] ?$/.test(sentence.slice(Math.max(0, first.start - 2), first.start));
    let last = first;
    while (!HANGUL.test(last.text)) {
      const [next, after] = [words[at + 1], words[at + 2]];
      const initial = last.text.length === 1 && sentence[last.end] === '.';
      if (
        next &&
        (next.joined || initial) &&
        (fits(next) ||
          (/^(?:I|\d{1,2}(?:\.\d)?)$/.test(next.text) && sentence[last.end] === '-') ||
          (next.text === 'I' && last.text === 'War'))
      )
        at += 1;
      else if (next?.joined && NAME_JOINERS.has(next.text) && after?.joined && fits(after)) at += 2;
      else break;
      last = words[at] ?? last;
    }
    const name = sentence.slice(first.start, last.start) + bare(last.text).replace(/[가-힣]+$/, '');
    const alias = aliasIn(name, GLOSS.exec(sentence.slice(last.end))?.[1] ?? '');
    const glosses = /[가-힣]\($/.test(sentence.slice(Math.max(0, first.start - 2), first.start));
    if (sentence[last.end] === '-' || glosses) continue;
    phrases.push({ name, alias, proper: !opens || last !== first || /.\p{Lu}/u.test(name) || HANGUL.test(last.text) });
  }
  return phrases;
}

/** Pairs of plain words after an article, as in "the remote control", and a word before an acronym. */
function englishNounPhrases(sentence: string, words: Word[]): Phrase[] {
  const isPlain = (word: Word | undefined): word is Word =>
    !!word?.joined &&
    /^[A-Za-z]{3,}(?:['’]s)?$/.test(word.text) &&
    !isFunctionWord(word) &&
    !VERBS.has(word.text) &&
    !/(?:ed|ly)$/.test(word.text);
  return words.flatMap((word, at) => {
    const [first, second] = [words[at + 1], words[at + 2]];
    if (!/^(?:the|an?|our)$/.test(word.lower) || !isPlain(first) || !isPlain(second)) return [];
    if (isCapitalised(first.text) || /['’]/.test(first.text) || sentence[first.end] === '-') return [];
    return [{ name: `${first.text} ${bare(second.text)}`, proper: /^[A-Z]{2}/.test(second.text) }];
  });
}

/** Nouns known by their particle or their gloss, with the noun before them if there is one. */
function koreanNounPhrases(sentence: string, words: Word[]): Phrase[] {
  return words.flatMap((word, at) => {
    if (!HANGUL.test(word.text) || /^\d/.test(word.text)) return [];
    const alias = aliasIn(word.text, GLOSS.exec(sentence.slice(word.end))?.[1] ?? '');
    const noun = alias ? word.text : bare(word.text).replace(/들$/, '');
    if (
      !alias &&
      (noun === word.text ||
        noun.length < 2 ||
        NOT_A_NOUN.test(noun) ||
        (/[하되시키지리이기라다]$/.test(noun) && /[는도]$/.test(word.text)))
    )
      return [];
    const before = word.joined ? words[at - 1] : undefined;
    const compound =
      before &&
      before.text.length > 1 &&
      bare(before.text) === before.text &&
      !NOT_A_NOUN.test(before.text) &&
      !/^\d|[고게서면히운른난진린온인한된할어아해]$/.test(before.text) &&
      !isFunctionWord(before);
    if (compound)
      return [
        {
          name: `${before.text} ${noun}`,
          proper: /^[A-Z]{2}/.test(noun) || !!alias?.includes(' '),
          alias: alias?.includes(' ') ? alias : undefined,
        },
      ];
    return /^[가-힣]{3}/.test(noun) || alias ? [{ name: noun, proper: !!alias, alias }] : [];
  });
}

/** The phrases of a sentence that may be names. */
export function phrasesIn(sentence: string, words: Word[]): Phrase[] {
  const nouns = HANGUL.test(sentence) ? koreanNounPhrases(sentence, words) : englishNounPhrases(sentence, words);
  return [...capitalisedPhrases(sentence, words), ...nouns];
}
