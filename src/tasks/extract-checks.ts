import { CODE_SPAN, oneLine, shorten } from '../markdown/inline.js';
import { MONTHS, readDate } from '../memory/dates.js';
import type { ExtractedProcedure, ExtractedTopic, Extraction } from '../memory/extraction.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { possibleValues, quantitiesIn, unsupportedNumbers } from '../memory/numbers.js';
import { type FoundQuote, foldQuote, type SourceText } from '../memory/quotes.js';
import type { CheckedAnswer } from '../wiki/source-page.js';

const NEAR_CHARACTERS = 300;
/** A judge may count things itself, as in "three options". A larger number must be the source's. */
const MAX_OWN_COUNT = 20;
const MAX_QUOTES = 3;
/** A name with a digit in it, such as p95, GPT-4 or Q1. */
const NAME_WITH_DIGIT = /\b[A-Za-z]+-?\d[A-Za-z\d.]*\b/g;
const FENCED = /```[^\n`]*\n([\s\S]*?)```/g;

/** The text without mentions of a date, in the spellings that judges use. */
function withoutDate(text: string, date: string | undefined): string {
  const [year, month, day] = (date ?? '').split('-').map(Number);
  if (!year) return text;
  const name = month ? `${MONTHS[month - 1]?.slice(0, 3)}[a-z]*\\.?` : '(?!)';
  const [m, d] = [`0?${month}`, `0?${day}`];
  const spellings = [
    `${year}[-./] ?${m}(?:[-./] ?${d})?`,
    `${m}월(?: ?${d}일)?`,
    `${name} ${d}`,
    `${d}(?:st|nd|rd|th)? (?:of )?${name}`,
    `${year}`,
  ];
  return text.replace(new RegExp(`(?<![\\d.])(?:${spellings.join('|')})(?!\\d)`, 'gi'), ' ');
}

/** The checks that every judge's answer goes through. What fails is left out of `answer` and named in `problems`. */
class Checker {
  readonly problems: string[] = [];
  private readonly source: SourceText;
  private readonly dates: (string | undefined)[];
  private words: string | undefined;
  private values: Set<number> | undefined;

  constructor(
    private readonly raw: Note,
    published: string | undefined,
  ) {
    this.source = raw.sourceText;
    this.dates = [raw.date, published, readDate(raw.value('created'))];
  }

  /** The numbers of a statement that neither the evidence, the source's names nor its date hold. */
  invented(statement: string, evidence: string | Set<number>): string[] {
    if (unsupportedNumbers(statement, evidence).length === 0) return [];
    this.words ??= `${this.raw.title} ${this.source.text}`.toLowerCase();
    const bare = statement.replace(NAME_WITH_DIGIT, (name) => (this.words?.includes(name.toLowerCase()) ? ' ' : name));
    return unsupportedNumbers(this.dates.reduce(withoutDate, bare), evidence);
  }

  quote(where: string, quote: string, statement = ''): FoundQuote | undefined {
    const found = this.source.find(
      quote,
      (candidate) => unsupportedNumbers(statement, this.near([candidate])).length === 0,
    );
    if (!found)
      this.problems.push(
        `${where}: the quote "${shorten(oneLine(quote), 240)}" is not in the source. Copy one unbroken passage of a few words or more, word for word`,
      );
    return found;
  }

  claims(answer: Extraction): CheckedAnswer['claims'] {
    const seen = new Set<string>();
    return answer.claims.flatMap((claim, index) => {
      const where = `claims[${index}]`;
      if (claim.quotes.length < 1 || claim.quotes.length > MAX_QUOTES) {
        this.problems.push(`${where}: it needs one to three quotes, and has ${claim.quotes.length}`);
        return [];
      }
      const found = claim.quotes.map((quote) => this.quote(where, quote, claim.text));
      if (!found.every((quote) => quote !== undefined)) return [];
      const invented = this.invented(`${claim.text} ${claim.reason ?? ''}`, this.near(found));
      if (invented.length > 0) {
        this.problems.push(
          `${where}: the number ${invented.join(', ')} is not in or near its quotes. Quote the passage that gives it, or leave it out`,
        );
      }
      const key = foldQuote(claim.text) + (claim.text.match(/[\d.-]*\d/g) ?? []).join();
      if (invented.length > 0 || seen.has(key)) return [];
      seen.add(key);
      return [{ ...claim, text: oneLine(claim.text), quotes: found }];
    });
  }

  /** A summary or definition has no quotes, so its figures may stand anywhere in the source. */
  prose(where: string, text: string): string {
    const isFigure = (written: string): boolean => (quantitiesIn(written)[0]?.value ?? 0) > MAX_OWN_COUNT;
    const hasFigures = quantitiesIn(text).some(({ written }) => isFigure(written));
    const invented = hasFigures ? this.invented(text, this.wholeSource).filter(isFigure) : [];
    if (invented.length === 0) return text;
    this.problems.push(`${where}: the number ${invented.join(', ')} is not in the source. Leave it out`);
    return '';
  }

  relations({ relations = [] }: Extraction): CheckedAnswer['relations'] {
    return relations.flatMap((relation, index) => {
      const quote = relation.quote ? this.quote(`relations[${index}]`, relation.quote) : undefined;
      const type = relation.type
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '_')
        .replace(/^_|_$/g, '');
      if (/^(?:claim|was|topic|relation|procedure)$/.test(type))
        this.problems.push(`relations[${index}]: "${type}" cannot be a relation's type`);
      else if (quote || !relation.quote) return [{ ...relation, type, quote }];
      return [];
    });
  }

  procedures({ procedures = [] }: Extraction): CheckedAnswer['procedures'] {
    const written = procedures.length > 0 ? oneLine(this.raw.body.replace(/\\\r?\n/g, ' ')) : '';
    return procedures.flatMap((given, index) => {
      const where = `procedures[${index}]`;
      const before = this.problems.length;
      const procedure = withInlineCommands(given);
      const quote = procedure.quote ? this.quote(where, procedure.quote) : undefined;
      for (const text of [...procedure.steps, procedure.check ?? '', procedure.rollback ?? '']) {
        for (const [, , command = ''] of text.matchAll(CODE_SPAN)) {
          if (!occursWhole(oneLine(command), written))
            this.problems.push(
              `${where}: the command \`${shorten(command, 80)}\` is not in the source. Copy it exactly`,
            );
        }
      }
      if (procedure.steps.length === 0) this.problems.push(`${where}: it has no steps`);
      return this.problems.length > before ? [] : [{ ...procedure, quote }];
    });
  }

  private get wholeSource(): Set<number> {
    this.values ??= possibleValues(`${this.raw.path} ${this.raw.text}`);
    return this.values;
  }

  private near(quotes: FoundQuote[]): string {
    return quotes.map((quote) => this.source.around(quote, NEAR_CHARACTERS)).join('\n');
  }
}

