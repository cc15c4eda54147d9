export interface Segment {
  /** Seconds from the start of the chunk. */
  start: number;
  end: number;
  text: string;
}

export interface Speech {
  language?: string;
  segments: Segment[];
}

/** A speech recogniser. It is given one chunk at a time, as a WAV file's bytes. */
export interface Engine {
  name: 'whisper.cpp' | 'mlx-whisper' | 'openai';
  model: string;
  chunkMinutes: { usual: number; most: number };
  recognise(wav: Uint8Array, options: { language?: string; signal?: AbortSignal }): Promise<Speech>;
}
