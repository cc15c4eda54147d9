import type { TopicType } from '../../memory/extraction.js';
import { type Candidate, Candidates } from './candidates.js';
import { type Mention, mentionsIn } from './mentions.js';
import { isName, isProper, nameInTitle } from './names.js';
import { aliasIn } from './phrases.js';
import { type Ranked, termsOf } from './selection.js';
import type { Statement } from './statements.js';
import { HANGUL, isCapitalised, nameKey, singular, upperFirst, wordsOf } from './words.js';

export interface Topic {
  name: string;
  type: TopicType;
  aliases: string[];
  /** The statement that says what it is. */
  definition?: Statement;
}

export interface Naming {
  title: string;
  aliases: string[];
  knownTopic(name: string): { name: string; type: TopicType } | undefined;
}

export interface Topics {
  all: Topic[];
  /** What the source is about. Where its title says so, every claim is about it. */
  main: Topic | undefined;
  titled: boolean;
  mentionedIn(sentence: string): Mention<Topic>[];
}

/** A source names at most this many topics, and one more for each square root of its statements. */
const TOPIC_ALLOWANCE = 5;
/** In a note of so few statements, one sentence about a thing is a good part of the note. */
const NOTE_LENGTH = 8;

const ENTITY_ENDING =
  /(?:\b(?:API|service|server|database|team|app|cluster|gateway)|서비스|서버|팀|회사|대학교|제국|왕국|공화국|전쟁|전투|협회|위원회|기구|은행|그룹|공항)$/i;
const ENTITY_DEFINITION =
  /\d{3,4}년[^()]{0,20}[~-]|(?:국가|나라|도시|수도|회사|기업|기관|단체|조직|정당|학교|왕|황제|[가배]우|가수|작가|학자|정치인|정치가|선수|그룹|영화|소설|드라마|게임|만화|섬|강|산|서비스|소프트웨어|데이터베이스)(?:이다|다|였다|이었다|입니다)\.?$/;
const CONCEPT_DEFINITION =
  /\b(?:is|are) (?:an?|the) (?:[\w-]+ ){0,3}(?:technique|method|pattern|process|practice|principle|theory|concept|idea|approach|study|branch|form|type|disease|condition|way|heuristic|ability|measure|state)\b|\brefers to\b/;

function typeOf({ name, proper, lowerCase, aliases }: Candidate, definition = ''): TopicType {
  if (ENTITY_ENDING.test(name) || ENTITY_DEFINITION.test(definition)) return 'entity';
  if (CONCEPT_DEFINITION.test(definition) || lowerCase) return 'concept';
  if (!/\p{Lu}/u.test(name))
    return [...aliases].some((alias) => /^[A-Z][a-z]+ [A-Z]/.test(alias)) ? 'entity' : 'concept';
  return isProper(name) && (proper || name.includes(' ') || / (?:is|was) an? /.test(definition)) ? 'entity' : 'concept';
}

function strength({ count, subjectOf, proper, marked, definition }: Candidate): number {
  return (
    Math.log2(1 + count) +
    Math.min(subjectOf.length, 3) / 2 +
    (proper ? 1 : 0) +
    (marked ? 2 : 0) +
    (definition ? 3 : 0)
  );
}

function isWorthNaming(candidate: Candidate, length: number): boolean {
  const { name, count, proper, marked, aliases, definition, subjectOf, lowerCase } = candidate;
  if (count === 0) return false;
  const compound = name.includes(' ');
  if (marked || aliases.size > 0 || (definition && (proper || count > 1))) return true;
  if (proper && !(lowerCase && !compound)) return count > 1 || compound || length <= NOTE_LENGTH;
  if (!compound && !HANGUL.test(name)) return subjectOf.length > 1 && !lowerCase;
  return count >= (length <= NOTE_LENGTH && compound ? 2 : 3);
}

/** The thing that the title names, if the text bears that out. A file name such as "t123" is never borne out. */
function titledSubject(naming: Naming, candidates: Candidates, statements: Statement[]): Candidate | undefined {
  const title = nameInTitle(naming.title);
  if (!title) return undefined;
  const key = nameKey(title.name);
  const opening = statements.slice(0, 200).map(({ text }) => text);
  const written = opening.flatMap((text) =>
    mentionsIn(text, wordsOf(text), (phrase) => (nameKey(phrase) === key ? phrase : undefined)),
  );
  const slug = /^[^\s\p{Lu}가-힣]+$|^[^\s]*\d[^\s]*$/u.test(title.name);
  if (written.length === 0) {
    const terms = new Set(opening.flatMap(termsOf));
    const named = termsOf(title.name);
    const shared = named.filter((term) => terms.has(term)).length;
    const plausible = isProper(title.name)
      ? named.length <= 3 || shared * 2 >= named.length
      : named.length <= 3 && shared === named.length;
    if (!title.whole || slug || !plausible) return undefined;
  }
  const subject = candidates.add(title.name);
  if (!subject) return undefined;
  subject.name = (slug ? written[0]?.named : undefined) ?? title.name;
  subject.lowerCase ||= written.some(({ named }) => /^\p{Ll}+(?: |$)/u.test(named));
  if (!title.whole) {
    subject.marked = true;
    return undefined;
  }
  const abbreviation = aliasIn(title.name, /\((.*)\)$/.exec(naming.title)?.[1] ?? '');
  for (const alias of [...naming.aliases, abbreviation ?? '']) candidates.alias(subject, alias);
  return subject;
}

