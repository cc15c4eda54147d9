import { plainText } from '../../markdown/inline.js';
import { linksIn } from '../../markdown/links.js';
import { mentionsIn } from './mentions.js';
import { aliasIn, isName, isProper } from './names.js';
import type { Passage } from './passages.js';
import { phrasesIn } from './phrases.js';
import type { Statement } from './statements.js';
import { type Subject, subjectOf } from './subjects.js';
import { HANGUL, isCapitalised, phraseKey, singular, wordsOf } from './words.js';

/** How a phrase was met: as a name, in lower case, in the singular, linked or in bold, or as a heading. */
export type Sign = 'proper' | 'lowerCase' | 'singular' | 'marked' | 'heading';

/** A phrase that may be a topic, with the evidence for it. */
export interface Candidate {
  name: string;
  aliases: Set<string>;
  /** Forms that mean it in this source only, such as a surname. */
  shortForms: string[];
  signs: Set<Sign>;
  mentions: Statement[];
  subjectOf: Statement[];
  /** The first statement of the form "X is a…". */
  definition?: Statement;
}

/** Bold that opens a line or ends in a colon is a label; inside a sentence it is a term. */
const BOLD_TERM = /(?<!^)\*\*(\p{L}[^*\d:.]{1,60})\*\*(?![:：])/gu;
const FULL_NAME =
  /^(?!(?:New|North|South|East|West|Central|Great|United|Ancient|Latin|San)(?:ern)? )(?:\p{Lu}[\p{Ll}.]+ ){1,2}(\p{Lu}\p{Ll}+)$/u;

function markedNames(markdown: string): string[] {
  const linked = linksIn(markdown)
    .filter((link) => link.form === 'wiki' && !link.embed)
    .map(({ target, label }) => {
      const page = target.slice(target.lastIndexOf('/') + 1);
      const shown = label.replace(/['’]s$/, '');
      if (phraseKey(shown) === phraseKey(page)) return shown;
      return page === page.toLowerCase() ? page.replaceAll('-', ' ') : page;
    });
  const bold = [...markdown.matchAll(BOLD_TERM)]
    .map((match) => plainText(match[1] ?? ''))
    .filter((term) => /^\S+(?: \S+){1,2}$/.test(term) || isProper(term));
  return [...linked, ...bold];
}

/** The phrases of one source that may be topics. Spellings of one name share an entry. */
export class Candidates {
  private readonly byKey = new Map<string, Candidate>();
  private readonly refused: Set<string>;

  constructor(speakers: Iterable<string>) {
    this.refused = new Set([...speakers].map(phraseKey));
  }

  all(): Candidate[] {
    return [...new Set(this.byKey.values())];
  }

  add(phrase: string, sign?: Sign): Candidate | undefined {
    const name = phrase.replace(/^(?:the|an?) /i, '');
    const key = phraseKey(name);
    if (!this.byKey.has(key) && !this.refused.has(key) && isName(name)) {
      this.byKey.set(key, { name, aliases: new Set(), shortForms: [], signs: new Set(), mentions: [], subjectOf: [] });
    }
    const candidate = this.byKey.get(key);
    if (sign) candidate?.signs.add(sign);
    // A link's target has lost its capitals.
    if (sign === 'proper' && candidate?.name === name.toLowerCase()) candidate.name = name;
    return candidate;
  }

  alias(candidate: Candidate | undefined, alias: string | undefined): void {
    if (!candidate || !alias?.trim() || phraseKey(alias) === phraseKey(candidate.name)) return;
    candidate.aliases.add(alias);
    this.byKey.set(phraseKey(alias), candidate);
  }

  gather(statements: Statement[], titled: Candidate | undefined): void {
    const subjects = new Map<Statement, Subject>();
    let passage: Passage | undefined;
    for (const statement of statements) {
      const { text, holder, kind } = statement;
      if (statement.passage !== passage) {
        passage = statement.passage;
        this.add(passage.section.heading, 'heading');
        for (const name of markedNames(passage.markdown)) this.add(name, 'marked');
      }
      const words = wordsOf(text);
      const subject = kind === 'action' ? undefined : subjectOf(text, words);
      if (subject && subject.name !== holder && subject.name.length > 1) {
        subjects.set(statement, subject);
        const proper = (/.\p{Lu}/u.test(subject.name) && isProper(subject.name)) || (subject.defines && subject.gloss);
        this.alias(this.add(subject.name, proper ? 'proper' : undefined), aliasIn(subject.name, subject.gloss));
      }
      for (const { name, proper, alias } of phrasesIn(text, words)) {
        if (name !== holder && name.length > 1) this.alias(this.add(name, proper ? 'proper' : undefined), alias);
      }
    }
    const [opening] = subjects.values();
    if (titled) this.joinToTitle(titled, opening);
    this.joinSurnames();
    for (const statement of statements) this.count(statement, subjects.get(statement));
  }

  private shorten(candidate: Candidate, form: string): void {
    candidate.shortForms.push(form);
    this.byKey.set(phraseKey(form), candidate);
  }

  /** Under the title "Marie Curie", "Marie Skłodowska Curie" is she; under "아이작 뉴턴", so is "뉴턴". */
  private joinToTitle(titled: Candidate, opening: Subject | undefined): void {
    const parts = titled.name.replace(/\.$/, '').split(' ');
    const last = parts.at(-1) ?? '';
    const fuller =
      opening?.defines && opening.name.endsWith(last) && parts.every((part) => opening.name.includes(part));
    if (fuller) this.shorten(titled, opening.name);
    if (parts.length === 2 && HANGUL.test(last) && this.byKey.has(phraseKey(last))) this.shorten(titled, last);
  }

  /** A lone "Curie" is the first "Marie Curie" that the source has named. */
  private joinSurnames(): void {
    const met = new Set<Candidate>();
    for (const candidate of this.all()) {
      met.add(candidate);
      const surname = FULL_NAME.exec(candidate.name)?.[1];
      const lone = surname && this.byKey.get(phraseKey(surname));
      if (lone && lone.name === surname && !met.has(lone)) this.shorten(candidate, surname);
    }
  }

  private count(statement: Statement, subject: Subject | undefined): void {
    const { text } = statement;
    for (const { named, start, end } of mentionsIn(text, wordsOf(text), (phrase) =>
      this.byKey.get(phraseKey(phrase)),
    )) {
      const written = text.slice(start, end);
      const lowerCase = /^\p{Ll}+$|^\p{L}\p{Ll}+(?: \p{Ll}+)+$/u.test(written);
      if (lowerCase && named.shortForms.some((form) => form.toLowerCase() === written && isCapitalised(form))) continue;
      if (lowerCase) named.signs.add('lowerCase');
      if (singular(written) === written) named.signs.add('singular');
      if (named.mentions.at(-1) !== statement) named.mentions.push(statement);
    }
    const named = subject && this.byKey.get(phraseKey(subject.name));
    if (!named) return;
    named.subjectOf.push(statement);
    // "The gap is a…" speaks of one gap, and does not say what a gap is.
    const particular = /^The (?:\p{Ll}+ (?:is|are|was|were) |(?:[\p{Ll}-]+ ){2,3}(?:is|are|was|were) the )/u.test(text);
    if (subject.defines && statement.kind === 'fact' && !particular) named.definition ??= statement;
  }
}
