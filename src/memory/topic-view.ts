import { escapeParagraph, wikilink } from '../markdown/inline.js';
import { citeClaim, citePage, statementOf } from './citing.js';
import type { Claim, TopicRef } from './claims.js';
import { BUILTIN } from './extraction.js';
import { statesFallenValue } from './fallen-values.js';
import { isFormerMention, isFormerRelation, mentions } from './former-mention.js';
import type { Knowledge } from './knowledge.js';
import type { FileInfo } from './library.js';
import { compareText } from './names.js';
import type { Note } from './note.js';
import { foldQuote } from './quotes.js';
import { relationsOf, type TopicRecord, topicsOf } from './record.js';
import { renderRunbook, versionsOf } from './runbook.js';
import { fullest, isInForce, newestFirst, type Standing } from './standing.js';
import { type Language, WORDS, type Word } from './words.js';

/** What the source pages say of one topic. */
export interface TopicView {
  /** The content of the page's `claims` region. */
  content: string;
  /** The source pages that it rests on. */
  support: Note[];
  /** Whether any claim that it lists still holds. */
  holds: boolean;
  /** How many of its claims are disputed. */
  disputed: number;
}

export interface Relation {
  type: string;
  to: FileInfo;
  support: Note[];
}

const CITED_SOURCES = 3;
const HISTORY_LINES = 20;
const RELATED_TOPICS = 10;
const MORE_SOURCES = 30;

/** The typed relations that sources state from a topic to others that have a page. */
function relationsFrom(knowledge: Knowledge, page: Note): Relation[] {
  const relations = new Map<string, Relation>();
  for (const record of knowledge.recordsNaming(page).flatMap(relationsOf)) {
    const { from, type, to, note } = record;
    const target = from && knowledge.topicOf(from, note)?.path === page.path ? knowledge.topicOf(to, note) : undefined;
    if (!target || target.path === page.path || isFormerRelation(knowledge, record)) continue;
    const key = `${type} ${target.path}`;
    relations.set(key, { type, to: target, support: [...(relations.get(key)?.support ?? []), note] });
  }
  return [...relations].sort(([a], [b]) => compareText(a, b)).map(([, relation]) => relation);
}

const DEFINING =
  /^(?: ?\([^()]*\))?(?: (?:is|are|was|were) (?:an?|the)\b| means\b| refers to\b|[은는란] .*(?:이다|말한다|뜻한다|입니다)\.?$)/;

/** The built-in judge offers its most telling sentence where a source has no definition, so a real one ranks higher. */
function merit({ definition, name, note }: TopicRecord): number {
  if (note.value('extracted_by') !== BUILTIN) return 4;
  const at = definition.toLowerCase().indexOf(name.toLowerCase());
  const defines = at >= 0 && DEFINING.test(definition.slice(at + name.length));
  return Number(foldQuote(note.title) === foldQuote(name)) * 2 + Number(defines);
}

class TopicRenderer {
  private readonly about: Claim[];
  private readonly definitions: TopicRecord[];
  /** One claim for each group, the most important first. */
  readonly listed: { claim: Claim; standing: Standing }[];

