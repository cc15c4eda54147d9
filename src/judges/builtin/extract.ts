import type { ExtractedClaim, ExtractedRelation, Extraction } from '../../memory/extraction.js';
import { statedDate } from './dates.js';
import { type Passage, readPassages } from './passages.js';
import { findProcedures } from './procedures.js';
import { relationIn } from './relations.js';
import { pairSequels, pick, type Ranked } from './selection.js';
import { speakersOf } from './speech.js';
import { readStatements, type Setting, type Statement } from './statements.js';
import { isMeetingTitle } from './titles.js';
import { findTopics, type Naming, type Topic, type Topics } from './topics.js';
import { rank } from './worth.js';

export interface BuiltinSource extends Naming {
  /** Markdown or plain text, without frontmatter. */
  body: string;
  /** Words that raise the sentences which hold them. */
  focus?: string;
}

/** A document's own date and its attendees stand within so many passages of its start. */
const HEAD_PASSAGES = 12;
const SUMMARY_LENGTH = 300;
const ATTENDEES = /^(?:attendees|participants|present|참석자?) ?(?:[:：]|$)/i;
const MINUTES_HEADING = /^(?:action items|decisions|결정 ?사항|액션 ?(?:아이템)?|논의 ?· ?결정|안건)$/i;
const SUMMARY_HEADING = /^(?:summary|tl;?dr|abstract|(?:한 줄 )?요약)$/i;

function settingOf(title: string, passages: Passage[]): Setting {
  const prose = passages.filter(({ block, text }) => block.kind === 'paragraph' && text);
  const speakers = prose.length * 2 > passages.length ? speakersOf(prose.map(({ text }) => text)) : undefined;
  const attended = passages
    .slice(0, HEAD_PASSAGES)
    .some(({ text, section }) => ATTENDEES.test(text) || ATTENDEES.test(section.heading));
  const minuted = new Set(
    passages.map(({ section }) => section.heading).filter((heading) => MINUTES_HEADING.test(heading)),
  );
  return { speakers, meeting: !!speakers || attended || minuted.size > 1 || isMeetingTitle(title) };
}

function summaryOf(claims: Ranked[], main: Topic | undefined, setting: Setting): string {
  const own = claims.find(({ statement }) => SUMMARY_HEADING.test(statement.passage.section.heading))?.statement;
  if (own) return own.text;
  const best = claims.toSorted((a, b) => b.worth - a.worth).map(({ statement }) => statement);
  const lead = setting.meeting ? best[0] : (main?.definition ?? claims[0]?.statement);
  const second = best.find((statement) => statement !== lead && statement.kind !== 'action');
  if (!lead || !second || lead.text.length + second.text.length > SUMMARY_LENGTH || !/[.!?。]$/.test(lead.text))
    return lead?.text ?? '';
  return claims
    .flatMap(({ statement }) => (statement === lead || statement === second ? statement.text : []))
    .join(' ');
}

function claimOf({ text, kind, quote, holder, due }: Statement, topics: Topic[]): ExtractedClaim {
  const names = topics.map(({ name }) => name);
  return { text, kind, topics: names, quotes: [quote], ...(holder && { holder }), ...(due && { due }) };
}

/** The claims, with the topics that they name and the relations that they state. */
function tell(statements: Statement[], topics: Topics, pairs: Map<Statement, Statement>): Omit<Extraction, 'summary'> {
  const named = new Set<Topic>();
  const relations = new Map<string, ExtractedRelation>();
  const claims = statements.map((statement) => {
    const told = pairs.get(statement) ?? statement;
    const mentions = topics.mentionedIn(told.text);
    const implied = topics.all.filter(
      (topic) => topic.definition === statement || (topics.titled && topic === topics.main),
    );
    const about = new Set([...implied, ...mentions.map((mention) => mention.named)]);
    for (const topic of about) named.add(topic);
    for (const relation of relationIn(statement, mentions)) {
      relations.set(`${relation.from}\n${relation.type}\n${relation.to}`, relation);
    }
    return claimOf(told, [...about]);
  });
  const described = [...named].map((topic) => ({ ...topic, definition: topic.definition?.text ?? '' }));
  return { topics: described, claims, relations: [...relations.values()] };
}

/** Extracts a source without a model: its telling sentences, word for word, and the topics that they name. */
export function extractBuiltin(source: BuiltinSource): Extraction {
  const passages = readPassages(source.body.normalize('NFC').replace(/^\uFEFF/, ''));
  const setting = settingOf(source.title, passages);
  const { procedures, steps } = findProcedures(passages, source.title);
  const prose = passages.filter((passage) => !steps.has(passage));
  const ranked = rank(readStatements(prose, setting), !!setting.speakers, source.focus ?? '');

  const topics = findTopics(source, ranked, setting);
  const picked = pick(ranked);
  for (const { definition } of topics.all) if (definition) picked.add(definition);
  const kept = ranked.filter(({ statement }) => picked.has(statement));
  const statements = kept.map(({ statement }) => statement);

  const dates = passages.slice(0, HEAD_PASSAGES).map(({ text }) => statedDate(text));
  const published = dates.find(Boolean);
  return {
    summary: summaryOf(kept, topics.main, setting) || (procedures[0]?.title ?? ''),
    ...(published && { published }),
    ...(setting.meeting && { source_kind: 'verbal' }),
    ...tell(statements, topics, pairSequels(ranked, picked)),
    procedures,
  };
}
