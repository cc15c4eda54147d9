import type { TopicType } from '../../memory/extraction.js';
import { type Candidate, Candidates } from './candidates.js';
import { type Mention, mentionsIn } from './mentions.js';
import { aliasIn, isName } from './names.js';
import { type Ranked, SHORT_SOURCE } from './selection.js';
import type { Setting, Statement } from './statements.js';
import { subjectOf } from './subjects.js';
import { nameInTitle } from './titles.js';
import { typeOf } from './topic-type.js';
import { HANGUL, isCapitalised, phraseKey, singular, upperFirst, wordsOf } from './words.js';

export interface Topic {
  name: string;
  type: TopicType;
  aliases: string[];
  /** The statement that says what it is. */
  definition?: Statement;
}

export interface Naming {
  /** May be a file name that means nothing. */
  title: string;
  aliases: string[];
  /** Finds a topic page by its title or an alias. */
  knownTopic(name: string): { name: string; type: TopicType } | undefined;
}

export interface Topics {
  all: Topic[];
  /** What the source is about. */
  main: Topic | undefined;
  /** The title names the main topic, so every claim is about it. */
  titled: boolean;
  mentionedIn(sentence: string): Mention<Topic>[];
}

/** A source names at most this many topics, and one more for each square root of its statements. */
const TOPIC_ALLOWANCE = 5;
/** A title's name is looked for in so many statements. */
const OPENING_STATEMENTS = 200;
/** A note of so few statements is about whatever it starts with. */
const JOTTING = 3;
/** Ordinary words become a topic by coming up this often. */
const RECURRING = 3;

function strength({ mentions, subjectOf, signs, definition }: Candidate): number {
  const shown = (signs.has('proper') ? 1 : 0) + (signs.has('marked') ? 2 : 0) + (definition ? 3 : 0);
  return Math.log2(1 + mentions.length) + Math.min(subjectOf.length, RECURRING) / 2 + shown;
}

function isProperName({ name, signs }: Candidate): boolean {
  return signs.has('proper') && (name.includes(' ') || !signs.has('lowerCase'));
}

function isWorthNaming(candidate: Candidate, short: boolean): boolean {
  const { name, mentions, signs, aliases, definition, subjectOf } = candidate;
  const count = mentions.length;
  const compound = name.includes(' ');
  if (count === 0) return false;
  if (signs.has('marked') || aliases.size > 0) return true;
  if (definition && (signs.has('proper') || count > 1 || (short && (compound || isCapitalised(name))))) return true;
  if (isProperName(candidate)) return count > 1 || compound || (short && name.length > 2);
  if (!compound && !HANGUL.test(name)) return subjectOf.length > 1 && !signs.has('lowerCase');
  return count >= (short && compound ? 2 : RECURRING);
}

/** A file name such as "api" or "budget" is a label. It names the subject only if the text speaks of it by that name. */
function isBorneOut(name: string, sentences: string[]): boolean {
  const key = phraseKey(name);
  const subjects = sentences.map((sentence) => phraseKey(subjectOf(sentence, wordsOf(sentence))?.name ?? ''));
  if (subjects.includes(key)) return true;
  const mentions = sentences.filter((sentence) => phraseKey(sentence).includes(key));
  return !subjects[0] || (!subjects[0].includes(key) && mentions.length >= RECURRING);
}

function titledSubject(
  naming: Naming,
  candidates: Candidates,
  statements: Statement[],
  meeting: boolean,
): Candidate | undefined {
  const sentences = statements.slice(0, OPENING_STATEMENTS).map(({ text }) => text);
  const title = nameInTitle(naming.title, sentences);
  // The name of a meeting or a file is a topic only where the text speaks of it.
  if (title && (meeting || /^[a-z-]+$/.test(naming.title)) && !isBorneOut(title.name, sentences)) return undefined;
  const subject = title && candidates.add(title.name, 'marked');
  if (!subject || !title.isSubject) return undefined;
  candidates.alias(subject, aliasIn(title.name, /\(([^()]*)\)$/.exec(naming.title)?.[1] ?? ''));
  for (const alias of naming.aliases) candidates.alias(subject, alias);
  return subject;
}

/** Without a title, the subject is what the source defines first, or else what its sentences keep coming back to. */
function evidentSubject(candidates: Candidate[], statements: Statement[]): Candidate | undefined {
  const [opening] = statements;
  const short = statements.length <= SHORT_SOURCE;
  const opens = ({ subjectOf }: Candidate): boolean => !!opening && subjectOf[0] === opening;
  const isLikely = (candidate: Candidate): boolean => {
    const { name, mentions, subjectOf } = candidate;
    if (isWorthNaming(candidate, short)) return mentions.length >= RECURRING || (short && subjectOf.length > 0);
    const particular = /^The \p{Ll}/u.test(opening?.text ?? '') && !name.includes(' ');
    return opens(candidate) && !particular && (statements.length <= JOTTING || mentions.length > 1);
  };
  const weight = (candidate: Candidate): number =>
    candidate.mentions.length + candidate.subjectOf.length + (opens(candidate) ? 2 : 0);
  const defined = candidates.find((candidate) => opens(candidate) && candidate.definition === opening);
  return defined ?? candidates.filter(isLikely).sort((a, b) => weight(b) - weight(a))[0];
}

