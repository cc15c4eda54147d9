import * as v from 'valibot';
import { explain, WikiError } from '../errors.js';
import { ingestBuiltin } from '../judges/builtin/ingest.js';
import { isAmbiguousDay } from '../memory/dates.js';
import { sourceState } from '../memory/source-state.js';
import { sourcesToRead } from '../tasks/extract.js';
import type { Draft } from '../wiki/draft.js';
import { isWaiting, listSources, settleKnown, whyUnreadable } from '../wiki/sources.js';
import { addSources, type Failure, failureLines } from './add.js';
import { flag, optionalText, texts } from './inputs.js';
import { counted, firstLines, writing } from './operation.js';

export interface Ingested {
  ingested: { raw: string; slug: string }[];
  /** Files that needed no judge: copies of a source, and sources that moved. */
  recognised: { raw: string; slug: string; as: 'copy' | 'moved' }[];
  failed: Failure[];
  warnings: string[];
}

/** Records moves and copies, and names the waiting files that cannot be read. */
function settleRest(draft: Draft, paths: string[] | undefined, result: Ingested): void {
  const named = paths && new Set(paths);
  for (const source of listSources(draft.knowledge)) {
    const { raw, page, as } = source;
    const reason = whyUnreadable(raw);
    if (named && !named.has(raw.path)) continue;
    if (reason && (named || isWaiting(source))) result.failed.push({ raw: raw.path, reason });
    else if (!source.resting && settleKnown(draft, source) && page && as)
      result.recognised.push({ raw: raw.path, slug: page.slug, as });
  }
}

function dateWarnings(draft: Draft, path: string): string[] {
  const raw = draft.note(path);
  const ambiguous = ['published', 'date'].filter((key) => isAmbiguousDay(raw?.value(key) ?? ''));
  return ambiguous.map(
    (key) =>
      `${path}: \`${key}: ${raw?.value(key)}\` can be read two ways, so it was not used. Write it as YYYY-MM-DD.`,
  );
}

export default writing({
  summary: 'Compile new and changed sources into the wiki',
  group: 'Every day',
  examples: ['ingest', 'ingest ~/Downloads/article.md --focus "costs"'],
  input: {
    paths: v.optional(texts('Files and folders to add and ingest. The default is all that is pending')),
    focus: optionalText('What to pay most attention to'),
    upgrade: flag('Let a model read again what the built-in judge read'),
  },
  positionals: ['paths'],
  async run({ paths: named, focus, upgrade }, context): Promise<Ingested> {
    if (upgrade)
      throw new WikiError(
        'usage',
        '--upgrade needs a better judge than the built-in one.',
        'Name a model, or let an agent answer `llmwiki tasks --upgrade`.',
      );
    const brought = named?.length ? await addSources(context, named) : undefined;
    const paths = brought?.added.map(({ raw }) => raw);
    return context.command.change((draft) => {
      const result: Ingested = { ingested: [], recognised: [], failed: [...(brought?.failed ?? [])], warnings: [] };
      const sources = sourcesToRead(draft.knowledge, { paths });
      for (const [index, { raw }] of sources.entries()) {
        context.progress(`Reading source ${index + 1} of ${sources.length}`);
        const note = draft.note(raw.path);
        if (!note || sourceState(draft.knowledge, raw).state === 'done') continue;
        try {
          result.ingested.push({ raw: raw.path, slug: draft.attempt(() => ingestBuiltin(draft, note, focus)) });
          result.warnings.push(...dateWarnings(draft, raw.path));
        } catch (error) {
          result.failed.push({ raw: raw.path, reason: explain(error) });
        }
      }
      settleRest(draft, paths, result);
      if (sources.length > 0) context.progress('Writing the wiki');
      return result;
    });
  },
  text: ({ ingested, recognised, failed, warnings }) =>
    [
      ingested.length > 0
        ? `Ingested ${counted(ingested.length, 'source')}:`
        : failed.length > 0
          ? 'Nothing was ingested.'
          : 'Nothing is pending.',
      ...firstLines(ingested.map(({ raw, slug }) => `  ${raw} → ${slug}`)),
      ...firstLines(
        recognised.map(
          ({ raw, slug, as }) => `${raw} ${as === 'copy' ? 'is a copy of' : 'is the moved source of'} ${slug}.`,
        ),
      ),
      ...warnings,
      ...failureLines(failed),
    ].join('\n'),
  failed: ({ failed }) => failed.length > 0,
});
