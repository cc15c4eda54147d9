import { foldPath } from '../markdown/fingerprint.js';
import { escapeText, wikilink } from '../markdown/inline.js';
import { linksInBlocks } from '../markdown/links.js';
import type { Knowledge } from '../memory/knowledge.js';
import { cataloguePart, type FileInfo, KEYS } from '../memory/library.js';
import { compareText, isConflictCopy, slugOf, type Tier, tierOf } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { LANGUAGES, WORDS } from '../memory/words.js';
import { INDEX_FILE } from '../vault/vault.js';
import { hasOpaqueName, opaqueName } from './confidential.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';

const PARTS_FOLDER = 'index';
const SECTIONS: Tier[] = ['maps', 'L2', 'L3', 'L4'];
const REGION = 'catalogue';

/** `- [[slug]] — description`, as in maps and the catalogue. */
export function rowOf(knowledge: Knowledge, page: FileInfo): string {
  const link = wikilink(knowledge.linkTo(page), page.title);
  const description = page.retracted ? '' : page.description;
  if (!description || description === page.title) return `- ${link}`;
  // What a superseded page says must not look current, so it is struck through.
  const isStruck = page.stale && !LANGUAGES.some((language) => WORDS.unsupported[language] === description);
  return `- ${link} — ${isStruck ? `~~${escapeText(description)}~~` : escapeText(description)}`;
}

function rows(knowledge: Knowledge, pages: FileInfo[]): string[] {
  const row = (page: FileInfo): string => {
    if (!knowledge.isConfidential(page)) return rowOf(knowledge, page);
    return hasOpaqueName(page) ? `- ${wikilink(page.slug)}` : `- ${opaqueName(page.path)}`;
  };
  return pages
    .filter((page) => !page.problem && !isConflictCopy(page.path))
    .sort((a, b) => compareText(a.slug, b.slug) || compareText(a.path, b.path))
    .map(row);
}

function sections(draft: Draft, rowsOf: (tier: Tier) => string[]): string {
  return SECTIONS.map((tier) => [`## ${WORDS[tier][draft.language]}`, ...rowsOf(tier)])
    .filter((lines) => lines.length > 1)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function catalogueFile(draft: Draft, path: string, title: string): Note {
  return new Note(path, draft.text(path) ?? `---\ntype: index\n---\n# ${title}\n`, 'other');
}

/** The pages that the catalogue's own text does not list already, as a harness catalogue does. */
function unlisted(index: Note, pages: FileInfo[]): FileInfo[] {
  const listed = new Set(linksInBlocks(index.text, index.ownBlocks).map((link) => foldPath(slugOf(link.target))));
  return pages.filter((page) => !listed.has(foldPath(page.slug)));
}

function writeRegion(draft: Draft, file: Note, content: string, earlierPages: (before: Knowledge) => FileInfo[]): void {
  const earlier = (): string => {
    const pages = earlierPages(draft.before);
    // A page that has just been marked confidential still has its open row.
    const open = pages.map((page) => rowOf(draft.before, page));
    return [...rows(draft.before, pages), ...open, sections(draft, () => [''])].join('\n');
  };
  draft.write(file.path, withRegion(file, { name: REGION, content, earlier }));
}

/** The parts of the catalogue that a draft's changes bear on. */
export function changedParts(draft: Draft): string[] {
  const listing = (knowledge: Knowledge, path: string): { part: string; row: string } | undefined => {
    const page = knowledge.library.info(path);
    const isListed = page?.area === 'page' && tierOf(page.type) !== 'L1';
    return isListed ? { part: cataloguePart(page), row: rows(knowledge, [page]).join() } : undefined;
  };
  return [...new Set([...draft.changedPaths, ...draft.touched])].flatMap((path) => {
    const [was, is] = [listing(draft.before, path), listing(draft.knowledge, path)];
    // The catalogue may be older than a mark of confidentiality, so such a page always counts.
    const isSame =
      was?.row === is?.row &&
      was?.part === is?.part &&
      !draft.touched.has(path) &&
      !draft.knowledge.isConfidential({ path });
    return isSame ? [] : [was?.part ?? [], is?.part ?? []].flat();
  });
}

/** Lists every page in `index.md`. A large vault gets linked parts, of which only the `changed` ones are written. */
export function refreshCatalogue(draft: Draft, changed: ReadonlySet<string>): void {
  const index = catalogueFile(draft, INDEX_FILE, WORDS.index[draft.language]);
  const linked = [...(index.region(REGION)?.content ?? '').matchAll(/\[\[index\/([^|\]]+)/g)].map(
    (match) => match[1] as string,
  );
  // Once in parts it stays so, and a vault near the threshold does not swing between the two forms.
  if (linked.length === 0 && draft.pageCount <= draft.vault.rules.thresholds.catalogue_pages) {
    const pages = unlisted(index, draft.list('page'));
    const content = sections(draft, (tier) =>
      rows(
        draft.knowledge,
        pages.filter((page) => tierOf(page.type) === tier),
      ),
    );
    writeRegion(draft, index, content, (before) => before.library.list('page'));
    return;
  }
  const due = [...(linked.length > 0 ? changed : new Set(draft.list('page').map(cataloguePart)))].filter(
    (part) => !part.startsWith('L1'),
  );
  for (const part of due) {
    const content = rows(draft.knowledge, unlisted(index, draft.lookup(KEYS.part(part)))).join('\n');
    const file = catalogueFile(draft, `${PARTS_FOLDER}/${part}.md`, part);
    writeRegion(draft, file, content, (before) => before.library.lookup(KEYS.part(part)));
  }
  const parts = [...new Set([...linked, ...due])].sort(compareText);
  const content = sections(draft, (tier) =>
    parts.filter((part) => part.startsWith(`${tier}-`)).map((part) => `- ${wikilink(`${PARTS_FOLDER}/${part}`, part)}`),
  );
  writeRegion(draft, index, content, (before) => before.library.list('page'));
}
