import { plainText } from '../../markdown/inline.js';
import { linksIn } from '../../markdown/links.js';
import { mentionsIn } from './mentions.js';
import { isName, isProper } from './names.js';
import type { Passage } from './passages.js';
import { aliasIn, phrasesIn, type Subject, subjectOf } from './phrases.js';
import type { Statement } from './statements.js';
import { HANGUL, nameKey, singular, wordsOf } from './words.js';

/** A phrase that may be a topic, with the evidence for it. */
export interface Candidate {
  name: string;
  aliases: Set<string>;
  /** Forms that mean it in this source only, such as a surname. */
  shortForms: string[];
  /** How many statements mention it. */
  count: number;
  mentions: Statement[];
  subjectOf: Statement[];
  definition?: Statement;
  /** Written as a name somewhere. */
  proper: boolean;
  /** Written in lower case somewhere. */
  lowerCase: boolean;
  /** Written in the singular somewhere. */
  singular: boolean;
  /** The author linked it or set it in bold. */
  marked: boolean;
  /** A heading names it. */
  headed: boolean;
}

/** Bold at the start of a line is a label; bold inside a sentence is a term. */
const BOLD_TERM = /\*\*([^*]{2,60}?)\*\*(?![:：.]| [—–-] )/g;

/** The phrases of one source that may be topics. Spellings of one name share an entry. */
export class Candidates {
  private readonly byKey = new Map<string, Candidate>();
  private readonly speakers: Set<string>;

  constructor(speakers: Set<string> | undefined) {
    this.speakers = new Set([...(speakers ?? [])].map(nameKey));
  }

  all(): Candidate[] {
    return [...new Set(this.byKey.values())];
  }

  add(phrase: string): Candidate | undefined {
    const name = phrase.replace(/^(?:the|an?) /i, '');
    const key = nameKey(name);
    if (!this.byKey.has(key) && !this.speakers.has(key) && isName(name)) {
      const evidence = { proper: false, lowerCase: false, singular: false, marked: false, headed: false };
      this.byKey.set(key, {
        name,
        aliases: new Set(),
        shortForms: [],
        count: 0,
        mentions: [],
        subjectOf: [],
        ...evidence,
      });
    }
    return this.byKey.get(key);
  }

  alias(candidate: Candidate, alias: string | undefined): void {
    if (!alias?.trim() || nameKey(alias) === nameKey(candidate.name)) return;
    candidate.aliases.add(alias);
    this.byKey.set(nameKey(alias), candidate);
  }

  gather(statements: Statement[], titled: Candidate | undefined): void {
    const subjects = new Map<Statement, Subject>();
    let passage: Passage | undefined;
    for (const statement of statements) {
      if (statement.passage !== passage) this.addMarked(statement.passage);
      passage = statement.passage;
      const words = wordsOf(statement.text);
      const subject = statement.kind === 'action' ? undefined : subjectOf(statement.text, words);
      if (subject && subject.name !== statement.holder) {
        subjects.set(statement, subject);
        const candidate = this.add(subject.name);
        if (candidate) this.alias(candidate, aliasIn(subject.name, subject.gloss));
        if (candidate) candidate.proper ||= /.\p{Lu}/u.test(subject.name) || (subject.defines && subject.gloss !== '');
      }
      for (const { name, proper, alias } of phrasesIn(statement.text, words)) {
        const candidate = name === statement.holder ? undefined : this.add(name);
        if (!candidate) continue;
        candidate.proper ||= proper;
        this.alias(candidate, alias);
      }
    }
    const [opening] = subjects.values();
    if (titled) this.addShortForms(titled, opening);
    for (const statement of statements) this.count(statement, subjects.get(statement));
  }

  private addMarked({ markdown, section }: Passage): void {
    const heading = this.add(section.heading);
    if (heading) heading.headed = true;
    const linked = linksIn(markdown)
      .filter((link) => link.form === 'wiki' && !link.embed)
      .map(({ target, label }) => {
        const page = target.slice(target.lastIndexOf('/') + 1);
        const shown = label.replace(/['’]s$/, '');
        return nameKey(shown) === nameKey(page) ? shown : page.replace(/(?<=^[a-z-]+)-/g, ' ');
      });
    const bold = [...markdown.matchAll(BOLD_TERM)]
      .map((match) => plainText(match[1] ?? ''))
      .filter(
        (term) => /^[^\d:.]+$/.test(term) && term.split(' ').length <= 3 && (isProper(term) || term.includes(' ')),
      );
    for (const name of [...linked, ...bold]) {
      const candidate = this.add(name);
      if (candidate) candidate.marked = true;
    }
  }

  /** Under the title "Marie Curie", both "Curie" and "Marie Skłodowska Curie" are she. */
  private addShortForms(titled: Candidate, opening: Subject | undefined): void {
    const words = titled.name.split(' ');
    const last = words.at(-1) ?? '';
    const short =
      words.length > 1 && words.length <= 3 && isProper(titled.name) ? this.byKey.get(nameKey(last)) : undefined;
    const forms = short && (short.proper || HANGUL.test(last)) ? [last] : [];
    if (
      opening?.defines &&
      words.length > 1 &&
      words.every((word) => opening.name.includes(word)) &&
      opening.name.endsWith(last)
    )
      forms.push(opening.name);
    for (const form of forms) {
      titled.shortForms.push(form);
      this.byKey.set(nameKey(form), titled);
    }
  }

  private count(statement: Statement, subject: Subject | undefined): void {
    const { text } = statement;
    for (const { named, start, end } of mentionsIn(text, wordsOf(text), (phrase) => this.byKey.get(nameKey(phrase)))) {
      const written = text.slice(start, end);
      if (/^\p{Ll}[\p{Ll} -]+$/u.test(written)) named.lowerCase = true;
      if (singular(written) === written) named.singular = true;
      if (named.mentions.at(-1) === statement) continue;
      named.count++;
      named.mentions.push(statement);
    }
    const named = subject && this.byKey.get(nameKey(subject.name));
    if (!named) return;
    named.subjectOf.push(statement);
    if (subject.defines && statement.kind === 'fact') named.definition ??= statement;
  }
}
