import type { ExtractedProcedure } from '../../memory/extraction.js';
import { kindOfSection } from './kinds.js';
import type { Passage, Section } from './passages.js';

export interface Procedures {
  procedures: ExtractedProcedure[];
  /** A step means nothing out of its order, so it is no claim. */
  steps: Set<Passage>;
}

const MOST_STEPS = 50;
const MOST_PROCEDURES = 100;
const LONGEST_STEP = 2000;
const BARE_HEADING = /^(?:steps?|procedure|instructions|how to|setup|installation|usage|단계|절차|순서|방법|설치)?$/i;
const HOW_TO = /^how (?:to|do)\b|\b(?:steps|procedure|instructions|runbook)$|(?:방법|절차|순서|단계|하기|는 법)$/i;
const INSTRUCTION =
  /^(?:(?:First|Then|Next|Finally),? )?(?:add|apply|ask|back|boil|build|change|check|choose|click|clone|close|configure|confirm|connect|copy|create|delete|deploy|disable|download|drain|edit|enable|enter|export|find|generate|go|heat|install|log|make|merge|mix|move|open|pour|press|promote|pull|push|put|remove|replace|restart|restore|revoke|roll|rotate|run|save|scale|select|send|set|sign|start|stop|switch|tag|take|test|turn|type|update|upload|use|verify|wait|watch|write)\b|^`|(?:[한운린는든른낸꾼킨]다|[연끈켠]다|합니다|세요|십시오|하기|실행|확인|설치|클릭|입력|선택|재시작)[.:]?(?: `[^`]+`)?$/i;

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

function titleOf(section: Section, sourceTitle: string): string {
  if (!BARE_HEADING.test(section.heading)) return section.heading;
  const owner = section.parent?.heading || sourceTitle;
  return /^(?:setup|installation|usage|설치)$/i.test(section.heading) ? `${owner}: ${section.heading}` : owner;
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
    const instructions = list.filter(
      ([step, more]) => INSTRUCTION.test(step?.text ?? '') || more?.block.kind === 'code',
    );
    const needed = HOW_TO.test(heading || title) ? 1 : list.length * 0.6;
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
    found.procedures.push({ title, steps, quote: first.text });
    for (const part of list.flat()) found.steps.add(part);
  }
  return found;
}
