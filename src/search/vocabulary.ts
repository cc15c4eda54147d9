const ENGLISH_STOPS =
  'a about also am an and any are as at be been being both but by can could did do does for from had has have he her him his how i if in into is it its me my of on or our s she should so such t than that the their them then there these they this those to us was we were what when where which while who whom whose why will with would you your';

/** Korean words, after their particles are gone, that ask or join and name nothing. */
const KOREAN_STOPS =
  '무엇 뭐 뭔 뭐야 뭐지 뭐예요 뭔가 뭔가요 뭘까 무슨 언제 어디 어딘가 어딘가요 어디야 누구 누구야 누가 얼마 얼마야 얼마나 몇 어떤 어느 어떻게 어떠 왜 그 이 저 것 수 등 및 또는 그리고 그러나 하지만 있다 있는 있나요 있을까 있습니까 하다 한다 했다 하는 했나요 하나요 되나요 된다 되는 대한 대해 알려줘 알려주세요 인가 인가요 입니까 일까 하려면 해야 하지 할까 할까요 하죠 해요 되지 돼 돼요';

/** Words that are not indexed. */
export const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH_STOPS} ${KOREAN_STOPS}`.split(' '));

/** Words that shape a question and seldom stand in its answer. They weigh little, and are never missed. */
export const FRAME_WORDS = `according actually again anything between called compare comparison consider current currently
  define definition describe differ difference exactly explain get give happen kind know known latest list long many mean
  meant much name need now please really said say show some something still summarize tell term think today type use
  versus vs want way wiki
  년도 뜻 말 방법 비교 생각 설명 요약 우리 의미 이름 정리 정의 지금 차이 차이점 현재`;

/** Forms of one English word that no stemmer joins. */
export const IRREGULAR_FORMS = `begin began begun, break broke broken, bring brought, build built, buy bought,
  child children, choose chose chosen, die died dies, draw drew drawn, drive drove driven, fall fell fallen,
  fight fought, fly flew flown, give gave given, grow grew grown, hold held, keep kept, make made, man men, meet met,
  mouse mice, pay paid, run ran, sell sold, send sent, sing sang sung, speak spoke spoken, spend spent,
  take took taken, teach taught, win won, woman women, write wrote written`;

/** Words and names that are near each other in meaning, or forms that are also words of their own. */
export const WORD_FAMILIES = `bad worse worst, big bigger biggest, born birth, choose chose chosen choice,
  decide decision, die died dies death dead, fly flew flown flight, good better best, grow grew grown growth,
  high higher highest height, large larger largest, lead led, leave left, long longer longest length, lose lost loss,
  marry marriage, old older oldest, rise rose risen, sell sold sale, tall taller tallest, win won winner,
  UK Britain British, US USA America American, write wrote written writer`;

/** What kind of answer a question's own words ask for. The first that matches counts. */
export const EXPECTATIONS = {
  steps:
    /\bhow (?:to|(?:do|can|should|would) (?:i|we|you|one))\b|\bsteps\b|\bprocedure\b|어떻게(?! (?:다[르른]|달라|생각|되))|방법|절차|手順|方法|如何|怎[么麼]/i,
  date: /^when\b|\bwhen (?:is|was|were|did|does|will)\b|\b(?:what|which) (?:year|date|day|month|century)|언제|몇 ?년|[년연]도|며칠|いつ|何[年月]|哪一?年|什么时候/i,
  amount:
    /\bhow (?:many|much|long|old|tall|big|large|far|high|fast|deep|wide|heavy|often)\b|\bpercent|얼마|몇|いく[つら]|ど[のれ]くらい|何[人個回歳%％]|多少/i,
};

export const COMPARISON = /\b(?:differ\w*|compar\w+|versus|vs)\b|차이|비교|다[르른]|달라|違い|比較|区别|比较/i;

export type Expectation = keyof typeof EXPECTATIONS;

/** Advice is seldom numbered, and seldom repeats the verb that asked for it. A heading with one of these leads to it. */
export const ADVICE_WORDS = `advice avoid countermeasure defense fix mitigate practice prevent recommendation reduce remedy
  solution solve stop tip workaround 대응 대책 방지 예방 조언 해결`;

/** What an answer of that kind holds. */
export const ANSWER_SIGNS: Record<Expectation, RegExp> = {
  steps: /^\s*\d+[.)] |^\s*(?:```|~~~)/m,
  date: /\b\d{3,4}s?\b|\d ?(?:년|월|세기|年|月|世紀)|\b(?:century|January|February|March|April|May|June|July|August|September|October|November|December|\w{3,6}day)\b/,
  amount:
    /(?<![[\d])\d(?!\d?[.)] )|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|thousand|million)\b/i,
};
