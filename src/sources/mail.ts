import PostalMime, { type Address } from 'postal-mime';
import { escapeParagraph, escapeText } from '../markdown/inline.js';
import { Album } from './album.js';
import { heading, joinBlocks, listItem } from './compose.js';
import { type Converted, damaged, dayOf, encrypted, type SourceFile } from './converted.js';
import { decodeText } from './decode.js';
import { htmlToMarkdown } from './html/blocks.js';
import { pictureType } from './picture-type.js';
import { parseHtml } from './xml.js';

export async function read(file: SourceFile): Promise<Converted[]> {
  const mail = await PostalMime.parse(
    file.encoding ? decodeText(file).replace(/charset="?[\w-]+"?/gi, 'charset=utf-8') : file.bytes,
  );
  const header = (name: string): string | undefined => mail.headers.find(({ key }) => key === name)?.value;
  if (!mail.from && !mail.subject) throw damaged('it has neither a sender nor a subject');
  if (/multipart\/encrypted|enveloped-data/i.test(header('content-type') ?? '')) throw encrypted();
  // The parser replaces what it cannot decode. Raw bytes that no charset explains get the usual message instead.
  if (!file.encoding && `${mail.subject}${mail.text}${mail.html}`.includes('\ufffd')) decodeText(file);

  const album = new Album();
  const notes: string[] = [];
  const embeds = new Map<string, string>();
  for (const [at, { content, contentId, filename, mimeType }] of mail.attachments.entries()) {
    const bytes = typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content);
    if (pictureType(bytes)) embeds.set(`cid:${contentId?.replace(/^<|>$/g, '') ?? at}`, album.add(bytes));
    else notes.push(`Skipped the attachment ${filename ?? mimeType}. Save it and add it on its own.`);
  }
  const picture = (source: string): string => {
    const embed = embeds.get(source) ?? '';
    embeds.delete(source);
    return embed;
  };
  const body = (mail.html && htmlToMarkdown(parseHtml(mail.html), { picture })) || plainBody(mail.text ?? '');
  const envelope = Object.entries({
    From: people(mail.from && [mail.from]),
    To: people(mail.to),
    Cc: people(mail.cc),
    Date: header('date'),
  }).flatMap(([name, value]) => (value ? listItem(0, '-', `${name}: ${escapeText(value)}`) : []));
  const document = {
    markdown: joinBlocks([heading(1, escapeText(mail.subject ?? '')), envelope.join('\n'), body, ...embeds.values()]),
    title: mail.subject,
    author: mail.from?.name || mail.from?.address,
    published: dayOf(header('date')),
    notes,
  };
  return [await album.attachTo(document)];
}

function people(addresses: Address[] = []): string {
  return addresses
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => (name && address ? `${name} (${address})` : name || address))
    .join(', ');
}

/** Quoted replies and lists keep their marks, which mean the same in Markdown. */
function plainBody(text: string): string {
  const lines = text.trim().split(/\r?\n/);
  return lines
    .map((line) => {
      const marks = /^(?:> ?)*(?: {0,3}(?:[-*]|\d+\.) )?/.exec(line)?.[0] ?? '';
      return marks + escapeParagraph(line.slice(marks.length));
    })
    .join('\n');
}
