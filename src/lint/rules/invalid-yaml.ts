import { parseDocument } from 'yaml';
import { formatValue, type Property, readFrontmatter, WHY_UNEDITABLE } from '../../markdown/frontmatter.js';
import { applySplices, nextLine, type Splice } from '../../markdown/splice.js';
import { compareText } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import { COMPUTED_PROPERTIES } from '../../wiki/views.js';
import type { Flaw, Rule } from '../rule.js';
import { PLACEHOLDER } from '../survey.js';
import { unquotedLinks } from './unquoted-link.js';

const WORDS = String.raw`[\p{L}\p{N}][\p{L}\p{N} ./_()-]*|[\d:.TZ-]+\w|"[^"\\]*"`;
const SIMPLE_LINE = new RegExp(String.raw`^\w+: (?:${WORDS}|\[(?:"[^"\\]*"(?:, "[^"\\]*")*)?\])$`, 'u');
/** The parser finds a repeated key in quadratic time. */
const MAX_COMPARED_CHARACTERS = 100_000;

function headOf(text: string): string {
  return text.slice(nextLine(text, 0), readFrontmatter(text).closeAt);
}

/** The parser takes longer than all other rules together, and most pages hold only lines that we wrote. */
function isPlainlyValid(note: Note, head: string): boolean {
  const lines = head.trimEnd().split(/\r?\n/);
  return lines.length === note.frontmatter.properties.size && lines.every((line) => SIMPLE_LINE.test(line));
}

function firstError(yaml: string): { line: number; cause: string } | undefined {
  const [error] = parseDocument(yaml, {
    prettyErrors: false,
    uniqueKeys: yaml.length <= MAX_COMPARED_CHARACTERS,
  }).errors;
  if (!error) return undefined;
  const line = yaml.slice(0, Math.min(error.pos[0], yaml.trimEnd().length)).split('\n').length;
  return { line, cause: error.code === 'BLOCK_AS_IMPLICIT_KEY' ? 'a value with a colon needs quotes' : error.message };
}

/** Quotes a value as llmwiki reads it. Anything nested or commented within is left to the person. */
function quoted(note: Note, { key, start, end, values, isList, comment }: Property): Splice[] {
  const written = note.text.slice(start, end);
  const isFlat = written
    .split('\n')
    .slice(1)
    .every((line) => isList && /^\s*- [^#]*$/.test(line));
  if (!isFlat || values.length === 0 || !firstError(written)) return [];
  return [{ start, end, text: `${key}: ${formatValue(isList ? values : (values[0] as string))}${comment}` }];
}

/** A merge repeats lines. Of a computed property the greatest stays, which for a date is the latest. */
function repeats(note: Note): Splice[] {
  const lines = [...note.text.slice(0, note.frontmatter.closeAt).matchAll(/^(\w+): \S.*\r?\n(?![ \t-])/gm)];
  const isComputed = (key = ''): boolean =>
    COMPUTED_PROPERTIES.includes(key) &&
    !['status', 'prior_sources'].includes(key) &&
    note.region('claims') !== undefined;
  const seen = new Set<string>();
  return lines
    .sort((a, b) => compareText(b[0], a[0]))
    .filter(([line, key = '']) => seen.size === seen.add(isComputed(key) ? key : line).size)
    .map(({ index, 0: line }) => ({ start: index, end: index + line.length, text: '' }));
}

function repairOf(note: Note): Splice[] | undefined {
  const removals = repeats(note);
  const isKept = ({ start }: Property): boolean => !removals.some((removal) => removal.start === start);
  const splices = [
    ...removals,
    ...[...note.frontmatter.properties.values()].filter(isKept).flatMap((property) => quoted(note, property)),
  ];
  return firstError(headOf(applySplices(note.text, splices))) ? undefined : splices;
}

export const invalidYaml: Rule = {
  name: 'invalid-yaml',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of survey.pages.filter((page) => conflictsIn(page).length === 0)) {
      const { state } = note.frontmatter;
      if (state === 'unclosed' || state === 'odd') {
        yield { path: note.path, line: 1, message: `the properties ${WHY_UNEDITABLE[state]}` };
        continue;
      }
      const head = headOf(note.text);
      if (state !== 'block' || isPlainlyValid(note, head) || PLACEHOLDER.test(head)) continue;
      // Links without quotes have their own rule. Quoting them moves no line.
      const error = firstError(headOf(applySplices(note.text, unquotedLinks(note))));
      if (!error) continue;
      yield {
        path: note.path,
        line: error.line + 1,
        message: `Obsidian shows none of these properties: ${error.cause}`,
        repair: repairOf(note),
      };
    }
  },
};
