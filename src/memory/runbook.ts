import { escapeParagraph, escapeText } from '../markdown/inline.js';
import { citePage } from './citing.js';
import type { Knowledge } from './knowledge.js';
import { compareText } from './names.js';
import type { Note } from './note.js';
import { foldQuote } from './quotes.js';
import { type ProcedureRecord, proceduresOf } from './record.js';
import { LANGUAGES, type Language, WORDS } from './words.js';

/** The recorded versions of a procedure page, the newest first. */
export function versionsOf(knowledge: Knowledge, page: Note): ProcedureRecord[] {
  if (page.tier !== 'L4') return [];
  return knowledge
    .recordsNaming(page)
    .flatMap(proceduresOf)
    .filter((procedure) => knowledge.procedureNamed(procedure.title)?.path === page.path)
    .sort((a, b) => compareText(b.note.knownSince ?? '', a.note.knownSince ?? ''));
}

function stepsOnlyIn(a: ProcedureRecord, b: ProcedureRecord): string[] {
  // Punctuation matters in a command, so only its prose is compared loosely.
  const fold = (step: string): string => foldQuote(step) + (step.match(/`[^`]*`/g)?.join('') ?? '');
  const others = new Set(b.steps.map(fold));
  return a.steps.filter((step) => !others.has(fold(step)));
}

/** Whether a line of a runbook only names a source page, and says nothing of the procedure. */
export function isAttribution(line: string): boolean {
  const rest = line.replace(/\[\[[^[\]]*\]\]/, '').trim();
  return (
    rest === '' ||
    LANGUAGES.some((language) => [`${WORDS.source[language]}:`, `: ${WORDS.sameSteps[language]}`].includes(rest))
  );
}

/** The newest version whole, in the order that one needs during an incident, and then how the others differ. */
export function renderRunbook(knowledge: Knowledge, versions: ProcedureRecord[], language: Language): string[] {
  const [newest, ...earlier] = versions;
  if (!newest) return [];
  const say = (word: keyof typeof WORDS): string => WORDS[word][language];
  const part = (word: 'symptom' | 'cause' | 'check' | 'rollback'): string[] => {
    const version = versions.find((candidate) => candidate[word]);
    const origin = version && version !== newest ? ` (${citePage(knowledge, version.note)})` : '';
    return version ? [`## ${say(word)}\n${escapeParagraph(version[word] as string)}${origin}`] : [];
  };
  const differences = earlier.flatMap((version) => {
    const lines = [
      ...stepsOnlyIn(version, newest).map((step) => `    - ${say('onlyThere')}: ${escapeText(step)}`),
      ...stepsOnlyIn(newest, version).map((step) => `    - ${say('notThere')}: ${escapeText(step)}`),
    ];
    return [`- ${citePage(knowledge, version.note)}${lines.length > 0 ? '' : `: ${say('sameSteps')}`}`, ...lines];
  });
  return [
    ...part('symptom'),
    ...part('cause'),
    [`## ${say('steps')}`, ...newest.steps.map((step, index) => `${index + 1}. ${escapeParagraph(step)}`)].join('\n'),
    `${say('source')}: ${citePage(knowledge, newest.note)}`,
    ...part('check'),
    ...part('rollback'),
    ...(differences.length > 0 ? [[`## ${say('otherVersions')}`, ...differences].join('\n')] : []),
  ];
}
