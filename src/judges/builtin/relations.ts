import type { ExtractedRelation } from '../../memory/extraction.js';
import type { Mention } from './mentions.js';
import type { Statement } from './statements.js';
import type { Topic } from './topics.js';

interface Wording {
  type: string;
  /** All that stands between the two names. */
  between: RegExp;
  /** What follows the second name. */
  after: RegExp;
  reversed: boolean;
}

function english(type: string, verbs: string, reversed = false): Wording {
  const between = new RegExp(`^(?: \\([^()]*\\))? (?:also |now |still )?(?:${verbs}) (?:the |an? )?$`);
  return { type, between, after: /^(?!['’]s|-)/, reversed };
}

function korean(type: string, predicate: string, reversed = false): Wording {
  const after = new RegExp(`^(?:${predicate})(?:한다|합니다|했다|했습니다|하였다|하며|하고 있|함|된다|됐다|되었다)`);
  return { type, between: /^(?:\([^()]*\))?[은는이가] $/, after, reversed };
}

const WORDINGS = [
  english('uses', 'uses|is built (?:on|with)|runs on|is written in'),
  english('uses', 'is used by', true),
  english('depends_on', 'depends on|relies on|requires'),
  english('caused', 'caused|causes|led to'),
  english('caused', '(?:is|was|were|are) caused by', true),
  english('fixed', 'fixed|fixes|resolved'),
  english('fixed', '(?:is|was) (?:fixed|resolved) by', true),
  english('supersedes', 'supersede[sd]|replace[sd]'),
  english('supersedes', '(?:is|was|has been) (?:superseded|replaced) by', true),
  korean('uses', '[을를] (?:사용|이용)'),
  korean('depends_on', '에 의존'),
  korean('caused', '[을를] (?:유발|초래|야기)'),
  korean('caused', ' 때문에 발생', true),
  korean('fixed', '[을를] 해결'),
  korean('supersedes', '[을를] 대체'),
  korean('supersedes', '으?로 대체', true),
];

/** The relation that a sentence states of its subject. One in a later clause may be a condition or a denial. */
export function relationIn({ text, quote, kind }: Statement, mentions: Mention<Topic>[]): ExtractedRelation[] {
  const [subject, object] = mentions;
  if (!subject || !object || subject.named === object.named || (kind !== 'fact' && kind !== 'decision')) return [];
  if (!/^(?:The |Our )?$/.test(text.slice(0, subject.start))) return [];
  const wording = WORDINGS.find(
    ({ between, after }) => between.test(text.slice(subject.end, object.start)) && after.test(text.slice(object.end)),
  );
  if (!wording) return [];
  const [from, to] = wording.reversed ? [object, subject] : [subject, object];
  return [{ from: from.named.name, type: wording.type, to: to.named.name, quote }];
}
