import { lastAtOrBefore } from '../markdown/splice.js';

/** One line of a transcript. */
export interface Turn {
  /** Its offset in the text. */
  start: number;
  speaker?: string;
  time?: string;
  said: string;
}

const TIME = String.raw`(?<time>\d{1,2}:\d\d(?::\d\d)?)`;
const NAME = String.raw`(?<speaker>\p{L}[\p{L}\p{N}.,'’()/_-]{0,30}(?: [\p{L}\p{N}.,'’()/_-]{1,30}){0,4}?)`;
/** Teams and Zoom put the speaker and the time above the words when they save a transcript as a document. */
const HEADER = new RegExp(String.raw`^\[?${NAME}\]? +[[(]?${TIME}[\])]?(?::? +|$)`, 'u');
const LABEL = new RegExp(String.raw`^(?:[[(]?${TIME}[\])]? +)?(?:${NAME} ?[:：] +)?`, 'u');
/** Words before a colon are names only where this share of the lines starts that way. */
const LABELLED_SHARE = 0.3;

/** The lines of a transcript, each with its speaker and time where the transcript itself gives them. */
export function readTurns(text: string): Turn[] {
  const lines = [...text.matchAll(/^.+/gm)];
  const isCommon = (form: RegExp): boolean =>
    lines.filter(([line]) => form.exec(line)?.groups?.speaker).length >= lines.length * LABELLED_SHARE;
  const hasLabels = isCommon(LABEL);
  const hasHeaders = !hasLabels && isCommon(HEADER);
  let last: Partial<Turn> = {};
  return lines.map(({ 0: line, index: start }) => {
    const opening = (hasHeaders ? HEADER : LABEL).exec(line);
    const { time = last.time, speaker } = opening?.groups ?? {};
    const isNamed = hasLabels || hasHeaders || !speaker;
    last = { time, speaker: hasHeaders ? (speaker ?? last.speaker) : hasLabels ? speaker : undefined };
    return { ...last, start, said: line.slice(isNamed ? (opening?.[0].length ?? 0) : line.indexOf(speaker)) };
  });
}

/** Finds the turn that holds an offset. */
export function turnFinder(turns: Turn[]): (offset: number) => Turn | undefined {
  const starts = turns.map(({ start }) => start);
  return (offset) => turns[lastAtOrBefore(starts, offset)];
}
