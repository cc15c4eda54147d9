import { WikiError } from '../../errors.js';
import { type Block, blockText } from '../../markdown/blocks.js';
import { escapeParagraph, escapeText, plainText } from '../../markdown/inline.js';
import { linksIn } from '../../markdown/links.js';
import { splitSentences } from '../../markdown/sentences.js';
import { applySplices } from '../../markdown/splice.js';
import { estimateTokens } from '../../markdown/tokens.js';
import type { Knowledge } from '../../memory/knowledge.js';
import type { Note } from '../../memory/note.js';
import { NESTED_FIELDS } from '../../memory/record.js';
import type { Reader } from '../../search/reader.js';
import { recall } from '../../search/recall.js';
import { SECTION_MARK } from '../../tasks/answer-evidence.js';
import { filesNamed } from '../find.js';

interface Section {
  heading: string;
  /** Markdown that is safe on a slide. */
  points: string[];
}

/** What fits on a slide of Marp's default theme. */
const SLIDE_TOKENS = 120;
const POINT_TOKENS = 8;
const LONG_PARAGRAPH = 300;
const UNSHOWN_FIELDS = [...NESTED_FIELDS].filter((key) => key !== 'step');

function codePoint(note: Note, block: Block): string {
  const lines = note.text.slice(block.start, block.end).split(/\r?\n/).slice(1, -1);
  const fence = '`'.repeat(
    lines
      .join('')
      .match(/`+/g)
      ?.reduce((most, run) => Math.max(most, run.length + 1), 3) ?? 3,
  );
  return ['', fence, ...lines, fence, ''].join('\n');
}

/** A link without a label would leave its slug on the slide. */
function withTitles(knowledge: Knowledge, note: Note, text: string): string {
  const splices = linksIn(text).flatMap(({ target, label, embed, start, end }) => {
    const page = label || embed ? undefined : knowledge.resolve(target, note.path);
    return page && !knowledge.isConfidential(page) ? { start, end, text: escapeText(page.title) } : [];
  });
  return applySplices(text, splices);
}

function pointsOf(knowledge: Knowledge, note: Note, block: Block): string[] {
  if (block.kind === 'code') return [codePoint(note, block)];
  const written = withTitles(knowledge, note, blockText(note.text, block));
  const key = /^(\w+):: /.exec(written)?.[1] ?? '';
  if (block.depth > 0 && UNSHOWN_FIELDS.includes(key)) return [];
  const text = plainText(written.replace(/^claim:: |^\[![\w-]+\][+-]?| \^[\w-]+$/g, '').replace(/ ?:: /, ': '));
  if (block.kind === 'row') return [`- ${escapeParagraph(text.replace(/^\| *| *\|$/g, '').replace(/ *\| */g, ' · '))}`];
  const parts = text.length > LONG_PARAGRAPH ? splitSentences(text).map((sentence) => sentence.text) : [text];
  const bullet = block.kind === 'item' && /^\d/.test(block.marker) ? block.marker : '-';
  return parts.filter(Boolean).map((part, at) => `${at === 0 ? bullet : '-'} ${escapeParagraph(part)}`);
}

function pageSections(knowledge: Knowledge, note: Note): Section[] {
  const sections: Section[] = [{ heading: note.title, points: [] }];
  for (const block of note.blocks) {
    if (block.kind === 'heading') sections.push({ heading: plainText(blockText(note.text, block)), points: [] });
    else if (block.kind !== 'comment' && block.kind !== 'rule')
      sections.at(-1)?.points.push(...pointsOf(knowledge, note, block));
  }
  return sections;
}

function evidenceSections(reader: Reader, question: string): Section[] {
  const { pages, found } = recall(reader, { question });
  if (!found)
    throw new WikiError(
      'not-found',
      `The wiki has no page and no evidence for "${question}".`,
      'Try `llmwiki search`.',
    );
  return pages.map(({ title, date, lines }) => ({
    heading: date ? `${title}, ${date}` : title,
    points: lines
      .filter(({ text }) => !text.startsWith(SECTION_MARK))
      .map(({ text }) =>
        text
          .split('\n')
          .filter((line) => line.trim())
          .map((line, at) => `${at > 0 ? '  ' : ''}- ${escapeParagraph(line)}`)
          .join('\n'),
      ),
  }));
}

function slidesOf({ heading, points }: Section): string[] {
  const slides: string[][] = [];
  let room = 0;
  for (const point of points) {
    const size = estimateTokens(point) + POINT_TOKENS * point.split('\n').length;
    if (size > room) {
      slides.push([`## ${escapeText(heading)}`, '']);
      room = SLIDE_TOKENS;
    }
    slides.at(-1)?.push(point);
    room -= size;
  }
  return slides.map((lines) => lines.join('\n'));
}

/** A Marp deck of a page, such as a topic or a saved answer, or else of the evidence for a question. */
export function deckOf(reader: Reader, subject: string): string {
  const [file] = filesNamed(reader.knowledge, subject, (page) => page.area === 'page' && reader.maySee(page));
  const note = reader.knowledge.note(file?.path);
  if (note?.isRetracted) throw new WikiError('refused', `${note.slug} was retracted.`);
  const sections = note ? pageSections(reader.knowledge, note) : evidenceSections(reader, subject);
  const slides = [`# ${escapeText(note?.title ?? subject)}\n\n${reader.today}`, ...sections.flatMap(slidesOf)];
  return `---\nmarp: true\npaginate: true\n---\n\n${slides.join('\n\n---\n\n')}\n`;
}
