import { existsSync } from 'node:fs';
import type { TestContext } from 'vitest';

export const IS_WINDOWS = process.platform === 'win32';

/** Whether the disk finds a file under any letter case, as those of macOS and Windows usually do. */
export const IGNORES_CASE = existsSync('PACKAGE.JSON');

const LACKS = {
  links: 'Windows lets only an administrator or Developer Mode make a symbolic link',
  signals: 'Windows ends a process that is sent a signal, without running its handler',
  shell: 'Windows has no POSIX shell',
};

/** Passes over the rest of a test on Windows, and says why. A link to a folder needs none of this: make a junction. */
export function needsPosix({ skip }: TestContext, what: keyof typeof LACKS): void {
  skip(IS_WINDOWS, LACKS[what]);
}
