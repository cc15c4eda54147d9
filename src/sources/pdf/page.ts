import type { PDFPageProxy } from 'pdfjs-dist';
import type { TextItem } from 'pdfjs-dist/types/src/display/api.js';
import { commonest } from '../../counting.js';
import { type PlacedImage, readDrawing } from './drawing.js';
import { pdfjs } from './engine.js';
import { type Box, type Matrix, phrasesOf, type Run } from './geometry.js';
import { withRuledTables } from './ruled-tables.js';

export interface PageText {
  width: number;
  height: number;
  runs: Run[];
  /** Text at an angle to the rest, such as a stamp in the margin. */
  turned: string[];
}

/** A font without a character map yields control and private-use characters instead of words. */
const UNMAPPED = /[\p{Cc}\p{Co}\ufffd]/gu;
/** How far ahead, in characters, a piece of text is looked for among the glyphs. */
const LOOK_AHEAD = 400;
const STEEPEST_SLOPE = 0.1;
/** More dots on a page are the points of a chart. */
const MOST_BULLETS = 100;

export async function readPage(page: PDFPageProxy): Promise<PageText & { images: PlacedImage[] }> {
  const { items: all } = await page.getTextContent();
  const items = all.filter((item): item is TextItem => 'str' in item && item.str.trim() !== '');
  const quarterTurns = ({ transform: [a, b] }: TextItem): number => Math.round(Math.atan2(b, a) / (Math.PI / 2));
  const turns = commonest(items, quarterTurns, (item) => item.str.length);
  const viewport = page.getViewport({ scale: 1, rotation: turns === undefined ? page.rotate : turns * 90 });
  const { glyphs, rules, dots, images } = await readDrawing(page, viewport.transform as Matrix);
  const endsInSpace = spaceFinder(glyphs);

  const runs = new Map<string, Run>();
  const turned: string[] = [];
  for (const [order, item] of (isLegible(items) ? items : []).entries()) {
    const [a, b, c, d, left, y] = pdfjs.Util.transform(viewport.transform, item.transform) as Matrix;
    // Word draws its bullets with private-use characters of the Symbol and Wingdings fonts.
    const text = item.str.replace(/^[\uf020-\uf0ff]$/, '•').replace(UNMAPPED, '') + (endsInSpace(item.str) ? ' ' : '');
    const size = Math.round(Math.hypot(c, d) * 10) / 10;
    if (a <= 0 || Math.abs(b / a) > STEEPEST_SLOPE) turned.push(text);
    else if (text.trim() && size > 0) {
      // Some programs make text bold by drawing it twice.
      const place = `${Math.round(left)} ${Math.round(y)} ${text.trim()}`;
      runs.set(place, { text, left, right: left + item.width, y, size, font: fontName(page, item.fontName), order });
    }
  }
  const { width, height } = viewport;
  const phrases = phrasesOf(withRuledTables([...runs.values()], rules));
  return {
    width,
    height,
    runs: dots.length > MOST_BULLETS ? phrases : phrases.map((run) => withBullet(run, dots)),
    turned,
    images,
  };
}

function withBullet(run: Run, dots: Box[]): Run {
  const dot = dots.find(
    ({ right, bottom }) =>
      right < run.left && right > run.left - 1.5 * run.size && bottom <= run.y && bottom > run.y - run.size / 2,
  );
  return dot && !run.cells ? { ...run, left: dot.left, text: `• ${run.text}` } : run;
}

function isLegible(items: TextItem[]): boolean {
  const text = items.map((item) => item.str).join('');
  return text.replace(UNMAPPED, '').length * 2 > text.length;
}

/** Without the prefix that marks an embedded subset. */
function fontName(page: PDFPageProxy, id: string): string {
  const name: string | undefined = page.commonObjs.has(id) ? page.commonObjs.get(id)?.name : undefined;
  return name?.replace(/^[A-Z]{6}\+/, '') ?? '';
}

/** Is asked about each piece of text in drawing order, and tells whether a space was drawn after it. */
function spaceFinder(glyphs: string): (text: string) => boolean {
  const words = pdfjs.normalizeUnicode(glyphs).split(/\s+/);
  const letters = words.join('');
  const wordEnds = new Set<number>();
  let position = 0;
  for (const word of words.slice(0, -1)) {
    position += word.length;
    wordEnds.add(position);
  }
  position = 0;
  return (text) => {
    const wanted = text.replace(/\s+/g, '');
    const found = letters.slice(position, position + wanted.length + LOOK_AHEAD).indexOf(wanted);
    if (found < 0) return false;
    position += found + wanted.length;
    return wordEnds.has(position);
  };
}
