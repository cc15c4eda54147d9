import { posix } from 'node:path';
import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeText } from '../markdown/inline.js';
import { type Link, linksIn } from '../markdown/links.js';
import { isEdited } from '../markdown/regions.js';
import { applySplices, type Splice } from '../markdown/splice.js';
import { KEYS } from '../memory/library.js';
import { folderOf, slugOf, withoutMd } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';
import { sourceEntry } from './views.js';

export function encodePath(path: string): string {
  return path.replace(
    /[\s%#()<>[\]|^]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** Points a link at another file, in the form in which it was written. `name` is that file's shortest target. */
export function retarget(note: Note, link: Link, path: string, name: string): Splice {
  const written = note.text.slice(link.targetStart, link.targetEnd);
  let target = link.target.includes('/') ? withoutMd(path) : name;
  if (link.target.startsWith('.'))
    target = withoutMd(posix.relative(folderOf(note.path), path)).replace(/^(?!\.)/, './');
  if (/\.md\s*$/i.test(written) && path.endsWith('.md')) target += '.md';
  return { start: link.targetStart, end: link.targetEnd, text: link.form === 'markdown' ? encodePath(target) : target };
}

function linksTo(draft: Draft, path: string): { note: Note; links: Link[] }[] {
  const { knowledge } = draft;
  return draft.lookup(KEYS.link(path)).flatMap((file) => {
    const note = draft.note(file.path);
    const links = note?.links.filter((link) => link.target && knowledge.resolve(link.target, note.path)?.path === path);
    return note && links?.length ? [{ note, links }] : [];
  });
}

/**
 * Points every link to the page `from` at `to`, in pages and in the properties of raw files. The body of a raw file
 * is never changed: the paths of those that still link to `from` are returned.
 */
export function redirectLinks(draft: Draft, from: string, to: string): string[] {
  const namesakes = draft.lookup(KEYS.file(to)).filter((file) => file.path !== from && file.path !== to);
  const name = namesakes.length > 0 ? withoutMd(to) : slugOf(to);
  const left: string[] = [];
  for (const { note, links } of linksTo(draft, from)) {
    const editable = links.filter((link) => note.area !== 'raw' || link.start < note.frontmatter.bodyStart);
    if (editable.length < links.length) left.push(note.path);
    draft.splice(
      note,
      editable.map((link) => retarget(note, link, to, name)),
    );
  }
  return left;
}

/** Renames a page, and with it every link and every entry of `sources` that names it. Returns as `redirectLinks`. */
export function movePage(draft: Draft, from: string, to: string): string[] {
  const page = draft.note(from);
  const listing = page?.tier === 'L2' ? draft.list('page').flatMap((info) => draft.note(info.path) ?? []) : [];
  for (const other of listing) {
    for (const key of ['sources', 'prior_sources']) {
      const names = (entry: string): boolean =>
        !entry.includes('[[') && [page?.slug, page && sourceEntry(page)].includes(entry);
      if (!other.list(key).some(names) || !canSetProperties(other.frontmatter)) continue;
      draft.setProperties(other.path, {
        [key]: other.list(key).map((entry) => (names(entry) ? slugOf(to).replace(/^source-/, '') : entry)),
      });
    }
  }
  const left = redirectLinks(draft, from, to);
  draft.move(from, to);
  return left;
}

/** Removes a page. Where records and our overviews link to it, its name stays as plain text. */
export function removePage(draft: Draft, path: string): void {
  const title = draft.note(path)?.title ?? slugOf(path);
  for (const { note, links } of linksTo(draft, path)) {
    const fields = note.entries.flatMap((entry) => [...(entry.key === 'claim' ? [] : [entry]), ...entry.fields]);
    const ours = links.filter(
      (link) => note.isRecord && fields.some(({ block }) => block.start <= link.start && link.end <= block.end),
    );
    draft.splice(
      note,
      ours.map(({ start, end, label }) => ({ start, end, text: escapeText(label || title) })),
    );
    const overview = note.region('overview');
    if (!overview || isEdited(overview)) continue;
    const unlinked = linksIn(overview.content)
      .filter((link) => links.some(({ target }) => target === link.target))
      .map(({ start, end, label }) => ({ start, end, text: escapeText(label || title) }));
    const content = applySplices(overview.content, unlinked);
    draft.write(
      note.path,
      withRegion(draft.note(note.path) as Note, { name: 'overview', content, note: overview.note }),
    );
  }
  draft.remove(path);
}
