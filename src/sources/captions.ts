import { stripVTControlCharacters } from 'node:util';
import { DomUtils, parseDocument } from 'htmlparser2';
import { counted } from '../counting.js';
import { oneLine } from '../markdown/inline.js';
import { type Converted, damaged, type SourceFile } from './converted.js';
import { decodeText } from './decode.js';
import { type Cue, timedParagraphs } from './timed-text.js';

interface Caption extends Omit<Cue, 'text'> {
  lines: string[];
}

const TIME = String.raw`((?:\d{1,3}:)?\d\d?:\d\d?)(?:[.,:](\d{1,3}))?`;
const TIMING = new RegExp(`^${TIME}\\s*-{1,2}>\\s*${TIME}`);
const VOICE = /<v(?:\.[^\s<>]*)?\s([^<>]*)>/i;
const STYLING = /<\/?(?:[biucv]|font|ruby|rt|lang)(?:[\s.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}/gi;
/** Zoom writes the speaker in front of the words. */
const NAMED = /^([^:.!?]{1,60}|[^:]{1,30}): (.+)/;
const ROLLING_GAP_SECONDS = 1;
/** The share of cues that must carry on from the one before for captions to count as rolling. */
const ROLLING_SHARE = 0.25;

export async function read(file: SourceFile): Promise<Converted[]> {
  const { captions, strayLines } = parseCaptions(stripVTControlCharacters(decodeText(file)));
  if (captions.length === 0) throw damaged('it has no timed captions');
  nameSpeakers(captions);
  dropRolledLines(captions);
  const notes =
    strayLines > 0 ? [`Kept ${counted(strayLines, 'line')} without a readable time under the time before.`] : [];
  const transcript = new Set(captions.flatMap(({ speaker }) => speaker ?? [])).size > 1;
  return [{ markdown: timedParagraphs(cuesOf(captions)), kind: 'verbal', transcript, notes }];
}

function* cuesOf(captions: Caption[]): Generator<Cue> {
  for (const { start, end, speaker, lines } of captions)
    if (lines.length > 0) yield { start, end, speaker, text: lines.join(' ') };
}

function seconds(time = '', fraction = '0'): number {
  return time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) + Number(`0.${fraction}`);
}

function spoken(markup: string): string {
  const text = markup.replace(STYLING, '');
  return oneLine(text.includes('&') ? DomUtils.textContent(parseDocument(text.replaceAll('<', '&lt;'))) : text);
}

/** Cues are found by their timing lines, since files add and lose the empty lines between them. */
function parseCaptions(text: string): { captions: Caption[]; strayLines: number } {
  const lines = text.split('\n').map((line) => line.trim());
  const isWebVtt = text.trimStart().startsWith('WEBVTT');
  const captions: Caption[] = [];
  let strayLines = 0;
  let inNote = false;
  for (const [at, line] of lines.entries()) {
    const timing = TIMING.exec(line);
    const opensBlock = !lines[at - 1];
    const caption = captions.at(-1);
    inNote = !timing && (opensBlock ? isWebVtt && /^(?:NOTE|STYLE|REGION)(?:\s|$)/.test(line) : inNote);
    if (timing)
      captions.push({
        start: seconds(timing[1], timing[2]),
        end: seconds(timing[3], timing[4]),
        speaker: undefined,
        lines: [],
      });
    if (timing || inNote || !line || !caption) continue;
    const isNumber = /^\d+$/.test(line);
    const timingFollows = TIMING.test(lines[at + 1] ?? '');
    const isLabel = timingFollows && (opensBlock || isNumber);
    if (isLabel || (isNumber && opensBlock && !lines[at + 1] && TIMING.test(lines[at + 2] ?? ''))) continue;
    if (line.includes('-->')) strayLines++;
    addLine(captions, caption, line);
  }
  return { captions, strayLines };
}

function addLine(captions: Caption[], caption: Caption, line: string): void {
  const speaker = spoken(VOICE.exec(line)?.[1] ?? '') || caption.speaker;
  const words = spoken(line);
  if (speaker !== caption.speaker && caption.lines.length > 0) {
    captions.push({ ...caption, speaker, lines: [words] });
    return;
  }
  caption.speaker = speaker;
  // Most cues have one line, and `push` would keep room for many more in each.
  if (words && caption.lines.length === 0) caption.lines = [words];
  else if (words) caption.lines.push(words);
}

/** Words before a colon are taken for a name only where most cues start that way. */
function nameSpeakers(captions: Caption[]): void {
  const named = captions.filter(({ speaker, lines }) => !speaker && NAMED.test(lines[0] ?? ''));
  if (named.length * 2 <= captions.length) return;
  for (const caption of named) {
    const [, speaker, words = ''] = NAMED.exec(caption.lines[0] ?? '') ?? [];
    caption.speaker = speaker;
    caption.lines[0] = words;
  }
}

function repeatedLines(before: Caption | undefined, caption: Caption): number {
  if (!before || before.speaker !== caption.speaker || caption.start - before.end > ROLLING_GAP_SECONDS) return 0;
  const count = caption.lines.indexOf(before.lines.at(-1) ?? '') + 1;
  return count > 0 && before.lines.slice(-count).join('\n') === caption.lines.slice(0, count).join('\n') ? count : 0;
}

/** Rolling captions show each line again above the next. In other files a repeat was really said twice. */
function dropRolledLines(captions: Caption[]): void {
  const repeats = captions.map((caption, at) => repeatedLines(captions[at - 1], caption));
  const rolled = captions.filter(({ lines }, at) => repeats[at] && repeats[at] !== lines.length);
  if (rolled.length < captions.length * ROLLING_SHARE) return;
  for (const [at, { lines }] of captions.entries()) lines.splice(0, repeats[at]);
}
