import { cataloguePart } from '../memory/library.js';
import { INDEX_FILE } from '../vault/vault.js';
import { refreshCatalogue } from '../wiki/catalogue.js';
import type { Draft } from '../wiki/draft.js';
import { refreshPages } from '../wiki/views.js';
import { conflictsIn } from './rules/merge-conflict.js';
import type { Survey } from './survey.js';

/** Computes every view again, except on a page where a merge still waits for a person. */
export function rebuildViews(draft: Draft): void {
  const pages = draft.list('page').flatMap(({ path }) => draft.knowledge.note(path) ?? []);
  refreshPages(
    draft,
    pages.filter((page) => conflictsIn(page).length === 0).map(({ path }) => path),
  );
}

export function rebuildCatalogue(draft: Draft): void {
  // A part whose last page is gone is known only by its file.
  const listed = draft.text(INDEX_FILE)?.match(/(?<=\[\[index\/)[^|\]]+/g) ?? [];
  refreshCatalogue(draft, new Set([...listed, ...draft.list('page').map(cataloguePart)]));
}

/** The vault as a rebuild of its views would leave it. */
export function rebuiltPages(survey: Survey): Draft {
  const draft = survey.scratchDraft();
  rebuildViews(draft);
  return draft;
}