  constructor(
    private readonly knowledge: Knowledge,
    private readonly page: Note,
    private readonly language: Language,
  ) {
    this.about = knowledge.claimsAbout(page);
    this.definitions = knowledge
      .recordsNaming(page)
      .flatMap(topicsOf)
      .filter((topic) => topic.definition && this.isThisTopic(topic, topic.note))
      .sort((a, b) => merit(b) - merit(a) || compareText(b.note.date ?? '', a.note.date ?? ''));
    const groups = new Map<Standing, Claim>();
    const tiedOwn = page.claims.filter((claim) => claim.entry.id && knowledge.standing(claim).state !== 'current');
    const add = (claim: Claim | undefined): void => {
      const standing = claim && knowledge.standing(claim);
      if (claim && standing && standing.state !== 'retracted' && !groups.has(standing)) groups.set(standing, claim);
    };
    for (const claim of [...this.about, ...tiedOwn].sort(newestFirst)) add(claim);
    // An old value is never listed without what replaced or disputes it, whichever topic that was filed under.
    for (const { successor, opponents, predecessors } of [...groups.keys()])
      [successor, ...opponents, ...predecessors].forEach(add);
    const defining = new Set(this.definitions.map((topic) => topic.note));
    const wording = foldQuote(this.definitions[0]?.definition ?? '');
    const weight = (claim: Claim): number =>
      (defining.has(claim.note) ? 0.1 + (foldQuote(claim.text) === wording ? 100 : 0) : 0) +
      (claim.note === this.definitions[0]?.note ? 0.05 : 0) +
      knowledge.claimConfidence(claim).sources * 0.2;
    this.listed = [...groups]
      .map(([standing, claim]) => ({
        claim: fullest(standing.group.filter((member) => member.entry.id)) ?? claim,
        standing,
        weight: weight(claim),
      }))
      .filter(({ claim, standing }) => claim.note !== page || standing.state !== 'current')
      .sort((a, b) => b.weight - a.weight || newestFirst(a.claim, b.claim));
  }

  get support(): Note[] {
    const own = new Set(this.about.map((claim) => this.knowledge.standing(claim)));
    return [...own]
      .filter((standing) => standing.state !== 'retracted')
      .flatMap((standing) => standing.group.filter((claim) => claim.editedAway === undefined))
      .flatMap((claim) => this.knowledge.supportOf(claim));
  }

  /** The best definition, unless an overview or a listed claim already says it. */
  lead(): string[] {
    if (this.page.region('overview')?.content) return [];
    const best = this.definitions.find(
      (topic) => !statesFallenValue(this.knowledge, topic.definition, topic.note.claims) && !this.namesOldTopic(topic),
    );
    const isClaim = best?.note.claims.some((claim) => foldQuote(claim.text) === foldQuote(best.definition));
    return best && !isClaim ? [`${escapeParagraph(best.definition)} (${citePage(this.knowledge, best.note)})`] : [];
  }

  claims(): string[] {
    const current = this.listed.filter(({ standing }) => standing.state === 'current');
    const shown = current.slice(0, this.knowledge.rules.thresholds.page_claims);
    const rest = [...new Set(current.slice(shown.length).map(({ claim }) => claim.note))];
    const more = rest.slice(0, MORE_SOURCES).map((note) => citePage(this.knowledge, note));
    const overflow = rest.length > more.length ? ` (+${rest.length - more.length})` : '';
    const blocks = [
      shown.map(({ claim }) => `- claim:: ${this.supported(claim)}`).join('\n'),
      ...this.disputes(),
      more.length > 0 ? `${this.say('moreSources')}: ${more.join(' · ')}${overflow}` : '',
    ].filter(Boolean);
    return this.section('claims', blocks.length > 0 ? [blocks.join('\n\n')] : []);
  }

  history(): string[] {
    const past = this.listed
      .filter(({ standing }) => !isInForce(standing))
      .sort((a, b) => compareText(b.standing.until ?? '', a.standing.until ?? '') || newestFirst(a.claim, b.claim));
    const lines = past.slice(0, HISTORY_LINES).map(({ claim, standing: { state, until } }) => {
      const ending = state === 'closed' ? [this.say('done'), until] : until ? [this.say('until'), until] : [];
      const notes = [citeClaim(this.knowledge, claim), ending.filter(Boolean).join(' ')].filter(Boolean);
      return `- was:: ${statementOf(claim, this.language)} (${notes.join(', ')})`;
    });
    return this.section('history', lines);
  }

  relations(relations: Relation[]): string[] {
    const lines = relations.map(({ type, to, support }) => {
      const { sources, score } = this.knowledge.confidence(support);
      return `- ${type} :: ${wikilink(this.knowledge.linkTo(to))} (sources: ${sources}, confidence: ${score})`;
    });
    return this.section('relations', lines);
  }

