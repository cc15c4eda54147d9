import { setTimeout as sleep } from 'node:timers/promises';
import { termsOf, withoutEndings, wordsOf } from '../src/search/terms.js';
import type { Server } from './server.js';

export const PEER = 'node_modules/obsidian-llmwiki-mcp/dist/cli.js';
export const KEYWORD_COUNTS = [3, 5, 10];
const MAX_KEYWORD_LENGTH = 64;

/** The peer caches no file that is younger than two seconds. */
export function letFilesAge(): Promise<void> {
  return sleep(2100);
}

/** The peer takes keywords: a question's words less stop words and particles, the rarest in `texts` first. */
export function keywordsOf(question: string, texts: string[]): string[] {
  const words = wordsOf(question)
    // Japanese has no spaces, and its particles and endings are written in hiragana.
    .flatMap((word) => word.split(/\p{sc=Hiragana}+/u))
    .filter((word) => termsOf(word).length > 0)
    .map((word) => (withoutEndings(word) || word).toLowerCase().slice(0, MAX_KEYWORD_LENGTH));
  return [...new Set(words)]
    .map((word) => ({ word, count: texts.filter((text) => text.includes(word)).length || Number.MAX_SAFE_INTEGER }))
    .sort((a, b) => a.count - b.count)
    .map(({ word }) => word);
}

/** The peer's own briefing route: expand, then pack. */
export async function brief(peer: Server, terms: string[]): Promise<{ slugs: string[]; text: string }> {
  if (terms.length === 0) return { slugs: [], text: '' };
  const rows = await peer.call('wiki_expand', { terms, max: 20, rerank: 11 });
  const slugs = [...rows.matchAll(/^(?:seed|1hop|moc)\s+\S+\s+(\S+)/gm)].map((row) => row[1] as string);
  return { slugs, text: slugs.length > 0 ? await peer.call('wiki_pack', { slugs }) : '' };
}
