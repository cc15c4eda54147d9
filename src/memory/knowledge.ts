import { foldPath } from '../markdown/fingerprint.js';
import { remembered } from '../remembered.js';
import { type Citation, type Claim, citationsIn, type TopicRef } from './claims.js';
import { type FileInfo, KEYS, type Library } from './library.js';
import { compareText, isConflictCopy, isTopicType, nameKey, tierOf, withoutMd } from './names.js';
import { linkTarget, type Note } from './note.js';
import { foldQuote } from './quotes.js';
import { linkCandidates } from './resolve.js';
import { type Confidence, confidenceOf, type Rules } from './rules.js';
import { connected, type Edge, type Presence, type Standing, standingsOf } from './standing.js';

export interface Viewpoint {
  /** Hides what was not yet known on this day. */
  asOf?: string;
  /** Counts confidential claims. Nothing that is written or sent may be computed with it. */
  withPrivate?: boolean;
}

/** All the claims that ties connect with one claim. */
export interface Cluster {
  claims: Claim[];
  edges: Edge[];
  standings: Map<Claim, Standing>;
}

/** Questions about one state of a vault. Answers are remembered, so a changed library needs a new instance. */
export class Knowledge {
  private readonly clusters = new Map<Claim, Cluster>();
  private readonly secrets = new Map<string, boolean>();
  private readonly claimsById = new Map<Note, Map<string, Claim>>();
  private readonly filesByName = new Map<string, FileInfo[]>();
  private readonly topicsByName = new Map<string, FileInfo | undefined>();

  constructor(
    readonly library: Library,
    readonly rules: Rules,
    readonly viewpoint: Viewpoint = {},
    private readonly notes = new Map<string, Note | undefined>(),
  ) {}

  from(viewpoint: Viewpoint): Knowledge {
    return new Knowledge(this.library, this.rules, viewpoint, this.notes);
  }

  /** The same path always gives the same object, so notes and claims can be compared by identity. */
  note(path: string | undefined): Note | undefined {
    if (path === undefined) return undefined;
    return remembered(this.notes, path, () => this.library.note(path));
  }

  /** The readable pages with a key, in path order. */
  pages(key: string): Note[] {
    return this.library
      .lookup(key)
      .flatMap((info) => (info.area === 'page' && this.note(info.path)) || [])
      .sort((a, b) => compareText(a.path, b.path));
  }

  /** The file that a link means. A page wins over a source of the same name. */
  resolve(target: string, from = ''): FileInfo | undefined {
    if (target === '') return this.library.info(from);
    const candidates = linkCandidates(target, from, this.namesakes(target));
    return candidates.find((file) => file.area === 'page') ?? candidates[0];
  }

  /** The shortest target that can only mean this file. */
  linkTo(file: { path: string; slug: string }): string {
    return this.namesakes(file.path).length > 1 ? withoutMd(file.path) : file.slug;
  }

  /** The L3 or L4 page with this title, else with this alias. */
  topicNamed(name: string): FileInfo | undefined {
    const key = nameKey(name);
    return remembered(this.topicsByName, key, () => {
      const rank = (info: FileInfo): number => (info.stale ? 2 : 0) + (nameKey(info.title) === key ? 0 : 1);
      const [best] = this.library
        .lookup(KEYS.name(name))
        .filter((info) => key !== '' && isTopicType(info.type) && info.type !== 'synthesis' && !info.confidential)
        .sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
      return best;
    });
  }

  procedureNamed(title: string): FileInfo | undefined {
    return this.library.lookup(KEYS.name(title)).find((info) => info.type === 'procedure' && !info.confidential);
  }

  topicOf(ref: TopicRef, from: Note): FileInfo | undefined {
    const page = ref.target === undefined ? this.topicNamed(ref.name) : this.resolve(ref.target, from.path);
    return page?.area === 'page' && !page.confidential ? page : undefined;
  }

  /** The shared pages whose records may name a topic. */
  recordsNaming(page: Note): Note[] {
    const notes = [page.slug, page.title, ...page.aliases].flatMap((name) => this.pages(KEYS.about(name)));
    return [...new Set(notes)].filter((note) => this.isShown(note)).sort((a, b) => compareText(a.path, b.path));
  }

