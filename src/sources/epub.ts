import { Album } from './album.js';
import { Archive, linkedPath } from './archive.js';
import { joinBlocks } from './compose.js';
import { type Converted, damaged, dayOf, encrypted, type SourceFile } from './converted.js';
import { htmlToMarkdown } from './html/blocks.js';
import { find, findAll, parseHtml, textOf } from './xml.js';

/** EPUB 2 lists the days on which the file was made and changed beside that of publication. */
function isPublication({ attribs }: { attribs: Record<string, string> }): boolean {
  return /publi/i.test(attribs['opf:event'] ?? attribs.event ?? 'publication');
}

export async function read(file: SourceFile): Promise<Converted[]> {
  const archive = await Archive.open(file.bytes);
  const packagePath = find(await archive.xml('META-INF/container.xml'), 'rootfile')?.attribs['full-path'];
  if (!packagePath) throw damaged('it names no package file');
  const book = await archive.xml(packagePath);
  const items = new Map(findAll(book, 'item').map(({ attribs }) => [attribs.id, attribs]));
  // Books without DRM list their fonts here too, so only a listed chapter counts.
  const locked = findAll(await archive.optionalXml('META-INF/encryption.xml'), 'CipherReference');
  const lockedPaths = new Set(locked.map(({ attribs }) => linkedPath('', attribs.URI ?? '')));

  const album = new Album();
  const chapters: string[] = [];
  const notes: string[] = [];
  for (const { attribs } of findAll(book, 'itemref')) {
    const item = items.get(attribs.idref);
    if (!item?.href || item.properties?.split(' ').includes('nav')) continue;
    const path = linkedPath(packagePath, item.href);
    if (lockedPaths.has(path)) throw encrypted();
    if (!archive.has(path)) {
      notes.push(`The chapter ${path} is missing from the book.`);
      continue;
    }
    const chapter = parseHtml(await archive.text(path), true);
    const embeds = new Map<string, string>();
    for (const source of new Set(findAll(chapter, 'img').map((image) => image.attribs.src ?? ''))) {
      const target = linkedPath(path, source);
      if (archive.has(target) && album.hasRoom()) embeds.set(source, album.add(await archive.bytes(target)));
    }
    chapters.push(htmlToMarkdown(chapter, { picture: (source) => embeds.get(source) ?? '' }));
  }
  const document = {
    markdown: joinBlocks(chapters),
    title: textOf(find(book, 'title')),
    author: findAll(book, 'creator').map(textOf).join(', '),
    published: dayOf(textOf(findAll(book, 'date').find(isPublication))),
    notes,
  };
  return [await album.attachTo(document)];
}
