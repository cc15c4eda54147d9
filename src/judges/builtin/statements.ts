import { splitSentences } from '../../markdown/sentences.js';
import type { ClaimKind } from '../../memory/extraction.js';
import { foldQuote } from '../../memory/quotes.js';
import { splitAtDescriptions } from '../../sources/picture-description.js';
import { isClutter, isFiller } from './clutter.js';
import { deadline, dueIn } from './dates.js';
import { holderIn, kindOfSection, kindOfSentence } from './kinds.js';
import type { Passage } from './passages.js';
import { readTurn, tidySpeech, withoutTimes } from './speech.js';
import { isDangling, withoutConnective } from './standalone.js';
import { HANGUL, isUnspaced, upperFirst } from './words.js';

/** A sentence that could become a claim. */
export interface Statement {
  text: string;
  quote: string;
  kind: ClaimKind;
  holder?: string;
  due?: string;
  passage: Passage;
  /** Its place among the sentences of its passage. */
  position: number;
  /** The source itself files it as a decision, action or the like. */
  filed: boolean;
  /** It cannot be understood without what came before. */
  dangling: boolean;
}

export interface Setting {
  meeting: boolean;
  /** Set for a transcript. */
  speakers: Set<string> | undefined;
}

const LONGEST_SENTENCE = 700;
/** In letters. Anything shorter is found everywhere, and is no evidence. */
const SHORTEST_QUOTE = 4;
const SPEAKER_LABEL = /^[^:]{1,30}: /;
/** Under "Decisions" or a check box, even "Keep Redis" is a statement. */
const TERSE_ITEM = /^(?=.*\S \S).{3,80}(?<!:)$/;
const CHECK_BOX = /^\[[ xX/-]\] /;
const CITATION =
  /(?<!`[^`\s]{0,40})\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|(?:note|주|주석) ?\d+|citation needed|edit|출처 필요)\](?::\d+(?:[–-]\d+)?)?/g;
const COLUMNS = {
  holder: /owner|who|assignee|responsible|담당/i,
  task: /action|task|what|item|description|내용|할 ?일|작업|항목/i,
  due: /due|when|deadline|date|기한|마감|일정/i,
};

