import { cataloguePart } from '../memory/library.js';
import { INDEX_FILE } from '../vault/vault.js';
import { refreshCatalogue } from '../wiki/catalogue.js';
import type { Draft } from '../wiki/draft.js';
import { refreshPages } from '../wiki/views.js';
import type { Survey } from './survey.js';

export function rebuildCatalogue(draft: Draft): void {
  // A part whose last page is gone is known only by its file.
  const listed = draft.text(INDEX_FILE)?.match(/(?<=\[\[index\/)[^|\]]+/g) ?? [];
  refreshCatalogue(draft, new Set([...listed, ...draft.list('page').map(cataloguePart)]));
}

/** The vault as a rebuild of a survey's views would leave it. */
export function rebuiltPages(survey: Survey): Draft {
  const draft = survey.scratchDraft();
  refreshPages(
    draft,
    survey.pages.map(({ path }) => path),
  );
  return draft;
}
