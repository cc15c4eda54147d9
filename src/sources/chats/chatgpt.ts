import * as v from 'valibot';
import { addTurn, Content, type Dialogue, USER } from './dialogue.js';

const Message = v.object({
  author: v.object({ role: v.string() }),
  recipient: v.nullish(v.string(), 'all'),
  content: v.object({ parts: v.fallback(v.optional(Content), undefined) }),
  metadata: v.nullish(v.object({ is_visually_hidden_from_conversation: v.nullish(v.boolean()) })),
});

const Conversation = v.object({
  title: v.nullish(v.string()),
  conversation_id: v.nullish(v.string()),
  create_time: v.nullish(v.number()),
  current_node: v.nullish(v.string()),
  mapping: v.record(v.string(), v.object({ parent: v.nullish(v.string()), message: v.nullish(Message) })),
});

/** Citations are written between private-use characters, or in older exports between lenticular brackets. */
const CITATION = /\ue200(?!entity)[^\ue200\ue201]*\ue201|【\d[^【】†]*†[^【】]*】/g;
const ENTITY = /\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201/g;

function withoutCitations(text: string): string {
  return text
    .replace(ENTITY, '$1')
    .replace(CITATION, '')
    .replace(/[\ue200-\ue206]/g, '');
}

/** A conversation is a tree of edits and retries. The branch that was last on screen is the one that is read. */
export function chatGptDialogue(value: unknown): Dialogue | undefined {
  const { success, output } = v.safeParse(Conversation, value);
  if (!success) return undefined;
  const { mapping, title, create_time: created, conversation_id: id } = output;
  const branch = new Set<string>();
  let node = output.current_node ?? Object.keys(mapping).at(-1);
  for (; node && !branch.has(node); node = mapping[node]?.parent ?? undefined) branch.add(node);

  const dialogue: Dialogue = {
    title,
    published: created ? new Date(created * 1000).toISOString().slice(0, 10) : undefined,
    url: id ? `https://chatgpt.com/c/${encodeURIComponent(id)}` : undefined,
    turns: [],
    skipped: 0,
  };
  for (const key of [...branch].reverse()) {
    const message = mapping[key]?.message;
    if (!message || message.author.role === 'system' || message.metadata?.is_visually_hidden_from_conversation)
      continue;
    const { author, recipient, content } = message;
    if (author.role === 'tool' || recipient !== 'all' || !content.parts) dialogue.skipped++;
    else addTurn(dialogue, author.role === 'user' ? USER : 'ChatGPT', content.parts, withoutCitations);
  }
  return dialogue;
}