  /** The topics that share the most claims with this one, and then those that share a source. */
  related(relations: Relation[]): string[] {
    const counts = new Map<string, { page: FileInfo; count: number }>();
    const tally = (ref: TopicRef, from: Note, count: number): void => {
      const page = this.knowledge.topicOf(ref, from);
      if (page) counts.set(page.path, { page, count: (counts.get(page.path)?.count ?? 0) + count });
    };
    const live = this.listed.map(({ claim }) => claim);
    for (const claim of live) for (const ref of claim.about) tally(ref, claim.note, 10);
    for (const note of new Set(this.definitions.map((topic) => topic.note)))
      for (const topic of topicsOf(note)) tally(topic, note, 1);
    for (const path of [this.page.path, ...relations.map((relation) => relation.to.path)]) counts.delete(path);
    const links = [...counts.values()]
      .sort((a, b) => b.count - a.count || compareText(a.page.path, b.page.path))
      .slice(0, RELATED_TOPICS)
      .map(({ page }) => wikilink(this.knowledge.linkTo(page), page.title));
    return this.section('related', links.length > 0 && live.length > 0 ? [links.join(' · ')] : []);
  }

  private say(word: Word): string {
    return WORDS[word][this.language];
  }

  private section(heading: Word, lines: string[]): string[] {
    return lines.length > 0 ? [[`## ${this.say(heading)}`, ...lines].join('\n')] : [];
  }

  private isThisTopic(ref: TopicRef, from: Note): boolean {
    return this.knowledge.topicOf(ref, from)?.path === this.page.path;
  }

  private namesOldTopic({ definition, note }: TopicRecord): boolean {
    const claims = this.about.filter((claim) => claim.note === note);
    return topicsOf(note).some(
      (other) =>
        mentions(definition, other, note) &&
        !this.isThisTopic(other, note) &&
        isFormerMention(this.knowledge, claims, other),
    );
  }

  private supported(claim: Claim): string {
    const { knowledge } = this;
    const others = knowledge.standing(claim).group.filter((member) => member.note !== claim.note && member.entry.id);
    const citations = [claim, ...others].slice(0, CITED_SOURCES).map((member) => citeClaim(knowledge, member));
    return `${statementOf(claim, this.language)} (${citations.join('; ')} · ${knowledge.claimConfidence(claim).score})`;
  }

  private disputes(): string[] {
    const shown = new Set<Standing>();
    return this.listed.flatMap(({ claim, standing }) => {
      if (standing.state !== 'disputed' || shown.has(standing)) return [];
      const sides = [claim, ...standing.opponents];
      for (const side of sides) shown.add(this.knowledge.standing(side));
      return [
        [
          `> [!warning] ${this.say('disputed')}`,
          ...sides.map((side) => `> - ${this.supported(side).replace(/^[#>[]/, '\\$&')}`),
        ].join('\n'),
      ];
    });
  }
}

export function topicView(knowledge: Knowledge, page: Note, language: Language): TopicView {
  const renderer = new TopicRenderer(knowledge, page, language);
  const relations = relationsFrom(knowledge, page);
  const versions = versionsOf(knowledge, page);
  const blocks = [
    ...(renderer.listed.length > 0 ? renderer.lead() : []),
    ...renderRunbook(knowledge, versions, language),
    ...renderer.claims(),
    ...renderer.history(),
    ...renderer.relations(relations),
    ...renderer.related(relations),
  ];
  const holds =
    versions.length > 0 || knowledge.claimsAbout(page).some((claim) => isInForce(knowledge.standing(claim)));
  return {
    content: blocks.join('\n\n'),
    support: [...renderer.support, ...versions.map((version) => version.note)],
    holds,
    disputed: renderer.listed.filter(({ standing }) => standing.state === 'disputed').length,
  };
}
