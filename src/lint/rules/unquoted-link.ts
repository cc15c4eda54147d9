import type { Splice } from '../../markdown/splice.js';
import type { Note } from '../../memory/note.js';
import type { Flaw, Rule } from '../rule.js';
import { PLACEHOLDER } from '../survey.js';

const VALUE = /^([ \t]*- +|[^\s#][^:\n]*: +)(\[.*\].*?)( +#.*)?[ \t]*$/gm;
const LINK = /\[\[[^[\]]+\]\]/g;
const QUOTED_OR_LINK = /"(?:[^"\\]|\\.)*"|'[^']*'|\[\[[^[\]]+\]\]/g;
const NUMBERS = /^[[\]\d\s.-]*,[[\]\d\s.,-]*$/;

function withQuotes(value: string, isItem: boolean): string {
  const links = value.match(LINK) ?? [];
  if (links.length === 0 || NUMBERS.test(value) || PLACEHOLDER.test(value)) return value;
  if (!/^\[\[[^[]/.test(value))
    return value.replace(QUOTED_OR_LINK, (token) => (token[0] === '[' ? JSON.stringify(token) : token));
  const isList = links.length > 1 && !isItem && /^[\s,]*$/.test(value.replace(LINK, ''));
  return isList ? `[${links.map((link) => JSON.stringify(link)).join(', ')}]` : JSON.stringify(value);
}

/** The edits that quote the links in a page's properties, one for each line. */
export function unquotedLinks(note: Note): Splice[] {
  return [...note.frontmatter.properties.values()].flatMap((property) => {
    const written = note.text.slice(property.start, property.end);
    if (!written.includes('[[') || /^[^:]*: +[|>]/.test(written)) return [];
    return [...written.matchAll(VALUE)].flatMap(({ index, 1: lead = '', 2: value = '' }) => {
      const start = property.start + index + lead.length;
      const text = withQuotes(value, lead.trim() === '-');
      return text === value ? [] : [{ start, end: start + value.length, text }];
    });
  });
}

export const unquotedLink: Rule = {
  name: 'unquoted-link',
  severity: 'warning',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of survey.pages) {
      for (const splice of unquotedLinks(note)) {
        yield {
          ...survey.at(note, splice.start),
          message: 'a link in a property needs quotes, or Obsidian does not see it',
          repair: [splice],
        };
      }
    }
  },
};
