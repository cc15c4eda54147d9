import { renameSync, writeFileSync } from 'node:fs';
import { systemCode } from '../errors.js';

const WRITE_WAIT_MS = 3000;
/** A reader may meet many held files, and can do without each of them. */
const READ_WAIT_MS = 250;
const LONGEST_PAUSE_MS = 100;

/** Windows gives the same codes for a file that is open elsewhere as for one that we may not touch. */
const REFUSALS = process.platform === 'win32' ? ['EBUSY', 'EPERM', 'EACCES', 'ENOTEMPTY'] : ['EBUSY'];

function retrying<Result>(codes: string[], waitMs: number, step: () => Result): Result {
  for (let waited = 0, pause = 2; ; waited += pause, pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return step();
    } catch (error) {
      if (waited >= waitMs || !codes.includes(systemCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/**
 * Repeats a write, move or removal while another program holds the file. On Windows, virus scanners, the search
 * indexer, sync programs and Obsidian each open a file for a moment after it changes.
 */
export function patiently<Result>(step: () => Result): Result {
  return retrying(REFUSALS, WRITE_WAIT_MS, step);
}

/** Repeats a read while another program holds the file for itself alone. */
export function readingPatiently<Result>(step: () => Result): Result {
  return retrying(['EBUSY'], READ_WAIT_MS, step);
}

/** Writes one of our own files so that no reader finds half of it. */
export function replaceFile(file: string, text: string): void {
  const part = `${file}.${process.pid}.part`;
  writeFileSync(part, text);
  patiently(() => renameSync(part, file));
}
