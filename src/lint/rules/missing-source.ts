import type { Flaw, Rule } from '../rule.js';

export const missingSource: Rule = {
  name: 'missing-source',
  severity: 'error',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge } = survey;
    for (const page of survey.pages.filter(({ tier }) => tier === 'L3' || tier === 'L4')) {
      const isAbsent = (entry: string): boolean =>
        !/\[\[|:\/\//.test(entry) &&
        !knowledge.sourceNamed(entry, page) &&
        survey.files.resolve(entry, page.path).length === 0;
      const cited = knowledge.missingSources(page);
      const listed = page
        .list('sources')
        .filter((entry) => isAbsent(entry) && !cited.includes(`source-${entry}`) && !cited.includes(entry));
      for (const name of [...cited, ...listed]) {
        yield {
          ...survey.atProperty(page, 'sources'),
          message: `rests on ${name}, whose page is absent: put it back, or wait for your sync`,
        };
      }
    }
  },
};
