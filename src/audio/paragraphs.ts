import { timedParagraphs } from '../sources/timed-text.js';
import type { Segment } from './engine.js';

const SILENCE_MARK = '[BLANK_AUDIO]';

/** One chunk's speech as Markdown paragraphs, timed from the start of the meeting. Empty where nothing was said. */
export function paragraphsOf(segments: Segment[], chunkStart: number): string {
  const cues = segments.map(({ start, end, text }) => ({
    start: chunkStart + start,
    end: chunkStart + end,
    text: text.replaceAll(SILENCE_MARK, '').trim(),
  }));
  return timedParagraphs(cues.filter(({ text }) => text));
}
