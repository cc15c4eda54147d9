import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function scratchPath(name: string): string {
  return join(mkdtempSync(join(tmpdir(), 'audio-')), name);
}

/** An ffmpeg source: silence with a one-second beep every `every` seconds, the first at `from`. */
export function beeps(seconds: number, every: number, from = 0.5): string {
  const silent = `lt(t,${from})+gte(mod(t-${from},${every}),1)`;
  return `sine=r=8000:d=${seconds}:samples_per_frame=800,volume=0:enable='${silent}'`;
}

/** Writes a file in the format that its name implies, with a track for each ffmpeg source. */
export function makeRecording(name: string, ...sources: string[]): string {
  const path = scratchPath(name);
  const inputs = sources.flatMap((source) => ['-f', 'lavfi', '-i', source]);
  const tracks = sources.flatMap((_, track) => ['-map', `${track}`]);
  execFileSync('ffmpeg', ['-v', 'error', ...inputs, ...tracks, `file:${path}`]);
  return path;
}

/** A very small Whisper model without weights. The real whisper-cli runs on it and hears nothing. */
export function makeWhisperModel(): string {
  const magic = 0x67676d6c;
  const [vocabulary, width, heads, layers, bands, bins, halfPrecision] = [51865, 64, 1, 1, 80, 201, 1];
  const sizes = [vocabulary, 1500, width, heads, layers, 448, width, heads, layers, bands, halfPrecision];
  const filters = [bands, bins, ...Array(bands * bins).fill(0)];
  const oneWordOfOneByte = [1, 1];
  const path = scratchPath('ggml-weightless.bin');
  const numbers = Int32Array.from([magic, ...sizes, ...filters, ...oneWordOfOneByte]);
  // The decoder looks up the space, and makes up names for the rest of the vocabulary.
  writeFileSync(path, Buffer.concat([Buffer.from(numbers.buffer), Buffer.from(' ')]));
  return path;
}
