import * as v from 'valibot';
import { dayOf } from '../converted.js';
import { addTurn, Content, type Dialogue, USER } from './dialogue.js';

const Conversation = v.object({
  uuid: v.optional(v.string()),
  name: v.nullish(v.string()),
  created_at: v.optional(v.string()),
  chat_messages: v.array(
    v.object({
      sender: v.string(),
      text: v.nullish(v.string(), ''),
      content: v.nullish(Content, ''),
      attachments: v.nullish(v.array(v.unknown()), []),
    }),
  ),
});

export function claudeDialogue(value: unknown): Dialogue | undefined {
  const { success, output } = v.safeParse(Conversation, value);
  if (!success) return undefined;
  const url = output.uuid && `https://claude.ai/chat/${encodeURIComponent(output.uuid)}`;
  const dialogue: Dialogue = { title: output.name, published: dayOf(output.created_at), url, turns: [], skipped: 0 };
  for (const { sender, text, content, attachments } of output.chat_messages) {
    // `text` also holds the reasoning and stand-ins for tool calls, so it serves only where there are no blocks.
    addTurn(dialogue, sender === 'human' ? USER : 'Claude', content.length > 0 ? content : text);
    dialogue.skipped += attachments.length;
  }
  return dialogue;
}
