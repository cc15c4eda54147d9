import { oneLine } from '../markdown/inline.js';

/** What `pictureDescription` writes, what a plain-text mail has in a picture's place, and a Markdown picture by reference. */
const MARKED = /\(Picture: “.{0,5000}?”\)|\[image: [^[\]]*\]|!\[[^[\]]*\]\[[^[\]]*\]/;
/** The words with which Office ends a description that it made itself, in a text that another program converted. */
const OFFICE_ENDING = [
  /Description (?:automatically generated(?: with \w+ confidence)?|generated with (?:very )?high confidence)(?! \p{Ll})/u,
  /AI-generated content may be incorrect\./,
  /(?:자동 |신뢰도로 )생성된 설명(?=$|\])/,
  /AI가? 생성한? 콘텐츠는 (?:부정확할|정확하지 않을) 수 있습니다\./,
  /(?:自動的に生成された説明|描述已自动生成)(?=$|\])/,
]
  .map(({ source }) => source)
  .join('|');
const HAS_ENDING = new RegExp(OFFICE_ENDING, 'u');
const ONLY_ENDING = new RegExp(`^(?:${OFFICE_ENDING})`, 'u');
const MARKED_OR_MADE = new RegExp(`${MARKED.source}|[^.!?。]{0,300}(?:${OFFICE_ENDING})\\]?`, 'u');
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp)$/i;

/** A picture's alternative text, marked so that it can be searched and is not taken for the document's own words. */
export function pictureDescription(alternative: string | undefined): string {
  const text = oneLine(alternative ?? '');
  if (FILE_NAME.test(text)) return '';
  // An emoji, a symbol or an ornamented initial stands for its character.
  return /\p{L}.*\p{L}/u.test(text) ? `(Picture: “${text.replaceAll('”)', '")')}”)` : text;
}

/** The pieces of a line of plain text that stand between the descriptions of pictures. */
export function splitAtDescriptions(text: string): string[] {
  return text.split(HAS_ENDING.test(text) ? MARKED_OR_MADE : MARKED);
}

export function withoutDescriptions(text: string): string {
  return oneLine(splitAtDescriptions(text).join(' '));
}

/** Office puts a blank line between a description and the words that say who made it. */
export function endsDescription(paragraph: string): boolean {
  return ONLY_ENDING.test(paragraph);
}
