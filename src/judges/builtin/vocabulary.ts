function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words that neither start nor end a name, and that say nothing of what a sentence is about. */
export const FUNCTION_WORDS = wordSet(`
  a about above according across actually additionally after again against all almost along already also although always
  am among an and another any anyone anything are around as at back based be because been before behind being below
  besides between beyond both but by can cannot could currently despite did do does doing don done down due during each
  eg either else especially etc even eventually ever every everybody everyone everything except few finally following
  for from further furthermore generally get given go going gonna got had has have having he hello hence her here hers
  herself hi him himself his how however i ie if in including indeed inside instead into is it its itself just kind
  know later least less let like lot many may maybe me mean meanwhile might more moreover most much must my neither never
  nevertheless no nobody none nor not nothing now of off often oh ok okay on once one only onto or other others
  otherwise our out outside over overall own per perhaps please pretty probably quite rather really right same see several
  shall she should since so some somebody someone something sometimes soon sort still stuff such sure than thank thanks that
  the their them themselves then there therefore these they thing things think this those though through throughout thus
  to today together tomorrow too toward towards two three four five six seven eight nine ten under unless unlike until up
  upon us using usually versus very via vs wanna was basically obviously anyway we well were what whatever when whenever where whereas whether which
  while who whom whose why will with within without would yeah yep yes yesterday yet you your
  그 그것 그곳 그녀 그들 그때 이 이것 이곳 이들 이때 저 저것 저희 우리 나 내 제 너 여기 거기 이런 그런 저런 이러한 그러한 이렇게 그렇게
  그러나 하지만 그리고 그래서 그런데 그러면 그럼 따라서 또한 또 또는 혹은 및 즉 한편 다만 특히 결국 게다가 반면 물론 먼저 우선 일단 바로
  이후 이전 당시 현재 지금 오늘 내일 어제 올해 작년 내년 이번 지난 다음 최근 처음 모두 모든 각 각각 여러 많은 다른 같은 어떤 몇 한 두 세 첫
  것 수 등 때 중 후 전 뒤 간 위 데 바 더 잘 못 안 좀 약 총 가장 매우 너무 정말 진짜 아주 다시 함께 거의 주로 보통 이미 아직 계속 현 본 해당
  때문 위해 위한 대해 대한 통해 통한 따라 따른 의해 의한 관한 인해 동안 경우 대부분 일부 자신 서로 하나 정도 이상 이하 사이 가운데 네 예
  и в во не на с со по к у о об из за от до для это этот эта он она оно они мы я но а как что также однако при после
`);

/** Nouns that are too general to look up on their own, and the names of a document's parts. */
export const GENERAL_WORDS = wordSet(`
  abstract action advantage agenda aim analysis answer appendix approach architecture area article attendee author
  background benefit best biography body career case cause challenge change chapter city comment company comparison
  conclusion con content context country data date day deadline decision default definition description design detail
  difference discussion due early end error event example fact faq feature figure file first fix form future game general goal
  good group guide history home idea image impact implementation important inbox index information input insight
  installation intro introduction issue item key last legacy level life limitation line link list main man method
  misc model month motivation name new next note number old open option order origin outcome output overview owner page
  part participant pattern people person place plan point practice principle pro problem process product project purpose
  question readme reason recommendation reference related requirement research resource result risk role rule scope
  second section series setup situation solution source state status step story structure summary system table takeaway
  task team term test text thesis third thought time tip title tldr todo tool topic total type untitled update usage use user
  value version warning way week word work world year north south east west central top school university u.s professor chairman department chief society census family great king queen president director lord phase stage paper glossary
  개요 서론 본론 결론 요약 배경 목적 목표 역사 특징 종류 정의 내용 소개 설명 참고 참조 각주 출처 기타 목차 목록 생애 평가 구성 구조 원인 결과
  방법 문제 문제점 이유 의미 이름 명칭 용어 사람 사람들 시간 기간 시기 시작 사용 이용 관련 관계 부분 전체 기본 일반 중요 필요 가능 상황 상태 과정
  안건 논의 결정 결정사항 액션 액션아이템 담당 담당자 기한 일시 날짜 장소 참석 참석자 메모 노트 제목 무제 할일 질문 의견 제안 확인 주의 예시 단계
  지역 국가 나라 세계 도시 정부 회사 팀 사용자 기능 작업 일정 계획 생각 얘기 이야기 사실 대상 기준 형태 방식 역할 영향 차이 장점 단점 현황 자료
  최근 추후 향후 여부 고대 중세 근대 현대 별명 본명 아버지 어머니 아들 마지막 대부분 나머지 오늘날 시스템 서비스 프로그램 프로젝트 데이터 최초 최대 최고 초기 중심 인구 면적 수도 작품 활동
`);

export const CALENDAR_WORDS = wordSet(`
  january february march april may june july august september october november december jan feb mar apr jun jul aug sep
  sept oct nov dec monday tuesday wednesday thursday friday saturday sunday am pm bc ad bce ce utc q1 q2 q3 q4 h1 h2
  월요일 화요일 수요일 목요일 금요일 토요일 일요일 오전 오후 기원전 상반기 하반기
`);

/** Verbs that end the subject of an English sentence, beside those in -ed. */
export const VERBS = wordSet(`
  is are was were has have had can cannot could will would shall should may might must does do did isn aren wasn doesn
  accepts adds allows appears applies became become becomes began begins belongs brings built calls came causes comes
  consists contains costs covers creates defines depends describes drops enables ends exists expires fails falls fell
  follows gave gets gives goes got grew grows handles held helps holds include includes involves keeps led lets lies lives
  lost made makes means measures moves needs occur occurs offers owns produces provides ran reads receives reduces refer
  refers relies remain remains replaces represents requires retries returns rose runs said says sends serves shows
  stands starts stays stores supersedes supports takes talks took turns uses went won works writes wrote
`);

/** Lower-case words that may stand inside a proper name. */
export const NAME_JOINERS = wordSet('of de da del van von der la le bin');

/** Adjectives and peoples that are capitalised without naming a thing to look up. */
export const NATIONALITY =
  /^(?:(?:Americ|Europe|Germ|Rom|Kore|Afric|Mexic|Ottom)an|(?:Ital|Russ|Ind|As|Canad|Austral|Egypt|Pers|Christ|Austr|Brazil)ian|(?:Engl|Brit|Span|Ir|Scott|Jew|Turk|Pol|Swed|Dan)ish|(?:Chin|Japan|Portugu)ese|French|Dutch|Greek|Hebrew|Latin|Arab(?:ic)?|Soviet|Allied|(?:North|South|East|West)(?:ern)?)s?$/;

/** Verbs that open an instruction. */
export const IMPERATIVES = wordSet(`
  add adopt apply ask avoid boil build buy change check choose click clone close configure confirm connect copy create
  delete deploy disable download drain drop edit enable enter export find fix generate go heat install keep log make merge
  migrate mix move need open pour press promote pull push put read remember remove replace reply restart restore revoke roll
  rotate run save scale select send set ship sign speak start stop switch tag take talk test try turn type update upgrade
  upload use verify wait watch write
`);

/** A Korean word that is a verb or an adverb, or that ends in a particle, as no noun does. */
export const NOT_A_NOUN =
  /(?:[하되]고|[하되이]며|[하되]면|하여|되어|하게|하기|하지|[했였었았겠됐][가-힣]*|[한된는니이하있없]다|에서|에게|으로|부터|까지|적인|..[한된할될던며적]|[를는은을에]|[어아해세]요)$/;
