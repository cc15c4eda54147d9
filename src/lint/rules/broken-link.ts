import { entryEnd } from '../../markdown/entries.js';
import type { Link } from '../../markdown/links.js';
import type { FileInfo } from '../../memory/library.js';
import type { Note } from '../../memory/note.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import { followRename, holderOf } from '../../wiki/relink.js';
import { deadLinks } from '../dead-links.js';
import { recordEntries } from '../merged-records.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

/** The page that a link of ours still identifies: by the claim that it cites, or by the name of its topic. */
function renamedPage({ knowledge, isWiki }: Survey, note: Note, link: Link): FileInfo | undefined {
  if (!isWiki || link.form !== 'wiki' || conflictsIn(note).length > 0) return undefined;
  if (link.anchor.startsWith('^')) return holderOf(knowledge, link);
  const isInRecord = recordEntries(note).some(
    (entry) =>
      (entry.key === 'claim' ? entry.block.end : entry.block.start) <= link.start && link.end <= entryEnd(entry),
  );
  return isInRecord && /^(?:concept|entity)-/.test(link.target) ? knowledge.topicNamed(link.label) : undefined;
}

export const brokenLink: Rule = {
  name: 'broken-link',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const { note, link, cause } of survey.once(deadLinks)) {
      if (cause !== 'broken') continue;
      const renamed = renamedPage(survey, note, link);
      if (renamed) {
        yield {
          ...survey.at(note, link.start),
          message: `[[${link.target}]] leads to no file: it was renamed on another copy of the vault`,
          repair: (draft): void => followRename(draft, note.path, link.target, renamed),
        };
        continue;
      }
      const namesakes = survey.files.named(link.target).filter((path) => survey.maySee(path));
      const hint = namesakes.length > 0 ? `; that name is at ${namesakes.slice(0, 2).join(' and ')}` : '';
      const isComputed = note.regionAt(link.start)?.name === 'catalogue';
      yield {
        ...survey.at(note, link.start),
        message: `[[${link.target}]] leads to no file${hint}`,
        repair: isComputed ? 'rebuild' : undefined,
      };
    }
  },
};
