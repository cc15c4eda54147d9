import { BUILTIN } from '../../memory/extraction.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import { nameKey } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { acceptExtraction } from '../../tasks/extract.js';
import type { Draft } from '../../wiki/draft.js';
import { joinTwins } from '../../wiki/twins.js';
import { extractBuiltin } from './extract.js';

/** Reads one source with the built-in judge, through the checks that every judge meets. Returns its page's slug. */
export function ingestBuiltin(draft: Draft, raw: Note, focus?: string): string {
  const { knowledge } = draft;
  const knownTopic = (name: string): { name: string; type: 'entity' | 'concept' } | undefined => {
    const page = knowledge.topicNamed(name);
    const isTopic = page && page.type !== 'fact' && page.type !== 'procedure' && nameKey(name) !== '';
    return isTopic ? { name: page.title, type: page.type === 'entity' ? 'entity' : 'concept' } : undefined;
  };
  const answer = extractBuiltin({ title: raw.title, aliases: raw.aliases, body: raw.body, focus, knownTopic });
  const slug = acceptExtraction(draft, raw, answer, { judge: BUILTIN, dropFailures: true }).slug as string;
  joinTwins(draft, (draft.lookup(KEYS.raw(raw.path))[0] as FileInfo).path);
  return slug;
}
