const ENGLISH =
  'a about also am an and any are as at be been being both but by can could did do does for from had has have he her him his how i if in into is it its me my of on or our s she should so such t than that the their them then there these they this those to was we were what when where which while who whom whose why will with would you your';

/** Korean words, after their particles are gone, that ask or join and name nothing. */
const KOREAN =
  '무엇 뭐 뭔 뭐야 뭔가 뭔가요 무슨 언제 어디 누구 누가 얼마 얼마나 몇 어떤 어느 어떻게 어떠 왜 그 이 저 것 수 등 및 또는 그리고 그러나 하지만 있다 있는 있나요 있을까 있습니까 하다 한다 했다 하는 했나요 하나요 되나요 된다 되는 대한 대해 알려줘 인가 인가요 입니까 일까';

export const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH} ${KOREAN}`.split(' '));
