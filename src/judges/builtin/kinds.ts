import type { ClaimKind } from '../../memory/extraction.js';
import { isName } from './names.js';
import { IMPERATIVES } from './vocabulary.js';

type Cues = [ClaimKind, RegExp][];

const HEADINGS: Cues = [
  [
    'decision',
    /^(?:key )?decisions?(?: made| taken)?$|^(?:agreed|resolutions)$|^(?:주요 )?(?:결정|합의|의결) ?(?:사항|내용)?$/i,
  ],
  [
    'action',
    /^(?:actions?(?: items?| points?)?|next steps|to-? ?dos?|follow-? ?ups?|액션 ?(?:아이템|항목)?|할 ?일|(?:후속|향후) ?(?:조치|작업)|조치 ?사항)$/i,
  ],
  ['question', /^(?:open (?:questions?|issues|points)|questions|unresolved|parking lot)$|^미결|^보류|^확인 ?필요/i],
  ['proposal', /^(?:proposals?|suggestions?|제안 ?(?:사항)?)$/i],
];

const ANYWHERE: Cues = [
  [
    'decision',
    /^(?:decision|decided|agreed|결정(?: ?사항)?) ?:|\b(?:we|the team)(?:'ve| have| has)?(?: also| all)? (?:decided|agreed|chose|settled on)\b|\bit was (?:decided|agreed)\b|기로 (?:결정|합의|확정)?(?:했습니다|함|하였음|했음)/i,
  ],
  ['action', /^(?:action(?: item)?|todo|할 ?일|액션) ?:/i],
  ['question', /^(?:open question|question|미결|질문) ?:/i],
  ['proposal', /^(?:proposal|제안) ?:|\b(?:I|we) (?:propose|suggest)\b|제안합니다/i],
  [
    'opinion',
    /\b(?:I (?:don't |do not )?(?:think|believe|feel|prefer|reckon)|in my (?:opinion|view))\b|(?:제|내) 생각(?:에|은|엔)|고 (?:생각합니다|생각해요|봅니다)|것 같(?:아요|습니다)/i,
  ],
];

/** In an article these words tell of history; in a meeting they are what the meeting did. */
const IN_MEETINGS: Cues = [
  [
    'decision',
    /(?<!\bnot |n't |\bbe |\bto )\b(?:decided|agreed|approved|chose)\b|\b(?:let's|we'll|we will|we're going to) go (?:with|for)\b|기로 (?:했|하였|한다|결정|합의|하죠|합시다|하겠)|(?:결정|확정|합의|승인)(?:했|하였|됐|되었|함|됨|합니다|\.?$)|로 (?:하죠|합시다|가죠|갑시다|하겠습니다)/i,
  ],
  [
    'action',
    /^(?:I'll|I will) (?:send|write|check|prepare|update|draft|follow|ask|set|look into|take care|file|fix|share|run)\b|제가 .*겠습니다|까지 .*(?:겠습니다|주세요|예정|한다)/,
  ],
  [
    'proposal',
    /\b(?:propos|suggest)(?:es|ed|s)\b|\bwe (?:should|could|ought to)\b|\b(?:how|what) about\b|\bwhy don't we\b|\blet's\b|제안(?:했|하였|함|\.?$)|어떨까요|어때요|(?:합시다|하자)[.!]?$/i,
  ],
  [
    'opinion',
    /\b(?:thinks|believes|feels|prefers|worries|argued|is (?:worried|concerned))\b|우려(?:했|하였|함|를|\.?$)|의견(?:이다|을|\.?$)|고 (?:본다|봤다|생각한다)/,
  ],
  ['question', /[?？]$/],
];

const NAME = String.raw`(?:[Tt]he )?\p{Lu}[\p{L}.'-]{0,20}(?: \p{Lu}[\p{L}'-]{1,20})?(?: team| lead)?|[Tt]he \p{Ll}{2,20} (?:team|lead)`;
const HOLDERS = [
  /(?:\b[Oo]wner|\b[Aa]ssignee|담당자?) ?[:：] ?([^,;()]{1,30}?)(?=[,;()]|\.?$| 기한)/,
  /(?<!\S)@([\p{L}\p{N}_-]{1,30})/u,
  new RegExp(
    String.raw`^(${NAME})(?::| [—–-] | (?:will|to|thinks|believes|feels|prefers|worries|argued|propose[sd]|suggest(?:s|ed)|is (?:worried|concerned))\b)`,
    'u',
  ),
  /^([가-힣A-Za-z]{2,10}(?: [가-힣]{1,4})?)(?: ?:| [—–-] )/,
  /^((?:[가-힣A-Za-z]{1,8} ?)?(?:팀장|팀|님|리드|매니저|과장|부장|대리))(?:[은는이가]|에서) /,
];

function firstCue(cues: Cues, text: string): ClaimKind | undefined {
  return cues.find(([, cue]) => cue.test(text))?.[0];
}

/** The kind of all that a section of meeting notes lists. */
export function kindOfSection(heading: string): ClaimKind | undefined {
  return firstCue(HEADINGS, heading);
}

export function kindOfSentence(sentence: string, meeting: boolean): ClaimKind {
  return firstCue(ANYWHERE, sentence) ?? (meeting ? firstCue(IN_MEETINGS, sentence) : undefined) ?? 'fact';
}

/** Who a sentence names as owning an action or holding a view. */
export function holderIn(sentence: string): string | undefined {
  const unlabelled = sentence.replace(/^(?:action(?: item)?|todo|proposal|할 ?일|액션|제안) ?: /i, '');
  const holder = HOLDERS.map((pattern) => pattern.exec(unlabelled)?.[1]).find(Boolean);
  if (!holder || IMPERATIVES.has(holder.toLowerCase())) return undefined;
  return isName(holder) || holder.includes(' ') ? holder : undefined;
}
