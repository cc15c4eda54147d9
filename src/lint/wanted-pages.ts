import { compareText, fileName, nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { topicsOf } from '../memory/record.js';
import { remembered } from '../remembered.js';
import { deadLinks } from './dead-links.js';
import type { Survey } from './survey.js';

export interface WantedPage {
  name: string;
  /** How many pages link to it or name it. */
  pages: number;
  /** Where it is first wanted. */
  path: string;
  line: number;
}

/** The pages that links or source pages ask for and nobody has written, the most wanted first. */
export function wantedPages(survey: Survey): WantedPage[] {
  const { knowledge } = survey;
  const wanted = new Map<string, { name: string; note: Note; offset: number; by: Set<Note> }>();
  const want = (name: string, note: Note, offset: number): void => {
    remembered(wanted, nameKey(name), () => ({ name, note, offset, by: new Set<Note>() })).by.add(note);
  };
  for (const { note, link, cause } of survey.once(deadLinks)) {
    const isPage =
      !link.embed && !/\.[a-z]\w{1,5}$|\/$|^source-/i.test(link.target) && survey.files.named(link.target).length === 0;
    if (isPage && note.area === 'page' && (cause === 'broken' || cause === 'stub'))
      want(fileName(link.target), note, link.start);
  }
  for (const note of survey.pages.filter((page) => page.isRecord && knowledge.isShown(page))) {
    for (const topic of topicsOf(note)) {
      if (!topic.target && !knowledge.topicNamed(topic.name)) want(topic.name, note, topic.entry.block.start);
    }
  }
  return [...wanted.values()]
    .map(({ name, note, offset, by }) => ({ name, pages: by.size, ...survey.at(note, offset) }))
    .sort((a, b) => b.pages - a.pages || compareText(a.name, b.name));
}
