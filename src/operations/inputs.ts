import * as v from 'valibot';
import { findDay } from '../memory/dates.js';

type Optional<In, Out = In> = v.OptionalSchema<v.GenericSchema<In, Out>, undefined>;

export function text(description: string): v.GenericSchema<string> {
  return v.pipe(v.string('must be text'), v.regex(/\S/, 'is empty'), v.description(description));
}

export function optionalText(description: string): Optional<string> {
  return v.optional(text(description));
}

export function texts(description: string): v.GenericSchema<string[]> {
  return v.pipe(v.array(v.string('must be text'), 'must be a list'), v.description(description));
}

export function flag(description: string): Optional<boolean> {
  return v.optional(v.pipe(v.boolean('must be true or false'), v.description(description)));
}

export function count(description: string, least: number, most: number): Optional<number> {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.optional(
    v.pipe(
      v.number(message),
      v.integer(message),
      v.minValue(least, message),
      v.maxValue(most, message),
      v.description(description),
    ),
  );
}

export function choice<const Word extends string>(description: string, words: readonly Word[]): v.GenericSchema<Word> {
  return v.pipe(v.picklist(words, `must be one of ${words.join(', ')}`), v.description(description));
}

/** A calendar day in any unambiguous spelling, given on as YYYY-MM-DD. */
export function day(description: string): v.GenericSchema<string> {
  return v.pipe(
    v.string('must be a date'),
    v.check((value) => findDay(value) !== undefined, 'must be a real date, written as YYYY-MM-DD'),
    v.transform((value) => findDay(value) as string),
    v.description(description),
  );
}

/** The inputs by which `search` and `recall` narrow what they look at. */
export const FILTERS = {
  type: v.optional(texts('Only pages of this type, such as entity or source')),
  tag: v.optional(texts('Only pages with this tag')),
  folder: optionalText('Only pages, or sources, in this folder'),
  since: v.optional(day('Only pages dated on or after this day')),
  until: v.optional(day('Only pages dated on or before this day')),
  private: flag('Include confidential sources'),
};
