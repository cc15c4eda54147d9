import { CODE_SPAN } from './inline.js';

export interface Sentence {
  text: string;
  start: number;
  end: number;
}

/** Intl.Segmenter breaks after "Dr." and initials, and takes quadratic time on a long line. */
const BOUNDARY =
  /[.!?…]{1,6}["'”’)\]*_]{0,4}(?:\[\^?\w{1,4}\]){0,6}(?=\s)|(?<=[다요죠까])[.!?](?=[가-힣])|[。！？][」』）”"]{0,3}/g;
const ABBREVIATION =
  /(?:^|[\s(.-])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Ft|Gen|Lt|Col|Sgt|Capt|Gov|Sen|Rep|Rev|Inc|Ltd|Co|Corp|Bros|Nos?|Vol|Figs?|Eq|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\.D|vs?|cf|ca?|al|approx|e\.g|i\.e|pp?|lit)$/u;

/** Splits a paragraph of English, Korean, Japanese or Chinese. Code spans and links are never cut. */
export function splitSentences(paragraph: string): Sentence[] {
  const hide = (span: string): string => 'X'.repeat(span.length);
  const visible = /[`[]/.test(paragraph)
    ? paragraph.replace(CODE_SPAN, hide).replace(/\[\[[^[\]]*\]\]|\[[^[\]]*\]\([^()]*\)/g, hide)
    : paragraph;
  const sentences: Sentence[] = [];
  let from = 0;
  const cut = (to: number): void => {
    const piece = paragraph.slice(from, to);
    const text = piece.trim();
    const start = from + piece.length - piece.trimStart().length;
    if (text) sentences.push({ text, start, end: start + text.length });
    from = to;
  };
  for (const boundary of visible.matchAll(BOUNDARY)) {
    const end = boundary.index + boundary[0].length;
    const before = visible.slice(Math.max(from, boundary.index - 12), boundary.index);
    const after = visible.slice(end, end + 4);
    if (/^\s+[a-z](?![A-Z])/.test(after) && !/[가-힣]$/.test(before)) continue;
    if (boundary[0] === '.' && (ABBREVIATION.test(before) || /^\s*\d{1,3}$/.test(before))) continue;
    // Korean writes a date as "2026. 5. 2."
    if (/(?:\d{4}|\d\. \d\d?)$/.test(before) && /^ \d\d?\./.test(after)) continue;
    if (/\d{4}\. ?\d\d?\. ?\d\d?$/.test(before) && /^ [\d가-힣「]/.test(after)) continue;
    cut(end);
  }
  cut(paragraph.length);
  return sentences;
}
