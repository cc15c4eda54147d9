import * as v from 'valibot';
import { counted } from '../../counting.js';
import { WikiError } from '../../errors.js';
import { type Converted, dayOf, type SourceFile } from '../converted.js';
import { decodeText } from '../decode.js';
import { addTurn, Content, type Dialogue, dialogueDocument, USER } from './dialogue.js';

const Message = v.object({ role: v.picklist(['user', 'assistant']), content: Content });
const flag = v.nullish(v.boolean());

const ClaudeCodeLine = v.object({ message: Message, isMeta: flag, isSidechain: flag, isCompactSummary: flag });
/** Codex repeats each message as an `event_msg`, which is passed over. Early logs hold the bare item. */
const CodexLine = v.union([
  v.pipe(
    v.object({ type: v.literal('response_item'), payload: Message }),
    v.transform((line) => line.payload),
  ),
  v.object({ type: v.literal('message'), ...Message.entries }),
]);
const CodexToolLine = v.object({ type: v.literal('response_item') });
const Details = v.object({
  timestamp: v.optional(v.string()),
  summary: v.optional(v.string()),
  customTitle: v.optional(v.string()),
});

/** What the clients put into the person's turn on their own. */
const INJECTED =
  /^\s*(?:<(?:command-|local-command-|bash-|task-notification|environment_context|user_instructions|user_shell_command|turn_aborted|skill>|ide_)|# AGENTS\.md instructions|\[Request interrupted)/;
const REMINDER = /<system-reminder>.*?(?:<\/system-reminder>|$)/gs;

function typedByPerson(text: string): string {
  const typed = text.replace(REMINDER, '');
  return INJECTED.test(typed) ? '' : typed;
}

function addMessage(dialogue: Dialogue, agent: string, { role, content }: v.InferOutput<typeof Message>): void {
  if (role === 'user') addTurn(dialogue, USER, content, typedByPerson);
  else addTurn(dialogue, agent, content);
}

function addLine(dialogue: Dialogue, line: unknown): void {
  if (v.is(Details, line)) {
    dialogue.published ??= dayOf(line.timestamp);
    dialogue.title = line.customTitle ?? dialogue.title ?? line.summary;
  }
  const codex = v.safeParse(CodexLine, line);
  if (codex.success) addMessage(dialogue, 'Codex', codex.output);
  else if (v.is(CodexToolLine, line)) dialogue.skipped++;
  else if (v.is(ClaudeCodeLine, line) && !line.isMeta && !line.isSidechain && !line.isCompactSummary) {
    addMessage(dialogue, 'Claude', line.message);
  }
}

export async function read(file: SourceFile): Promise<Converted[]> {
  const dialogue: Dialogue = { turns: [], skipped: 0 };
  let broken = 0;
  for (const line of decodeText(file).split('\n')) {
    try {
      if (line.trim()) addLine(dialogue, JSON.parse(line));
    } catch {
      // The last line of a log that is still being written is often cut short.
      broken++;
    }
  }
  if (dialogue.turns.length === 0) throw new WikiError('bad-input', 'It holds no Claude Code or Codex dialogue.');
  const document = dialogueDocument(dialogue);
  if (broken > 0) document.notes.push(`Skipped ${counted(broken, 'line')} of broken JSON.`);
  return [document];
}
