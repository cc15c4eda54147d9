import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { encrypted } from '../converted.js';
import { MAX_PICTURE_PIXELS } from '../limits.js';

/**
 * As it loads, pdf.js looks for a native canvas of 30 MB that only drawing needs. Without it, it logs warnings and
 * constructs one DOMMatrix.
 */
async function loadWithoutCanvas(): Promise<typeof import('pdfjs-dist')> {
  const scope = globalThis as { DOMMatrix?: unknown };
  const { warn } = console;
  const standIn = class {};
  scope.DOMMatrix ??= standIn;
  console.warn = (): void => {};
  try {
    // @ts-expect-error The worker has no types. Importing it makes pdf.js run it on this thread.
    await import('pdfjs-dist/legacy/build/pdf.worker.mjs');
    return await import('pdfjs-dist/legacy/build/pdf.mjs');
  } finally {
    console.warn = warn;
    if (scope.DOMMatrix === standIn) delete scope.DOMMatrix;
  }
}

export const pdfjs = await loadWithoutCanvas();

/** The build copies the character maps and picture decoders beside the bundle. */
function assetFolder(name: string): string {
  const built = fileURLToPath(new URL('pdfjs', import.meta.url));
  const root = existsSync(built) ? built : dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
  return `${join(root, name)}/`;
}

export async function withPdf<T>(bytes: Uint8Array, use: (pdf: PDFDocumentProxy) => Promise<T>): Promise<T> {
  const task = pdfjs.getDocument({
    // pdf.js takes over the buffer that it is given.
    data: new Uint8Array(bytes),
    cMapUrl: assetFolder('cmaps'),
    wasmUrl: assetFolder('wasm'),
    isEvalSupported: false,
    maxImageSize: MAX_PICTURE_PIXELS,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
  });
  try {
    return await use(await task.promise);
  } catch (error) {
    throw error instanceof Error && error.name === 'PasswordException' ? encrypted() : error;
  } finally {
    await task.destroy();
  }
}
