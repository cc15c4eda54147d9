export const SAMPLE_RATE = 16_000;
const SAMPLE_BYTES = 2;
const BYTES_A_SECOND = SAMPLE_RATE * SAMPLE_BYTES;

/** A chunk may end this much early, to end between words. */
const SEARCH_SECONDS = 10;
const SEARCH_SHARE = 0.2;
const PAUSE_BYTES = BYTES_A_SECOND / 5;
/** A moment counts as a pause when it is this much quieter than the place where the chunk would have ended. */
const PAUSE_LOUDNESS = 0.5;
/** Engines reject a sliver of sound, so a remainder shorter than this stays with the chunk before it. */
const SHORTEST_BYTES = BYTES_A_SECOND;

export function secondsOf(samples: Uint8Array): number {
  return samples.length / BYTES_A_SECOND;
}

function loudnessAround(samples: Buffer, centre: number): number {
  let sum = 0;
  for (let at = centre - PAUSE_BYTES / 2; at < centre + PAUSE_BYTES / 2; at += SAMPLE_BYTES) {
    sum += Math.abs(samples.readInt16LE(at));
  }
  return sum;
}

function quietestCut(samples: Buffer, limit: number): number {
  const earliest = limit - Math.min(SEARCH_SECONDS * BYTES_A_SECOND, limit * SEARCH_SHARE);
  let cut = limit;
  let toBeat = loudnessAround(samples, limit) * PAUSE_LOUDNESS;
  for (let at = limit - PAUSE_BYTES / 2; at >= earliest; at -= PAUSE_BYTES / 2) {
    const loudness = loudnessAround(samples, at);
    if (loudness < toBeat) [cut, toBeat] = [at, loudness];
  }
  return cut;
}

/**
 * Cuts a stream of samples into chunks of about `seconds`, at pauses. No sample is lost or repeated, the cuts depend on
 * the sound alone, and only one chunk is held at a time.
 */
export async function* cutAtPauses(stream: AsyncIterable<Buffer>, seconds: number): AsyncGenerator<Buffer> {
  const limit = Math.round(seconds * SAMPLE_RATE) * SAMPLE_BYTES;
  const held = Buffer.alloc(limit + SHORTEST_BYTES);
  let length = 0;
  for await (const piece of stream) {
    for (let taken = 0; taken < piece.length; ) {
      const copied = piece.copy(held, length, taken);
      taken += copied;
      length += copied;
      if (length < held.length) break;
      const cut = quietestCut(held, limit);
      yield Buffer.from(held.subarray(0, cut));
      length = held.copy(held, 0, cut);
    }
  }
  if (length > 0) yield held.subarray(0, length);
}

export function asWav(samples: Uint8Array): Buffer {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(header.length - 8 + samples.length, 4);
  header.writeUInt32LE(16, 16); // size of the format section
  header.writeUInt16LE(1, 20); // uncompressed
  header.writeUInt16LE(1, 22); // mono
  header.writeUInt32LE(SAMPLE_RATE, 24);
  header.writeUInt32LE(BYTES_A_SECOND, 28);
  header.writeUInt16LE(SAMPLE_BYTES, 32);
  header.writeUInt16LE(SAMPLE_BYTES * 8, 34);
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, samples]);
}
