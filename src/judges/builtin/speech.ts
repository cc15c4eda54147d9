const TIME = String.raw`\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?`;
const LEADING_TIME = new RegExp(
  String.raw`^(?:[[(]${TIME}[\])]|${TIME}(?: --> ${TIME}|(?= [^\s:]{1,20}(?: \S{1,20})?:)))\s*`,
);
const BRACKETED_TIME = new RegExp(String.raw` ?\[${TIME}\]`, 'g');
const LABEL = new RegExp(
  String.raw`^(\p{L}[\p{L}\p{N}._'-]{0,20}(?: [\p{L}\p{N}._'-]{1,20}){0,2})(?: ?[[(]${TIME}[\])])? ?[:：](?:\s+|$)`,
  'u',
);
const NOISE =
  /\{[a-z]{2,20}\}|[[(](?:inaudible|crosstalk|laughter|laughs|music|applause|silence|웃음|박수|음악)[\])]/gi;
const FILLER =
  /(?<![^\s,])(?:u+[hm]+|erm?|hm+|mm+(?:-hmm)?|음+|어+|you know ?,|I mean ?,)(?![^\s,.])(?: ?,|\.{2,3})?/gi;
/** The start of a word that the speaker then says in full, as in "b buttons". */
const FALSE_START =
  /(?<!\S)(?!(?:a|an|as|at|be|do|go|he|i|in|is|it|me|my|no|of|on|or|so|to|up|us|we) )([a-z]{1,2}) (?=\1)/g;
const OPENER =
  /^(?:(?:okay|ok|'kay|yeah|yes|yep|well|oh|so|and|but|now|alright|right(?= ?,)|no(?= ?,)|like(?= ?,)|네|예|아|자|그럼|그러면|그러니까|근데|일단)[ ,]+)+/i;

/** A transcript has at least this many turns, and they make up most of its lines. */
const FEWEST_TURNS = 4;
const TURN_SHARE = 0.6;

export interface Turn {
  speaker: string | undefined;
  timed: boolean;
  said: string;
}

export function readTurn(line: string): Turn {
  const untimed = line.replace(LEADING_TIME, '');
  const label = LABEL.exec(untimed);
  return { speaker: label?.[1], timed: untimed !== line, said: untimed.slice(label?.[0].length ?? 0) };
}

/** Who speaks, if the lines are a transcript. Labels that never come back are a list of terms, not speakers. */
export function speakersOf(lines: string[]): Set<string> | undefined {
  const speakers = new Set<string>();
  let labelled = 0;
  let timed = 0;
  for (const line of lines) {
    const turn = readTurn(line);
    if (turn.speaker) speakers.add(turn.speaker);
    if (turn.speaker) labelled++;
    if (turn.timed) timed++;
  }
  const most = lines.length * TURN_SHARE;
  if (labelled >= Math.max(FEWEST_TURNS, most) && speakers.size > 1 && speakers.size <= labelled * TURN_SHARE)
    return speakers;
  if (timed < Math.max(2, most)) return undefined;
  return labelled >= most ? speakers : new Set();
}

export function withoutTimes(text: string): string {
  return text.replace(LEADING_TIME, '').replace(BRACKETED_TIME, '');
}

/** A spoken sentence without sounds, fillers and stutters. */
export function tidySpeech(sentence: string): string {
  return sentence
    .replace(NOISE, ' ')
    .replace(FILLER, ' ')
    .replace(/\b(?:[A-Z]_){2,}/g, (spelled) => spelled.replaceAll('_', ''))
    .replace(/\s+/g, ' ')
    .replace(/(?<!\S)((?:[\p{L}']{1,20} ){1,3}?)\1+/giu, '$1')
    .replace(FALSE_START, '')
    .replace(/ (?=[,.?!](?: |$))/g, '')
    .replace(/,+(?=[,.?!])/g, '')
    .replace(/^[ ,.]+/, '')
    .replace(/,? (?:so|and|but)(?=\.?\s*$)/, '')
    .replace(OPENER, '')
    .trim();
}
