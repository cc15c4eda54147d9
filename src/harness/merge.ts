import { isDeepStrictEqual } from 'node:util';
import { type Format, isTable, type Json, valueAt } from './formats.js';

/** One thing that we set in a file that other programs and the person also write to. */
export type Setting =
  | { at: string[]; value: Json }
  /** An item of a list. One that holds the text `mark` is this item, as someone changed it. */
  | { at: string[]; item: Json; mark?: string };

export interface Merged {
  text: string;
  /** The settings that the file has other values for. */
  kept: Setting[];
}

/** A lone value counts as a list of one, as clients read it. */
export function itemsAt(data: Json, at: string[]): Json[] {
  const value = valueAt(data, at) ?? [];
  return Array.isArray(value) ? value : [value];
}

function isAmong<Value>(values: Value[], wanted: Value): boolean {
  return values.some((value) => isDeepStrictEqual(value, wanted));
}

function withoutSetting(format: Format, text: string, setting: Setting): string {
  const data = format.parse(text);
  const { at } = setting;
  if ('value' in setting)
    return isDeepStrictEqual(valueAt(data, at), setting.value) ? format.set(text, at, undefined) : text;
  const items = itemsAt(data, at);
  const others = items.filter((item) => !isDeepStrictEqual(item, setting.item));
  return others.length < items.length ? format.set(text, at, others) : text;
}

/** Nothing where another value stands in the setting's place. */
function withSetting(format: Format, text: string, setting: Setting): string | undefined {
  const data = format.parse(text);
  const { at } = setting;
  const parents = at.map((_, length) => valueAt(data, at.slice(0, length)));
  if (parents.some((parent) => parent !== undefined && !isTable(parent))) return undefined;
  const present = valueAt(data, at);
  if ('value' in setting) {
    if (present === undefined) return format.set(text, at, setting.value);
    return isDeepStrictEqual(present, setting.value) ? text : undefined;
  }
  const { item, mark } = setting;
  const items = itemsAt(data, at);
  if (isAmong(items, item)) return text;
  if (isTable(present) || (mark && JSON.stringify(items).includes(mark))) return undefined;
  return format.set(text, at, [...items, item]);
}

/**
 * Takes a file from the settings that an earlier run wrote to those `wanted` now. Only that difference is applied,
 * so a setting that the person changed or removed since stays as they left it.
 */
export function mergeSettings(format: Format, original: string, earlier: Setting[], wanted: Setting[]): Merged {
  const outdated = earlier.filter((setting) => !isAmong(wanted, setting));
  let text = outdated.reduce((rest, setting) => withoutSetting(format, rest, setting), original);
  const kept: Setting[] = [];
  for (const setting of wanted.filter((setting) => !isAmong(earlier, setting))) {
    const merged = withSetting(format, text, setting);
    if (merged === undefined) kept.push(setting);
    text = merged ?? text;
  }
  return { text, kept };
}
