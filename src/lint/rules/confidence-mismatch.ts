import { hundredths } from '../../memory/rules.js';
import type { Flaw, Rule } from '../rule.js';

export const confidenceMismatch: Rule = {
  name: 'confidence-mismatch',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge } = survey;
    for (const page of survey.pages) {
      const stored = page.storedConfidence;
      const isWritten = (page.tier === 'L3' || page.tier === 'L4') && !page.region('claims') && !page.isStale;
      if (!isWritten || stored === undefined || stored < 0 || stored > 1) continue;
      const entries = [...new Set(page.list('sources'))];
      const sources = entries.flatMap((entry) => knowledge.sourceNamed(entry, page) ?? []);
      const { score, sources: count } = knowledge.confidence(sources, entries.length - sources.length);
      if (hundredths(stored) === score) continue;
      yield {
        ...survey.atProperty(page, 'confidence'),
        message: `confidence is ${stored}, but its independent sources (${count}) give ${score}: \`llmwiki adopt\` computes it`,
      };
    }
  },
};
