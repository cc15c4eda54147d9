import { parseBlocks } from '../../markdown/blocks.js';
import { readQuote } from '../../memory/claims.js';
import { SourceText } from '../../memory/quotes.js';
import type { Flaw, Rule } from '../rule.js';

export const quoteNotFound: Rule = {
  name: 'quote-not-found',
  severity: 'error',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    for (const { raw, page, as } of survey.sources) {
      const record =
        page?.extractedBy && as !== 'copy' && survey.maySee(page.path) ? survey.note(page.path) : undefined;
      const source = record && survey.knowledge.library.note(raw.path);
      if (!record || !source) continue;
      // Not the note's own, which would keep every source's words in memory to the end of the run.
      const text = new SourceText(source.text, parseBlocks(source.text, source.frontmatter.bodyStart));
      // A correction keeps the words that were wrong, and the person may well have mended them since.
      const resting = record.claims.filter(
        (one) => one.editedAway === undefined && !one.isRetracted && !one.isPersonsOwn,
      );
      for (const claim of resting) {
        for (const { key, value, block } of claim.entry.fields) {
          if (key !== 'quote' || text.find(readQuote(value).text)) continue;
          yield { ...survey.at(record, block.start), message: `a quote of ^${claim.id} is no longer in ${raw.path}` };
        }
      }
    }
  },
};
