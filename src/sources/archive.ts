import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { buffer } from 'node:stream/consumers';
import type { ParentNode } from 'domhandler';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { WikiError } from '../errors.js';
import { damaged, encrypted } from './converted.js';
import { decodeText } from './decode.js';
import { checkCount, checkSize, MAX_ARCHIVE_ENTRIES, MAX_EXPANDED_BYTES } from './limits.js';
import { type Consumer, parseXml } from './xml.js';

/** The container of old Office files, which also wraps new ones that have a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

/** A zip file in memory. Reading fails as soon as an entry outgrows its stated size, so stated sizes can be trusted. */
export class Archive {
  private expanded = 0;

  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Uint8Array): Promise<Archive> {
    const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (data.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
      if (data.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
      throw new WikiError('bad-input', 'It is in an older format than its name says.', 'Open it and save it again.');
    }
    const zip = await yauzl.fromBufferPromise(data).catch(() => {
      throw damaged('it is not a complete zip archive');
    });
    checkCount(zip.entryCount, MAX_ARCHIVE_ENTRIES, 'entries');
    const entries = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
    return new Archive(zip, entries);
  }

  get paths(): string[] {
    return [...this.entries.keys()];
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  sizeOf(path: string): number {
    return this.entries.get(path)?.uncompressedSize ?? 0;
  }

  async bytes(path: string): Promise<Buffer> {
    const entry = this.entries.get(path);
    if (!entry) throw damaged(`its part ${path} is missing`);
    if (entry.isEncrypted()) throw encrypted();
    this.expanded += entry.uncompressedSize;
    checkSize(this.expanded, MAX_EXPANDED_BYTES, 'It expands to');
    return buffer(await this.zip.openReadStreamPromise(entry));
  }

  async text(path: string): Promise<string> {
    return decodeText({ bytes: await this.bytes(path) });
  }

  async xml(path: string, consume?: Consumer): Promise<ParentNode> {
    return parseXml(await this.text(path), consume);
  }

  async optionalXml(path: string | undefined): Promise<ParentNode | undefined> {
    return path && this.has(path) ? this.xml(path) : undefined;
  }
}

/** The entry that a link in the entry `from` points at. */
export function linkedPath(from: string, link: string): string {
  const path = percentDecode(link.replace(/#.*/, ''));
  return posix.resolve('/', posix.dirname(from), path).slice(1);
}
