import { mentionsIn } from './mentions.js';
import { isName, isProper } from './names.js';
import { IMPERATIVES } from './vocabulary.js';
import { isFunctionWord, phraseKey, termsOf, wordsOf } from './words.js';

export interface TitleName {
  name: string;
  /** The source is about the thing itself, and is not a plan, review or list that happens to name it. */
  isSubject: boolean;
}

const LONGEST_TITLE = 200;
/** A longer title that the text never repeats is a headline. */
const MOST_UNREPEATED_TERMS = 4;

const ASPECT =
  /^(?:(?:a brief )?history of|timeline of|overview of|notes on|(?:an )?introduction to|what (?:is|are)|about|understanding) (?:the |an? )?|^how (?=.* works?$)| works?$|의 역사$|(?:이란|란)?\?$/gi;
const DOCUMENT =
  /^list of |(?:(?:^|[ -])(?:meetings?|minutes|notes?|memo|review|plan|planning|sync|stand-?up|retro(?:spective)?|kick-?off|agenda|report|summary|update|draft|transcript|recording|interview|call|overview|guide|runbook|checklist|post-?mortem|log|journal|weekly|daily|copy)|(?:^| )(?:회의|미팅|메모|노트|회고|보고|정리|계획|검토|리뷰|초안|일지|안내|목록|방법|절차)| ?(?:회의록|보고서|녹취록|가이드))(?:[ -]+[\d#][\d ./-]*)?$/i;
const HEADLINE = /^(?:how|why) |^\d+ (?:\p{L}+s|best|top) |\d+ ?가지|ly$|하기$|는 법$/iu;
const FILE_NAME = /^[^\s\p{Lu}가-힣\p{Script=Han}]+$|^\S*\d\S*$/u;
const MEETING =
  /\bmeeting(?: notes| minutes| with\b|$| ?[\d(:—-])|^minutes\b|\b(?:daily|weekly|team|sprint) (?:sync|stand-?up|retro)|\b1:1\b|(?:^| |주간|정기|팀)(?:회의|미팅)(?: |$)|회의록|녹취/i;

export function isMeetingTitle(title: string): boolean {
  return MEETING.test(title);
}

/** Without a site's name, a subtitle, a date or a qualifier in brackets. */
export function headOf(title: string): string {
  const [head = ''] = title
    .slice(0, LONGEST_TITLE)
    .replace(/\d{4}-\d\d-\d\d[ _-]*/, '')
    .split(/ [|–—-] |[:,] /);
  return head
    .replace(/^[^\p{L}\p{N}]+| ?\([^()]*\)$/gu, '')
    .replace(/^(?:the|an?) /i, '')
    .replaceAll('_', ' ')
    .trim();
}

/** Whether a title that the text never repeats still reads as the name of what the text is about. */
function isPlausible(name: string, sentences: string[]): boolean {
  const words = wordsOf(name);
  const terms = termsOf(name);
  if (FILE_NAME.test(name) || HEADLINE.test(name) || terms.length > MOST_UNREPEATED_TERMS) return false;
  if (words.length > 1 && IMPERATIVES.has(words[0]?.lower ?? '')) return false;
  if (isProper(name)) return true;
  const used = new Set(sentences.flatMap(termsOf));
  return !words.some(isFunctionWord) && terms.filter((term) => used.has(term)).length * 2 >= terms.length;
}

/** The thing that a title names, if the text bears that out. A file name such as "t123" is never borne out. */
export function nameInTitle(title: string, sentences: string[]): TitleName | undefined {
  const whole = headOf(title).replace(ASPECT, '');
  let name = whole;
  while (DOCUMENT.test(name)) name = name.replace(DOCUMENT, '');
  if (!isName(name)) return undefined;
  const key = phraseKey(name);
  const isSubject = name === whole && !isMeetingTitle(title);
  for (const sentence of sentences) {
    const [written] = mentionsIn(sentence, wordsOf(sentence), (phrase) =>
      phraseKey(phrase) === key ? phrase : undefined,
    );
    if (written) return { name: FILE_NAME.test(name) ? written.named : name, isSubject };
  }
  return isSubject && isPlausible(name, sentences) ? { name, isSubject } : undefined;
}
