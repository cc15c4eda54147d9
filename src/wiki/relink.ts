import { posix } from 'node:path';
import { foldPath } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeText } from '../markdown/inline.js';
import { type Link, linksIn } from '../markdown/links.js';
import { isEdited } from '../markdown/regions.js';
import { applySplices, type Splice } from '../markdown/splice.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, folderOf, slugOf, withoutMd } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { LOG_FILE } from '../vault/vault.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';
import { namesakesIn, unindexedFiles, type VaultFiles } from './vault-files.js';

export function encodePath(path: string): string {
  return path.replace(
    /[\s%#()<>[\]|^]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** Properties that may name a page without a link, as the harness writes them. */
const SOURCE_LISTS = ['sources', 'prior_sources'];
const PAGE_NAMES = ['supersedes', 'superseded_by', 'wiki_source'];

/** Whether a link reaches a file from the folder of the page that holds it. */
function isRelative(holder: string, link: Link, path: string): boolean {
  if (link.target.startsWith('.')) return true;
  const reached = foldPath(posix.join(folderOf(holder), link.target)) === foldPath(withoutMd(path));
  return reached && link.form === 'markdown' && folderOf(holder) !== '';
}

function relativeTarget(holder: string, link: Link, path: string): string {
  const target = withoutMd(posix.relative(folderOf(holder), path));
  return link.target.startsWith('.') && !target.startsWith('.') ? `./${target}` : target;
}

/** Gives a link another target, and keeps its form, its `.md`, its anchor and its label. */
export function retarget(note: Note, link: Link, target: string): Splice {
  const written = target + (/\.md\s*$/i.test(note.text.slice(link.targetStart, link.targetEnd)) ? '.md' : '');
  return {
    start: link.targetStart,
    end: link.targetEnd,
    text: link.form === 'markdown' ? encodePath(written) : written,
  };
}

/** The one source page that holds the claim which a link cites, whatever that page is called by now. */
export function holderOf(knowledge: Knowledge, { anchor }: Link): FileInfo | undefined {
  const [page, other] = anchor.startsWith('^') ? knowledge.library.lookup(KEYS.claim(anchor.slice(1))) : [];
  return page?.extractedBy && !other ? page : undefined;
}

/** Points one note's links to a name that is gone at the page that had it. */
export function followRename(draft: Draft, path: string, oldName: string, page: FileInfo): void {
  const note = draft.note(path) as Note;
  const links = note.links.filter(({ target }) => target === oldName);
  if (links.length === 0) return;
  draft.splice(
    note,
    links.map((link) => retarget(note, link, draft.knowledge.linkTo(page))),
  );
  // Left in `sources`, the old name would count as one more source.
  const sources = note.list('sources').filter((entry) => ![entry, `source-${entry}`].includes(oldName));
  if (note.region('claims') && canSetProperties(note.frontmatter)) draft.setProperties(path, { sources });
}

/** Of several files that a link can mean, a page wins, as it does in recall. */
function meantFile(draft: Draft, files: VaultFiles, link: Link, holder: string): string | undefined {
  const paths = link.target ? files.resolve(link.target, holder) : [];
  return paths.find((path) => draft.vault.areaOf(path) === 'page') ?? paths[0];
}

function linksTo(draft: Draft, path: string): { note: Note; links: Link[] }[] {
  const { knowledge } = draft;
  return draft.lookup(KEYS.link(path)).flatMap((file) => {
    const note = draft.note(file.path);
    const links = note?.links.filter((link) => link.target && knowledge.resolve(link.target, note.path)?.path === path);
    return note && links?.length ? [{ note, links }] : [];
  });
}

/** The notes that may link to a page: those that the index knows to, and all whose links it does not hold. */
function possibleLinkers(draft: Draft, page: string): Note[] {
  const name = foldPath(slugOf(page));
  // The catalogue and the log are long, and reading their links takes longer than looking for the name.
  const mayName = ({ text }: Note): boolean => /%[\da-f]{2}/i.test(text) || foldPath(text).includes(name);
  const unindexed = unindexedFiles(draft).filter((path) => /\.md$/i.test(path));
  const paths = new Set([...draft.lookup(KEYS.link(page)).map(({ path }) => path), ...unindexed]);
  return [...paths].flatMap((path) => draft.note(path) ?? []).filter(mayName);
}

function redirectNames(draft: Draft, from: string, name: string): void {
  const { knowledge } = draft;
  const stamped = draft.lookup(KEYS.stamp(slugOf(from)));
  for (const note of [...draft.lookup(KEYS.named(from)), ...stamped].flatMap(
    ({ path }) => knowledge.note(path) ?? [],
  )) {
    for (const key of canSetProperties(note.frontmatter) ? [...SOURCE_LISTS, ...PAGE_NAMES] : []) {
      const isOld = (entry: string): boolean =>
        !entry.includes('[[') && knowledge.sourceNamed(entry, note)?.path === from;
      if (!note.list(key).some(isOld)) continue;
      const written = SOURCE_LISTS.includes(key) ? name.replace(/^source-/, '') : name;
      const entries = note.list(key).map((entry) => (isOld(entry) ? written : entry));
      const isScalar = !note.frontmatter.properties.get(key)?.isList;
      draft.setProperties(note.path, { [key]: isScalar ? entries[0] : entries });
    }
  }
}

/** A canvas names the files on its cards by their whole paths, in JSON. */
function redirectCanvases(draft: Draft, from: string, to: string): void {
  for (const path of unindexedFiles(draft).filter(
    (file) => file.endsWith('.canvas') && draft.vault.areaOf(file) !== 'raw',
  )) {
    const text = draft.note(path)?.text;
    const redirected = text?.replace(/(?<="file":\s{0,4})"(?:[^"\\]|\\.)*"/g, (named) =>
      named === JSON.stringify(from) ? JSON.stringify(to) : named,
    );
    if (redirected) draft.write(path, redirected);
  }
}

/**
 * Points everything that names the page `from` at `to`: links in any Markdown file of the vault, properties and
 * canvases. The body of a raw file, the log and an ignored page are never changed: the paths of those that still link to `from`
 * are returned.
 */
export function redirectLinks(draft: Draft, from: string, to: string): string[] {
  const files = namesakesIn(draft, [from, to]);
  const name = files.named(to).some((path) => path !== from && path !== to) ? withoutMd(to) : slugOf(to);
  const targetOf = (note: Note, link: Link): string => {
    if (isRelative(note.path, link, from)) return relativeTarget(note.path === from ? to : note.path, link, to);
    if (!link.target.includes('/')) return name;
    const keepsFolder = folderOf(from) === folderOf(to) && name === slugOf(to);
    return keepsFolder ? `${folderOf(link.target)}/${name}` : withoutMd(to);
  };
  const left: string[] = [];
  for (const note of possibleLinkers(draft, from)) {
    const links = note.links.filter((link) => meantFile(draft, files, link, note.path) === from);
    const isFixed = note.path === LOG_FILE || (note.area !== 'other' && draft.vault.isIgnored(note.path));
    const editable = links.filter(
      (link) => !isFixed && (note.area !== 'raw' || link.start < note.frontmatter.bodyStart),
    );
    if (editable.length < links.length) left.push(note.path);
    draft.splice(
      note,
      editable.map((link) => retarget(note, link, targetOf(note, link))),
    );
  }
  redirectNames(draft, from, name);
  redirectCanvases(draft, from, to);
  return left.sort(compareText);
}

/** Rewrites a page's own links so that they mean the same once its text stands at `to`. */
export function rebaseLinks(draft: Draft, page: Note, to: string): void {
  if (folderOf(page.path) === folderOf(to)) return;
  const files = namesakesIn(
    draft,
    page.links.map(({ target }) => target),
  );
  const splices = page.links.flatMap((link) => {
    const path = meantFile(draft, files, link, page.path);
    if (!path || path === page.path) return [];
    if (isRelative(page.path, link, path)) return retarget(page, link, relativeTarget(to, link, path));
    return meantFile(draft, files, link, to) === path ? [] : retarget(page, link, withoutMd(path));
  });
  draft.splice(page, splices);
}

/** Renames a page, and with it everything that names it. Returns as `redirectLinks`. */
export function movePage(draft: Draft, from: string, to: string): string[] {
  const page = draft.note(from);
  if (page) rebaseLinks(draft, page, to);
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