function tidy(sentence: string, spoken: boolean): string {
  const text = withoutTimes(sentence)
    .replace(CITATION, '')
    .replace(/^[•·○※] ?| \^[\w-]+$/g, '')
    .replace(/ ?\([ ,;]*\)(?!`)|(?<=\()[ ,;]+/g, '')
    .trim();
  const said = spoken ? tidySpeech(text) : text;
  const alone = withoutConnective(said);
  return spoken || alone !== said ? upperFirst(alone) : alone;
}

/** Whether the words make a statement, as a label, a caption or a bare name does not. */
function isComplete(text: string, passage: Passage): boolean {
  if (/[:：,]$/.test(text) || text.length > LONGEST_SENTENCE) return false;
  if (isUnspaced(text)) return text.length >= 8;
  const count = text.split(' ').length;
  const listed = passage.block.kind !== 'paragraph';
  if (HANGUL.test(text)) {
    if (/(?:[다요죠함됨임음]|예정|필요|완료)[.!]?(?: ?\([^()]*\)\.?)?["”']?$/.test(text))
      return count >= 2 && text.length >= 9;
    return count >= 3 && (listed || /[.?]$/.test(text) || (/[은는:] /.test(text) && count < 15));
  }
  if (/^In \S+ \S+$|^\p{L}+(?:, \p{L}+){3,}\.?$/u.test(text)) return false;
  if (/[.!?]["'”’)]*$/.test(text)) return count >= 3;
  if (/^\p{L}[^:]*: \S*\d/u.test(text)) return true;
  return count >= (/\d/.test(text) ? 3 : listed ? 4 : 5) && (/ \p{Ll}/u.test(text) || text.includes(': '));
}

function rowStatement(passage: Passage, cells: string[], header: string[]): Statement[] {
  const cell = (column: RegExp): string | undefined => {
    const value = cells[header.findIndex((name) => column.test(name))];
    return value && /[\p{L}\p{N}]/u.test(value) && !/^(?:tbd|n\/a|미정)$/i.test(value)
      ? withoutTimes(value)
      : undefined;
  };
  const [task, holder, due] = [cell(COLUMNS.task), cell(COLUMNS.holder), cell(COLUMNS.due)];
  const row = { quote: passage.text, passage, position: 0, dangling: false };
  if (passage.text.length > LONGEST_SENTENCE) return [];
  if (task && ((holder && due) || kindOfSection(passage.section.heading) === 'action')) {
    return [{ ...row, text: task, kind: 'action', holder, due: due && deadline(due), filed: true }];
  }
  // The cells of a wider table mean nothing without its header.
  const text = tidy(cells.join(': '), false);
  const readable = cells.length === 2 && cells.every(Boolean) && isComplete(text, passage) && !isFiller(text);
  return readable ? [{ ...row, text, kind: 'fact', filed: false }] : [];
}

/** The sentences around any pictures. One that has a picture in its middle is whole neither with it nor without. */
function ownSentences(content: string): string[] {
  const pieces = splitAtDescriptions(content)
    .map((piece) => splitSentences(piece.trim()).map((sentence) => sentence.text))
    .filter((sentences) => sentences.length > 0);
  const runsOn = (at: number): boolean =>
    at >= 0 && at < pieces.length - 1 && !/[.!?。！？]["'”’)]*$/.test(pieces[at]?.at(-1) ?? '');
  return pieces.flatMap((sentences, at) => sentences.slice(runsOn(at - 1) ? 1 : 0, runsOn(at) ? -1 : undefined));
}

function sentenceStatements(passage: Passage, { meeting, speakers }: Setting): Statement[] {
  const boxed = passage.block.kind === 'item' && CHECK_BOX.test(passage.text);
  const heading = passage.section.heading;
  const filedAs = boxed ? 'action' : kindOfSection(heading);
  const turn = speakers?.size ? readTurn(passage.text) : undefined;
  const content = turn?.said ?? passage.text.replace(CHECK_BOX, '');
  const sentences = boxed ? [content] : ownSentences(content);
  return sentences.flatMap((quote, position) => {
    if (quote.length > LONGEST_SENTENCE * 2) return [];
    const text = tidy(quote, !!speakers);
    const filed = !!filedAs && (position === 0 || text.endsWith('?'));
    const complete = isComplete(text, passage) || (filed && TERSE_ITEM.test(text));
    if (!complete || isFiller(text)) return [];
    const kind = filed && filedAs ? filedAs : kindOfSentence(text, meeting);
    if (kind !== 'question' && kind !== 'proposal' && /[?？]["”]?$/.test(text)) return [];
    // Most questions in talk are answered in the next breath.
    if (speakers && kind === 'question') return [];
    const named = kind === 'fact' || kind === 'decision' || kind === 'question' ? undefined : holderIn(text);
    const holder = named ?? (kind === 'action' && !/^I\b|겠습니다/.test(text) ? undefined : turn?.speaker);
    const due = kind === 'action' ? dueIn(text) : undefined;
    return [
      { text, quote, kind, holder, due, passage, position, filed, dangling: !filed && isDangling(text, position) },
    ];
  });
}

/** The sentences of a source that state something, each once. */
export function readStatements(passages: Passage[], setting: Setting): Statement[] {
  const statements = new Map<string, Statement>();
  for (const [at, passage] of passages.entries()) {
    if (!passage.text || isClutter(passage, passages[at - 1], passages[at + 1])) continue;
    const { table } = passage;
    const found = table ? rowStatement(passage, table.cells, table.header) : sentenceStatements(passage, setting);
    for (const statement of found) {
      const key = statement.kind === 'action' ? `${statement.holder} ${statement.text}` : statement.text;
      const quotable = foldQuote(statement.quote).length >= SHORTEST_QUOTE;
      // The summary of minutes repeats what an item says below it, after its speaker's name.
      if (quotable && SPEAKER_LABEL.test(key)) statements.delete(key.replace(SPEAKER_LABEL, ''));
      if (quotable && (!statements.has(key) || statement.filed)) statements.set(key, statement);
    }
  }
  return [...statements.values()];
}
