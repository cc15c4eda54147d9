import type { Language } from '../../memory/words.js';

/** English and Korean. `{0}` is a value, and `{s}` is the plural ending that the value before it calls for. */
const WORDS = {
  home: ['Home', '홈'],
  ask: ['Ask', '질문'],
  pages: ['Pages', '페이지'],
  graph: ['Graph', '그래프'],
  review: ['Review', '검토'],
  history: ['History', '기록'],
  add: ['Add', '추가'],
  menu: ['Views', '화면'],
  skip: ['Skip to content', '본문으로 건너뛰기'],
  darkTheme: ['Dark theme', '어두운 테마'],
  showPrivate: ['Show confidential material', '기밀 자료 보기'],
  readOnly: ['Read-only', '읽기 전용'],
  token: [
    'Open the address that “llmwiki serve” printed. It holds the token that this page needs.',
    '“llmwiki serve”가 출력한 주소를 여세요. 이 페이지에 필요한 토큰이 들어 있습니다.',
  ],
  offline: [
    'The server does not answer. Is “llmwiki serve” still running?',
    '서버가 응답하지 않습니다. “llmwiki serve”가 실행 중인지 확인하세요.',
  ],
  reading: ['Reading the vault…', '보관함을 읽는 중…'],
  close: ['Close', '닫기'],
  all: ['All', '전체'],
  previous: ['Previous', '이전'],
  next: ['Next', '다음'],
  andMore: ['and {0} more', '외 {0}개'],

  tier: ['Tier', '계층'],
  L1: ['Working notes', '작업 메모'],
  L2: ['Evidence', '근거'],
  L3: ['Knowledge', '지식'],
  L4: ['Procedures', '절차'],
  maps: ['Maps', '지도'],
  raw: ['original', '원본'],
  source: ['source', '출처'],
  session: ['session', '세션'],
  query: ['saved answer', '저장한 답변'],
  concept: ['concept', '개념'],
  entity: ['entity', '개체'],
  fact: ['fact', '사실'],
  procedure: ['procedure', '절차'],
  moc: ['map', '지도'],
  note: ['note', '노트'],
  noPages: ['There are no pages here yet.', '아직 페이지가 없습니다.'],

  opinion: ['opinion', '의견'],
  proposal: ['proposal', '제안'],
  decision: ['decision', '결정'],
  action: ['action', '할 일'],
  question: ['question', '질문'],
  disputed: ['disputed', '상충'],
  replaced: ['replaced', '대체됨'],
  closed: ['done', '완료'],
  retracted: ['retracted', '철회됨'],
  stale: ['no longer current', '지난 내용'],
  confidential: ['confidential', '기밀'],
  gone: ['no longer in the source', '원본에서 사라짐'],

  askHint: ['Ask a question, or find a page', '질문하거나 페이지를 찾아보세요'],
  askIntro: [
    'Ask in a plain sentence. Each piece of evidence comes with its confidence, source and date, and a click shows the words that it rests on.',
    '평소 말하듯 물어보세요. 근거마다 신뢰도와 출처, 날짜가 붙고, 누르면 원문을 볼 수 있습니다.',
  ],
  evidenceFrom: ['Evidence from {0} page{s}', '페이지 {0}개에서 찾은 근거'],
  notInWiki: ['This is not in the wiki.', '위키에 없는 내용입니다.'],
  unmatched: ['No match for: {0}', '찾지 못한 단어: {0}'],
  withheld: ['Something confidential was withheld.', '기밀 자료는 제외했습니다.'],
  askModel: ['Let {0} answer', '{0}에게 답변 받기'],
  answerBy: ['Answer by {0}', '{0}의 답변'],
  answerOutdated: ['The wiki has changed since this answer.', '이 답변 뒤에 위키가 바뀌었습니다.'],
  notAnswered: ['The evidence does not say: {0}', '근거에 없는 부분: {0}'],

  'disputed by': ['Disputed by', '상충하는 주장'],
  'closed by': ['Closed by', '마무리한 주장'],
  'later source, not compared': ['Later source, not compared', '비교하지 않은 이후 출처'],

  why: ['Why this is believed', '이렇게 보는 이유'],
  inTheSource: ['In the source', '원문'],
  noQuote: ['This claim was written without a quote.', '인용 없이 작성된 주장입니다.'],
  confidence: ['Confidence', '신뢰도'],
  independent: ['{0} independent source{s}', '독립된 출처 {0}개'],
  official: ['Official or code', '공식 문서 또는 코드'],
  verbal: ['Spoken', '구두 발언'],
  replaces: ['It replaced', '대체한 주장'],
  replacedBy: ['Replaced by', '지금의 값'],

  asOf: ['As of', '기준일'],
  today: ['Today', '오늘'],
  travel: ['Days on which something was learnt', '새 내용이 들어온 날'],
  notDated: [
    'Only the claims of a topic are kept by date. This page is shown as it is now.',
    '날짜별로 볼 수 있는 것은 주제의 주장뿐입니다. 이 페이지는 현재 모습입니다.',
  ],
  unknownThen: ['No source had said anything about this yet.', '이때는 아직 이 주제를 다룬 출처가 없었습니다.'],
  timeline: ['What replaced what', '바뀌어 온 과정'],
  retention: ['Retention', '기억 유지율'],
  retained: ['{0}% since {1}', '{1} 이후 {0}%'],
  relations: ['Relations', '관계'],
  backlinks: ['Linked from', '백링크'],
  properties: ['Properties', '속성'],
  original: ['Read the original', '원본 보기'],
  itsClaims: ['See its claims', '추출한 주장 보기'],
  neighbourhood: ['Neighbourhood', '주변 그래프'],
  openInObsidian: ['Open in Obsidian', 'Obsidian에서 열기'],

  colour: ['Colour', '색상'],
  byTier: ['By tier', '계층별'],
  byFolder: ['By folder', '폴더별'],
  byMap: ['By map', '지도별'],
  inNoMap: ['In no map', '지도에 없음'],
  steps: ['{0} step{s}', '{0}단계'],
  palerFaded: ['Faded pages are paler', '희미해진 페이지는 옅게 표시'],
  graphSize: ['{0} page{s}, {1} link{s}', '페이지 {0}개, 링크 {1}개'],
  links: ['{0} link{s}', '링크 {0}개'],
  mostLinked: ['The most linked pages', '링크가 많은 페이지'],
  noWebGl: ['The graph needs WebGL, which this browser does not offer.', '그래프를 그리려면 WebGL이 필요합니다.'],

  thisWeek: ['This week', '이번 주'],
  weekCounts: ['{0} learnt · {1} replaced · {2} disputed · {3} done', '새 주장 {0} · 대체 {1} · 상충 {2} · 완료 {3}'],
  recent: ['Recently updated', '최근에 바뀐 페이지'],
  quietWeek: [
    'No claim was learnt or replaced in the last seven days.',
    '지난 7일 동안 새로 생기거나 바뀐 주장이 없습니다.',
  ],
  pendingSources: ['Pending sources', '대기 중인 원본'],
  pending: ['pending', '대기'],
  missing: ['missing', '없어짐'],
  changed: ['changed', '바뀜'],
  nothingPending: ['Every source has been ingested.', '모든 원본을 수집했습니다.'],
  stillWaiting: ['Still waiting for a judge: {0} source{s}', '원본 {0}개가 아직 처리를 기다립니다'],
  ingestNow: ['Ingest now', '지금 수집'],
  ingested: ['Ingested', '수집했습니다'],
  tokens: ['Tokens spent', '사용한 토큰'],
  welcome: ['This wiki is waiting for its first source', '첫 원본을 기다리고 있습니다'],
  welcomeAdd: ['Add an article, a report or the notes of a meeting.', '글이나 보고서, 회의록을 추가하세요.'],
  welcomeLink: [
    'Its claims become linked pages, each with the words that it rests on.',
    '그 안의 주장이 원문 인용과 함께 서로 이어진 페이지가 됩니다.',
  ],
  welcomeAsk: [
    'Ask a question, and follow the evidence back to the source.',
    '질문하고, 근거를 따라 원문까지 가 보세요.',
  ],
  addFirst: ['Add a source', '원본 추가'],

  needsRuling: ['Needs a ruling', '판정이 필요한 것'],
  noRulings: ['Nothing waits for a ruling.', '판정할 것이 없습니다.'],
  ruleDispute: ['Which holds?', '어느 쪽이 맞나요?'],
  ruleSame: ['Do these say the same?', '같은 내용인가요?'],
  ruleSeries: ['Are these successive values of one thing?', '같은 대상의 값이 바뀐 것인가요?'],
  ruleMerge: ['Merge the first page into the second?', '첫 페이지를 둘째 페이지에 합칠까요?'],
  ruleMissing: ['{0} is missing. Drop what rests on it?', '{0} 페이지가 없습니다. 여기에 기댄 내용을 뺄까요?'],
  holds: ['This holds', '이쪽이 맞음'],
  allHold: ['They do not conflict', '서로 어긋나지 않음'],
  accept: ['Yes', '예'],
  reject: ['No', '아니요'],
  ruled: ['Ruling saved', '판정을 저장했습니다'],
  fading: ['Fading', '희미해지는 페이지'],
  noFading: ['No page is fading.', '희미해지는 페이지가 없습니다.'],
  aging: ['aging', '흐려지는 중'],
  faded: ['faded', '희미함'],
  confirm: ['Still true', '여전히 맞음'],
  confirmed: ['Confirmed: {0}', '확인했습니다: {0}'],
  toMove: ['to move', '이동'],
  markDone: ['Mark as done', '완료로 표시'],
  retract: ['Retract this claim', '이 주장 철회'],

  noChanges: ['Nothing has been changed on this device yet.', '이 기기에서 바꾼 내용이 아직 없습니다.'],
  files: ['{0} file{s}', '파일 {0}개'],
  diff: ['Changes', '변경 내용'],
  undo: ['Undo', '되돌리기'],
  undone: ['Undone', '되돌렸습니다'],

  drop: ['Drop files here, or choose some', '파일을 끌어다 놓거나 눌러서 고르세요'],
  formats: [
    'Markdown, PDF, Word, HWPX, slides, sheets, web pages, mail and captions',
    '마크다운, PDF, 워드, HWPX, 슬라이드, 시트, 웹 문서, 메일, 자막',
  ],
  keepPrivate: ['Keep what I add confidential', '추가하는 자료를 기밀로 보관'],
  address: ['The address of a web page', '웹 페이지 주소'],
  addAddress: ['Add page', '주소로 추가'],
  working: ['Working…', '처리 중…'],
  ingestedAs: ['Ingested as', '수집 완료:'],
  nothingNew: ['There was nothing new to ingest.', '새로 수집할 내용이 없습니다.'],
  tooLarge: [
    'It is larger than {0} MB. Add it with “llmwiki ingest” instead.',
    '{0} MB보다 큽니다. “llmwiki ingest”로 추가하세요.',
  ],
} satisfies Record<string, [string, string]>;

export type Word = keyof typeof WORDS;

let language: Language = 'en';

export function setLanguage(wanted: string): Language {
  language = wanted.startsWith('ko') ? 'ko' : 'en';
  document.documentElement.lang = language;
  return language;
}

export function say(word: Word, ...values: (string | number)[]): string {
  let last: string | number = '';
  return (WORDS[word][language === 'ko' ? 1 : 0] as string).replace(/\{(\d|s)\}/g, (_, name: string) => {
    if (name === 's') return last === 1 ? '' : 's';
    last = values[Number(name)] ?? '';
    return last.toLocaleString(language);
  });
}

/** Translates a word that comes from the vault, such as a page's type, if it is one that we know. */
export function sayOr(word: string): string {
  return Object.hasOwn(WORDS, word) ? say(word as Word) : word;
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}

/** A count that stays short however large it is. */
export function figure(count: number): string {
  return count.toLocaleString(language, { notation: count < 100_000 ? 'standard' : 'compact' });
}
