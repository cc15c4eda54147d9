const SIGNATURES: [extension: string, hex: RegExp][] = [
  ['png', /^89504e47/],
  ['jpg', /^ffd8ff/],
  ['gif', /^47494638/],
  ['webp', /^52494646.{8}57454250/],
  ['bmp', /^424d.{8}00000000/],
  ['tif', /^(?:49492a00|4d4d002a)/],
];
const SIGNATURE_BYTES = 12;

/** The extension that a picture's own bytes call for. Vector drawings have none. */
export function pictureType(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, SIGNATURE_BYTES)).toString('hex');
  return SIGNATURES.find(([, hex]) => hex.test(start))?.[0];
}
