import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldPath } from '../markdown/fingerprint.js';
import { statOf } from './files.js';
import { plainFileText, type Repository } from './git.js';

const INDEX_HEADER_BYTES = 12;
const STAT_BYTES = 40;
const EXTENDED_FLAG = 0x4000;

/** The paths in an index of version 2, 3 or 4. One that is cut short gives those before the cut. */
function indexedPaths(index: Buffer, hashBytes: number): string[] {
  if (index.length < INDEX_HEADER_BYTES || index.toString('latin1', 0, 4) !== 'DIRC') return [];
  const isCompressed = index.readUInt32BE(4) === 4;
  const paths: string[] = [];
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), start = INDEX_HEADER_BYTES; left > 0; left--) {
    const flags = start + STAT_BYTES + hashBytes;
    if (flags + 2 > index.length) break;
    let at = flags + (index.readUInt16BE(flags) & EXTENDED_FLAG ? 4 : 2);
    // Version 4 gives how many bytes to drop from the name before, seven bits to a byte.
    let dropped = isCompressed ? -1 : name.length;
    for (let byte = 0x80; isCompressed && byte & 0x80; at++) {
      byte = index[at] ?? 0;
      dropped = (dropped + 1) * 0x80 + (byte & 0x7f);
    }
    const end = index.indexOf(0, at);
    if (end < 0) break;
    name = Buffer.concat([name.subarray(0, name.length - dropped), index.subarray(at, end)]);
    paths.push(name.toString());
    start = isCompressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}

/** The tracked files below the folder that a repository was found around, by their folded paths from there. */
export function trackedFiles({ gitFolder, commonFolder, prefix }: Repository): string[] {
  const hashBytes = /objectformat\s*=\s*sha256/i.test(plainFileText(join(commonFolder, 'config')) ?? '') ? 32 : 20;
  const read = (name: string): Buffer =>
    statOf(join(gitFolder, name))?.isFile() ? readFileSync(join(gitFolder, name)) : Buffer.alloc(0);
  const index = read('index');
  // A split index names the file that holds the rest by its hash.
  const shared = readdirSync(gitFolder).filter(
    (name) => /^sharedindex\.[\da-f]+$/.test(name) && index.includes(Buffer.from(name.split('.')[1] as string, 'hex')),
  );
  const folder = foldPath(prefix);
  return [index, ...shared.map(read)]
    .flatMap((bytes) => indexedPaths(bytes, hashBytes))
    .map(foldPath)
    .flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length) : []));
}