/** The main topic gets a page even where no sentence says what it is. */
function mainDefinition(main: Candidate, ranked: Ranked[], titled: boolean): Statement | undefined {
  const opening = ranked[0]?.statement;
  // Under a title, a pull quote or a line such as "A framework for…" says what the thing is without naming it.
  const tagline = titled && opening?.passage.block.quoted ? opening : undefined;
  const introduces = titled
    ? opening === main.mentions[0] || /^An? /.test(opening?.text ?? '')
    : opening === main.subjectOf[0];
  const stated = tagline ?? main.definition ?? (introduces ? opening : undefined);
  if (stated) return stated;
  const [subjectOf, mentions] = [new Set(main.subjectOf), new Set(main.mentions)];
  const merits = ({ statement }: Ranked): number =>
    [
      mentions.has(statement),
      mentions.has(statement),
      subjectOf.has(statement),
      statement.kind === 'fact',
      !statement.dangling,
    ].filter(Boolean).length;
  return ranked.toSorted((a, b) => merits(b) - merits(a) || b.worth - a.worth)[0]?.statement;
}

/** Another topic gets a page when it is defined, or when the source speaks of it and does not just name it. */
function sideDefinition(candidate: Candidate, note: boolean): Statement | undefined {
  const { name, definition, subjectOf, signs } = candidate;
  // "Speed is the enemy here." does not define speed.
  if (signs.has('lowerCase') && !/[ -]/.test(name)) return undefined;
  const first = subjectOf.find(({ kind, dangling }) => !dangling && (kind === 'fact' || kind === 'decision'));
  const named = isProperName(candidate) || signs.has('marked');
  const noted = note && (named || subjectOf.length > 1);
  // A lone capitalised word is too often a first name.
  const distinct = /.[ \p{Lu}]/u.test(name);
  const discussed = named && distinct && (signs.has('heading') || subjectOf.length >= RECURRING);
  return definition ?? (noted || discussed ? first : undefined);
}

function topicOf(candidate: Candidate, definition: Statement | undefined, naming: Naming): Topic {
  const { signs, aliases } = candidate;
  const written = signs.has('lowerCase') && signs.has('singular') ? singular(candidate.name) : candidate.name;
  const known = [candidate.name, singular(candidate.name), ...aliases]
    .map((name) => naming.knownTopic(name))
    .find(Boolean);
  const name = known?.name ?? upperFirst(written);
  const type = known?.type ?? typeOf(candidate, definition?.text);
  return { name, type, aliases: [...aliases].filter((alias) => phraseKey(alias) !== phraseKey(name)), definition };
}

/** "Notion" and "RAG" are not meant by "a notion" and "a rag". */
function isHomonym(phrase: string, { name, type }: Topic): boolean {
  return /^\p{Ll}+$/u.test(phrase) && isCapitalised(name) && (type === 'entity' || !/\p{Ll}/u.test(name));
}

export function findTopics(naming: Naming, ranked: Ranked[], { speakers, meeting }: Setting): Topics {
  const statements = ranked.map(({ statement }) => statement);
  const short = statements.length <= SHORT_SOURCE;
  const candidates = new Candidates(speakers ?? []);
  const titled = titledSubject(naming, candidates, statements, meeting);
  candidates.gather(statements, titled);
  const main = titled ?? evidentSubject(candidates.all(), statements);
  const others = candidates
    .all()
    .filter((candidate) => candidate !== main && isWorthNaming(candidate, short))
    .sort((a, b) => strength(b) - strength(a))
    .slice(0, TOPIC_ALLOWANCE + Math.sqrt(statements.length));

  const byKey = new Map<string, Topic>();
  const register = (found: Topic, forms: string[]): Topic => {
    const topic = byKey.get(phraseKey(found.name)) ?? found;
    topic.definition ??= found.definition;
    for (const key of [found.name, ...forms].map(phraseKey)) if (!byKey.has(key)) byKey.set(key, topic);
    return topic;
  };
  const enter = (candidate: Candidate, definition: Statement | undefined): Topic =>
    register(topicOf(candidate, definition, naming), [candidate.name, ...candidate.aliases, ...candidate.shortForms]);
  const mainTopic =
    main && enter(main, speakers ? (main.definition ?? main.mentions[0]) : mainDefinition(main, ranked, !!titled));
  const listed = short && statements.some(({ passage }) => passage.block.kind === 'item');
  const note = !titled && (meeting || listed || statements.length <= JOTTING);
  for (const candidate of others) enter(candidate, speakers ? undefined : sideDefinition(candidate, note));

  const lookUpKnown = (phrase: string): Topic | undefined => {
    const known = naming.knownTopic(phrase) ?? naming.knownTopic(singular(phrase));
    if (!known || phrase.length < 2 || !isName(phrase) || speakers?.has(phrase)) return undefined;
    return register({ name: known.name, type: known.type, aliases: [] }, []);
  };
  const lookUp = (phrase: string): Topic | undefined => {
    const topic = byKey.get(phraseKey(phrase)) ?? lookUpKnown(phrase);
    return topic && !isHomonym(phrase, topic) ? topic : undefined;
  };
  return {
    all: [...new Set(byKey.values())],
    main: mainTopic,
    titled: !!titled,
    mentionedIn: (sentence) => mentionsIn(sentence, wordsOf(sentence), lookUp),
  };
}
