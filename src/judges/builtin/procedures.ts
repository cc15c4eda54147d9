import type { ExtractedProcedure } from '../../memory/extraction.js';
import { kindOfSection } from './kinds.js';
import type { Passage, Section } from './passages.js';
import { headOf } from './titles.js';
import { IMPERATIVES } from './vocabulary.js';

export interface Procedures {
  procedures: ExtractedProcedure[];
  /** A step means nothing out of its order, so it is no claim. */
  steps: Set<Passage>;
}

const MOST_STEPS = 50;
const MOST_PROCEDURES = 100;
const LONGEST_STEP = 2000;
const BARE_HEADING = /^(?:steps?|procedure|instructions|how to|단계|절차|순서|방법)?$/i;
/** Says what is done, but not to what. */
const VAGUE_HEADING = /^(?:setup|install(?:ation|ing)?|usage|getting started|the \w+|(?:설치|설정|사용)(?: ?방?법)?)$/i;
const HOW_TO = /^how (?:to|do)\b|\b(?:steps|procedure|instructions|runbook)$|(?:방법|절차|순서|단계|하기|는 법)$/i;
const KOREAN_INSTRUCTION =
  /(?:[한운린는든른낸꾼킨연끈켠]다|합니다|세요|십시오|하기|실행|확인|설치|클릭|입력|선택|재시작)[.:]?(?: `[^`]+`)?$/;
/** Under a heading that does not promise steps, this share of the items must tell the reader to do something. */
const INSTRUCTION_SHARE = 0.6;

function isInstruction([step, more]: Passage[]): boolean {
  const text = step?.text ?? '';
  const verb = /^(?:(?:First|Then|Next|Finally),? )?(\w+)/.exec(text)?.[1] ?? '';
  const command = text.startsWith('`') || more?.block.kind === 'code';
  return command || IMPERATIVES.has(verb.toLowerCase()) || KOREAN_INSTRUCTION.test(text);
}

function isStep({ block }: Passage): boolean {
  return block.kind === 'item' && /^\d/.test(block.marker);
}

/** A code block as code spans, a line each, since a step is one line. */
function commands({ markdown }: Passage): string {
  return markdown
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^(?:```|~~~)/.test(line))
    .map((line) => (line.includes('`') ? `\`\` ${line} \`\`` : `\`${line}\``))
    .join(' ');
}

function titleOf({ heading, parent }: Section, sourceTitle: string): string {
  const owner = headOf(parent?.heading || sourceTitle).replace(/(?:이란|란)?\?$/, '');
  if (BARE_HEADING.test(heading)) return owner;
  return VAGUE_HEADING.test(heading) ? `${owner}: ${heading}` : heading;
}

/** Each numbered list, as its steps; a step holds the passages nested under it. */
function numberedLists(passages: Passage[]): Passage[][][] {
  const lists: Passage[][][] = [];
  let list: Passage[][] | undefined;
  for (const passage of passages) {
    const first = list?.[0]?.[0];
    if (first && first.section !== passage.section) list = undefined;
    const nested = !!first && (passage.block.kind === 'code' || passage.block.depth > first.block.depth + 1);
    if (list && nested) list.at(-1)?.push(passage);
    else if (!isStep(passage)) list = undefined;
    else if (list) list.push([passage]);
    else {
      list = [[passage]];
      lists.push(list);
    }
  }
  return lists;
}

export function findProcedures(passages: Passage[], sourceTitle: string): Procedures {
  const found: Procedures = { procedures: [], steps: new Set() };
  const titles = new Set<string>();
  for (const list of numberedLists(passages)) {
    const first = list[0]?.[0];
    if (!first || list.length < 2 || list.length > MOST_STEPS || titles.size >= MOST_PROCEDURES) continue;
    const { heading } = first.section;
    const title = titleOf(first.section, sourceTitle);
    const instructions = list.filter(isInstruction);
    const needed = HOW_TO.test(heading || title) ? 1 : list.length * INSTRUCTION_SHARE;
    if (
      !title ||
      titles.has(title) ||
      instructions.length < needed ||
      kindOfSection(heading) ||
      /agenda|안건/i.test(heading)
    )
      continue;
    const steps = list.map((parts) =>
      parts.map((part) => (part.block.kind === 'code' ? commands(part) : part.text)).join(' '),
    );
    if (steps.some((step) => !step || step.length > LONGEST_STEP)) continue;
    titles.add(title);
    const quote = list.map(([step]) => step?.text ?? '').reduce((a, b) => (b.length > a.length ? b : a));
    found.procedures.push({ title, steps, quote });
    for (const part of list.flat()) found.steps.add(part);
  }
  return found;
}
