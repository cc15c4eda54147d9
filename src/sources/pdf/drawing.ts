import type { PDFPageProxy } from 'pdfjs-dist';
import { pdfjs } from './engine.js';
import { type Box, boxAround, type Matrix } from './geometry.js';

/** Decoded pixels. Without a `kind` it is a stencil of one bit a pixel. */
export interface Bitmap {
  width: number;
  height: number;
  kind?: number;
  data: Uint8Array;
}

export interface PlacedImage {
  box: Box;
  /** From the unit square to the page. */
  matrix: Matrix;
  load: () => Promise<Bitmap | undefined>;
}

/** What a page's drawing commands tell that its text content does not. */
export interface Drawing {
  /** Every character in drawing order, with the spaces at line ends that text content drops. */
  glyphs: string;
  /** Straight horizontal and vertical lines. */
  rules: Box[];
  /** Shapes the size of a bullet, which browsers draw and do not type. */
  dots: Box[];
  images: PlacedImage[];
}

type ImageSource = string | (Omit<Bitmap, 'data'> & { data: Uint8Array | string });

const { OPS, Util } = pdfjs;
const IMAGE_OPS = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
const UNIT_SQUARE: [number, number][] = [
  [0, 0],
  [0, 1],
  [1, 0],
  [1, 1],
];
/** How many numbers follow each path command: move, line, curve, quadratic curve, close. */
const PATH_OPERANDS = [2, 2, 6, 4, 0];
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const THICKEST_RULE = 2.5;
const SHORTEST_RULE = 5;
const WIDEST_DOT = 6;

export async function readDrawing(page: PDFPageProxy, toPage: Matrix): Promise<Drawing> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE });
  const drawing: Drawing = { glyphs: '', rules: [], dots: [], images: [] };
  const saved: Matrix[] = [];
  let matrix = toPage;
  for (const [at, op] of fnArray.entries()) {
    const args = argsArray[at];
    if (op === OPS.save || op === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (op === OPS.restore || op === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? toPage;
    else if (op === OPS.transform) matrix = Util.transform(matrix, args) as Matrix;
    else if (op === OPS.paintFormXObjectBegin && args[0]) matrix = Util.transform(matrix, args[0]) as Matrix;
    else if (op === OPS.showText)
      drawing.glyphs += args[0].map((glyph: { unicode?: string }) => glyph.unicode ?? '').join('');
    else if (op === OPS.constructPath && args[0] !== OPS.endPath) {
      const [left = 0, top = 0, right = 0, bottom = 0] = args[2] ?? [];
      const bounds = boxAround(
        [
          [left, top],
          [right, bottom],
        ],
        matrix,
      );
      if (isDot(bounds)) drawing.dots.push(bounds);
      for (const rule of rulesIn(args[1][0] ?? [], matrix, args[0] === OPS.fill || args[0] === OPS.eoFill))
        drawing.rules.push(rule);
    } else if (IMAGE_OPS.includes(op)) {
      drawing.images.push({ matrix, box: boxAround(UNIT_SQUARE, matrix), load: () => bitmapOf(page, args[0]) });
    }
  }
  return drawing;
}

async function bitmapOf(page: PDFPageProxy, source: ImageSource | undefined): Promise<Bitmap | undefined> {
  const id = typeof source === 'string' ? source : source?.data;
  if (typeof id !== 'string') return source as Bitmap | undefined;
  const store = id.startsWith('g_') ? page.commonObjs : page.objs;
  return new Promise((resolve) => store.get(id, (bitmap: Bitmap | null) => resolve(bitmap?.data ? bitmap : undefined)));
}

function isDot({ left, top, right, bottom }: Box): boolean {
  return right - left > THICKEST_RULE && right - left < WIDEST_DOT && Math.abs(right - left - (bottom - top)) < 1;
}

function isRule({ left, top, right, bottom }: Box): boolean {
  return Math.min(right - left, bottom - top) <= THICKEST_RULE && Math.max(right - left, bottom - top) >= SHORTEST_RULE;
}

/** A rule is a straight stroke or a thin filled shape. */
function rulesIn(path: ArrayLike<number>, matrix: Matrix, isFilled: boolean): Box[] {
  const shapes: [number, number][][] = [];
  for (let at = 0; at < path.length; at += 1 + (PATH_OPERANDS[path[at] as number] ?? 0)) {
    const command = path[at] as number;
    const end = at + (PATH_OPERANDS[command] ?? 0);
    const shape = shapes.at(-1);
    if (command === CLOSE && shape?.[0]) shape.push(shape[0]);
    else if (command === LINE || (command !== MOVE && isFilled))
      shape?.push([path[end - 1] as number, path[end] as number]);
    else shapes.push([[path[end - 1] as number, path[end] as number]]);
  }
  const pieces = isFilled ? shapes : shapes.flatMap((shape) => shape.slice(1).map((_, at) => shape.slice(at, at + 2)));
  return pieces.map((points) => boxAround(points, matrix)).filter(isRule);
}
