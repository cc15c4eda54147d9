import { applySplices, type Splice } from '../markdown/splice.js';
import { remembered } from '../remembered.js';
import type { Audience } from '../search/reader.js';
import { INDEX_FILE } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { refreshReview } from '../wiki/review-file.js';
import { rulesFor } from './lint.js';
import { rebuildCatalogue, rebuildViews } from './rebuild.js';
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

/**
 * Plans every safe repair, and in a wiki the rebuild. Each rule sees what those before it left, so a page whose merge
 * was mended is checked as any other. `found` is what lint reported before.
 */
export function fixVault(draft: Draft, audience: Audience, found: Finding[]): void {
  const reader = draft.reader.with({ audience });
  let survey = new Survey(reader, draft);
  const isFixable = found.some(({ fixable }) => fixable);
  for (const rule of rulesFor(survey).filter(({ repairs }) => repairs && isFixable)) {
    applyRepairs(draft, [...rule.check(survey)]);
    if (survey.knowledge !== draft.knowledge) survey = new Survey(reader, draft, survey.files);
  }
  draft.isVerbatim = !survey.isWiki;
  if (!survey.isWiki) return;
  rebuildViews(draft);
  refreshReview(draft);
  // A catalogue that the harness keeps complete gains no empty region.
  const lacksRows = found.some(({ rule, fixable }) => rule === 'catalogue-out-of-step' && fixable);
  if (lacksRows || draft.note(INDEX_FILE)?.region('catalogue')) rebuildCatalogue(draft);
  const changed = draft.changes().length;
  if (changed > 0) draft.log('lint', `${changed} ${changed === 1 ? 'file' : 'files'} repaired`);
}
