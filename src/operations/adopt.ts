import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { compareText, isConflictCopy } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { adoptClaims, adoptProperties, adoptProse, isAdoptable } from '../wiki/adopt.js';
import type { Draft } from '../wiki/draft.js';
import { isWiki } from '../wiki/vault-files.js';
import { refreshViews } from '../wiki/views.js';
import { findPage } from './find.js';
import { texts } from './inputs.js';
import { counted, firstLines, writing } from './operation.js';

export interface Adoption {
  adopted: string[];
  claims: number;
  overviews: number;
  /** The pages whose confidence the formula changes. */
  confidence: { slug: string; from: number | null; to: number }[];
  skipped: { slug: string; reason: string }[];
}

function obstacle(page: Note): string | undefined {
  if (!isAdoptable(page)) return 'it holds nothing to take over';
  return canSetProperties(page.frontmatter) ? undefined : 'its properties cannot be edited (see `llmwiki lint`)';
}

function confidenceChanges(draft: Draft): Adoption['confidence'] {
  return draft.changedPaths.sort(compareText).flatMap((path) => {
    const [before, after] = [draft.before.note(path), draft.note(path)];
    const [from, to] = [before?.storedConfidence ?? null, after?.storedConfidence];
    const isChanged = to !== undefined && from !== to && !draft.reader.isWithheld({ path });
    return after && isChanged ? [{ slug: after.slug, from, to }] : [];
  });
}

function adopt(draft: Draft, names: string[]): Adoption {
  const { knowledge } = draft;
  const isShared = (file: { path: string }): boolean => !draft.reader.isWithheld(file) && !isConflictCopy(file.path);
  const everything = (): Note[] =>
    draft
      .list('page')
      .filter((page) => isShared(page) && page.type !== 'note')
      .flatMap(({ path }) => knowledge.note(path) ?? [])
      .filter(isAdoptable);
  const asked =
    names.length > 0 ? [...new Set(names.map((name) => findPage(knowledge, name, isShared)))] : everything();
  const pages = asked.filter((page) => !obstacle(page)).sort((a, b) => compareText(a.path, b.path));
  const paths = pages.map(({ path }) => path);
  const claims = adoptClaims(draft, paths);
  const overviews = paths.filter((path) => adoptProse(draft, path)).length;
  for (const path of paths) adoptProperties(draft, path);
  refreshViews(draft);
  if (paths.length > 0) draft.log('adopt', counted(paths.length, 'page'));
  const skipped = asked.flatMap((page) =>
    obstacle(page) ? [{ slug: page.slug, reason: obstacle(page) as string }] : [],
  );
  return { adopted: pages.map(({ slug }) => slug), claims, overviews, confidence: confidenceChanges(draft), skipped };
}

export default writing({
  summary: 'Take over pages written by the harness: claims get ids and topics, prose becomes the overview',
  group: 'Keep',
  examples: ['adopt --dry-run', 'adopt', 'adopt concept-rag entity-postgres'],
  input: { slugs: v.optional(texts('Only these pages (default all)')) },
  positionals: ['slugs'],
  async run({ slugs = [] }, { vault, command }): Promise<Adoption> {
    if (!isWiki(vault))
      throw new WikiError('refused', "This vault does not have the wiki's folders.", 'Run `llmwiki init` first.');
    return command.change((draft) => adopt(draft, slugs));
  },
  text: ({ adopted, claims, overviews, confidence, skipped }) =>
    [
      adopted.length > 0
        ? `Adopted ${counted(adopted.length, 'page')}, with ${counted(claims, 'claim')} and ${counted(overviews, 'overview')}.`
        : 'There is nothing to adopt.',
      ...(confidence.length > 0 ? ['The formula changes these confidences:'] : []),
      ...firstLines(confidence.map(({ slug, from, to }) => `  ${slug}: ${from ?? 'none'} → ${to}`)),
      ...firstLines(skipped.map(({ slug, reason }) => `Left ${slug}: ${reason}.`)),
    ].join('\n'),
});
