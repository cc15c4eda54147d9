import { plainText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { renderRegion } from '../markdown/regions.js';
import { statementOf } from '../memory/citing.js';
import { citationsIn } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { LANGUAGES, WORDS } from '../memory/words.js';
import { linesOfThePerson } from '../wiki/region-edit.js';

/** The regions that a rebuild writes from nothing. */
export const REBUILT_REGIONS = ['claims', 'catalogue', 'notice'];
/** A shorter line may stand in a record by chance. */
const TELLING_LETTERS = 12;
const PHRASES = Object.values(WORDS).flatMap((word) => Object.values(word).map(foldQuote));

function recordedWords(knowledge: Knowledge, page: Note | undefined, withOwn: boolean): string {
  const notes = page ? [...(withOwn ? [page] : []), ...knowledge.recordsNaming(page)] : [];
  return notes.map((note) => foldQuote(plainText(note.body))).join('\n');
}

/** A line without our marks, labels and citations around it, folded like a quote. */
function statement(line: string): string {
  const bare = line
    .replace(/^[\s>]*(?:[-*+] |\d+\. |#+ |\[!warning\])?(?:(?:claim|was):: )?/, '')
    .replace(/ \(\[\[.*\)\s*$|^\S+ :: \[\[.*\]\] \(sources: .*\)\s*$| \(\+\d+\)$/, '')
    .replace(/\[\[[^[\]]*\]\]/g, '');
  const [label = '', ...rest] = bare.split(': ');
  return foldQuote(plainText(PHRASES.includes(foldQuote(label)) ? rest.join(': ') : bare));
}

/**
 * Tells the lines that either device computed from those that a person typed. A merged region matches no check, and
 * neither side's view can be computed again, so a line is ours when the records hold its words.
 */
function isComputedLine(knowledge: Knowledge, page: Note, line: string, recorded: string): boolean {
  const words = statement(line);
  if (words === '' || PHRASES.includes(words) || /^- private-[0-9a-f]{8}$/.test(line)) return true;
  if (page.area !== 'page') {
    const listed = knowledge.resolve(linksIn(line)[0]?.target || '-', page.path);
    return recordedWords(knowledge, knowledge.note(listed?.path), true).includes(words);
  }
  const cited = citationsIn(line).flatMap((citation) => knowledge.cited(citation, page) ?? []);
  if (cited.length === 0)
    return (words.length >= TELLING_LETTERS || /^\s*\d+\. /.test(line)) && recorded.includes(words);
  return cited.some((claim) => LANGUAGES.some((language) => words === statement(statementOf(claim, language))));
}

/** One sound region in place of the merged lines of several, followed by what a person typed among them. */
export function mendedRegion(knowledge: Knowledge, page: Note, name: string, contents: string[]): string {
  const recorded = name === 'claims' ? recordedWords(knowledge, page, false) : '';
  const lines = [...new Set(contents.flatMap((content) => content.split(/\r?\n/)))].filter(
    (line) => line.trim() !== '' && !/^<!--\s*\/?llmwiki:/.test(line),
  );
  const ours = new Set(lines.filter((line) => isComputedLine(knowledge, page, line, recorded)));
  const content = lines.filter((line) => !ours.has(line)).join('\n');
  const typed = linesOfThePerson({ name, check: '', note: '', start: 0, end: 0, content }, []);
  return [renderRegion(name, [...ours].join('\n')), ...typed].join('\n\n');
}