  /** The claims that a page lists: those about it, and for a fact page the one that it stands for. */
  claimsAbout(page: Note): Claim[] {
    const about = this.recordsNaming(page).flatMap((note) =>
      note.claims.filter((claim) => claim.about.some((ref) => this.topicOf(ref, note)?.path === page.path)),
    );
    const promoted = citationsIn(page.value('claim') ?? '').flatMap((citation) => this.cited(citation, page) ?? []);
    const sayingTheSame = promoted.flatMap((claim) => {
      const { claims, edges } = this.cluster(claim);
      return connected(claims, edges, ['same']).get(claim) ?? [];
    });
    return [...new Set([...about, ...sayingTheSame])];
  }

  cited({ target, id }: Citation, from: Note): Claim | undefined {
    const note = this.note(this.resolve(target, from.path)?.path);
    if (!note) return undefined;
    return remembered(this.claimsById, note, () => new Map(note.claims.map((claim) => [claim.id, claim]))).get(id);
  }

  /** The file at a path, however its case and Unicode form are spelt. */
  fileAt(path: string): FileInfo | undefined {
    return (
      this.library.info(path) ??
      this.library.lookup(KEYS.file(path)).find((file) => foldPath(file.path) === foldPath(path))
    );
  }

  /** The raw file of a source page, also after it was moved. */
  rawOf(page: FileInfo): FileInfo | undefined {
    const atPath = page.raw ? this.fileAt(page.raw) : undefined;
    if (atPath) return atPath;
    const keys = [...(page.hash ? [KEYS.hash(page.hash)] : []), KEYS.stamp(page.slug)];
    return keys.flatMap((key) => this.library.lookup(key)).find((file) => file.area === 'raw');
  }

  /** The files that a raw file was made from: its original, its recording or its transcript. */
  originsOf(raw: FileInfo): FileInfo[] {
    return (raw.origins ?? []).flatMap((target) => this.resolve(target, raw.path) ?? []);
  }

  /** The one filter for confidential material. A mark covers a source, its page, its copies and all that is made from it. */
  isConfidential(file: { path: string }): boolean {
    const info = this.library.info(file.path);
    if (!info || info.confidential) return info !== undefined;
    // A session quotes its notes, so its mark covers them.
    if (info.area === 'page' && info.type === 'working')
      return this.library
        .lookup(KEYS.link(info.path))
        .some((page) => page.confidential && this.originsOf(page).some(({ path }) => path === info.path));
    if (!info.hash && tierOf(info.type) !== 'L2') return false;
    let secret = this.secrets.get(info.path);
    if (secret === undefined) {
      // Set first, so that files which name each other as their origin end the search.
      this.secrets.set(info.path, false);
      const keys =
        info.area === 'raw' ? [KEYS.raw(info.path), KEYS.file(info.stamp?.page ?? '')] : [KEYS.stamp(info.slug)];
      const kin = [...keys, KEYS.hash(info.hash ?? '')].flatMap((key) => this.library.lookup(key));
      secret = [info, ...kin, info.raw ? this.fileAt(info.raw) : undefined].some(
        (other) => other && (other.confidential || this.originsOf(other).some((origin) => this.isConfidential(origin))),
      );
      this.secrets.set(info.path, secret);
    }
    return secret;
  }

  /** Whether what a page says counts from this viewpoint. */
  isShown(note: Note): boolean {
    const { asOf, withPrivate } = this.viewpoint;
    if (note.isRetracted || (asOf && (note.knownSince ?? '') > asOf)) return false;
    return withPrivate === true || !this.isConfidential(note);
  }

  cluster(start: Claim): Cluster {
    const known = this.clusters.get(start);
    if (known) return known;
    const claims = new Set([start]);
    const edges: Edge[] = [];
    for (const claim of claims) {
      for (const tie of claim.ties) {
        const to = this.cited(tie, claim.note);
        if (!to) continue;
        edges.push({ kind: tie.kind, from: claim, to });
        claims.add(to);
      }
      for (const citing of claim.entry.id ? this.pages(KEYS.cite(claim.id)) : []) {
        for (const other of citing.claims) {
          if (other.ties.some((tie) => tie.id === claim.id && this.cited(tie, citing) === claim)) claims.add(other);
        }
      }
    }
    // A fixed order, so that the result does not depend on the claim that was asked about first.
    const ordered = [...claims].sort((a, b) => compareText(a.key, b.key));
    edges.sort((a, b) => compareText(a.from.key, b.from.key));
    const standings = standingsOf(
      ordered,
      edges,
      (claim) => this.presence(claim),
      (claim) => this.isDone(claim),
    );
    const cluster = { claims: ordered, edges, standings };
    for (const claim of claims) this.clusters.set(claim, cluster);
    return cluster;
  }

