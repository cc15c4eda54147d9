import { canSetProperties } from '../../markdown/frontmatter.js';
import { linkTarget, type Note } from '../../memory/note.js';
import type { Draft } from '../../wiki/draft.js';
import { withLink } from '../../wiki/rulings.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

function named(survey: Survey, page: Note, key: string): Note[] {
  return page.list(key).flatMap((entry) => {
    const file = survey.knowledge.resolve(linkTarget(entry), page.path);
    return (file?.area === 'page' && survey.maySee(file.path) && survey.note(file.path)) || [];
  });
}

function linkBack(draft: Draft, successor: Note, old: Note): void {
  const present = draft.note(successor.path) ?? successor;
  draft.setProperties(successor.path, { supersedes: withLink(draft, present, 'supersedes', old) });
}

export const unpairedSupersession: Rule = {
  name: 'unpaired-supersession',
  severity: 'error',
  wikiOnly: true,
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const page of survey.pages) {
      const at = (key: string): { path: string; line: number } => survey.atProperty(page, key);
      const status = page.value('status')?.toLowerCase();
      const isComputed = page.value('claim') || page.value('unsupported');
      if (status === 'stale' && page.list('superseded_by').length === 0 && !isComputed && page.tier !== 'L2')
        yield { ...at('status'), message: 'is stale, but superseded_by names no successor' };
      if (status !== 'stale' && page.list('superseded_by').length > 0) {
        const repair = (draft: Draft): void => draft.setProperties(page.path, { status: 'stale' });
        yield {
          ...at('superseded_by'),
          message: 'has a successor, but its status is not stale',
          repair: canSetProperties(page.frontmatter) ? repair : undefined,
        };
      }
      for (const key of ['superseded_by', 'supersedes']) {
        // A link that leads nowhere is a broken link.
        for (const name of page
          .list(key)
          .filter((entry) => !entry.includes('[[') && !survey.knowledge.resolve(entry, page.path)))
          yield { ...at(key), message: `${key} names ${name}, which is no page` };
      }
      for (const successor of named(survey, page, 'superseded_by')) {
        if (named(survey, successor, 'superseded_by').includes(page))
          yield { ...at('superseded_by'), message: `it and ${successor.slug} each supersede the other` };
        else if (!named(survey, successor, 'supersedes').includes(page)) {
          const canRepair = canSetProperties(successor.frontmatter) && !survey.knowledge.isConfidential(page);
          yield {
            ...at('superseded_by'),
            message: `${successor.slug} does not list it under supersedes`,
            repair: canRepair ? (draft): void => linkBack(draft, successor, page) : undefined,
          };
        }
      }
      for (const old of named(survey, page, 'supersedes').filter(
        (other) => !named(survey, other, 'superseded_by').includes(page),
      ))
        yield {
          ...at('supersedes'),
          message: `${old.slug} does not name it as successor: llmwiki supersede ${old.slug} ${page.slug}`,
        };
    }
  },
};
