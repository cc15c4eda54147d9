import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, relative, sep } from 'node:path';

/**
 * The one name of a file, without links and as the disk spells it. macOS and Windows find a file under any letter
 * case, and Windows also under a short name such as `PRIVAT~1`.
 */
export function realPath(absolute: string): string {
  try {
    return realpathSync.native(absolute);
  } catch {
    // Some virtual drives on Windows cannot say, and then only links are resolved.
    return realpathSync(absolute);
  }
}

/** The way from a folder to a path within it, with `/` on every system, or nothing where the path lies outside. */
export function pathWithin(folder: string, absolute: string): string | undefined {
  const path = relative(folder, absolute);
  return path.split(sep)[0] === '..' || isAbsolute(path) ? undefined : path.split(sep).join('/');
}

/** A path as a person meant it. Neither cmd.exe, Windows PowerShell nor a settings file expands `~`. */
export function typedPath(typed: string): string {
  // Windows hands over `"C:\My notes\"` with a quotation mark for its last backslash, and allows that in no name.
  const whole = process.platform === 'win32' ? typed.replace(/"$/, sep) : typed;
  return whole.replace(/^~(?=$|[/\\])/, () => homedir());
}
