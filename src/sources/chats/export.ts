import { counted } from '../../counting.js';
import { WikiError } from '../../errors.js';
import { foldName } from '../../markdown/fingerprint.js';
import { Archive } from '../archive.js';
import { read as readCode } from '../code.js';
import { type Converted, damaged, type SourceFile } from '../converted.js';
import { decodeText } from '../decode.js';
import { extensionOf } from '../languages.js';
import { chatGptDialogue } from './chatgpt.js';
import { claudeDialogue } from './claude.js';
import { dialogueDocument } from './dialogue.js';

const CONVERSATIONS = /(?:^|\/)conversations(?:-\d+)?\.json$/;
const CONVERSATION_KEY = /"mapping"\s*:\s*\{|"chat_messages"\s*:\s*\[/;

/** Any other JSON file is source code. */
export async function read(file: SourceFile): Promise<Converted[]> {
  if (extensionOf(file.name) === 'zip') return documentsOf(await zippedConversations(file));
  const text = decodeText(file);
  const looksExported = /^\s*(?:\[\s*)?\{\s*"/.test(text) && CONVERSATION_KEY.test(text);
  const documents = looksExported ? documentsOf([JSON.parse(text)].flat()) : [];
  return documents.length > 0 ? documents : readCode(file);
}

async function zippedConversations(file: SourceFile): Promise<unknown[]> {
  const archive = await Archive.open(file.bytes);
  const paths = archive.paths.filter((path) => CONVERSATIONS.test(path)).sort();
  if (paths.length === 0) {
    throw new WikiError('bad-input', 'It is not a ChatGPT or Claude export.', 'Unpack it and add the folder.');
  }
  const lists: unknown[] = [];
  for (const path of paths) lists.push(JSON.parse(await archive.text(path)));
  if (!lists.every(Array.isArray)) throw damaged('it holds no list of conversations');
  return lists.flat();
}

function documentsOf(conversations: unknown[]): Converted[] {
  // Oldest first, so that a later export gives a repeated title the same name again.
  const documents = conversations
    .flatMap((conversation) => {
      const dialogue = chatGptDialogue(conversation) ?? claudeDialogue(conversation);
      return dialogue ? dialogueDocument(dialogue) : [];
    })
    .filter((document) => document.markdown)
    .sort((a, b) => `${a.published} ${a.url}`.localeCompare(`${b.published} ${b.url}`, 'en'));
  const unread = conversations.length - documents.length;
  if (unread > 0) documents[0]?.notes.push(`Skipped ${counted(unread, 'empty or unreadable conversation')}.`);
  const taken = new Map<string, number>();
  return documents.map((document) => {
    const name = [document.published, document.title].filter(Boolean).join(' ');
    const count = (taken.get(foldName(name)) ?? 0) + 1;
    taken.set(foldName(name), count);
    return { ...document, part: count > 1 ? `${name} (${count})` : name };
  });
}
