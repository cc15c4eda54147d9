import { escapeText } from '../markdown/inline.js';

/** Times are in seconds. */
export interface Cue {
  start: number;
  end: number;
  speaker?: string;
  text: string;
}

const PAUSE_SECONDS = 3;
/** A paragraph ends at the first full stop after the usual length, so a quote's time is never far off. */
const USUAL_PARAGRAPH_SECONDS = 20;
const LONGEST_PARAGRAPH_SECONDS = 45;

/** `07:15`, or `1:07:15` past an hour. */
export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  const rest = [Math.floor(whole / 60) % 60, whole % 60].map((part) => String(part).padStart(2, '0')).join(':');
  return whole >= 3600 ? `${Math.floor(whole / 3600)}:${rest}` : rest;
}

function continues(paragraph: Cue, last: Cue, cue: Cue): boolean {
  const longest = /[.!?。…]["'”’)]?$/.test(last.text) ? USUAL_PARAGRAPH_SECONDS : LONGEST_PARAGRAPH_SECONDS;
  return cue.speaker === last.speaker && cue.start - last.end < PAUSE_SECONDS && cue.start - paragraph.start < longest;
}

function paragraphOf(cues: Cue[]): string {
  const [{ start, speaker }] = cues as [Cue];
  const text = cues.map((cue) => cue.text).join(' ');
  return `**[${clock(start)}]** ${escapeText(speaker ? `${speaker}: ${text}` : text)}`;
}

/** Joins cues into paragraphs of the form `**[07:15]** Speaker: text`. */
export function timedParagraphs(cues: Iterable<Cue>): string {
  const paragraphs: string[] = [];
  const open: Cue[] = [];
  for (const cue of cues) {
    const [first] = open;
    if (first && !continues(first, open.at(-1) as Cue, cue)) paragraphs.push(paragraphOf(open.splice(0)));
    open.push(cue);
  }
  if (open.length > 0) paragraphs.push(paragraphOf(open));
  return paragraphs.join('\n\n');
}
