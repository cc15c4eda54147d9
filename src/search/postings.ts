/**
 * A posting is one 32-bit number: the entry (a chunk of a file) in the top 24 bits, then whether the term is in the
 * title, whether it is in a heading, and its count in the body.
 */
export const ENTRY_SHIFT = 8;
export const IN_TITLE = 0x80;
export const IN_HEADING = 0x40;
export const COUNT_MASK = 0x3f;

/** Terms that start alike, stored as one row. `directory` holds "\nterm\tstart length" for each, in their order. */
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
  const start = Number.parseInt(range, 10);
  return bucket.data.subarray(start, start + Number(range.slice(range.indexOf(' '))));
}

export function postingsIn(bucket: Bucket, term: string): Uint32Array | undefined {
  const { directory } = bucket;
  for (let low = 1, high = directory.length; low < high; ) {
    const start = directory.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    const tab = directory.indexOf('\t', start);
    const end = directory.indexOf('\n', tab);
    const listed = directory.slice(start, tab);
    if (listed === term) return slice(bucket, directory.slice(tab + 1, end));
    if (listed < term) low = end + 1;
    else high = start;
  }
  return undefined;
}

export function termsIn(directory: string, prefix: string): string[] {
  const terms: string[] = [];
  for (let at = directory.indexOf(`\n${prefix}`); at >= 0; at = directory.indexOf(`\n${prefix}`, at + 1))
    terms.push(directory.slice(at + 1, directory.indexOf('\t', at)));
  return terms;
}

/** Calls back with each term of a bucket. */
export function forEachTerm(bucket: Bucket, visit: (term: string, postings: Uint32Array) => void): void {
  for (const line of bucket.directory.split('\n').slice(1, -1)) {
    const [term = '', range = ''] = line.split('\t');
    visit(term, slice(bucket, range));
  }
}
