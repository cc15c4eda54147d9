import { counted } from '../counting.js';
import { explain } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { quoteBlock } from './compose.js';
import type { Converted, Picture } from './converted.js';
import { MAX_PICTURES } from './limits.js';
import { findOcr, noTextLayer, type Ocr, ocrNote } from './ocr.js';
import { pictureType } from './picture-type.js';

const EMBED = /!\[\]\((picture-[\da-f]+\.\w+)\)/g;

/** The pictures embedded in one document. */
export class Album {
  private readonly pictures = new Map<string, Uint8Array>();
  private readonly notes = new Set<string>();

  /** Whether there is room for another picture. A document is told when there is not. */
  hasRoom(): boolean {
    if (this.pictures.size < MAX_PICTURES) return true;
    this.notes.add(`Skipped the pictures after the first ${MAX_PICTURES}.`);
    return false;
  }

  /** Returns the embed, or nothing for a repeat such as a logo. Names come from content, so documents can share a folder. */
  add(bytes: Uint8Array): string {
    const type = pictureType(bytes);
    if (!type) this.notes.add('Skipped drawings in formats such as SVG and EMF.');
    const name = `picture-${digest(bytes, 12)}.${type}`;
    if (!type || this.pictures.has(name) || !this.hasRoom()) return '';
    this.pictures.set(name, bytes);
    return `![](${name})`;
  }

  /** Gives a document the pictures that it shows, and puts the text in each below the block that shows it. */
  async attachTo(document: Converted): Promise<Converted> {
    const shown = new Set(this.namesIn(document.markdown));
    if (shown.size === 0) return { ...document, notes: [...document.notes, ...this.notes] };
    const pictures = [...this.pictures].map(([name, bytes]) => ({ name, bytes })).filter(({ name }) => shown.has(name));
    const ocr = await findOcr();
    if (!ocr) this.notes.add(`Did not read the text in ${counted(shown.size, 'picture')}: tesseract is not installed.`);
    const texts = ocr ? await this.recognize(pictures, ocr) : new Map<string, string>();
    const markdown = document.markdown
      .split('\n\n')
      .flatMap((block) => [block, ...this.namesIn(block).flatMap((name) => texts.get(name) ?? [])])
      .join('\n\n');
    if (!/[\p{L}\p{N}]/u.test(markdown.replace(EMBED, '').replace(/^<!-- .* -->$/gm, ''))) throw noTextLayer(!!ocr);
    return { ...document, markdown, pictures, notes: [...document.notes, ...this.notes] };
  }

  private namesIn(markdown: string): string[] {
    return [...markdown.matchAll(EMBED)].map((embed) => embed[1] as string).filter((name) => this.pictures.has(name));
  }

  private async recognize(pictures: Picture[], ocr: Ocr): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    let unsureLines = 0;
    for (const { name, bytes } of pictures) {
      try {
        const found = await ocr(bytes);
        if (!found.markdown) continue;
        texts.set(name, quoteBlock(`**OCR:** ${found.markdown}`));
        unsureLines += found.unsureLines;
      } catch (error) {
        this.notes.add(`Did not read the text in ${name}. ${explain(error)}`);
      }
    }
    if (texts.size > 0) this.notes.add(ocrNote(counted(texts.size, 'picture'), unsureLines));
    return texts;
  }
}
