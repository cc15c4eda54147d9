import * as v from 'valibot';
import { findPage } from './find.js';
import { texts } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'Say that a page still holds, which resets its retention',
  group: 'Rule',
  examples: ['confirm entity-checkout-api'],
  input: { slugs: v.pipe(texts('Pages'), v.minLength(1, 'is empty')) },
  positionals: ['slugs'],
  run: ({ slugs }, { command }) =>
    command.change((draft): { confirmed: string[] } => {
      const pages = slugs.map((slug) => findPage(draft.knowledge, slug));
      for (const page of pages.filter((note) => note.value('confirmed') !== draft.today)) {
        draft.setProperties(page.path, { last_confirmed: draft.today, confirmed: draft.today });
        draft.logAbout('confirm', page);
      }
      return { confirmed: pages.map((page) => page.slug) };
    }),
  text: ({ confirmed }) => `Confirmed ${confirmed.join(', ')}.`,
});
