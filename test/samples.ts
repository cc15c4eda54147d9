import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { type Converted, convert } from '../src/sources/formats.js';

/** Builds the files that the tests and the benchmark convert. */

export type Parts = Record<string, string | Uint8Array>;

export async function convertOne(name: string, content: string | Uint8Array, encoding?: string): Promise<Converted> {
  const [document] = await convert({ name, bytes: Buffer.from(content), encoding });
  return document as Converted;
}

export function zip(parts: Parts): Uint8Array {
  return zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([path, part]) => [path, typeof part === 'string' ? strToU8(part) : part]),
    ),
  );
}

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;

/** The ids are r0, r1 and so on. */
export function rels(targets: [type: string, path: string][]): string {
  const entries = targets.map(
    ([type, path], at) => `<Relationship Id="r${at}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join('')}</Relationships>`;
}

function office(main: string, parts: Parts): Uint8Array {
  return zip({
    '_rels/.rels': rels([['officeDocument', main]]),
    'docProps/core.xml':
      '<cp:coreProperties><dc:title>Plan</dc:title><dc:creator>Platform team</dc:creator><dcterms:modified>2026-05-02T10:00:00Z</dcterms:modified></cp:coreProperties>',
    ...parts,
  });
}

export function wordXml(root: string, content: string): string {
  return `<w:${root} xmlns:w="${SCHEMAS}/wordprocessingml/2006/main">${content}</w:${root}>`;
}

export function docx(body: string, parts: Parts = {}): Uint8Array {
  return office('word/document.xml', {
    'word/document.xml': wordXml('document', `<w:body>${body}</w:body>`),
    ...parts,
  });
}

export function shape(paragraphs: string[], placeholder = 'body'): string {
  const text = paragraphs.map((line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`).join('');
  return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${placeholder}"/></p:nvPr></p:nvSpPr><p:txBody>${text}</p:txBody></p:sp>`;
}

/** The slides' file names run backwards, as they may after a deck is reordered. The last is ppt/slides/1.xml. */
export function pptx(slides: string[], parts: Parts = {}): Uint8Array {
  const paths = slides.map((_, at) => `slides/${slides.length - at}.xml`);
  return office('ppt/presentation.xml', {
    'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${slides.map((_, at) => `<p:sldId id="${at + 256}" r:id="r${at}"/>`).join('')}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': rels(paths.map((path) => ['slide', path])),
    ...Object.fromEntries(slides.map((slide, at) => [`ppt/${paths[at]}`, `<p:sld>${slide}</p:sld>`])),
    ...parts,
  });
}

/** Styles 1 to 3 are a date, a percentage and a date with a time. */
export function xlsx(rows: string, { after = '', settings = '' } = {}): Uint8Array {
  return office('xl/workbook.xml', {
    'xl/workbook.xml': `<workbook><workbookPr ${settings}/><sheets><sheet name="Prices" r:id="r0"/><sheet name="Old" state="hidden" r:id="r0"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': rels([
      ['worksheet', '/xl/sheet.xml'],
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ]),
    'xl/sheet.xml': `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
    'xl/strings.xml': '<sst><si><r><t>녹</t></r><r><t>차</t></r><rPh><t>guide</t></rPh></si></sst>',
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/><xf numFmtId="164"/></cellXfs></styleSheet>',
  });
}

export function hwpx(section: string, parts: Parts = {}): Uint8Array {
  return zip({ 'Contents/section0.xml': `<hs:sec>${section}</hs:sec>`, ...parts });
}

export function epub(chapters: string[], parts: Parts = {}): Uint8Array {
  const items = chapters.map((_, at) => `<item id="c${at}" href="part%20${at}.xhtml"/>`).reverse();
  const spine = chapters.map((_, at) => `<itemref idref="c${at}"/>`);
  return zip({
    'META-INF/container.xml': '<container><rootfile full-path="book/content.opf"/></container>',
    'book/content.opf': `<package><dc:title>Tea</dc:title><dc:date opf:event="modification">2026-01-31</dc:date><dc:date>2020-03-04</dc:date>${items.join('')}${spine.join('')}</package>`,
    ...Object.fromEntries(
      chapters.map((body, at) => [`book/part ${at}.xhtml`, `<html><head><title/></head><body>${body}</body></html>`]),
    ),
    ...parts,
  });
}

/** Lines of text on a page of 600 by 800 points, from a baseline measured from the top. */
export function printed(lines: string[], x: number, y: number, size = 10): string {
  const shown = (line: string): string =>
    /[가-힣]/.test(line)
      ? `/Korean ${size} Tf <${Buffer.from(line, 'utf16le').swap16().toString('hex')}>`
      : `/Latin ${size} Tf (${line})`;
  return lines.map((line, at) => `BT ${x} ${800 - y - at * size * 1.2} Td ${shown(line)} Tj ET\n`).join('');
}

export interface PdfOptions {
  /** Grey pixels that a page draws with `/Scan Do`. */
  scan?: { width: number; height: number; pixels: Uint8Array };
  trailer?: string;
}

/** Each page is a content stream. The Korean font is not embedded, so reading it takes the packed character maps. */
export function pdf(
  pages: string[],
  { scan = { width: 1, height: 1, pixels: Uint8Array.of(255) }, trailer = '' }: PdfOptions = {},
): Uint8Array {
  const stream = (entries: string, data: string): string =>
    `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  const resources = '/Resources<</Font<</Latin 3 0 R/Korean 4 0 R>>/XObject<</Scan 5 0 R>>>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/MediaBox[0 0 600 800]${resources}/Kids[${pages.map((_, at) => `${6 + at * 2} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    '<</Type/Font/Subtype/Type0/BaseFont/HYSMyeongJo-Medium/Encoding/UniKS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HYSMyeongJo-Medium/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>/FontDescriptor<</Type/FontDescriptor/FontName/HYSMyeongJo-Medium/Flags 6>>>>]>>',
    stream(
      `/Subtype/Image/Width ${scan.width}/Height ${scan.height}/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode`,
      deflateSync(scan.pixels).toString('latin1'),
    ),
    ...pages.flatMap((content, at) => [`<</Type/Page/Parent 2 0 R/Contents ${7 + at * 2} 0 R>>`, stream('', content)]),
  ];
  let file = '%PDF-1.4\n';
  let offsets = '';
  for (const [at, object] of objects.entries()) {
    offsets += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${offsets}trailer\n<</Size ${size}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + end, 'latin1');
}

export function chatGptConversation(title: string, texts: string[]): object {
  const nodes = texts.map((text, at) => {
    const message = {
      author: { role: at % 2 ? 'assistant' : 'user' },
      content: { content_type: 'text', parts: [text] },
    };
    return [`n${at}`, { parent: at > 0 ? `n${at - 1}` : null, message }];
  });
  return { title, create_time: 1777716000.5, current_node: `n${texts.length - 1}`, mapping: Object.fromEntries(nodes) };
}