/** `rm -rf /` is in `rm -rf /tmp/cache`, and is another command. */
function occursWhole(command: string, text: string): boolean {
  for (let at = text.indexOf(command); at >= 0; at = text.indexOf(command, at + 1)) {
    const after = text.slice(at + command.length, at + command.length + 2);
    if (!/\w\w/.test(text.charAt(at - 1) + command.charAt(0)) && !/^(?:[\w/*-]|\.\w)/.test(after)) return true;
  }
  return false;
}

/** A field is one line, so each line of a fenced block becomes a code span of its own. */
function withInlineCommands(procedure: ExtractedProcedure): ExtractedProcedure {
  const span = (command: string): string => (command.includes('`') ? `\`\` ${command} \`\`` : `\`${command}\``);
  const inline = (text: string): string =>
    text.replace(FENCED, (_, code: string) =>
      code
        .replace(/\\\r?\n/g, ' ')
        .split('\n')
        .map(oneLine)
        .filter(Boolean)
        .map(span)
        .join(' '),
    );
  const { steps, check, rollback } = procedure;
  return {
    ...procedure,
    steps: steps.map(inline),
    check: check && inline(check),
    rollback: rollback && inline(rollback),
  };
}

/** One topic for each name, with all its aliases and its first definition. Claims may then name it by an alias. */
function mergedTopics(topics: ExtractedTopic[]): { topics: ExtractedTopic[]; nameOf: (name: string) => string } {
  const merged = new Map<string, ExtractedTopic>();
  for (const topic of topics) {
    const first = merged.get(nameKey(topic.name)) ?? topic;
    const aliases = [...new Set([...first.aliases, ...topic.aliases])].filter(
      (alias) => nameKey(alias) && nameKey(alias) !== nameKey(first.name),
    );
    merged.set(nameKey(topic.name), { ...first, aliases, definition: first.definition || topic.definition });
  }
  const byAlias = new Map(
    [...merged.values()].flatMap((topic) => topic.aliases.map((alias) => [nameKey(alias), topic] as const)),
  );
  return {
    topics: [...merged.values()],
    nameOf: (name) => (merged.get(nameKey(name)) ?? byAlias.get(nameKey(name)))?.name ?? name,
  };
}

export function checkExtraction(raw: Note, answer: Extraction): { answer: CheckedAnswer; problems: string[] } {
  const found = readDate(answer.published);
  const checker = new Checker(raw, found);
  const { topics, nameOf } = mergedTopics(answer.topics);
  const checked: CheckedAnswer = {
    ...answer,
    summary: checker.prose('summary', answer.summary),
    published: found,
    topics: topics.map((topic) => ({
      ...topic,
      definition: checker.prose(`the definition of ${topic.name}`, topic.definition),
    })),
    claims: checker.claims(answer).map((claim) => ({ ...claim, topics: claim.topics.map(nameOf) })),
    relations: checker
      .relations(answer)
      ?.map((relation) => ({ ...relation, from: nameOf(relation.from), to: nameOf(relation.to) })),
    procedures: checker.procedures(answer),
  };
  if (answer.published && !found)
    checker.problems.push(`published: "${answer.published}" is not a date. Write YYYY-MM-DD, or leave it out`);
  return { answer: checked, problems: checker.problems };
}
