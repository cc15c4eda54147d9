import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../counting.js';
import { WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { setProperties } from '../markdown/frontmatter.js';
import { isPrivatePath } from '../memory/note.js';
import { decodeText, isTextName } from '../vault/files.js';
import type { Converted, SourceFile } from './converted.js';
import type { Arrival } from './filing.js';
import { checkFile, convert } from './formats.js';
import type { FoundFile } from './gather.js';
import { extensionOf } from './languages.js';
import type { Conversion, Originals } from './originals.js';
import { inRaw, safeName } from './places.js';
import { isRecording } from './recording-type.js';

export interface AddOptions {
  /** Of text that is not UTF-8. */
  encoding?: string;
  /** Keeps the sources below `raw/private/`. */
  private?: boolean;
  /** The folder below `raw/` for what comes from outside. */
  folder?: string;
}

function hasUtf16Mark(bytes: Uint8Array): boolean {
  return /^(?:fffe|feff)$/.test(Buffer.from(bytes.subarray(0, 2)).toString('hex'));
}

/** A fetched note is already Markdown, so it has no original. */
function fetchedNote({ markdown, title, author, published, url }: Converted): string {
  return setProperties('', { title, author, published, url }) + markdown;
}

/** The files in `raw/` that are to be read although nobody named them. */
export function unconverted(
  root: string,
  { changed, dropped, undecoded }: Originals,
  { encoding }: AddOptions,
): string[] {
  const decodable = undecoded.filter((path) => encoding || hasUtf16Mark(readFileSync(join(root, path))));
  return [...changed, ...dropped, ...decodable].sort();
}

/** Reads a file or an address, and converts it unless the vault holds its conversion already. It writes nothing. */
export class ArrivalReader {
  private readonly conversionsBy: Record<'hash' | 'original' | 'url', Map<string | undefined, Conversion[]>>;

  constructor(
    private readonly context: { isRemote: boolean; progress(message: string): void },
    private readonly options: AddOptions,
    private readonly originals: Originals,
  ) {
    const { conversions } = originals;
    this.conversionsBy = {
      hash: groupBy(conversions, ({ hash }) => hash),
      original: groupBy(conversions, ({ original }) => original),
      url: groupBy(conversions, ({ url }) => url),
    };
  }

  async file({ absolute, name }: FoundFile, rawPath: string | undefined): Promise<Arrival> {
    if (isRecording(name)) throw new WikiError('bad-input', 'It is a recording.', 'Run `llmwiki transcribe` on it.');
    checkFile(name, statSync(absolute).size);
    const [own] = (rawPath && this.conversionsBy.original.get(rawPath)) || [];
    const bytes = readFileSync(absolute);
    // A folder may mix encodings, and the named one is for the text that is not UTF-8.
    const encoding = isUtf8(bytes) && !bytes.includes(0) ? undefined : (this.options.encoding ?? own?.encoding);
    const source = { name, bytes, encoding };
    const arrival = this.arriving(source, rawPath);
    if (own && !own.hash) return { ...arrival, twins: [own] };
    const isForeign = encoding !== undefined || hasUtf16Mark(bytes);
    if (!isTextName(name) || own || (isForeign && rawPath)) return this.converted(arrival, source);
    const text = isForeign ? (await convert(source))[0]?.markdown : decodeText(bytes);
    return rawPath ? arrival : { ...arrival, text };
  }

  /** `from` is where the redirects ended. */
  async address(address: string): Promise<{ from: string; arrival: Arrival }> {
    this.context.progress('Fetching a page');
    const { fetchSource } = await import('./fetch.js');
    const fetched = await fetchSource(address, { allowPrivate: !this.context.isRemote });
    const source = { ...fetched, encoding: this.options.encoding ?? fetched.encoding };
    const arrival = { ...this.arriving(source, undefined), isFetched: true };
    const [note] = isTextName(source.name) ? await convert(source) : [];
    return {
      from: fetched.url,
      arrival: note
        ? { ...arrival, path: arrival.path.replace(/\.\w+$/, '.md'), text: fetchedNote(note) }
        : await this.converted(arrival, source),
    };
  }

  private arriving({ name, bytes, encoding }: SourceFile, rawPath: string | undefined): Arrival {
    const { dir, name: stem, ext } = posix.parse(name);
    const folders = [this.options.folder ?? [], dir ? dir.split('/').map(safeName) : []].flat();
    const isPrivate = this.options.private === true;
    const path = rawPath ?? inRaw([...folders, safeName(stem) + ext].join('/'), isPrivate);
    return { path, isInRaw: rawPath !== undefined, bytes, isPrivate, encoding };
  }

  private async converted(arrival: Arrival, source: SourceFile): Promise<Arrival> {
    const { changed } = this.originals;
    const { hash, original, url } = this.conversionsBy;
    const twins = hash.get(digest(source.bytes))?.filter((twin) => !changed.has(twin.original ?? ''));
    if (twins?.length && !(arrival.isInRaw && changed.has(arrival.path))) return { ...arrival, twins };
    this.context.progress(`Converting ${arrival.isPrivate || isPrivatePath(arrival.path) ? 'a file' : source.name}`);
    const isSameKind = (old: Conversion): boolean => extensionOf(old.original ?? '') === extensionOf(source.name);
    const refetched = source.url ? url.get(source.url)?.filter(isSameKind) : undefined;
    return {
      ...arrival,
      documents: await convert(source),
      earlier: arrival.isInRaw ? original.get(arrival.path) : refetched,
    };
  }
}
