import { citationsIn } from '../../memory/claims.js';
import { versionsOf } from '../../memory/runbook.js';
import { promoteDue } from '../../wiki/promotion.js';
import type { Flaw, Rule } from '../rule.js';

export const promotionDue: Rule = {
  name: 'promotion-due',
  severity: 'info',
  wikiOnly: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    const draft = survey.scratchDraft();
    const slugs = promoteDue(draft);
    const { knowledge } = draft;
    for (const page of slugs.flatMap((slug) => knowledge.note(knowledge.resolve(slug)?.path) ?? [])) {
      const [citation] = citationsIn(page.value('claim') ?? '');
      const record = citation ? knowledge.cited(citation, page) : versionsOf(knowledge, page)[0];
      if (!record || !survey.maySee(record.note.path)) continue;
      yield {
        path: record.note.path,
        line: record.entry.block.line,
        message: `enough sources repeat this ${page.type}: \`llmwiki consolidate\` makes it ${page.slug}`,
      };
    }
  },
};
