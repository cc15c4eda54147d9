import { splitSentences } from '../../markdown/sentences.js';
import type { ClaimKind } from '../../memory/extraction.js';
import { isClutter, isFurniture } from './clutter.js';
import { deadline, dueIn } from './dates.js';
import { holderIn, kindOfSection, kindOfSentence } from './kinds.js';
import type { Passage } from './passages.js';
import { readTurn, tidySpeech, withoutTimes } from './speech.js';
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
const CHECK_BOX = /^\[[ xX/-]\] /;
const CITATION =
  /(?<!`[^`\s]{0,40})\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|(?:note|주|주석) ?\d+|citation needed|edit|출처 필요)\](?::\d+(?:[–-]\d+)?)?/g;
const CONNECTIVE =
  /^(?:(?:However|Moreover|Furthermore|Additionally|In addition|Also|Therefore|Thus|Hence|Meanwhile|Nevertheless|Nonetheless|Consequently|Similarly|Likewise|Indeed|In fact|Finally|Still|So|As a result|In turn|In contrast|By contrast|On the other hand|For example|For instance|Of course|In other words), |(?:But|And|Yet|Thus|Therefore) |(?:그러나|하지만|그리고|그래서|그런데|따라서|그러므로|그리하여|또한|또|한편|게다가|반면에?|즉|다만|특히|결국|예를 들어|그럼에도(?: 불구하고)?),? |(?:しかし|また|そして|但是|然而|此外)[、，]|Однако,? )/;
const DANGLING =
  /^(?:[^,]{1,40}, (?=he |she |they |his |her |their |this |these |it ))?(?:it|its|this(?! (?:week|month|year|quarter|sprint))|that|these|those|they|their|he|she|his|her|such|both(?! \S+ and)|here|then|instead|otherwise|another|others|the (?:latter|former|same|other|rest)|(?:some|many|most|all|each|one|none) of (?:them|these|those|this))\b|^(?:\S{1,8} )?(?:그|그녀|그들|이들|이것|그것|이곳|그곳|이때|그때)(?:[은는이가을를의도]|에게|에서|에)는? |^(?:이|그|이는|이를|이에|이로|이로써|이와|이후|이런|그런|이러한|그러한|이렇게|그렇게|이처럼|여기서|여기에|이어|이건|그건|그게|이게|해당|같은 해) |^(?:これ|それ|この|その|彼|他们|[它她他这该])|^(?:Он|Она|Оно|Они|Это|Его|Её|Их) /i;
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
  const alone = said.replace(CONNECTIVE, '');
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
    return count >= 3 && (listed || /[.?]$/.test(text) || (/\d|[은는] /.test(text) && count < 15));
  }
  if (/[.!?]["'”’)]*$/.test(text)) return count >= 3;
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
  const readable = cells.length === 2 && cells.every(Boolean) && isComplete(text, passage) && !isFurniture(text);
  return readable ? [{ ...row, text, kind: 'fact', filed: false }] : [];
}

function sentenceStatements(passage: Passage, { meeting, speakers }: Setting): Statement[] {
  const boxed = passage.block.kind === 'item' && CHECK_BOX.test(passage.text);
  const heading = passage.section.heading;
  const filedAs = boxed ? 'action' : kindOfSection(heading);
  const turn = speakers?.size ? readTurn(passage.text) : undefined;
  const content = turn?.said ?? passage.text.replace(CHECK_BOX, '');
  const sentences = boxed ? [content] : splitSentences(content).map((sentence) => sentence.text);
  return sentences.flatMap((quote, position) => {
    if (quote.length > LONGEST_SENTENCE * 2) return [];
    const text = tidy(quote, !!speakers);
    const filed = !!filedAs && (position === 0 || text.endsWith('?'));
    const complete =
      isComplete(text, passage) || (filed && /\S \S/.test(text) && text.length < 80 && !text.endsWith(':'));
    if (!complete || isFurniture(text)) return [];
    const kind = filed && filedAs ? filedAs : kindOfSentence(text, meeting);
    if (kind !== 'question' && kind !== 'proposal' && /[?？]["”]?$/.test(text)) return [];
    const named = kind === 'fact' || kind === 'decision' || kind === 'question' ? undefined : holderIn(text);
    const holder = named ?? (kind === 'action' && !/^I\b|겠습니다/.test(text) ? undefined : turn?.speaker);
    const due = kind === 'action' ? dueIn(text) : undefined;
    return [{ text, quote, kind, holder, due, passage, position, filed, dangling: !filed && DANGLING.test(text) }];
  });
}

/** The sentences of a source that state something, each once. */
export function readStatements(passages: Passage[], setting: Setting): Statement[] {
  const statements = new Map<string, Statement>();
  for (const passage of passages) {
    if (!passage.text || isClutter(passage)) continue;
    const { table } = passage;
    for (const statement of table
      ? rowStatement(passage, table.cells, table.header)
      : sentenceStatements(passage, setting)) {
      const key = statement.kind === 'action' ? `${statement.holder} ${statement.text}` : statement.text;
      if (!statements.has(key) || statement.filed) statements.set(key, statement);
    }
  }
  return [...statements.values()];
}
