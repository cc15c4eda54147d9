import type { Note } from '../memory/note.js';
import { remembered } from '../remembered.js';
import type { Survey } from './survey.js';

/** The other pages that link to each file. A catalogue or log lists everything, so it does not count. */
export function inboundLinks(survey: Survey): Map<string, Set<Note>> {
  const inbound = new Map<string, Set<Note>>();
  for (const { note, paths } of survey.links) {
    if (note.area !== 'page' || note.type === 'index' || note.type === 'log') continue;
    for (const path of paths) if (path !== note.path) remembered(inbound, path, () => new Set()).add(note);
  }
  return inbound;
}
