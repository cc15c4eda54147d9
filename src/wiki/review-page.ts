import { digest, withoutLinkTargets } from '../markdown/fingerprint.js';
import { linksIn } from '../markdown/links.js';
import { KEYS } from '../memory/library.js';
import type { Note } from '../memory/note.js';
import type { Draft } from './draft.js';
import { withRegion } from './region-edit.js';

export const REVIEW_REGION = 'weekly';

const LINE_CHECK = 4;

function lineCheck(line: string): string {
  return digest(withoutLinkTargets(line), LINE_CHECK);
}

/** The lines of a page's review that still read as we wrote them. Its marker holds a short check of each. */
function linesAsWritten(page: Note): string[] {
  const region = page.region(REVIEW_REGION);
  const checks = new Set(region?.note.match(new RegExp(`.{${LINE_CHECK}}`, 'g')));
  return (region?.content ?? '').split('\n').filter((line) => line === '' || checks.has(lineCheck(line)));
}

/** Replaces the review on a page. Lines that a person added or changed in it move to just below it. */
export function writeReview(draft: Draft, path: string, content: string): void {
  const page = draft.note(path) as Note;
  const note = content.split('\n').filter(Boolean).map(lineCheck).join('');
  const earlier = (): string => linesAsWritten(page).join('\n');
  draft.write(path, withRegion(page, { name: REVIEW_REGION, content, note, earlier }));
}

/** Takes out of saved reviews the lines that cite something which has become confidential since. */
export function withdrawFromReviews(draft: Draft): void {
  const citing = draft.lookup(KEYS.flag('confidential')).flatMap((file) => draft.lookup(KEYS.link(file.path)));
  for (const path of new Set(citing.flatMap((file) => (file.type === 'query' ? file.path : [])))) {
    const { knowledge } = draft;
    const page = knowledge.note(path);
    const lines = page ? linesAsWritten(page) : [];
    const kept = lines.filter(
      (line) =>
        !linksIn(line).some(({ target }) => knowledge.isConfidential(knowledge.resolve(target, path) ?? { path: '' })),
    );
    const parts = kept
      .join('\n')
      .split(/\n{2,}/)
      .filter((part) => /^[^#\n]/m.test(part));
    if (kept.length < lines.length) writeReview(draft, path, parts.join('\n\n'));
  }
}
