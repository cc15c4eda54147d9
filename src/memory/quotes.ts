import type { Block } from '../markdown/blocks.js';
import { oneLine, plainText } from '../markdown/inline.js';
import { lastAtOrBefore } from '../markdown/splice.js';

/** A source's own words, and where they stand. */
export interface FoundQuote {
  text: string;
  /** Counted from the first line of the file. */
  line: number;
  /** "page 3", "slide 2" or "07:15", where the source has such marks. */
  place: string | undefined;
  /** The range in `SourceText.text`. */
  start: number;
  end: number;
}

const TIME = '\\d{1,2}:\\d\\d(?::\\d\\d)?';
const NOISE = `[[(]${TIME}(?:[.,]\\d+)?[\\])]|^${TIME}(?:[.,]\\d+)?(?: --> \\S+)?|\\{[a-z]+\\}|\\[[ xX]\\]|\\[\\d{1,3}\\]`;
const TOKEN = new RegExp(`${NOISE}|([\\p{L}\\p{N}\\p{M}]+)`, 'gmu');
const PAGE_MARK = /^<!-- ((?:page|slide) \d+) -->/;
const TIME_MARK = new RegExp(`^\\[(${TIME})\\]|\\[(${TIME})\\]$`);
const MIN_QUOTE_LETTERS = 4;
const MAX_ELLIPSIS_GAP = 600;
const MAX_OCCURRENCES = 8;

function foldWord(word: string): string {
  return word.normalize('NFKC').toLowerCase().replaceAll('ς', 'σ');
}

/** Text without case, spacing, punctuation and timestamps: the form in which quotes are compared. */
export function foldQuote(text: string): string {
  let folded = '';
  for (const [, word] of text.matchAll(TOKEN)) if (word) folded += word;
  return foldWord(folded);
}

function readableText(file: string, block: Block): string {
  if (block.kind === 'code') return file.slice(block.start, block.end).replaceAll('\r', '');
  const content = file.slice(block.textStart, block.end).replaceAll('\r', '');
  return plainText(block.quoted ? content.replace(/\n[ \t>]+/g, '\n') : content).normalize('NFC');
}

/** A source as a reader sees it, prepared for finding quotes. */
export class SourceText {
  readonly text: string;
  private readonly folded: string;
  private readonly words = { folded: [] as number[], start: [] as number[], end: [] as number[] };
  private readonly lines = { start: [] as number[], number: [] as number[], place: [] as (string | undefined)[] };
  /** Claims mostly come in the source's order, so searching on from the last find keeps a long source linear. */
  private cursor = 0;

  constructor(file: string, blocks: Block[]) {
    let text = '';
    let page: string | undefined;
    for (const block of blocks) {
      if (block.kind === 'comment') page = PAGE_MARK.exec(file.slice(block.textStart, block.end))?.[1] ?? page;
      if (block.kind === 'comment' || block.kind === 'rule') continue;
      let place = page;
      for (const [offset, line] of readableText(file, block).split('\n').entries()) {
        const time = line.includes('[') ? TIME_MARK.exec(line) : null;
        place = time?.[1] ?? time?.[2] ?? place;
        this.lines.start.push(text.length);
        this.lines.number.push(block.line + offset);
        this.lines.place.push(place);
        text += `${line}\n`;
      }
    }
    let folded = '';
    for (const token of text.matchAll(TOKEN)) {
      if (!token[1]) continue;
      this.words.folded.push(folded.length);
      this.words.start.push(token.index);
      this.words.end.push(token.index + token[1].length);
      folded += foldWord(token[1]);
    }
    this.text = text;
    this.folded = folded;
  }

  /** Finds a quote. Of several occurrences it takes the first that `prefer` accepts. */
  find(quote: string, prefer: (found: FoundQuote) => boolean = () => true): FoundQuote | undefined {
    const plain = plainText(oneLine(quote));
    // A judge sees the numbers of a list, which are markup here.
    const unnumbered = plain.replace(/(?<=^|\s)\d{1,3}[.)] /g, '');
    const readings = [[plain], [quote], [unnumbered], plain.split(/\[?(?:\.{3}|…)\]?/)];
    for (const reading of readings) {
      const parts = reading.map(foldQuote).filter(Boolean);
      if (parts.join('').length < MIN_QUOTE_LETTERS) continue;
      let first: FoundQuote | undefined;
      for (const [from, to] of this.occurrences(parts)) {
        const found = this.quoteAt(from, to);
        first ??= found;
        if (!prefer(found)) continue;
        this.cursor = from;
        return found;
      }
      if (first) return first;
    }
    return undefined;
  }

  around(quote: { start: number; end: number }, characters: number): string {
    // Whole words only: a window that cuts "1200" in two would vouch for "200".
    const before = this.text.slice(Math.max(0, quote.start - characters), quote.start);
    const after = this.text.slice(quote.end, quote.end + characters);
    return (
      (quote.start > characters ? before.replace(/^[\w.,]*/, '') : before) +
      this.text.slice(quote.start, quote.end) +
      (after.length < characters ? after : after.replace(/[\w.,]{0,40}$/, ''))
    );
  }

  private *occurrences([head = '', ...rest]: string[]): Generator<[number, number]> {
    let tries = 0;
    for (const origin of new Set([this.cursor, 0])) {
      for (let at = this.folded.indexOf(head, origin); at >= 0; at = this.folded.indexOf(head, at + 1)) {
        let end = at + head.length;
        const whole = rest.every((part) => {
          const gap = this.folded.slice(end, end + MAX_ELLIPSIS_GAP + part.length).indexOf(part);
          end += gap + part.length;
          return gap >= 0;
        });
        if (whole) yield [at, end];
        if (++tries % MAX_OCCURRENCES === 0) break;
      }
    }
  }

  private quoteAt(from: number, to: number): FoundQuote {
    let start = this.words.start[lastAtOrBefore(this.words.folded, from)] as number;
    let end = this.words.end[lastAtOrBefore(this.words.folded, to - 1)] as number;
    start -=
      /(?:[$€£₩¥`("“「『《〈]|(?<!\S)[-−]){0,2}$/.exec(this.text.slice(Math.max(0, start - 3), start))?.[0].length ?? 0;
    end += /^(?:[.,]\d+)*[%+#`)"”」』》〉]{0,3}[.!?。]?/.exec(this.text.slice(end, end + 24))?.[0].length ?? 0;
    const line = lastAtOrBefore(this.lines.start, start);
    const text = oneLine(this.text.slice(start, end));
    return { text, line: this.lines.number[line] as number, place: this.lines.place[line], start, end };
  }
}
