import { fieldValues } from '../markdown/entries.js';
import { digest } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { plainText } from '../markdown/inline.js';
import { BUILTIN } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, nameKey } from '../memory/names.js';
import { type ProcedureRecord, proceduresOf } from '../memory/record.js';
import { remembered } from '../remembered.js';
import type { Reader } from '../search/reader.js';
import { termsOf } from '../search/terms.js';
import { type Forms, lookalikes, mergeablePages, namesOf, resemblancesOf, verdictOn } from '../wiki/lookalikes.js';

/** A topic's page, or a procedure with its page and its versions as far as it has them. */
export interface Side {
  name: string;
  page?: FileInfo;
  versions: ProcedureRecord[];
}

export interface MergePair {
  /** Stands for the two names. */
  key: string;
  kind: 'topic' | 'procedure';
  a: Side;
  b: Side;
}

/** One word of two, as in "Checkout API" and "Checkout service". */
const LEAST_LIKENESS = 0.5;

function numbersIn(name: string): string {
  return name.match(/\d+/g)?.join(' ') ?? '';
}

/** "Q1 plan" and "Q2 plan" need no judge. */
function differInNumber(a: Side, b: Side): boolean {
  const [first, second] = [numbersIn(a.name), numbersIn(b.name)];
  return first !== '' && second !== '' && first !== second;
}

function formsOf({ name, page, versions }: Side): Forms {
  const steps = versions.slice(0, 1).map(({ steps }) => new Set(termsOf(steps.join(' ')).map((term) => `>${term}`)));
  return [...(page ? namesOf(page) : [name]).flatMap(resemblancesOf), ...steps];
}

function pairsOf(kind: MergePair['kind'], sides: Side[]): MergePair[] {
  const identity = ({ name, page }: Side): string => (kind === 'topic' ? (page?.path ?? '') : nameKey(name));
  return lookalikes(sides, formsOf, LEAST_LIKENESS)
    .filter(({ a, b }) => !differInNumber(a, b))
    .map(({ a, b }) => ({ key: digest(`${identity(a)}\n${identity(b)}`, 8), kind, a, b }));
}

/** A side for each title, also where two titles share a page, so that a pair which was joined can still be found. */
function procedureSides(reader: Reader): Side[] {
  const { knowledge } = reader;
  const sides = new Map<string, Side>();
  for (const page of mergeablePages(knowledge, 'L4').filter((info) => !reader.isWithheld(info)))
    sides.set(nameKey(page.title), { name: page.title, page, versions: [] });
  const records = knowledge.pages(KEYS.flag('procedure')).filter((note) => knowledge.isShown(note));
  for (const version of records.filter((note) => !reader.isWithheld(note)).flatMap(proceduresOf)) {
    const page = knowledge.procedureNamed(version.title);
    if (page && reader.isWithheld(page)) continue;
    remembered(sides, nameKey(version.title), () => ({ name: version.title, page, versions: [] })).versions.push(
      version,
    );
  }
  return [...sides].sort(([a], [b]) => compareText(a, b)).map(([, side]) => side);
}

/** Every pair that looks alike, judged or not. Topics are compared by their names, which the index holds. */
export function candidatePairs(reader: Reader): MergePair[] {
  const topics = mergeablePages(reader.knowledge, 'L3')
    .filter((page) => !reader.isWithheld(page))
    .map((page): Side => ({ name: page.title, page, versions: [] }));
  return [...pairsOf('procedure', procedureSides(reader)), ...pairsOf('topic', topics)];
}

function isSetApart(side: Side, other: Side): boolean {
  return side.versions.some(({ entry }) =>
    fieldValues(entry, 'distinct_from').some((title) => nameKey(plainText(title)) === nameKey(other.name)),
  );
}

/** Whether a verdict on a pair is recorded, or could not be. */
export function isJudged(knowledge: Knowledge, { a, b }: MergePair): boolean {
  if (isSetApart(a, b) || isSetApart(b, a)) return true;
  const [first, second] = [knowledge.note(a.page?.path), knowledge.note(b.page?.path)];
  if ([first, second].some((page) => page && !canSetProperties(page.frontmatter))) return true;
  return !!first && !!second && (first === second || verdictOn(knowledge, first, second) !== undefined);
}

/** A model that lists two things in one answer has told them apart already. */
function wereListedTogether(knowledge: Knowledge, { kind, a, b }: MergePair): boolean {
  if (kind === 'procedure') return a.versions.some(({ note }) => b.versions.some((other) => other.note === note));
  const defining = ({ name }: Side): FileInfo[] => knowledge.library.lookup(KEYS.defined(name));
  const first = new Set(defining(a).map(({ path }) => path));
  return (
    nameKey(a.name) !== nameKey(b.name) &&
    defining(b).some(({ path, extractedBy }) => extractedBy !== BUILTIN && first.has(path))
  );
}

/** The pairs to ask about. Two pages that no source of ours has touched are compared only with `all`. */
export function openPairs(knowledge: Knowledge, candidates: MergePair[], all: boolean): MergePair[] {
  const views = new Set(knowledge.library.lookup(KEYS.flag('view')).map(({ path }) => path));
  const isOurs = ({ page, versions }: Side): boolean => versions.length > 0 || views.has(page?.path ?? '');
  return candidates.filter(
    (pair) =>
      (all || isOurs(pair.a) || isOurs(pair.b)) && !wereListedTogether(knowledge, pair) && !isJudged(knowledge, pair),
  );
}
