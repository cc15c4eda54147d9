import { applySplices, type Splice } from '../markdown/splice.js';
import { remembered } from '../remembered.js';
import type { Audience } from '../search/reader.js';
import { INDEX_FILE } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { refreshReview } from '../wiki/review-file.js';
import { refreshPages } from '../wiki/views.js';
import { rulesFor } from './lint.js';
import { rebuildCatalogue } from './rebuild.js';
import type { Finding, Flaw } from './rule.js';
import { Survey } from './survey.js';

/** Edits of the text as it was read come first, since every other repair moves their offsets. */
function applyRepairs(draft: Draft, flaws: Flaw[]): void {
  const edits = new Map<string, Splice[]>();
  for (const { path, repair } of flaws) {
    if (!Array.isArray(repair)) continue;
    remembered(edits, path, () => []).push(...repair);
  }
  for (const [path, splices] of edits) draft.write(path, applySplices(draft.text(path) ?? '', splices));
  for (const { repair } of flaws) if (typeof repair === 'function') repair(draft);
}

/** The pages at some paths, and those of the sources at them. */
function partWith(survey: Survey, paths: Set<string>): Survey {
  const ofSources = new Set(survey.sources.flatMap(({ raw, page }) => (paths.has(raw.path) && page?.path) || []));
  return survey.of(
    survey.pageFiles.filter(({ path }) => paths.has(path) || ofSources.has(path)),
    true,
  );
}

/**
 * Plans every safe repair, and in a wiki the rebuild. Each rule sees what those before it left, so a page whose merge
 * was mended is checked as any other. `found` is what lint reported before.
 */
export function fixVault(draft: Draft, audience: Audience, found: Finding[]): void {
  const reader = draft.reader.with({ audience });
  const flawed = new Set(found.flatMap(({ path, severity }) => (severity === 'info' ? [] : path)));
  let survey = new Survey(reader, draft);
  const isFixable = found.some(({ fixable }) => fixable);
  for (const rule of rulesFor(survey).filter(({ repairs }) => repairs && isFixable)) {
    applyRepairs(draft, [...rule.check(rule.wholeVault ? survey : partWith(survey, flawed))]);
    for (const path of draft.changedPaths) flawed.add(path);
    if (survey.knowledge !== draft.knowledge) survey = new Survey(reader, draft, survey.files);
  }
  draft.isVerbatim = !survey.isWiki;
  if (!survey.isWiki) return;
  // Lint has rebuilt every page that it may see, and named those that came out differently.
  const unseen = draft.list('page').filter(({ path }) => !survey.maySee(path));
  refreshPages(draft, new Set([...flawed, ...unseen.map(({ path }) => path)]));
  refreshReview(draft);
  // A catalogue that the harness keeps complete gains no empty region.
  const lacksRows = found.some(({ rule, fixable }) => rule === 'catalogue-out-of-step' && fixable);
  if (lacksRows || draft.note(INDEX_FILE)?.region('catalogue')) rebuildCatalogue(draft);
  const changed = draft.changes().length;
  if (changed > 0) draft.log('lint', `${changed} ${changed === 1 ? 'file' : 'files'} repaired`);
}
