/** Replaces the range `start`..`end` of a text. An insertion has `start === end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function lineEnding(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** Applies splices that do not overlap. New text takes the file's own line ends, and no other byte changes. */
export function applySplices(text: string, splices: Splice[]): string {
  const eol = lineEnding(text);
  let result = '';
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, splice.start) + splice.text.replace(/\r?\n/g, eol);
    position = splice.end;
  }
  return result + text.slice(position);
}

/** The offset just past the line break that ends the line holding `offset`. */
export function nextLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end + 1;
}

/** Inserts whole lines below the line that ends at `lineEnd`. */
export function insertBelow(lineEnd: number, lines: string[]): Splice {
  return { start: lineEnd, end: lineEnd, text: lines.map((line) => `\n${line}`).join('') };
}

/** Removes the lines of a range together with the line break before them, so it can sit beside `insertBelow`. */
export function removeLines(text: string, range: { start: number; end: number }): Splice {
  if (text[range.start - 1] !== '\n') return { start: range.start, end: range.end, text: '' };
  return { start: range.start - (text[range.start - 2] === '\r' ? 2 : 1), end: range.end, text: '' };
}

/** Adds a block at the end of a text, after an empty line. */
export function appendBlock(text: string, block: string): string {
  const gap = text === '' || /\n\r?\n$/.test(text.slice(-4)) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return applySplices(text, [{ start: text.length, end: text.length, text: `${gap}${block}\n` }]);
}

/** Returns a function from an offset to its line number, counted from 1. */
export function lineCounter(text: string): (offset: number) => number {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (offset) => lastAtOrBefore(starts, offset) + 1;
}

/** The index of the last of some ascending numbers that is at most `value`, or -1. */
export function lastAtOrBefore(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