/** Without a title, the subject is what the source defines first, or else what its sentences keep starting with. */
function evidentSubject(candidates: Candidate[], statements: Statement[]): Candidate | undefined {
  const [opening] = statements;
  const defined = candidates.find(({ definition }) => definition && definition === opening);
  const likely = candidates.filter(
    (candidate) =>
      (candidate.count > 1 &&
        isWorthNaming(candidate, statements.length) &&
        (candidate.subjectOf.length > 0 || candidate.count > 2)) ||
      (statements.length <= NOTE_LENGTH &&
        candidate.subjectOf.length > 0 &&
        (candidate.proper ||
          candidate.count > 1 ||
          (candidate.subjectOf[0] === opening && candidate.name.includes(' ')))),
  );
  const weight = (candidate: Candidate): number =>
    candidate.count + candidate.subjectOf.length + (candidate.subjectOf[0] === opening ? 2 : 0);
  return defined ?? likely.sort((a, b) => weight(b) - weight(a))[0];
}

function mostTelling(statements: Statement[], worth: Map<Statement, number>): Statement | undefined {
  const rank = (statement: Statement): number =>
    (worth.get(statement) ?? 0) -
    (statement.kind === 'fact' || statement.kind === 'decision' ? 0 : 10) -
    (statement.dangling ? 10 : 0);
  return statements.toSorted((a, b) => rank(b) - rank(a))[0];
}

export function findTopics(naming: Naming, ranked: Ranked[], speakers: Set<string> | undefined): Topics {
  const statements = ranked.map(({ statement }) => statement);
  const worth = new Map(ranked.map(({ statement, worth }) => [statement, worth]));
  const candidates = new Candidates(speakers);
  const titled = titledSubject(naming, candidates, statements);
  candidates.gather(statements, titled);
  const main = titled ?? evidentSubject(candidates.all(), statements);
  const others = candidates
    .all()
    .filter((candidate) => candidate !== main && isWorthNaming(candidate, statements.length))
    .sort((a, b) => strength(b) - strength(a))
    .slice(0, TOPIC_ALLOWANCE + Math.sqrt(statements.length));

  const byKey = new Map<string, Topic>();
  for (const candidate of main ? [main, ...others] : others) {
    const { subjectOf, mentions } = candidate;
    let definition = candidate.definition;
    if (candidate === main) {
      // A text that opens under the subject's own title, as "A framework for…" does, is saying what it is.
      const opening =
        titled &&
        statements[0] &&
        (/^An? /.test(statements[0].text) || statements[0].passage.block.quoted || statements[0] === mentions[0])
          ? statements[0]
          : undefined;
      definition = opening?.passage.block.quoted ? opening : definition;
      definition ??=
        opening ?? mostTelling(subjectOf, worth) ?? mostTelling(mentions, worth) ?? mostTelling(statements, worth);
    } else if (
      !speakers &&
      (subjectOf.length > 2 ||
        (subjectOf.length > 0 &&
          (candidate.headed || (!titled && candidate.proper && statements.length <= NOTE_LENGTH))))
    ) {
      definition ??= subjectOf[0];
    }
    const plural = candidate.lowerCase && candidate !== titled;
    const known = [candidate.name, singular(candidate.name), ...candidate.aliases]
      .map((name) => naming.knownTopic(name))
      .find(Boolean);
    const name = known?.name ?? upperFirst(plural && candidate.singular ? singular(candidate.name) : candidate.name);
    const topic = byKey.get(nameKey(name)) ?? {
      name,
      type: known?.type ?? typeOf(candidate, definition?.text),
      aliases: [],
    };
    topic.definition ??= definition;
    topic.aliases.push(...[...candidate.aliases].filter((alias) => nameKey(alias) !== nameKey(name)));
    for (const form of [name, candidate.name, ...candidate.aliases, ...candidate.shortForms]) {
      if (!byKey.has(nameKey(form))) byKey.set(nameKey(form), topic);
    }
  }

  const lookUp = (phrase: string): Topic | undefined => {
    let topic = byKey.get(nameKey(phrase));
    const known = topic ? undefined : (naming.knownTopic(phrase) ?? naming.knownTopic(singular(phrase)));
    if (known && isName(phrase) && !speakers?.has(phrase)) {
      topic = byKey.get(nameKey(known.name)) ?? { name: known.name, type: known.type, aliases: [] };
      byKey.set(nameKey(known.name), topic);
    }
    // "Notion" and "RAG" are not meant by "a notion" and "a rag".
    const needsCapital =
      topic && (topic.type === 'entity' || /^[A-Z]{2,}$/.test(topic.name)) && isCapitalised(topic.name);
    return needsCapital && /^\p{Ll}+$/u.test(phrase) ? undefined : topic;
  };
  return {
    all: [...new Set(byKey.values())],
    main: main && byKey.get(nameKey(main.name)),
    titled: !!titled,
    mentionedIn: (sentence) => mentionsIn(sentence, wordsOf(sentence), lookUp),
  };
}
