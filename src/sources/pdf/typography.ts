/** The type that most of a document is set in. */
export interface BodyType {
  size: number;
  font: string;
}

export const BULLET = /^(?:[•◦▪■□●○‣∙·❍▶►]\s*|[-–*ㅇ]\s+)/;
export const LIST_MARK = new RegExp(
  `${BULLET.source}|^(?:\\(?(?:\\d{1,2}|[a-z가나다라마바])[.)]\\s|\\[\\d{1,3}\\]\\s|[①-⑳※])`,
);
export const SENTENCE_END = /[.!?:。][”’"')\]⁰¹²³⁴-⁹⁾]*\s*$/;

export function isBold(font: string): boolean {
  return /bold|black|heavy|demi|CMBX|SFBX|-Medi$/i.test(font);
}

export function isMonospaced(font: string): boolean {
  return /mono(?!type)|courier|consol|menlo|CMTT|SFTT|NimbusMon|D2Coding/i.test(font);
}
