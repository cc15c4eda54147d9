import { groupBy } from '../counting.js';
import { type Finding, RANKS } from '../lint/rule.js';
import { oneLine, shorten } from '../markdown/inline.js';
import type { LintResult } from './lint.js';
import { counted } from './operation.js';

/** The lines that the findings share. Where rules are many, each shows only its count. */
const FINDING_LINES = 28;
const MOST_EXAMPLES = 5;
const LINE_LENGTH = 200;
const SHOWN_QUESTIONS = 4;
const SHOWN_MISSING = 6;

function row({ path, line, message }: Finding): string {
  return oneLine(`${path}:${line} ${message}`);
}

function byRule(findings: Finding[]): Finding[][] {
  return [...groupBy(findings, ({ rule }) => rule).values()];
}

function grouped(findings: Finding[]): string[] {
  const groups = byRule(findings);
  const share = Math.min(MOST_EXAMPLES, Math.floor(FINDING_LINES / groups.length) - 1);
  // Lines that an even share leaves over go to the first rules, which matter most.
  const spare = share < MOST_EXAMPLES ? FINDING_LINES % groups.length : 0;
  return groups.flatMap((group, at) => {
    const { rule, severity } = group[0] as Finding;
    const rank = groups[at - 1]?.[0]?.severity === severity ? [] : [`${RANKS[severity].toUpperCase()} (${severity})`];
    const examples = group.slice(0, Math.max(0, share + Number(at < spare)));
    return [...rank, `  ${rule}: ${group.length}`, ...examples.map((one) => `    ${shorten(row(one), LINE_LENGTH)}`)];
  });
}

/** A health check on one screen, however large the vault. */
export function lintText({ pages, withheld, findings, fixed, questions, missing, rule }: LintResult): string {
  const fixable = findings.filter((finding) => finding.fixable).length;
  const repairs = byRule(fixed).map((group) => `${group[0]?.rule} ${group.length}`);
  const head = [
    ...(fixed.length > 0 ? [`Repaired: ${repairs.join(', ')}.`] : []),
    `${counted(pages, 'page')} checked: ${findings.length > 0 ? counted(findings.length, 'finding') : 'no findings'}${fixable > 0 ? `, of which \`llmwiki lint --fix\` mends ${fixable}` : ''}.`,
    ...(withheld > 0 ? [`${counted(withheld, 'confidential page')} left out; --private checks those too.`] : []),
  ];
  if (rule) return [...head, ...findings.map(row)].join('\n');
  const lines = grouped(findings);
  const isCut = lines.filter((line) => line.startsWith('    ')).length < findings.length;
  const wanted = missing.slice(0, SHOWN_MISSING).map(({ name, pages: count }) => `${oneLine(name)} (${count})`);
  return [
    ...head,
    ...lines,
    ...(isCut ? ['For all of one kind: llmwiki lint --rule NAME'] : []),
    ...(questions.length > 0 ? ['Questions worth asking:'] : []),
    ...questions.slice(0, SHOWN_QUESTIONS).map((question) => `  ${oneLine(question)}`),
    ...(wanted.length > 0 ? [`Missing pages, by how many want them: ${wanted.join(', ')}`] : []),
  ].join('\n');
}
