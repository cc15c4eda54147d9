import type { Knowledge } from '../../memory/knowledge.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import { compareText } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { HOME_MAP, isMappable, isTopicMap, UNSORTED_MAP } from './map-page.js';

export function topicMaps(knowledge: Knowledge): FileInfo[] {
  return knowledge.library
    .lookup(KEYS.type('moc'))
    .filter((map) => isTopicMap(knowledge, map))
    .sort((a, b) => compareText(a.path, b.path));
}

export function linkedFrom(knowledge: Knowledge, note: Note | undefined): FileInfo[] {
  const targets = new Set(note?.links.map((link) => link.target));
  return [...targets].flatMap((target) => (target && knowledge.resolve(target, note?.path)) || []);
}

/** Adds to `reached` the paths of all that a reader can get to from one map by way of maps. */
export function reachFrom(knowledge: Knowledge, start: string, reached = new Set<string>()): Set<string> {
  const maps = [start];
  reached.add(start);
  for (const path of maps) {
    for (const page of linkedFrom(knowledge, knowledge.note(path))) {
      if (page.type === 'moc' && !reached.has(page.path) && !knowledge.isConfidential(page)) maps.push(page.path);
      reached.add(page.path);
    }
  }
  return reached;
}

/** The L3 and L4 pages that no shared map lists. */
export function unlistedPages(knowledge: Knowledge): FileInfo[] {
  const maps = [...topicMaps(knowledge), ...[HOME_MAP, UNSORTED_MAP].flatMap((slug) => knowledge.resolve(slug) ?? [])];
  const listed = new Set(
    maps.flatMap((map) => linkedFrom(knowledge, knowledge.note(map.path))).map((page) => page.path),
  );
  return knowledge.library
    .list('page')
    .filter((page) => !listed.has(page.path) && isMappable(knowledge, page))
    .sort((a, b) => compareText(a.path, b.path));
}
