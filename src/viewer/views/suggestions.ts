import { foldName } from '../../markdown/fingerprint.js';
import { text } from '../../operations/inputs.js';
import { parseQuery } from '../../search/query.js';
import { rank } from '../../search/rank.js';
import { oncePerState, type PageCard, pageCard, view, visiblePages } from './view.js';

const MOST = 7;
const MOST_BY_NAME = 4;

/** Decomposed, so that a Hangul syllable that is still being typed matches the one that it will become. */
function typedForm(name: string): string {
  return ` ${foldName(name).normalize('NFD')}`;
}

export const suggestions = view(
  'Pages for words that are still being typed',
  { typed: text('The words so far') },
  (reader, { typed }): { pages: PageCard[] } => {
    const names = oncePerState(reader, 'names', () =>
      visiblePages(reader)
        .map((page) => ({ page, names: [page.title, ...(page.aliases ?? [])].map(typedForm).join('\n') }))
        .sort((a, b) => a.page.title.length - b.page.title.length),
    );
    const start = typedForm(typed);
    const named = names.filter((entry) => entry.names.includes(start)).slice(0, MOST_BY_NAME);
    const { hits } = rank(reader, typed, parseQuery(reader, [typed]), MOST, {});
    const found = new Map([...named, ...hits].map(({ page }) => [page.path, page]));
    return { pages: [...found.values()].slice(0, MOST).map((page) => pageCard(reader, page)) };
  },
);
