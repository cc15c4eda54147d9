import { endsDescription, withoutDescriptions } from '../../sources/picture-description.js';
import { LABEL_DEPTH, type Passage, type Section } from './passages.js';

const APPARATUS =
  /^(?:references?|sources?|footnotes?|citations?|bibliography|see also|related(?: (?:posts|articles|pages|links|stories|notes|reading))?|further reading|(?:external )?links|(?:table of )?contents|navigation|menu|comments|share(?: this.*)?|tags|attendees|participants|agenda|you (?:may|might) also like|about the author|more from .*|참고 ?(?:문헌|자료|링크)|각주|출처|같이 보기|외부 링크|관련 ?(?:글|기사|문서|링크|항목)|(?:인기|추천) ?(?:글|기사)|목차|댓글|참석자?|안건|脚注|参考文献|関連項目|Примечания|Ссылки)$/i;

const PAGE_FURNITURE = [
  /\b(?:we|this (?:web)?site|our (?:web)?site) uses? cookies|\b(?:accept|reject|manage) (?:all )?cookies|\bcookie (?:policy|settings|preferences)/i,
  /^(?:please )?(?:subscribe|sign (?:up|in)|log ?in) (?:to (?:our|my|the news|get|read|continue|comment|receive|leave)|for (?:our|my|free|more|the)|now|today|here)|\b(?:our|my) (?:\w+ )?newsletter|\bunsubscribe (?:at )?any ?time/i,
  /^(?:skip to|jump to|back to top|click here|read more|learn more|continue reading|share (?:this|on)|follow (?:us|me)|advertisement|sponsored|posted (?:by|in|on)|written by|filed under|last (?:updated|edited)|retrieved |archived from|main articles?:|see also|thanks for reading|if you (?:liked|enjoyed)|by (?:continuing|clicking|using this)|from wikipedia|this (?:page|article) (?:was|is about|needs))/i,
  /all rights reserved|©|^copyright\b|\b\d+ min(?:ute)?s? read\b|enable javascript|your browser does(?: not|n't)|\bour (?:privacy policy|terms of)|\bISBN [\d-]{9}|\bdoi:/i,
  /^(?:fig(?:ure|\.)?|table|photo|image|그림|표|사진) ?\d*[.:=]|^(?:photo|image|illustration) (?:by|credit|courtesy)|getty images|^\[(?:그림|표) ?\d|^[▲△↑^]|[[(]사진 ?[=:]/i,
  /쿠키를 사용(?:합니다|하여|하고)|쿠키 (?:정책|설정|사용에)|무단 ?(?:전재|복제)|재배포 ?금지|저작권자|구독(?:하세요|하기|해 ?주|과 좋아요)|뉴스레터를? (?:구독|신청|받아)|(?:로그인|회원가입)(?:하세요|해 ?주세요| 후 이용)|(?:댓글|계속|기사).{0,15}려면 (?:로그인|회원 ?가입|구독)|구독 버튼|바로 ?가기|공유하기|읽어 ?주셔서|기자 \S+@|^(?:입력|수정) \d{4}/,
];

/** A paragraph up to this long that holds a notice is all notice. */
const LONGEST_NOTICE = 200;
const CHATTER =
  /^(?:let['’]s (?:dive|get started|begin|take a look|look at|see)|in this (?:post|article|guide|tutorial),? (?:I|we|you)|welcome (?:to|back)|hi (?:all|everyone|team)|hope (?:this|you)|stay tuned)|^안녕하세요|(?:알아|살펴)보(?:겠습니다|자|도록)|(?:공감|댓글|좋아요).{0,10}부탁/i;
const CODE = /[{}]$|\);$|=>|\{\{|<%|<\/\w+>|\\[a-z]+\{|^[$#] |\w=["\d].*\|| [|·»›] .* [|·»›] /;
const FIELD =
  /^(?:date|time|when|where|location|attendees|participants|present|absent|author|by|from|to|cc|subject|source|url|tags?|published|updated|created|status|title|일시|날짜|일자|시간|장소|참석자?|불참|작성자|작성일|발행일|출처|태그|제목) ?[:：]|^[\w-]+ ?:: |^\[![\w-]+\]/i;
const LINK = /\[\[[^[\]]*\]\]|\[[^[\]]*\]\([^()]*\)|https?:\/\/\S+/g;
/** At least this share of a statement is letters, and of those at least this share stands outside links. */
const PROSE_SHARE = 0.3;

function isApparatus(section: Section | undefined): boolean {
  return (
    !!section &&
    (APPARATUS.test(section.heading) ||
      (section.depth > 2 && section.depth < LABEL_DEPTH && isApparatus(section.parent)))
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

function isFurniture(text: string): boolean {
  return PAGE_FURNITURE.some((pattern) => pattern.test(text));
}

function isCaption({ markdown }: Passage, before: Passage | undefined): boolean {
  const italic = /^(!\[[^\]]*\]\([^()]*\) ?|!\[\[[^\]]*\]\] ?)?[*_][^*_]+[*_]$/.exec(markdown);
  const isPicture = ({ text, markdown }: Passage): boolean =>
    !withoutDescriptions(text) && (text !== '' || markdown.includes('!['));
  return !!italic && (!!italic[1] || (!!before && isPicture(before)));
}

/** The first paragraph of a picture's description that a blank line cut in two. */
function startsDescription({ text }: Passage, after: Passage | undefined): boolean {
  return /^!\[[^\]]*$/.test(text) || (!!after && endsDescription(after.text) && !/[.!?。]$/.test(text));
}

/** Reference lists, rows of links, notices, captions and header fields: parts of a document that state nothing. */
export function isClutter(passage: Passage, before: Passage | undefined, after: Passage | undefined): boolean {
  const { text, section, block } = passage;
  // A label such as "Attendees:" covers the list below it, and not the prose that follows.
  if ((section.depth < LABEL_DEPTH || block.kind === 'item') && isApparatus(section)) return true;
  const notice = text.length <= LONGEST_NOTICE && isFurniture(text);
  const isOfPicture = isCaption(passage, before) || startsDescription(passage, after);
  return notice || FIELD.test(text) || isMostlyLinks(passage) || isOfPicture;
}

/** What a page says around its content, an author's small talk, and code outside a fence. */
export function isFiller(sentence: string): boolean {
  const prose = sentence.replace(/`[^`]*`/g, 'code');
  return (
    isFurniture(sentence) || CHATTER.test(sentence) || CODE.test(prose) || letters(prose) < prose.length * PROSE_SHARE
  );
}
