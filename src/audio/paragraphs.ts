import { escapeText } from '../markdown/inline.js';
import type { Segment } from './engine.js';

const PAUSE_SECONDS = 2;
/** A quote is found by its paragraph's time, so a paragraph is short enough to listen through. */
const PARAGRAPH_SECONDS = 30;
const SILENCE_MARK = '[BLANK_AUDIO]';

/** `07:15`, or `1:07:15` past an hour. */
export function clock(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  const rest = new Date(Math.floor(seconds) * 1000).toISOString().slice(14, 19);
  return hours > 0 ? `${hours}:${rest}` : rest;
}

/** One chunk's speech as Markdown paragraphs, timed from the start of the meeting. */
export function paragraphsOf(segments: Segment[], chunkStart: number): string[] {
  const paragraphs: Segment[] = [];
  for (const { start, end, text: heard } of segments) {
    const text = heard.replaceAll(SILENCE_MARK, '').trim();
    if (!text) continue;
    const last = paragraphs.at(-1);
    if (last && start - last.end < PAUSE_SECONDS && start - last.start < PARAGRAPH_SECONDS) {
      Object.assign(last, { end, text: `${last.text} ${text}` });
    } else paragraphs.push({ start, end, text });
  }
  return paragraphs.map(({ start, text }) => `**[${clock(chunkStart + start)}]** ${escapeText(text)}`);
}
