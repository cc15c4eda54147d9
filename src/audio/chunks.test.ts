import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cutAtPauses, SAMPLE_RATE, secondsOf } from './chunks.js';

function sound(...stretches: [seconds: number, loudness: number][]): Buffer {
  const samples = stretches.map(([seconds, loudness]) =>
    new Int16Array(Math.round(seconds * SAMPLE_RATE)).fill(loudness),
  );
  return Buffer.concat(samples.map(({ buffer }) => Buffer.from(buffer)));
}

async function cut(samples: Buffer, seconds: number, pieceBytes = 65_536): Promise<Buffer[]> {
  const pieces = Array.from({ length: Math.ceil(samples.length / pieceBytes) }, (_, index) =>
    samples.subarray(index * pieceBytes, (index + 1) * pieceBytes),
  );
  const chunks: Buffer[] = [];
  for await (const chunk of cutAtPauses(Readable.from(pieces), seconds)) chunks.push(chunk);
  return chunks;
}

it('cuts steady sound on the minute, and leaves no sliver at the end', async () => {
  expect((await cut(sound([180.5, 900]), 60)).map(secondsOf)).toEqual([60, 60, 60.5]);
});

it('cuts early where there is a pause', async () => {
  expect((await cut(sound([55, 900], [0.2, 3], [20, 900]), 60)).map(secondsOf)).toEqual([55.1, 20.1]);
});

it('keeps every sample, and cuts in the same places however the stream arrives', async () => {
  const stretch = fc.tuple(fc.double({ min: 0, max: 3, noNaN: true }), fc.integer({ min: -32_768, max: 32_767 }));
  const property = fc.asyncProperty(fc.array(stretch), fc.integer({ min: 999, max: 400_000 }), async (parts, size) => {
    const samples = sound(...parts);
    const chunks = await cut(samples, 3, size);
    expect(Buffer.concat(chunks).equals(samples)).toBe(true);
    expect(chunks.map(secondsOf)).toEqual((await cut(samples, 3)).map(secondsOf));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
