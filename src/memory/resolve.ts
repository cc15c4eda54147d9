import { foldPath } from '../markdown/fingerprint.js';
import { compareText, folderOf, withoutMd } from './names.js';

function joinPath(folder: string, target: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${target}`.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/**
 * The files that a link can mean, as Obsidian reads it: a path from the root, a path from the linking file, or the
 * end of a path. `namesakes` are the files with the link's file name. More than one result means it is ambiguous.
 */
export function linkCandidates<File extends { path: string }>(target: string, from: string, namesakes: File[]): File[] {
  if (namesakes.length === 1 && !target.includes('/')) return namesakes;
  const wanted = foldPath(withoutMd(target));
  const fromRoot = joinPath('', wanted);
  const fromHere = joinPath(foldPath(folderOf(from)), wanted);
  const readings = wanted.startsWith('.') || !wanted.includes('/') ? [fromHere, fromRoot] : [fromRoot, fromHere];
  const at = (test: (path: string) => boolean): File[] =>
    namesakes.filter((file) => test(foldPath(withoutMd(file.path))));
  for (const reading of readings) {
    const exact = at((path) => path === reading);
    if (exact.length > 0) return exact;
  }
  return at((path) => path.endsWith(`/${wanted}`)).sort(
    (a, b) => a.path.length - b.path.length || compareText(a.path, b.path),
  );
}
