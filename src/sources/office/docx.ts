import mammoth from 'mammoth';
import { counted } from '../../counting.js';
import { Album } from '../album.js';
import { Archive } from '../archive.js';
import type { Converted, SourceFile } from '../converted.js';
import { htmlToMarkdown } from '../html/blocks.js';
import { checkSize, MAX_WORD_XML_BYTES } from '../limits.js';
import { find, parseHtml, textOf } from '../xml.js';
import { mainPart, properties } from './package.js';

const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Quote'] => blockquote > p:fresh",

  ...['Code', 'Source Code', 'HTML Preformatted'].map((name) => `p[style-name='${name}'] => pre:separator('\\n')`),
];

/** What the converter passes over in silence. */
const SKIPPED: [thing: string, tag: RegExp][] = [
  ['equation', /<m:oMath[ >]/g],
  ['chart', /<c:chart /g],
  ['diagram', /<dgm:relIds /g],
  ['comment', /<w:commentReference /g],
  ['tracked deletion', /<w:del /g],
];

export async function read(file: SourceFile): Promise<Converted[]> {
  const archive = await Archive.open(file.bytes);
  const markupBytes = archive.paths.filter((path) => /\.(?:xml|rels)$/i.test(path)).map((path) => archive.sizeOf(path));
  checkSize(
    markupBytes.reduce((sum, size) => sum + size, 0),
    MAX_WORD_XML_BYTES,
    'Its text expands to',
  );
  // The converter unpacks without limits, so every entry first proves its stated size.
  for (const path of archive.paths) await archive.bytes(path);
  const body = await archive.text(await mainPart(archive));

  const album = new Album();
  const embeds: string[] = [];
  const { value, messages } = await mammoth.convertToHtml(
    { buffer: Buffer.from(file.bytes) },
    {
      styleMap: STYLES,
      includeEmbeddedStyleMap: false,
      externalFileAccess: false,
      convertImage: mammoth.images.imgElement(async (image) => ({
        src: `${embeds.push(album.add(await image.read())) - 1}`,
      })),
    },
  );
  const page = parseHtml(value);
  const notes = [
    ...SKIPPED.flatMap(([thing, tag]) => {
      const count = body.match(tag)?.length;
      return count ? `Skipped ${counted(count, thing)}.` : [];
    }),
    ...messages.filter(({ type }) => type === 'error').map(({ message }) => `Skipped a part: ${message}`),
  ];
  const stated = await properties(archive);
  const markdown = htmlToMarkdown(page, { picture: (source) => embeds[Number(source)] ?? '' });
  return [await album.attachTo({ ...stated, title: stated.title || textOf(find(page, 'h1')), markdown, notes })];
}
