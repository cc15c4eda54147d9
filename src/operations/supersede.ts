import { WikiError } from '../errors.js';
import type { Knowledge } from '../memory/knowledge.js';
import { linkTarget, type Note } from '../memory/note.js';
import { overrule, supersedePage } from '../wiki/rulings.js';
import { claimNamed, findPage } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

/** A page and everything that supersedes it, directly or in turn. */
function lineage(knowledge: Knowledge, page: Note): Set<Note> {
  const pages = new Set([page]);
  for (const member of pages) {
    for (const name of member.list('superseded_by'))
      pages.add(knowledge.note(knowledge.resolve(linkTarget(name), member.path)?.path) ?? page);
  }
  return pages;
}

export default writing({
  summary: 'Mark a page or claim as replaced by another. Nothing is deleted',
  group: 'Rule',
  examples: ['supersede concept-old-cache concept-price-cache', 'supersede OLD_CLAIM NEW_CLAIM'],
  input: { old: text('The page or claim that no longer holds'), new: text('The one that holds in its place') },
  positionals: ['old', 'new'],
  run: (input, { command }) =>
    command.change((draft): { old: string; new: string } => {
      const { knowledge } = draft;
      const [oldClaim, newClaim] = [claimNamed(knowledge, input.old), claimNamed(knowledge, input.new)];
      const [old, successor] = [
        oldClaim?.note ?? findPage(knowledge, input.old),
        newClaim?.note ?? findPage(knowledge, input.new),
      ];
      if (!oldClaim !== !newClaim)
        throw new WikiError('bad-input', 'A page is superseded by a page, and a claim by a claim.');
      const hidden =
        [oldClaim ?? old, newClaim ?? successor].find((side) => side.isRetracted) ??
        [old, successor].find((page) => knowledge.isConfidential(page));
      if (hidden)
        throw new WikiError(
          'bad-input',
          `${'ref' in hidden ? hidden.ref : hidden.slug} is retracted or confidential, so it takes no part in a supersession.`,
        );
      if (!oldClaim && lineage(knowledge, successor).has(old)) {
        throw new WikiError('bad-input', `${successor.slug} cannot supersede ${old.slug}: that would make a circle.`);
      }
      draft.logAbout('supersede', old, oldClaim);
      if (oldClaim && newClaim) overrule(draft, newClaim, [oldClaim]);
      else supersedePage(draft, old, successor);
      return { old: oldClaim?.ref ?? old.slug, new: newClaim?.ref ?? successor.slug };
    }),
  text: (result) => `${result.old} is superseded by ${result.new}.`,
});
