import { type Bucket, bucketOf, COUNT_MASK, ENTRY_SHIFT, forEachTerm } from './postings.js';
import { analyse, wordsOf } from './terms.js';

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
  /** The id of a word's term, or its ids where it has none or several. */
  private readonly words = new Map<string, number | number[]>();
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
    for (const word of wordsOf(text)) {
      const ids = this.words.get(word) ?? this.learn(word);
      if (typeof ids === 'number') this.post(ids, entry, mark);
      else for (const id of ids) this.post(id, entry, mark);
      count += typeof ids === 'number' ? 1 : ids.length;
    }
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
    const members = new Map<string, string[]>();
    for (const term of this.ids.keys()) {
      const name = bucketOf(term);
      if (!members.get(name)?.push(term)) members.set(name, [term]);
    }
    const sorted = new Uint32Array(size);
    const next = new Uint32Array(this.ids.size);
    let end = 0;
    const buckets = [...members].map(([name, terms]): [string, Bucket] => {
      const start = end;
      let directory = '\n';
      for (const term of terms) {
        const id = this.idOf(term);
        directory += `${term}\t${end - start} ${counts[id]}\n`;
        next[id] = end;
        end += counts[id] as number;
      }
      return [name, { directory, data: sorted.subarray(start, end) }];
    });
    for (let at = 0; at < size * 2; at += 2) sorted[(next[log[at] as number] as number)++] = log[at + 1] as number;
    return buckets;
  }

  private learn(word: string): number | number[] {
    // A word cut from a page would keep the whole page in memory.
    const own = ` ${word}`.slice(1);
    const ids = analyse(own).map((term) => this.idOf(term));
    const known = ids.length === 1 ? (ids[0] as number) : ids;
    this.words.set(own, known);
    return known;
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
