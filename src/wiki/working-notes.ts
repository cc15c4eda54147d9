import { canSetProperties, setProperties } from '../markdown/frontmatter.js';
import { escapeParagraph } from '../markdown/inline.js';
import { applySplices } from '../markdown/splice.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, isConflictCopy, TIER_FOLDERS } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import type { Draft } from './draft.js';
import { movePage } from './relink.js';

const ARCHIVE_FOLDER = 'archive';

const TITLE = { en: 'Notes', ko: '메모' };

export function isArchived({ path }: FileInfo): boolean {
  return path.includes(`${TIER_FOLDERS.L1}/${ARCHIVE_FOLDER}/`);
}

/** The shared L1 notes that no session has taken in yet. */
export function openNotes(knowledge: Knowledge): FileInfo[] {
  return knowledge.library
    .lookup(KEYS.type('working'))
    .filter((note) => note.area === 'page' && !isArchived(note))
    .filter((note) => !note.problem && !isConflictCopy(note.path) && !knowledge.isConfidential(note))
    .sort((a, b) => compareText(a.date ?? '', b.date ?? '') || compareText(a.path, b.path));
}

/** Adds a text to today's L1 note, a line to an item. Returns the note. */
export function addNote(draft: Draft, text: string): FileInfo {
  const slug = `note-${draft.today}`;
  const open = openNotes(draft.knowledge).find((note) => new RegExp(`^${slug}(?:-\\d+)?$`).test(note.slug));
  const path = open?.path ?? draft.freePath('L1', slug);
  const page =
    draft.text(path) ??
    setProperties('', { type: 'working', title: `${TITLE[draft.language]} ${draft.today}`, created: draft.today });
  const items = text
    .split(/[\r\n]+/)
    .map((line) => escapeParagraph(line.replace(/^\s*[-*+] +(?=\S)/, '')))
    .filter(Boolean)
    .map((line) => `- ${line.replace(/^\\(?=\[[ xX]\] )/, '')}\n`);
  const added = `${page.endsWith('\n') ? '' : '\n'}${items.join('')}`;
  draft.write(path, applySplices(page, [{ start: page.length, end: page.length, text: added }]));
  return draft.info(path) as FileInfo;
}

/** Moves a note into the archive, where it is searched as before. Returns it as it then stands. */
export function archiveNote(draft: Draft, note: Note): Note {
  const wanted = `${ARCHIVE_FOLDER}/${note.slug}`;
  const sameName = draft.vault.pagePath('L1', wanted);
  const path = draft.exists(sameName) ? draft.freePath('L1', wanted) : sameName;
  movePage(draft, note.path, path);
  if (canSetProperties(note.frontmatter)) draft.setProperties(path, { archived: draft.today });
  return draft.note(path) as Note;
}
