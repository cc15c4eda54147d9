/** Joins the next printed line to a paragraph. */
export type LineJoiner = (before: string, line: string) => string;

/** The longest stretch of a line's end that can hold a broken word. */
const TAIL = 60;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}。、，]/u;
const HANGUL = /[가-힣]/;
/** Particles and endings, which never start a Korean word. */
const KOREAN_SUFFIX =
  /^(?:[은는을를의에와과로며고서게면다]|에서|에게|으로|로서|부터|까지|이다|이며|이나|하여|하고|하는|했다|였다|었다|된다|되어|되는|니다|습니다|입니다)[은는도의]?$/;
/** Endings that nearly always close a Korean word. */
const KOREAN_WORD_END = /[은는을를의에와과로며고서게면다이가도한된할될인및]$/;
/** Words that keep their hyphen in front of another. */
const COMPOUND_START = /^(?:self|well|non|cross|half|long|short|high|low|third|real|open|full)$/;

/**
 * Decides what a line break stood for, from the words that the document uses elsewhere.
 * With `marksSpaces`, a line that broke at a space ends in one, so a Korean line that does not broke inside a word.
 */
export function lineJoiner(lines: string[], marksSpaces: boolean): LineJoiner {
  const words = new Set<string>();
  for (const line of lines) {
    for (const word of line
      .toLowerCase()
      .match(/\p{L}+(?:-\p{L}+)*/gu)
      ?.slice(1, -1) ?? [])
      words.add(word);
  }

  function splitsKoreanWord(head: string, rest: string): boolean {
    if (words.has(head + rest) || KOREAN_SUFFIX.test(rest)) return true;
    if (words.has(head) && words.has(rest)) return false;
    return !KOREAN_WORD_END.test(head) && (head.length === 1 || rest.length === 1);
  }

  return (before, line) => {
    const start = before.trimEnd();
    const tail = start.slice(-TAIL);
    const next = line.trimStart();
    const rest = /^\p{L}+/u.exec(next)?.[0] ?? '';
    if (!start) return next;
    if (tail.endsWith('\u00ad')) return start.slice(0, -1) + next;

    const hyphenated = /([\p{L}\d-]+)[-‐]$/u.exec(tail)?.[1]?.toLowerCase();
    if (hyphenated) {
      const isCompound =
        !/^\p{Ll}/u.test(rest) ||
        words.has(`${hyphenated}-${rest}`) ||
        (!words.has(hyphenated + rest) && (/[\d-]/.test(hyphenated) || COMPOUND_START.test(hyphenated)));
      return (isCompound ? start : start.slice(0, -1)) + next;
    }
    const edge = tail.slice(-1) + next.charAt(0);
    if (start !== before || next !== line || /[가-힣][a-z]/i.test(edge)) return `${start} ${next}`;
    if (HANGUL.test(edge)) {
      const head = /\p{L}+$/u.exec(tail)?.[0];
      const inWord = marksSpaces ? !/[.,!?]$/.test(tail) : head && rest && splitsKoreanWord(head, rest);
      return inWord ? start + next : `${start} ${next}`;
    }
    return UNSPACED_SCRIPT.test(edge) || /\S—$/.test(tail) ? start + next : `${start} ${next}`;
  };
}
