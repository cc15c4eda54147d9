import { splitSentences } from '../../markdown/sentences.js';
import type { ExtractedClaim } from '../../memory/extraction.js';
import type { Note } from '../../memory/note.js';
import type { Reader } from '../../search/reader.js';
import { termsOf } from '../../search/terms.js';
import { checkExtraction } from '../../tasks/extract-checks.js';
import { likelyTopics } from '../../tasks/topic-hints.js';
import type { CheckedAnswer } from '../../wiki/source-page.js';
import { dueIn } from './dates.js';
import { holderIn, kindOfSection, kindOfSentence } from './kinds.js';
import { type Passage, readPassages } from './passages.js';

/** A note of up to this length is one statement, since its second sentence mostly leans on its first. */
const STATEMENT_LENGTH = 400;
const CHECK_BOX = /^\[[ xX]\] /;

/** Finds the existing topics that a statement names by title or alias. */
function topicFinder(reader: Reader, note: Note): (statement: string) => string[] {
  const phrase = (text: string): string => ` ${termsOf(text).join(' ')} `;
  const topics = likelyTopics(reader, note.body).flatMap(({ name }) => {
    const page = reader.knowledge.topicNamed(name);
    return page ? [{ name, phrases: [page.title, ...(page.aliases ?? [])].map(phrase) }] : [];
  });
  return (statement) => {
    const said = phrase(statement);
    return topics.flatMap(({ name, phrases }) => (phrases.some((one) => one.trim() && said.includes(one)) ? name : []));
  };
}

function statementsIn({ text: written, section }: Passage): Omit<ExtractedClaim, 'topics'>[] {
  const whole = written.replace(CHECK_BOX, '').replace(/^claim:: /, '');
  const texts = whole.length > STATEMENT_LENGTH ? splitSentences(whole).map(({ text }) => text) : [whole];
  return texts.map((text) => {
    const asked = /[?？]$/.test(text) ? 'question' : undefined;
    const kind = CHECK_BOX.test(written)
      ? 'action'
      : (kindOfSection(section.heading) ?? asked ?? kindOfSentence(text, false));
    return { text, kind, quotes: [text], ...(kind === 'action' && { holder: holderIn(text), due: dueIn(text) }) };
  });
}

/** Reads an L1 note without a model. Its writer has done the choosing, so every statement is kept, word for word. */
export function summarizeBuiltin(reader: Reader, note: Note): CheckedAnswer {
  const topicsIn = topicFinder(reader, note);
  const claims = readPassages(note.body)
    .filter(({ text }) => text)
    .flatMap(statementsIn)
    .map((claim) => ({ ...claim, topics: topicsIn(claim.text) }));
  return checkExtraction(note, { summary: '', topics: [], claims }).answer;
}