  /** Absent or unreadable pages that the ties or topics of a claim's cluster name. Any of them may hold a newer value. */
  missingAround(claim: Claim): string[] {
    const { claims } = this.cluster(claim);
    const tied = claims.flatMap(({ ties, note }) =>
      ties.map(({ target }) => target).filter((target) => !this.note(this.resolve(target, note.path)?.path)),
    );
    const topics = claims.flatMap(({ about, note }) => about.flatMap((ref) => this.topicOf(ref, note) ?? []));
    return [...new Set([...tied, ...[...new Set(topics)].flatMap((topic) => this.missingSources(topic))])];
  }

  /** The pages that a topic's view cites and that are absent or unreadable, as while a sync is under way. */
  missingSources(page: { path: string }): string[] {
    return (this.library.info(page.path)?.cites ?? []).filter((target) => {
      const source = this.resolve(target, page.path);
      return !source || source.problem !== undefined;
    });
  }

  standing(claim: Claim): Standing {
    return this.cluster(claim).standings.get(claim) as Standing;
  }

  /** The page that an entry of `sources` names. The harness leaves out the prefix. */
  sourceNamed(entry: string, from: Note): Note | undefined {
    const name = linkTarget(entry);
    const found = [`source-${name}`, name, `query-${name}`].map((target) => this.resolve(target, from.path));
    return this.note(found.find((info) => info?.area === 'page')?.path);
  }

  /** The sources behind a claim: its own page, or those that its topic page listed before we computed any. */
  supportOf(claim: Claim): Note[] {
    const { note } = claim;
    if (note.tier === 'L2') return [note];
    const listed = note.list(note.region('claims') ? 'prior_sources' : 'sources');
    return listed.flatMap((entry) => this.sourceNamed(entry, note) ?? []);
  }

  /** One page for each independent source. Copies, conflict copies and the wiki's own answers add nothing. */
  independent(pages: Note[]): Note[] {
    const origins = new Set<string>();
    return [...new Set(pages)]
      .sort((a, b) => compareText(a.path, b.path))
      .filter((page) => {
        if (!page.isEvidence || isConflictCopy(page.path) || !this.isShown(page)) return false;
        const marks = [
          page.slug,
          page.value('source_hash'),
          page.value('url'),
          ...page.list('copy_of').map(linkTarget),
        ];
        const isNew = marks.every((mark) => mark === undefined || !origins.has(mark));
        for (const mark of marks) if (mark) origins.add(mark);
        return isNew;
      });
  }

  confidence(pages: Note[], unresolved = 0): Confidence {
    const kinds = this.independent(pages).map((page) => page.sourceKind);
    return confidenceOf([...kinds, ...Array<'normal'>(unresolved).fill('normal')], this.rules);
  }

  claimConfidence(claim: Claim): Confidence {
    return this.confidence(this.standing(claim).group.flatMap((member) => this.supportOf(member)));
  }

  /** Whether an action's check box in its source is ticked. */
  isTickedInSource(claim: Claim): boolean {
    const info = claim.kind === 'action' ? this.library.info(claim.note.path) : undefined;
    const ticked = this.note(info && this.rawOf(info)?.path)?.tickedItems ?? [];
    const quotes = ticked.length > 0 ? claim.quotes.map((quote) => foldQuote(quote.text)) : [];
    return ticked.some((item) => quotes.some((quote) => item.includes(quote) || quote.endsWith(item)));
  }

  private namesakes(target: string): FileInfo[] {
    return remembered(this.filesByName, target, () => this.library.lookup(KEYS.file(target)));
  }

  private presence(claim: Claim): Presence {
    const { asOf } = this.viewpoint;
    if (claim.isRetracted || !this.isShown(claim.note)) return 'hidden';
    // A correction says what the source meant all along, whereas an edit of the source is news of its own day.
    const isLaterEdit =
      asOf && (claim.field('added') ?? '').slice(0, 10) > asOf && claim.field('corrects') === undefined;
    if (isLaterEdit) return 'hidden';
    const until = claim.editedAway;
    if (until !== undefined) return asOf && asOf < until ? 'live' : 'past';
    return claim.note.isStale && claim.note.tier === 'L2' && !asOf ? 'past' : 'live';
  }

  private isDone(claim: Claim): boolean {
    const { asOf } = this.viewpoint;
    return claim.isDone ? !asOf || (claim.field('done') ?? '') <= asOf : !asOf && this.isTickedInSource(claim);
  }
}
