import { type AddressObject, simpleParser } from 'mailparser';
import { escapeParagraph, escapeText } from '../markdown/inline.js';
import { Album } from './album.js';
import { heading, joinBlocks, listItem } from './compose.js';
import { type Converted, damaged, dayOf, encrypted, type SourceFile } from './converted.js';
import { decodeText } from './decode.js';
import { htmlToMarkdown } from './html/blocks.js';
import { pictureType } from './picture-type.js';
import { parseHtml } from './xml.js';

const CHARSET = /charset="?[\w-]+"?/gi;

export async function read(file: SourceFile): Promise<Converted[]> {
  const source = file.encoding ? decodeText(file).replace(CHARSET, 'charset=utf-8') : file.bytes;
  const mail = await simpleParser(Buffer.from(source), {
    keepCidLinks: true,
    skipHtmlToText: true,
    skipTextLinks: true,
  });
  const header = (name: string): string | undefined =>
    mail.headerLines.find(({ key }) => key === name)?.line.slice(name.length + 1);
  if (!mail.from && !mail.subject) throw damaged('it has neither a sender nor a subject');
  if (/multipart\/encrypted|enveloped-data/i.test(header('content-type') ?? '')) throw encrypted();
  // The parser replaces what it cannot decode. Raw bytes that no charset explains get the usual message instead.
  if (!file.encoding && `${mail.subject}${mail.text}${mail.html}`.includes('\ufffd')) decodeText(file);

  const album = new Album();
  const notes: string[] = [];
  const embeds = new Map<string, string>();
  for (const [at, { content, cid, filename, contentType }] of mail.attachments.entries()) {
    if (pictureType(content)) embeds.set(`cid:${cid ?? at}`, album.add(content));
    else notes.push(`Skipped the attachment ${filename ?? contentType}. Save it and add it on its own.`);
  }
  const picture = (source: string): string => {
    const embed = embeds.get(source) ?? '';
    embeds.delete(source);
    return embed;
  };
  const body = (mail.html && htmlToMarkdown(parseHtml(mail.html), { picture })) || plainBody(mail.text ?? '');
  const envelope = Object.entries({
    From: people(mail.from),
    To: people(mail.to),
    Cc: people(mail.cc),
    Date: header('date'),
  }).flatMap(([name, value]) => (value ? listItem(0, '-', `${name}: ${escapeText(value)}`) : []));
  const document = {
    markdown: joinBlocks([heading(1, escapeText(mail.subject ?? '')), envelope.join('\n'), body, ...embeds.values()]),
    title: mail.subject,
    author: mail.from?.value[0]?.name || mail.from?.value[0]?.address,
    published: dayOf(header('date')),
    notes,
  };
  return [await album.attachTo(document)];
}

function people(lists: AddressObject | AddressObject[] = []): string {
  return [lists]
    .flat()
    .flatMap((list) => list.value)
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
