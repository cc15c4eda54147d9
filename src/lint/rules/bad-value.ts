import { shorten } from '../../markdown/inline.js';
import { readDate } from '../../memory/dates.js';
import { SOURCE_KINDS } from '../../memory/extraction.js';
import type { Flaw, Rule } from '../rule.js';
import { PLACEHOLDER } from '../survey.js';

interface Expectation {
  words: string;
  accepts(value: string): boolean;
}

const TYPES = [
  'working',
  'episodic',
  'session',
  'source',
  'fact',
  'entity',
  'concept',
  'procedure',
  'moc',
  'index',
  'log',
  'query',
  'synthesis',
];
const DATES = ['created', 'updated', 'last_confirmed', 'published', 'ingested'];
const DATE: Expectation = {
  words: 'a real date, written as YYYY-MM-DD',
  accepts: (value) => readDate(value) !== undefined,
};
const SHOWN_LENGTH = 40;

function oneOf(words: readonly string[]): Expectation {
  return { words: `one of ${words.join(', ')}`, accepts: (value) => words.includes(value.toLowerCase()) };
}

export const badValue: Rule = {
  name: 'bad-value',
  severity: 'error',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const classes = Object.keys(survey.vault.rules.decay);
    const expectations: Record<string, Expectation> = {
      type: oneOf(TYPES),
      status: oneOf(['active', 'stale']),
      source_kind: oneOf(SOURCE_KINDS),
      decay_class: oneOf(classes),
      confidence: { words: 'a number from 0 to 1', accepts: (value) => /^(?:0?[.,]\d+|0|1(?:[.,]0+)?)$/.test(value) },
      ...Object.fromEntries(DATES.map((key) => [key, DATE])),
    };
    for (const page of survey.pages.filter(({ path }) => survey.isInTier(path))) {
      for (const [key, { words, accepts }] of Object.entries(expectations)) {
        const value = page.value(key);
        if (value === undefined || accepts(value) || PLACEHOLDER.test(value)) continue;
        yield { ...survey.atProperty(page, key), message: `${key} is "${shorten(value, SHOWN_LENGTH)}", not ${words}` };
      }
    }
  },
};
