import type { PDFDocumentProxy } from 'pdfjs-dist';
import { explain } from '../../errors.js';
import { Album } from '../album.js';
import { joinBlocks, locator } from '../compose.js';
import { type Converted, damaged, type SourceFile, statedProperty } from '../converted.js';
import { checkCount, MAX_PDF_PAGES, MAX_SCANNED_PAGES } from '../limits.js';
import { findOcr, noTextLayer, type Ocr, ocrNote } from '../ocr.js';
import type { PlacedImage } from './drawing.js';
import { withPdf } from './engine.js';
import { layOut } from './layout.js';
import { type PageText, readPage } from './page.js';
import { paint } from './raster.js';

interface Page extends PageText {
  number: number;
  embeds: string[];
  isScan: boolean;
}

/** A scan's text layer often holds a stamp or a page number and nothing else. */
const MOST_CHARACTERS_ON_A_SCAN = 80;
/** Shares of the page's area. A smaller image is a logo or an ornament, and a larger one lies behind the text. */
const SMALLEST_PICTURE = 0.02;
const LARGEST_PICTURE = 0.75;
const MOST_LISTED = 10;

export function read(file: SourceFile): Promise<Converted[]> {
  return withPdf(file.bytes, async (pdf) => {
    checkCount(pdf.numPages, MAX_PDF_PAGES, 'pages');
    const album = new Album();
    const notes: string[] = [];
    const pages = await readPages(pdf, album, notes);
    const layout = layOut(pages);
    if (layout.furniture.length > 0) notes.push(`Removed running headers and footers: ${listed(layout.furniture)}.`);

    const scans = pages.filter((page) => page.isScan).map((page) => page.number);
    const ocr = scans.length > 0 ? await findOcr() : undefined;
    const recognized = ocr ? await recognize(pdf, scans, ocr, notes) : new Map<number, string>();
    const bodies = pages.map(
      (page, at) => recognized.get(page.number) ?? joinBlocks([layout.pages[at], ...page.embeds]),
    );
    if (recognized.size === 0 && pages.every((page, at) => page.isScan || !bodies[at])) {
      if (!ocr || !bodies.some(Boolean)) throw noTextLayer(ocr !== undefined);
    }
    const unread = pages.filter((page, at) => !recognized.has(page.number) && (page.isScan || !bodies[at]));
    const advice = scans.length > 0 && !ocr ? ' Install tesseract to read scans.' : '';
    if (unread.length > 0)
      notes.push(`Found no text layer on page ${listed(unread.map((page) => page.number))}.${advice}`);

    const { info } = await pdf.getMetadata();
    const stated = (key: string): string | undefined => statedProperty(String(Reflect.get(info, key) ?? ''));
    const document: Converted = {
      markdown: joinBlocks(pages.flatMap((page, at) => [locator('page', page.number), bodies[at]])),
      title: stated('Title') ?? layout.title,
      author: stated('Author'),
      printsDate: true,
      notes,
    };
    return [await album.attachTo(document)];
  });
}

function listed(items: (string | number)[]): string {
  const more = items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : '';
  return items.slice(0, MOST_LISTED).join(', ') + more;
}

async function readPages(pdf: PDFDocumentProxy, album: Album, notes: string[]): Promise<Page[]> {
  const pages: Page[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    try {
      pages.push(await readOne(pdf, number, album));
    } catch (error) {
      notes.push(`Skipped page ${number}, which is damaged: ${explain(error)}`);
    }
  }
  if (pages.length === 0) throw damaged('none of its pages can be read');
  return pages;
}

async function readOne(pdf: PDFDocumentProxy, number: number, album: Album): Promise<Page> {
  const source = await pdf.getPage(number);
  const { images, ...text } = await readPage(source);
  const share = ({ box }: PlacedImage): number =>
    ((box.right - box.left) * (box.bottom - box.top)) / (text.width * text.height);
  const characters = text.runs.flatMap((run) => run.cells?.flat(2) ?? run.text).join('').length;
  const covered = images.reduce((sum, image) => sum + share(image), 0);
  const isScan = characters === 0 ? covered > 0 : characters <= MOST_CHARACTERS_ON_A_SCAN && covered > LARGEST_PICTURE;
  const embeds: string[] = [];
  for (const image of isScan ? [] : images) {
    const isPicture = share(image) >= SMALLEST_PICTURE && share(image) <= LARGEST_PICTURE;
    const picture = isPicture && album.hasRoom() && (await paint([image]));
    if (picture) embeds.push(album.add(picture));
  }
  source.cleanup();
  return { ...text, number, embeds, isScan };
}

/** Pages are decoded again one at a time, so that a long scan is never in memory whole. */
async function recognize(
  pdf: PDFDocumentProxy,
  scans: number[],
  ocr: Ocr,
  notes: string[],
): Promise<Map<number, string>> {
  checkCount(scans.length, MAX_SCANNED_PAGES, 'scanned pages');
  const texts = new Map<number, string>();
  let unsureLines = 0;
  for (const number of scans) {
    const source = await pdf.getPage(number);
    const picture = await paint((await readPage(source)).images);
    source.cleanup();
    const found = picture && (await ocr(picture));
    if (found?.markdown) texts.set(number, found.markdown);
    unsureLines += found?.unsureLines ?? 0;
  }
  if (texts.size > 0) notes.push(ocrNote(`page ${listed([...texts.keys()])}`, unsureLines));
  return texts;
}
