import type { Passage, Section } from './passages.js';

const APPARATUS =
  /^(?:references?|sources?|footnotes?|citations?|bibliography|see also|related(?: (?:posts|articles|pages|links|stories|notes|reading))?|further reading|(?:external )?links|(?:table of )?contents|navigation|menu|comments|share(?: this.*)?|tags|attendees|participants|agenda|you (?:may|might) also like|about the author|more from .*|참고 ?(?:문헌|자료|링크)|각주|출처|같이 보기|외부 링크|관련 ?(?:글|기사|문서|링크|항목)|(?:인기|추천) ?(?:글|기사)|목차|댓글|참석자?|안건|脚注|参考文献|関連項目|Примечания|Ссылки)$/i;

const PAGE_FURNITURE = [
  /\b(?:we|this (?:web)?site|our (?:web)?site) uses? cookies|\b(?:accept|reject|manage) (?:all )?cookies|\bcookie (?:policy|settings|preferences)/i,
  /^(?:please )?(?:subscribe|sign (?:up|in)|log ?in) (?:to (?:our|my|the news|get|read|continue|comment|receive|leave)|for (?:our|my|free|more|the)|now|today|here)|\b(?:our|my) (?:\w+ )?newsletter|\bunsubscribe (?:at )?any ?time/i,
  /^(?:skip to|jump to|back to top|click here|read more|learn more|continue reading|share (?:this|on)|follow (?:us|me)|advertisement|sponsored|posted (?:by|in|on)|written by|filed under|last (?:updated|edited)|retrieved |archived from|main articles?:|see also|thanks for reading|if you (?:liked|enjoyed)|by (?:continuing|clicking|using this)|from wikipedia|this (?:page|article) (?:was|is about|needs))/i,
  /all rights reserved|©|^copyright\b|\b\d+ min(?:ute)?s? read\b|enable javascript|your browser does(?: not|n't)|\bour (?:privacy policy|terms of)|\bISBN [\d-]{9}|\bdoi:/i,
  /^(?:fig(?:ure|\.)?|table|photo|image|그림|표|사진) ?\d*[.:=]|^(?:photo|image|illustration) (?:by|credit|courtesy)|getty images|^[▲△↑^]|[[(]사진 ?[=:]/i,
  /쿠키를 사용(?:합니다|하여|하고)|쿠키 (?:정책|설정|사용에)|무단 ?(?:전재|복제)|재배포 ?금지|저작권자|구독(?:하세요|하기|해 ?주|과 좋아요)|뉴스레터를? (?:구독|신청|받아)|(?:로그인|회원가입)(?:하세요|해 ?주세요| 후 이용)|바로 ?가기|공유하기|읽어 ?주셔서|기자 \S+@|^(?:입력|수정) \d{4}/,
];

const FIELD =
  /^(?:date|time|when|where|location|attendees|participants|present|absent|author|by|from|to|cc|subject|source|url|tags?|published|updated|created|status|title|일시|날짜|일자|시간|장소|참석자?|불참|작성자|작성일|발행일|출처|태그|제목) ?[:：]|^[\w-]+ ?:: |^\[![\w-]+\]/i;
const LINK = /\[\[[^[\]]*\]\]|\[[^[\]]*\]\([^()]*\)|https?:\/\/\S+/g;
/** Beside its links a statement has at least this share of its letters. */
const PROSE_SHARE = 0.3;

function isApparatus(section: Section | undefined): boolean {
  return (
    !!section &&
    (APPARATUS.test(section.heading) || (section.depth > 2 && section.depth < 7 && isApparatus(section.parent)))
  );
}

function letters(text: string): number {
  return text.replace(/\P{L}+/gu, '').length;
}

function isMostlyLinks({ markdown, text }: Passage): boolean {
  if (!/\[|http/.test(markdown)) return false;
  const rest = markdown.replace(LINK, '');
  if (/[.!?]$/.test(rest) && letters(rest) > 3) return false;
  return letters(rest) < letters(text) * PROSE_SHARE;
}

/** Reference lists, rows of links and header fields: parts of a document that state nothing. */
export function isClutter(passage: Passage): boolean {
  // A label such as "Attendees:" covers the list below it, and not the prose that follows.
  const listed = passage.section.depth < 7 || passage.block.kind === 'item';
  return (listed && isApparatus(passage.section)) || FIELD.test(passage.text) || isMostlyLinks(passage);
}

/** What a web page says around its content, and code outside a fence. */
export function isFurniture(sentence: string): boolean {
  const prose = sentence.replace(/`[^`]*`/g, 'code');
  return (
    PAGE_FURNITURE.some((pattern) => pattern.test(sentence)) ||
    /[{}]$|\);$|=>|\{\{|<%|<\/\w+>|\\[a-z]+\{|^[$#] |\w+=["\d].*\|| [|·»›] .* [|·»›] /.test(prose) ||
    letters(prose) < prose.length * 0.3
  );
}
