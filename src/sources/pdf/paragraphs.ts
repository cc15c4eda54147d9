import { commonest } from '../../counting.js';
import type { LineJoiner } from '../line-joining.js';
import { groupWhile, least, most, type Run } from './geometry.js';
import { type BodyType, BULLET, isBold, isMonospaced, LIST_MARK, SENTENCE_END } from './typography.js';

export interface Paragraph {
  kind: 'text' | 'heading' | 'code' | 'table';
  text: string;
  first: Run;
  /** Its last line is full and ends mid-sentence, so the next column or page may carry it on. */
  isOpen: boolean;
}

export interface Setting {
  body: BodyType;
  join: LineJoiner;
}

/** The measures below are in font sizes. */
const WIDEST_LEADING = 2.2;
const PARAGRAPH_SPACING = 0.25;
const INDENT = 0.5;
const RAGGED_EDGE = 2;
const CHARACTER_WIDTH = 0.6;
const NARROWEST_PARAGRAPH = 12;

const LONGEST_HEADING = 160;
const SECTION_NUMBER = /^(?:\(?\d\d?(?:\.\d\d?)*[.)]?|[IVXⅠ-Ⅻ]+\.|제 ?\d+ ?[장절조])\s/;

export function isSameSize(a: BodyType, b: BodyType): boolean {
  return Math.abs(a.size - b.size) <= a.size * 0.07;
}

function looksLikeHeading(line: Run, body: BodyType): boolean {
  const isOtherFace = line.font.replace(/\d+/g, '') !== body.font.replace(/\d+/g, '');
  if (line.size >= body.size * (isOtherFace ? 1.1 : 1.25)) return true;
  return isOtherFace && line.size >= body.size * 0.97 && (isBold(line.font) || SECTION_NUMBER.test(line.text));
}

function kindOf(line: Run, body: BodyType): Paragraph['kind'] {
  if (line.cells) return 'table';
  if (isMonospaced(line.font) && !isMonospaced(body.font)) return 'code';
  return looksLikeHeading(line, body) ? 'heading' : 'text';
}

/** Groups the lines of one column. */
export function paragraphsOf(lines: Run[], { body, join }: Setting): Paragraph[] {
  const alike = groupWhile(lines, (line, last) => {
    const carriesOn = /^\p{Ll}/u.test(line.text) && !SENTENCE_END.test(last.text) && line.y - last.y < 1.5 * line.size;
    const kinds = [line, last].map((run) => kindOf(run, body));
    const isProse = kinds.every((kind) => kind === 'text' || kind === 'heading');
    return !line.cells && isSameSize(line, last) && (kinds[0] === kinds[1] || (carriesOn && isProse));
  });
  return alike.flatMap((group): Paragraph[] => {
    const first = group[0] as Run;
    const kind = kindOf(first, body);
    if (kind === 'table' || kind === 'code') return [{ kind, first, text: codeText(group), isOpen: false }];
    return stacksOf(group).flatMap((stack) => {
      const edges = { left: least(stack.map((line) => line.left)), right: most(stack.map((line) => line.right)) };
      const continues = (line: Run, last: Run, paragraph: Run[]): boolean =>
        kind === 'heading' ? !SECTION_NUMBER.test(line.text) : isSameParagraph(line, last, paragraph[0] as Run, edges);
      return groupWhile(stack, continues).map((paragraph) => {
        const text = paragraph.map((line) => line.text).reduce(join);
        const last = paragraph.at(-1) as Run;
        const isHeading =
          paragraph.every((line) => kindOf(line, body) === 'heading') &&
          text.length <= LONGEST_HEADING &&
          /\p{L}.*[^.,;\s]\s*$/u.test(text) &&
          !BULLET.test(text);
        const width = last.right - edges.left;
        const isFull =
          width >= NARROWEST_PARAGRAPH * last.size &&
          width >= (most(group.map((line) => line.right)) - edges.left) * 0.8;
        const isOpen = !isHeading && isFull && !SENTENCE_END.test(text);
        return { kind: isHeading ? 'heading' : 'text', text, first: paragraph[0] as Run, isOpen };
      });
    });
  });
}

/** Lines with no more space between them than is usual here. */
function stacksOf(lines: Run[]): Run[][] {
  const steps = lines.slice(1).map((line, at) => (line.y - (lines[at] as Run).y) / line.size);
  const usual =
    commonest(steps.filter((step) => step < WIDEST_LEADING).sort(), (step) => Math.round(step * 10) / 10) ?? 0;
  return groupWhile(lines, (line, last) => (line.y - last.y) / line.size < usual + PARAGRAPH_SPACING);
}

function isSameParagraph(line: Run, last: Run, first: Run, edges: { left: number; right: number }): boolean {
  const endsSentence = SENTENCE_END.test(last.text);
  const inList = LIST_MARK.test(first.text);
  // Korean that does not break at a space breaks anywhere, so one syllable would have fitted.
  const unbreakable =
    /[가-힣]$/.test(last.text) && /^[가-힣]/.test(line.text) ? '' : (line.text.split(' ')[0] as string);
  const firstWord = ((line.right - line.left) * unbreakable.length) / line.text.length;
  const hadRoom =
    edges.right - last.right > firstWord + RAGGED_EDGE * line.size ||
    edges.right - edges.left < NARROWEST_PARAGRAPH * line.size;
  if (/^[•◦▪●○※¹²³⁴-⁹]/.test(line.text) || (LIST_MARK.test(line.text) && (endsSentence || inList || hadRoom)))
    return false;
  if (!endsSentence && /^\p{Ll}+\b(?!\.\p{L})/u.test(line.text)) return true;
  const startsAtMargin = inList
    ? line.left < first.left + INDENT * line.size
    : line.left > edges.left + INDENT * line.size;
  return !hadRoom && !(endsSentence && startsAtMargin);
}

/** Indentation and empty lines are recovered from positions. */
function codeText(lines: Run[]): string {
  const left = least(lines.map((line) => line.left));

  return lines
    .map((line, at) => {
      const gap = line.y - (lines[at - 1]?.y ?? line.y) > WIDEST_LEADING * line.size ? '\n' : '';
      return gap + ' '.repeat(Math.round((line.left - left) / (CHARACTER_WIDTH * line.size))) + line.text.trimEnd();
    })
    .join('\n');
}
