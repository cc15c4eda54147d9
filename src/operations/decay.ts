import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { type DecayScan, decayQueue, QUEUE_LENGTH } from '../lint/decay.js';
import { daysBetween } from '../memory/dates.js';
import { type Band, retentionOf } from '../memory/rules.js';
import { statOf } from '../vault/files.js';
import { count, day, flag, optionalText } from './inputs.js';
import { type Context, counted, reading } from './operation.js';

export interface Retention {
  retention: number;
  band: Band;
  class: string;
  days: number;
  /** The class's number of days. */
  stability: number;
}

function formula(decayClass: string, last: string, { today, vault }: Context): Retention {
  if (last > today) throw new WikiError('usage', `--last ${last} is after today, ${today}.`);
  const days = daysBetween(last, today);
  return { ...retentionOf(days, decayClass, vault.rules), class: decayClass, days };
}

function scanText({ bands, queue }: DecayScan): string {
  const more = bands.aging + bands.faded - queue.length;
  return [
    `${bands.fresh} fresh, ${bands.aging} aging, ${bands.faded} faded`,
    ...queue.map(
      ({ retention, band, slug, last, links }) =>
        `  ${retention.toFixed(2)} ${band}  ${slug} (since ${last}, ${counted(links, 'link')})`,
    ),
    ...(more > 0 ? [`  … and ${more} more (--top lists more)`] : []),
    ...(queue.length > 0 ? ['If a page still holds: llmwiki confirm SLUG'] : []),
  ].join('\n');
}

export default reading({
  summary: 'List the pages to review next, or compute one retention',
  group: 'Keep',
  examples: ['decay', 'decay --study', 'decay --class concept --last 2026-01-15'],
  input: {
    class: optionalText('The decay class, such as concept or transient'),
    last: v.optional(day('The day of the last confirmation')),
    study: flag('Count only your own `confirm`, not new sources'),
    top: count(`How many pages (default ${QUEUE_LENGTH})`, 1, 1_000_000),
  },
  anywhere: true,
  async run({ class: decayClass, last, ...options }, context): Promise<Retention | DecayScan> {
    if (last) return formula(decayClass ?? 'default', last, context);
    if (decayClass) throw new WikiError('usage', '--class needs --last DATE.', 'Give neither to scan the vault.');
    const { root, pages } = context.vault;
    if (!statOf(`${root}/${pages}`)?.isDirectory())
      throw new WikiError(
        'not-a-vault',
        `${root} is not a vault: it has no ${pages}/ folder.`,
        'Name one with --root, or give --class and --last.',
      );
    return context.read((reader) => decayQueue(reader, options));
  },
  text: (result) =>
    'queue' in result
      ? scanText(result)
      : `${result.retention} ${result.band} (exp(-${result.days} / ${result.stability} days), class ${result.class})`,
});
