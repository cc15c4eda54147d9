import { glossAt, MOST_WORDS } from './names.js';
import { IMPERATIVES, NAME_JOINERS, NOT_A_NOUN, VERBS } from './vocabulary.js';
import { isCapitalised, isFunctionWord, isUnspaced, type Word, wordsOf } from './words.js';

/** What a sentence starts by naming. */
export interface Subject {
  name: string;
  /** What stands in brackets after the name. */
  gloss: string;
  /** The sentence goes on to say what the thing is. */
  defines: boolean;
}

/** A longer run of lower-case words holds a verb that the vocabulary lacks. */
const MOST_PLAIN_WORDS = 3;
const LEAD_IN = /^(?:The (?:term|word|name) |(?:The|An?|Our) )["“]?/;
const AFTER_SUBJECT = /^\p{Ll}{2,}[^e]ed$|^(?:also|now|still|usually|often|only|first|later|never|always)$/u;
const DEFINES =
  /^(?:,[^.]{1,120}?,)? (?:(?:is|are|was|were) (?:an?|one of|any|defined as|the(?! (?:same|only|next|best|reason|problem)))\s|(?:refers? to|means|stands for|denotes) )|^(?::| [—–]) (?:an?|the) |^ — [а-я]/;

const KOREAN_SUBJECT =
  /^[《〈'"‘“]?((?:[^\s(),]{1,20} ){0,4}?[^\s(),]{1,20}?)['"’”》〉]?(?: ?\(((?:[^()]|\([^()]*\)){0,200})\) ?)?['"’”》〉]?(이란|란|은|는|이|가|의),? /;
/** A verb or an adverb whose last syllable looks like a subject's particle. */
const KOREAN_LOOKALIKE =
  /(?:(?:[하되있없않받에로와과서오]|[하되]기|부터|까지|보다|[어아해]지|(?:^| )가)는|[많작높낮같좋않받]은|같이|없이|[었았였했].?.)$/;
const KOREAN_DEFINES =
  /(?:(?<![것때문정뿐중편])(?:이다|입니다)|[가어자제체시류구기사나리스수회도재지소]다|(?:말|의미|뜻)(?:한다|합니다)|가리킨다|일컫는다|이른다)\.?$/;
/** "…은 300ms이다" gives a value, not a meaning. */
const KOREAN_VALUE = /\d\S{0,4}(?:다|입니다)\.?$/;
const UNSPACED_SUBJECT = /^([^、，。（(はが是]{2,20}?)(?:[（(]([^）)]{0,100})[）)])?(とは|は|是)/;

function koreanSubject(sentence: string): Subject | undefined {
  const [, name, gloss = '', particle = ''] = KOREAN_SUBJECT.exec(sentence) ?? [];
  if (!name) return undefined;
  const isVerb = !gloss && (KOREAN_LOOKALIKE.test(name + particle) || NOT_A_NOUN.test(name));
  const hasClause = wordsOf(name)
    .slice(0, -1)
    .some((word) => NOT_A_NOUN.test(word.text) || isFunctionWord(word) || /^\d+[년월일]|.[와과로인]$/.test(word.text));
  if (isVerb || hasClause) return undefined;
  const defines = /[란은는]$/.test(particle) && KOREAN_DEFINES.test(sentence) && !KOREAN_VALUE.test(sentence);
  return { name, gloss, defines };
}

function englishSubject(sentence: string, all: Word[]): Subject | undefined {
  const start = LEAD_IN.exec(sentence)?.[0].length ?? 0;
  const words = all.filter((word) => word.start >= start);
  const [first] = words;
  if (!first || isFunctionWord(first) || VERBS.has(first.lower)) return undefined;
  for (const [at, word] of words.slice(0, MOST_WORDS).entries()) {
    const next = words[at + 1];
    if (!next || (at >= MOST_PLAIN_WORDS && /^\p{Ll}/u.test(word.text) && !NAME_JOINERS.has(word.text))) break;
    const name = sentence.slice(first.start, word.end);
    if (/['’]s$/.test(name) && !isCapitalised(next.text)) return { name: name.slice(0, -2), gloss: '', defines: false };
    const gloss = glossAt(sentence, word.end);
    const rest = sentence.slice(gloss.end).replace(/^["”]/, '');
    const defines = DEFINES.test(rest);
    const verb = rest.startsWith(' ') && (VERBS.has(next.text) || AFTER_SUBJECT.test(next.text));
    const ordered = start === 0 && IMPERATIVES.has(first.lower);
    if (defines || verb || (gloss.text && !ordered)) return { name, gloss: gloss.text, defines };
    const initial = word.text.length === 1 && rest.startsWith('. ');
    const inName = NAME_JOINERS.has(next.text) && isCapitalised(word.text) && isCapitalised(words[at + 2]?.text ?? '');
    if ((!next.joined && !initial) || (isFunctionWord(next) && !inName)) break;
  }
  return undefined;
}

function unspacedSubject(sentence: string): Subject | undefined {
  const [, name, gloss = '', marker] = UNSPACED_SUBJECT.exec(sentence) ?? [];
  if (!name || name.includes('の')) return undefined;
  return { name, gloss, defines: marker !== 'は' || /(?:である|です|のこと)。$/.test(sentence) };
}

export function subjectOf(sentence: string, words: Word[]): Subject | undefined {
  if (isUnspaced(sentence)) return unspacedSubject(sentence);
  return /[가-힣][.!]?$|[은는이가] /.test(sentence) ? koreanSubject(sentence) : englishSubject(sentence, words);
}
