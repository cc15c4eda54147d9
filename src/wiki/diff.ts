import { createTwoFilesPatch } from 'diff';
import { decodeText } from '../vault/files.js';
import type { FileChange } from '../vault/journal.js';

/** Comparing lines takes quadratic time, so a change larger than this is only named. */
const MAX_EDITED_LINES = 5000;

function readable(bytes: Uint8Array | null): string | undefined {
  try {
    return bytes ? decodeText(bytes) : '';
  } catch {
    return undefined;
  }
}

/** A change set as a unified diff. */
export function diffOf(changes: FileChange[]): string {
  return changes
    .map(({ path, before, after, append }) => {
      const [from, to] = [before || append ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null'];
      const [old, fresh] = [readable(before), readable(after)];
      // The header is ours, since the library would spell a Korean name in octal escapes.
      const isText = old !== undefined && fresh !== undefined;
      const patch =
        isText &&
        createTwoFilesPatch('a', 'b', old, fresh, undefined, undefined, {
          context: 2,
          maxEditLength: MAX_EDITED_LINES,
        });
      return `--- ${from}\n+++ ${to}\n${patch ? patch.replace(/^(?:=+\n)?--- .*\n.*\n/, '') : `(${after?.length ?? 0} bytes, not shown)\n`}`;
    })
    .join('');
}
