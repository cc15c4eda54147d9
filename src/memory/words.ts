export const LANGUAGES = ['en', 'ko'] as const;
export type Language = (typeof LANGUAGES)[number];

/** The headings and phrases that code writes on pages. Both languages are always read. */
export const WORDS = {
  claims: { en: 'Claims', ko: '주장' },
  history: { en: 'History', ko: '이력' },
  relations: { en: 'Relations', ko: '관계' },
  related: { en: 'Related', ko: '관련 주제' },
  topics: { en: 'Topics', ko: '주제' },
  procedures: { en: 'Procedures', ko: '절차' },
  moreSources: { en: 'More in these sources', ko: '더 볼 출처' },
  disputed: { en: 'Disputed', ko: '상충' },
  outdated: {
    en: 'This overview cites a claim that is no longer current.',
    ko: '이 개요는 더 이상 유효하지 않은 주장을 인용합니다.',
  },
  outdatedSummary: {
    en: 'Part of what follows was replaced, retracted or disputed since.',
    ko: '아래 내용의 일부는 이후에 대체되거나 철회되었거나 다른 출처와 상충합니다.',
  },
  unsupported: { en: 'No source supports this any more.', ko: '이 내용을 뒷받침하는 출처가 더 이상 없습니다.' },
  until: { en: 'until', ko: '종료' },
  done: { en: 'done', ko: '완료' },
  due: { en: 'due', ko: '기한' },
  because: { en: 'reason', ko: '이유' },
  line: { en: 'line', ko: '줄' },
  opinion: { en: 'opinion', ko: '의견' },
  proposal: { en: 'proposal', ko: '제안' },
  decision: { en: 'decision', ko: '결정' },
  action: { en: 'action', ko: '할 일' },
  question: { en: 'question', ko: '질문' },
  symptom: { en: 'Symptom', ko: '증상' },
  cause: { en: 'Cause', ko: '원인' },
  steps: { en: 'Steps', ko: '단계' },
  check: { en: 'Check', ko: '확인' },
  rollback: { en: 'Rollback', ko: '되돌리기' },
  source: { en: 'Source', ko: '출처' },
  otherVersions: { en: 'How earlier versions differ', ko: '이전 버전과의 차이' },
  onlyThere: { en: 'only there', ko: '그 버전에만 있음' },
  notThere: { en: 'not there', ko: '그 버전에는 없음' },
  sameSteps: { en: 'the same steps', ko: '단계가 같음' },
  index: { en: 'Index', ko: '색인' },
  log: { en: 'Log', ko: '기록' },
  home: { en: 'Home', ko: '홈' },
  maps: { en: 'Maps', ko: '지도' },
  L1: { en: 'L1 Working', ko: 'L1 작업' },
  L2: { en: 'L2 Episodic', ko: 'L2 일화' },
  L3: { en: 'L3 Semantic', ko: 'L3 의미' },
  L4: { en: 'L4 Procedural', ko: 'L4 절차' },
  topicMaps: { en: 'Topic maps', ko: '주제 지도' },
  parent: { en: 'Parent', ko: '상위' },
  notes: { en: 'Notes', ko: '노트' },
  unsorted: { en: 'Unsorted', ko: '미분류' },
} as const satisfies Record<string, Record<Language, string>>;

export type Word = keyof typeof WORDS;

/** Whether a heading is this word in either language, alone or before a gloss such as "주장 (claims)". */
export function isHeading(heading: string, word: Word): boolean {
  const bare = heading.replace(/\s*\(.*\)$/, '').toLowerCase();
  return LANGUAGES.some((language) => WORDS[word][language].toLowerCase() === bare);
}
