import { groupBy } from '../counting.js';
import { type Bucket, bucketOf, COUNT_MASK, ENTRY_SHIFT, forEachTerm } from './postings.js';
import { analyseStretch } from './terms.js';
import { WordTable } from './word-table.js';

function withRoom(numbers: Uint32Array, length: number): Uint32Array {
  if (length <= numbers.length) return numbers;
  const grown = new Uint32Array(length * 2);
  grown.set(numbers);
  return grown;
}

/**
 * Gathers postings until they are stored as one segment. They go into one flat log and are sorted by term at the end,
 * which is quicker and smaller than a list for each term.
 */
export class SegmentBuilder {
  size = 0;
  private readonly ids = new Map<string, number>();
  /** For a word with one term, that term's id plus one. For another, minus its place in `runs`. */
  private readonly words = new WordTable((word) => this.learn(word));
  /** Runs of ids, each after its length. */
  private readonly runs = [0];
  /** Two numbers a posting: its term's id, and itself. */
  private log: Uint32Array = new Uint32Array(0);
  /** Two numbers a term: the entry of its last posting, and where that posting stands in the log. */
  private last: Uint32Array = new Uint32Array(0);

  /** `mark` is `IN_TITLE`, `IN_HEADING`, or 0 for an occurrence in the body. */
  add(term: string, entry: number, mark: number): void {
    this.post(this.idOf(term), entry, mark);
  }

  /** Adds every term of a text, and returns their number. */
  addText(text: string, entry: number, mark: number): number {
    let count = 0;
    this.words.scan(text, (value) => {
      const length = value > 0 ? 1 : (this.runs[-value] as number);
      if (value > 0) this.post(value - 1, entry, mark);
      else for (let at = 1; at <= length; at++) this.post(this.runs[at - value] as number, entry, mark);
      count += length;
    });
    return count;
  }

  /** Takes over the postings of a stored bucket whose entries are still alive. */
  absorb(bucket: Bucket, isAlive: (entry: number) => boolean): void {
    forEachTerm(bucket, (term, postings) => {
      const alive = postings.filter((posting) => isAlive(posting >>> ENTRY_SHIFT));
      const id = alive.length > 0 ? this.idOf(term) : 0;
      for (const posting of alive) this.append(id, posting);
    });
  }

  buckets(): [string, Bucket][] {
    const { log, size } = this;
    const counts = new Uint32Array(this.ids.size);
    for (let at = 0; at < size * 2; at += 2) (counts[log[at] as number] as number)++;
    const members = groupBy([...this.ids.keys()], bucketOf);
    const sorted = new Uint32Array(size);
    const next = new Uint32Array(this.ids.size);
    let end = 0;
    const buckets = [...members].map(([name, terms]): [string, Bucket] => {
      const start = end;
      const lines = terms.sort().map((term) => {
        const id = this.ids.get(term) as number;
        next[id] = end;
        end += counts[id] as number;
        return `${term}\t${(next[id] as number) - start} ${counts[id]}`;
      });
      return [name, { directory: `\n${lines.join('\n')}\n`, data: sorted.subarray(start, end) }];
    });
    for (let at = 0; at < size * 2; at += 2) sorted[(next[log[at] as number] as number)++] = log[at + 1] as number;
    return buckets;
  }

  private learn(stretch: string): number {
    const terms = analyseStretch(stretch);
    if (terms.length === 1) return this.idOf(terms[0] as string) + 1;
    const place = this.runs.push(terms.length) - 1;
    for (const term of terms) this.runs.push(this.idOf(term));
    return -place;
  }

  private idOf(term: string): number {
    let id = this.ids.get(term);
    if (id === undefined) {
      id = this.ids.size;
      this.ids.set(term, id);
      this.last = withRoom(this.last, this.ids.size * 2);
    }
    return id;
  }

  private post(id: number, entry: number, mark: number): void {
    const { last, log } = this;
    if (last[id * 2] !== entry) {
      last[id * 2] = entry;
      last[id * 2 + 1] = this.append(id, (entry << ENTRY_SHIFT) | (mark || 1));
      return;
    }
    const at = last[id * 2 + 1] as number;
    const posting = log[at] as number;
    if (mark) log[at] = posting | mark;
    else if ((posting & COUNT_MASK) < COUNT_MASK) log[at] = posting + 1;
  }

  private append(id: number, posting: number): number {
    const at = this.size++ * 2;
    this.log = withRoom(this.log, at + 2);
    this.log[at] = id;
    this.log[at + 1] = posting;
    return at + 1;
  }
}
