import type { TopicType } from '../../memory/extraction.js';
import type { Candidate } from './candidates.js';
import { isProper } from './names.js';

const ENTITY_NAME =
  /(?:\S (?:API|service|server|team|app|cluster|gateway)|서비스|서버|팀|회사|대학교|제국|왕국|공화국|전쟁|전투|협회|위원회|기구|은행|그룹|공항|..강)$/i;
const KOREAN_LIFE = /태어났|출생|즉위|취임|졸업|입단|설립|건국/;
const ENTITY_DEFINITION = [
  /\b(?:is|was) (?:an?|the) (?:[\w-]+ ){0,4}(?:company|city|town|township|village|country|tool|library|language|framework|platform|product|film|novel|band|game|moon|river|island|organi[sz]ation)\b|\bborn\b/,
  /\d{3,4}년[^()]{0,20}[~-]/,
  /(?:국가|나라|도시|수도|소재지|회사|기업|기관|단체|조직|정당|학교|왕조?|황제|배우|가수|작가|학자|정치인|정치가|선수|그룹|밴드|영화|소설|드라마|게임|만화| 섬| 강| 산| 주| 시|서비스|소프트웨어)(?:이다|다|였다|이었다|입니다)\.?$/,
];
const CONCEPT_DEFINITION =
  /^An? \p{Ll}|\b(?:is|are) (?:an?|the) (?:[\w-]+ ){0,3}(?:technique|method|pattern|process|practice|principle|theory|concept|idea|approach|study|branch|form|type|disease|condition|way|heuristic|ability|measure|state)\b|\brefers to\b|(?:기법|방법|방식|개념|이론|현상|기술|데이터베이스|알고리즘)(?:이?다|입니다)|(?:말|의미)한다/u;

/** An entity is one particular thing, such as a person, place or system; all else is a concept. */
export function typeOf({ name, signs, aliases, subjectOf }: Candidate, definition = ''): TopicType {
  if (ENTITY_NAME.test(name)) return 'entity';
  if (signs.has('lowerCase')) return 'concept';
  if (ENTITY_DEFINITION.some((pattern) => pattern.test(definition))) return 'entity';
  if (CONCEPT_DEFINITION.test(definition)) return 'concept';
  if (subjectOf.some(({ text }) => KOREAN_LIFE.test(text))) return 'entity';
  // In a script without capitals, only the Latin spelling shows a proper name.
  if (!/\p{Lu}/u.test(name))
    return [...aliases].some((alias) => /^[A-Z][a-z]+ [A-Z]/.test(alias)) ? 'entity' : 'concept';
  return isProper(name) && (signs.has('proper') || name.includes(' ')) ? 'entity' : 'concept';
}
