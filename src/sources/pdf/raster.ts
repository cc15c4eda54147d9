import { crc32, deflateSync } from 'node:zlib';
import type { Bitmap, PlacedImage } from './drawing.js';
import { pdfjs } from './engine.js';
import { least, type Matrix, most } from './geometry.js';

const WHITE = 255;
const CHANNELS = 3;
/** A little more than an A4 page at 300 dots an inch. */
const MOST_PIXELS = 10_000_000;

/** Paints images as they lie on the page into one PNG, so that a scan stored turned, in strips or in layers is whole. */
export async function paint(images: PlacedImage[]): Promise<Uint8Array | undefined> {
  const loaded: (PlacedImage & { bitmap: Bitmap })[] = [];
  for (const image of images) {
    const bitmap = await image.load();
    if (bitmap && image.box.right - image.box.left >= 1 && image.box.bottom > image.box.top)
      loaded.push({ ...image, bitmap });
  }
  if (loaded.length === 0) return undefined;
  const left = least(loaded.map(({ box }) => box.left));
  const top = least(loaded.map(({ box }) => box.top));
  const across = most(loaded.map(({ box }) => box.right)) - left;
  const down = most(loaded.map(({ box }) => box.bottom)) - top;
  const finest = most(loaded.map(({ bitmap, matrix }) => bitmap.width / Math.hypot(matrix[0], matrix[1])));
  const scale = Math.min(finest, Math.sqrt(MOST_PIXELS / (across * down)));
  const width = Math.max(1, Math.round(across * scale));
  const height = Math.max(1, Math.round(down * scale));
  const canvas = { width, height, data: new Uint8Array(width * height * CHANNELS).fill(WHITE) };
  for (const { bitmap, matrix, box } of loaded) {
    const toCanvas = pdfjs.Util.transform([scale, 0, 0, scale, -left * scale, -top * scale], matrix);
    const firstRow = Math.floor((box.top - top) * scale);
    darken(canvas, bitmap, pdfjs.Util.inverseTransform(toCanvas) as Matrix, firstRow, (box.bottom - top) * scale);
  }
  return png(canvas);
}

function sampler({ kind, data, width }: Bitmap): (x: number, y: number, channel: number) => number {
  if (kind === pdfjs.ImageKind.RGB_24BPP) return (x, y, channel) => data[(y * width + x) * 3 + channel] as number;
  if (kind === pdfjs.ImageKind.RGBA_32BPP) {
    return (x, y, channel) => {
      const at = (y * width + x) * 4;
      return WHITE - ((WHITE - (data[at + channel] as number)) * (data[at + 3] as number)) / WHITE;
    };
  }
  const rowBytes = (width + 7) >> 3;
  return (x, y) => (((data[y * rowBytes + (x >> 3)] as number) >> (7 - (x & 7))) & 1) * WHITE;
}

function darken(canvas: Bitmap, bitmap: Bitmap, [a, b, c, d, e, f]: Matrix, firstRow: number, endRow: number): void {
  const sample = sampler(bitmap);
  for (let row = firstRow; row < Math.min(endRow, canvas.height); row++) {
    for (let column = 0; column < canvas.width; column++) {
      const x = Math.floor((a * (column + 0.5) + c * (row + 0.5) + e) * bitmap.width);
      const y = Math.floor((1 - (b * (column + 0.5) + d * (row + 0.5) + f)) * bitmap.height);
      if (!(x >= 0 && y >= 0 && x < bitmap.width && y < bitmap.height)) continue;
      for (let channel = 0, at = (row * canvas.width + column) * CHANNELS; channel < CHANNELS; channel++, at++) {
        canvas.data[at] = Math.min(canvas.data[at] as number, sample(x, y, channel));
      }
    }
  }
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function png({ width, height, data }: Bitmap): Uint8Array {
  const chunk = (type: string, ...content: Uint8Array[]): Buffer => {
    const body = Buffer.concat([Buffer.from(type), ...content]);
    return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
  };
  const rowBytes = width * CHANNELS;
  // Each row starts with its filter type, which stays 0.
  const rows = Buffer.alloc((rowBytes + 1) * height);
  for (let row = 0; row < height; row++)
    rows.set(data.subarray(row * rowBytes, (row + 1) * rowBytes), row * (rowBytes + 1) + 1);
  const eightBitColour = Uint8Array.of(8, 2, 0, 0, 0);
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', uint32(width), uint32(height), eightBitColour),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND'),
  ]);
}
