/**
 * A posting is one 32-bit number: the entry (a chunk of a file) in the top 24 bits, then whether the term is in the
 * title, whether it is in a heading, and its count in the body.
 */
export const ENTRY_SHIFT = 8;
export const IN_TITLE = 0x80;
export const IN_HEADING = 0x40;
export const COUNT_MASK = 0x3f;

/** Terms that start alike, stored as one row. `directory` holds "\nterm\tstart length" for each. */
export interface Bucket {
  directory: string;
  data: Uint32Array;
}

export const BUCKET_LETTERS = 3;
const KEY_BUCKETS = 1024;

/** Look-up keys hold a colon, which no term does. They are spread by hash, and terms by their first letters. */
export function bucketOf(term: string): string {
  if (!term.includes(':'))
    return term < '{' ? term.slice(0, BUCKET_LETTERS) : String.fromCodePoint(term.codePointAt(0) as number);
  let hash = 0;
  for (let at = 0; at < term.length; at++) hash = (Math.imul(hash, 31) + term.charCodeAt(at)) | 0;
  return `:${(hash >>> 0) % KEY_BUCKETS}`;
}

function slice(bucket: Bucket, range: string): Uint32Array {
  const [start, length] = range.split(' ').map(Number) as [number, number];
  return bucket.data.subarray(start, start + length);
}

export function postingsIn(bucket: Bucket, term: string): Uint32Array | undefined {
  const at = bucket.directory.indexOf(`\n${term}\t`);
  if (at < 0) return undefined;
  const from = at + term.length + 2;
  return slice(bucket, bucket.directory.slice(from, bucket.directory.indexOf('\n', from)));
}

export function termsIn(directory: string, prefix: string): string[] {
  const terms: string[] = [];
  for (let at = directory.indexOf(`\n${prefix}`); at >= 0; at = directory.indexOf(`\n${prefix}`, at + 1))
    terms.push(directory.slice(at + 1, directory.indexOf('\t', at)));
  return terms;
}

/** Gathers postings in memory until they are stored as one segment. */
export class SegmentBuilder {
  private readonly lists = new Map<string, number[]>();
  size = 0;

  /** `mark` is `IN_TITLE`, `IN_HEADING`, or 0 for an occurrence in the body. */
  add(term: string, entry: number, mark: number): void {
    const list = this.listOf(term);
    const last = list.length - 1;
    const posting = last < 0 ? 0 : (list[last] as number);
    if (posting >>> ENTRY_SHIFT !== entry) {
      list.push((entry << ENTRY_SHIFT) | (mark || 1));
      this.size++;
    } else if (mark) list[last] = posting | mark;
    else if ((posting & COUNT_MASK) < COUNT_MASK) list[last] = posting + 1;
  }

  /** Takes over the postings of a stored bucket whose entries are still alive. */
  absorb(bucket: Bucket, isAlive: (entry: number) => boolean): void {
    for (const line of bucket.directory.split('\n').slice(1, -1)) {
      const [term = '', range = ''] = line.split('\t');
      for (const posting of slice(bucket, range)) {
        if (!isAlive(posting >>> ENTRY_SHIFT)) continue;
        this.listOf(term).push(posting);
        this.size++;
      }
    }
  }

  *buckets(): Generator<[string, Bucket]> {
    const members = new Map<string, string[]>();
    for (const term of this.lists.keys()) {
      const name = bucketOf(term);
      const terms = members.get(name);
      if (terms) terms.push(term);
      else members.set(name, [term]);
    }
    for (const [name, terms] of members) {
      const data = new Uint32Array(terms.reduce((sum, term) => sum + this.listOf(term).length, 0));
      let directory = '\n';
      let start = 0;
      for (const term of terms) {
        const list = this.listOf(term);
        data.set(list, start);
        directory += `${term}\t${start} ${list.length}\n`;
        start += list.length;
      }
      yield [name, { directory, data }];
    }
  }

  private listOf(term: string): number[] {
    let list = this.lists.get(term);
    if (!list) {
      list = [];
      this.lists.set(term, list);
    }
    return list;
  }
}
