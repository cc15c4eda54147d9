import { remembered } from '../remembered.js';
import { isFormerRelation } from './former-mention.js';
import type { Knowledge } from './knowledge.js';
import type { FileInfo } from './library.js';
import type { Note } from './note.js';
import { relationsOf } from './record.js';

/** A typed relation between two pages, with the pages that state it. */
export interface StatedRelation {
  from: FileInfo;
  type: string;
  to: FileInfo;
  statedBy: Note[];
}

/** The relations that some pages state, whether as a source's record or typed on the topic's own page. */
export function relationsStatedBy(knowledge: Knowledge, notes: Iterable<Note>): StatedRelation[] {
  const relations = new Map<string, StatedRelation>();
  for (const note of notes) {
    for (const record of knowledge.isShown(note) ? relationsOf(note) : []) {
      const from = record.from ? knowledge.topicOf(record.from, note) : knowledge.library.info(note.path);
      const to = knowledge.topicOf(record.to, note);
      if (!from || !to || from.path === to.path || isFormerRelation(knowledge, record)) continue;
      const key = [from.path, record.type, to.path].join('\n');
      remembered(relations, key, () => ({ from, type: record.type, to, statedBy: [] })).statedBy.push(note);
    }
  }
  return [...relations.values()];
}
