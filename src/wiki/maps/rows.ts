import { type Block, sectionBlocks } from '../../markdown/blocks.js';
import { linksIn } from '../../markdown/links.js';
import { appendBlock, insertBelow, removeLines } from '../../markdown/splice.js';
import type { Knowledge } from '../../memory/knowledge.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import { compareText } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { isHeading, WORDS } from '../../memory/words.js';
import { remembered } from '../../remembered.js';
import type { Draft } from '../draft.js';

export const HOME_MAP = 'home-moc';
export const UNSORTED_MAP = 'unsorted-moc';

/** A list item of a map that starts with a link. */
export interface MapRow {
  block: Block;
  target: string;
  label: string;
  text: string;
}

/** A row with the file that it names. */
export interface Listed extends MapRow {
  page: FileInfo;
}

const HEADINGS = {
  parent: WORDS.parent,
  topicMaps: WORDS.topicMaps,
  notes: WORDS.notes,
  unplaced: { en: 'No map fits yet', ko: '아직 맞는 지도 없음' },
};

export type Section = keyof typeof HEADINGS;

const SECTIONS = Object.keys(HEADINGS) as Section[];

const rowsRead = new WeakMap<Block, MapRow[]>();

function rowAt(map: Note, block: Block): MapRow[] {
  return remembered(rowsRead, block, () => readRow(map, block));
}

function readRow(map: Note, block: Block): MapRow[] {
  const text = map.text.slice(block.textStart, block.end);
  const link = block.kind === 'item' ? linksIn(text)[0] : undefined;
  return link?.start === 0 ? [{ block, target: link.target, label: link.label || link.target, text }] : [];
}

export function rowsOfMap(map: Note): MapRow[] {
  return map.ownBlocks.flatMap((block) => rowAt(map, block));
}

/** A section's heading and blocks, up to any subheading, since what stands under one was arranged by a person. */
export function sectionOf(map: Note, section: Section): Block[] {
  const blocks = sectionBlocks(map.text, map.ownBlocks, (heading) =>
    section === 'unplaced' ? Object.values(HEADINGS.unplaced).includes(heading) : isHeading(heading, section),
  );
  const end = blocks.findIndex((block, index) => index > 0 && block.kind === 'heading');
  return end < 0 ? blocks : blocks.slice(0, end);
}

/** The rows of a section that can move: each names a shared page, is not nested, and has nothing nested under it. */
export function listedIn(knowledge: Knowledge, map: Note | undefined, section: Section): Listed[] {
  if (!map) return [];
  return sectionOf(map, section).flatMap((block, index, blocks) => {
    const next = blocks[index + 1];
    if (block.depth > 0 || block.quoted || (next && next.depth > 0)) return [];
    return rowAt(map, block).flatMap((row) => {
      const page = knowledge.resolve(row.target, map.path);
      return page?.area === 'page' && !knowledge.isConfidential(page) ? [{ ...row, page }] : [];
    });
  });
}

/** The maps that link to a page. */
export function mapsListing(knowledge: Knowledge, page: { path: string }): FileInfo[] {
  const { library } = knowledge;
  const hasNamesake = library.lookup(KEYS.file(page.path)).length > 1;
  const meansPage = (map: FileInfo): boolean =>
    knowledge.note(map.path)?.links.some((link) => knowledge.resolve(link.target, map.path)?.path === page.path) ===
    true;
  return library
    .lookup(KEYS.link(page.path))
    .filter((file) => file.type === 'moc' && file.area === 'page' && (!hasNamesake || meansPage(file)))
    .sort((a, b) => compareText(a.path, b.path));
}

/** Adds rows at the end of a section, which is made if the map lacks it. The rows that are there keep their order. */
export function addRows(draft: Draft, path: string, section: Section, rows: string[]): void {
  const map = draft.note(path);
  if (!map || rows.length === 0) return;
  const all = sectionOf(map, section);
  const isUnsorted = (block: Block): boolean => rowAt(map, block)[0]?.target === UNSORTED_MAP;
  // The unsorted map stays at the end.
  const blocks = all.slice(-1).some(isUnsorted) ? all.slice(0, -1) : all;
  const last = blocks.findLast((block) => block.kind === 'item' || block.kind === 'paragraph') ?? blocks[0];
  if (last) draft.splice(map, [insertBelow(last.end, last.kind === 'paragraph' ? ['', ...rows] : rows)]);
  else draft.write(path, appendBlock(map.text, [`## ${HEADINGS[section][draft.language]}`, ...rows].join('\n')));
}

/** Removes rows that were read from the map as the draft now has it, and any of our headings that they leave empty. */
export function removeRows(draft: Draft, path: string, rows: MapRow[]): void {
  const map = draft.note(path);
  if (!map || rows.length === 0) return;
  const gone = new Set(rows.map((row) => row.block.start));
  const headings = SECTIONS.map((section) => sectionOf(map, section)).flatMap(([heading, ...blocks]) => {
    if (!heading || blocks.length === 0 || !blocks.every((block) => gone.has(block.start))) return [];
    const next = map.ownBlocks.find((block) => block.start > heading.start && !gone.has(block.start));
    if (next && next.depth > heading.depth) return [];
    const gap = /(?<=\n)\r?\n$/.exec(map.text.slice(Math.max(0, heading.start - 3), heading.start))?.[0] ?? '';
    return [{ start: heading.start - gap.length, end: heading.end }];
  });
  draft.splice(
    map,
    [...headings, ...rows.map((row) => row.block)].map((range) => removeLines(map.text, range)),
  );
}
