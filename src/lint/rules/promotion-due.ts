import { KEYS } from '../../memory/library.js';
import { nameKey } from '../../memory/names.js';
import { type ProcedureRecord, proceduresOf } from '../../memory/record.js';
import type { Standing } from '../../memory/standing.js';
import type { Flaw, Rule } from '../rule.js';

const ADVICE = '`llmwiki consolidate` gives it a page';

export const promotionDue: Rule = {
  name: 'promotion-due',
  severity: 'info',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge } = survey;
    const { fact_sources, procedure_sources } = survey.vault.rules.thresholds;
    const seen = new Set<Standing>();
    const versions = new Map<string, ProcedureRecord[]>();
    for (const page of survey.pages.filter((note) => note.isEvidence && knowledge.isShown(note))) {
      for (const claim of page.claims.filter(
        (one) => one.kind === 'fact' && one.ties.some(({ kind }) => kind === 'same'),
      )) {
        const standing = knowledge.standing(claim);
        if (standing.state !== 'current' || seen.has(standing)) continue;
        seen.add(standing);
        const { sources } = knowledge.claimConfidence(claim);
        const hasPage = standing.group.some(
          ({ id, note }) =>
            note.type === 'fact' || knowledge.library.lookup(KEYS.cite(id)).some(({ type }) => type === 'fact'),
        );
        if (sources >= fact_sources && !hasPage)
          yield {
            ...survey.at(page, claim.entry.block.start),
            message: `${sources} sources make this claim: ${ADVICE}`,
          };
      }
      for (const version of proceduresOf(page).filter(({ title }) => !knowledge.topicNamed(title)))
        versions.set(nameKey(version.title), [...(versions.get(nameKey(version.title)) ?? []), version]);
    }
    for (const same of versions.values()) {
      const { note, entry, title } = same[0] as ProcedureRecord;
      const sources = knowledge.independent(same.map((version) => version.note)).length;
      if (sources >= procedure_sources)
        yield { ...survey.at(note, entry.block.start), message: `${sources} sources describe "${title}": ${ADVICE}` };
    }
  },
};
