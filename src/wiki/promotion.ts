import { shorten, wikilink } from '../markdown/inline.js';
import { claimTarget } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { onePerGroup } from '../memory/listing.js';
import { nameKey, slugOf } from '../memory/names.js';
import { foldQuote } from '../memory/quotes.js';
import { type ProcedureRecord, proceduresOf } from '../memory/record.js';
import type { Draft } from './draft.js';
import { ClaimEdits } from './record-edit.js';
import { addAliases, createPage } from './topics.js';

const TITLE_LENGTH = 100;
const SLUG_WORDS = 8;

/** The fact page that stands for a claim or for one that says the same. */
export function factPageOf(knowledge: Knowledge, claim: Claim): FileInfo | undefined {
  const pages = knowledge.cluster(claim).claims.flatMap((member) => knowledge.pages(KEYS.cite(member.id)));
  const page = pages.find((candidate) => candidate.type === 'fact' && knowledge.claimsAbout(candidate).includes(claim));
  return page && knowledge.library.info(page.path);
}

/** Gives a claim a page of its own, and returns its slug. */
export function promoteClaim(draft: Draft, claim: Claim): string {
  const link = wikilink(claimTarget(draft.knowledge, claim));
  const edits = new ClaimEdits();
  edits.identify(claim);
  edits.writeTo(draft);
  const title = shorten(claim.text.replace(/[.。]$/, ''), TITLE_LENGTH);
  const slugName = title
    .replace(/^(?:the|an?) /i, '')
    .split(' ')
    .slice(0, SLUG_WORDS)
    .join(' ');
  return slugOf(createPage(draft, 'L3', { type: 'fact', title, slugName, decayClass: 'semantic', claim: link }));
}

/** Gives the versions of a procedure one page, and returns its slug. */
export function promoteProcedure(draft: Draft, versions: ProcedureRecord[]): string {
  const titles = versions.map((version) => version.title);
  const existing = titles.map((title) => draft.knowledge.procedureNamed(title)).find(Boolean);
  const path =
    existing?.path ??
    createPage(draft, 'L4', { type: 'procedure', title: titles[0] as string, decayClass: 'procedure' });
  const page = draft.note(path);
  if (page) addAliases(draft, page, titles);
  return slugOf(path);
}

function dueClaims(knowledge: Knowledge): Claim[] {
  const repeated = knowledge
    .pages(KEYS.flag('grouped'))
    .flatMap((page) => page.claims.filter((claim) => claim.ties.length > 0));
  return onePerGroup(knowledge, repeated).filter(
    (claim) =>
      (claim.kind === 'fact' || claim.kind === 'decision') &&
      knowledge.standing(claim).state === 'current' &&
      knowledge.claimConfidence(claim).sources >= knowledge.rules.thresholds.fact_sources &&
      !factPageOf(knowledge, claim),
  );
}

/** Every procedure that shared sources record, gathered by title and by identical steps. */
export function procedureVersions(knowledge: Knowledge): ProcedureRecord[][] {
  const sets = new Map<string, ProcedureRecord[]>();
  for (const procedure of knowledge
    .pages(KEYS.flag('procedure'))
    .filter((page) => knowledge.isShown(page))
    .flatMap(proceduresOf)) {
    const keys = [`title ${nameKey(procedure.title)}`, `steps ${foldQuote(procedure.steps.join(' '))}`];
    const versions = keys.map((key) => sets.get(key)).find(Boolean) ?? [];
    versions.push(procedure);
    for (const key of keys) if (!sets.has(key)) sets.set(key, versions);
  }
  return [...new Set(sets.values())];
}

/** L2 to L3 and L3 to L4: makes the pages that enough independent sources have earned. Returns their slugs. */
export function promoteDue(draft: Draft): string[] {
  const { knowledge } = draft;
  const procedures = procedureVersions(knowledge).filter(
    (versions) =>
      knowledge.independent(versions.map((version) => version.note)).length >=
        knowledge.rules.thresholds.procedure_sources &&
      versions.every((version) => !knowledge.procedureNamed(version.title)),
  );
  return [
    ...dueClaims(knowledge).map((claim) => promoteClaim(draft, claim)),
    ...procedures.map((versions) => promoteProcedure(draft, versions)),
  ];
}
