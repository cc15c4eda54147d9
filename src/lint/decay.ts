import { daysBetween, latest, readDate } from '../memory/dates.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, isConflictCopy, isTopicType, tierOf } from '../memory/names.js';
import { type Band, retentionOf } from '../memory/rules.js';
import type { Reader } from '../search/reader.js';

export interface FadingPage {
  slug: string;
  path: string;
  title: string;
  class: string;
  /** The day from which it fades. */
  last: string;
  days: number;
  retention: number;
  band: Band;
  /** How many pages other than maps link to it. */
  links: number;
}

export interface DecayScan {
  /** How many topics and procedures are in each band. */
  bands: Record<Band, number>;
  /** Those that are not fresh, the most used and most faded first. */
  queue: FadingPage[];
}

export interface DecayOptions {
  /** Counts from the person's own `confirm`, or else from the page's first day, and ignores new support. */
  study?: boolean;
  top?: number;
}

export const QUEUE_LENGTH = 10;

function startOfFading(reader: Reader, page: FileInfo, study: boolean): string | undefined {
  const note = study ? reader.knowledge.note(page.path) : undefined;
  if (!note) return page.lastConfirmed;
  return latest(note.list('confirmed').map(readDate)) ?? readDate(note.value('created')) ?? page.lastConfirmed;
}

/** Each doubling of the links adds the same weight, so a hub that is merely aging does not bury all that has faded. */
function urgency({ retention, links }: FadingPage): number {
  return (1 - retention) * Math.log2(2 + links);
}

/** What to review next. Source pages are evidence of their own day and never need it, nor does a stale page. */
export function decayQueue(reader: Reader, { study = false, top = QUEUE_LENGTH }: DecayOptions = {}): DecayScan {
  const { library, rules } = reader.knowledge;
  const bands = { fresh: 0, aging: 0, faded: 0 };
  const queue: FadingPage[] = [];
  for (const page of library.list('page')) {
    const isKnowledge = isTopicType(page.type) && !page.stale && !isConflictCopy(page.path);
    const last = isKnowledge && reader.maySee(page) ? startOfFading(reader, page, study) : undefined;
    if (!last) continue;
    const { slug, path, title, decayClass = page.type } = page;
    const days = Math.max(0, daysBetween(last, reader.today));
    const { retention, band } = retentionOf(days, decayClass, rules);
    bands[band]++;
    if (band === 'fresh') continue;
    const links = library
      .lookup(KEYS.link(path))
      .filter(
        (other) =>
          other.area === 'page' && other.path !== path && tierOf(other.type) !== 'maps' && reader.maySee(other),
      );
    queue.push({ slug, path, title, class: decayClass, last, days, retention, band, links: links.length });
  }
  queue.sort((a, b) => urgency(b) - urgency(a) || b.days - a.days || compareText(a.path, b.path));
  return { bands, queue: queue.slice(0, top) };
}
