import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { parseBlocks } from '../../markdown/blocks.js';
import type { Extraction } from '../../memory/extraction.js';
import { unsupportedNumbers } from '../../memory/numbers.js';
import { SourceText } from '../../memory/quotes.js';
import { type BuiltinSource, extractBuiltin } from './extract.js';

function extract(body: string, more: Partial<BuiltinSource> = {}): Extraction {
  return extractBuiltin({ title: 't123', aliases: [], body, knownTopic: () => undefined, ...more });
}

function claims(body: string, more: Partial<BuiltinSource> = {}): string[] {
  return extract(body, more).claims.map(({ text }) => text);
}

function names(body: string, more: Partial<BuiltinSource> = {}): string[] {
  return extract(body, more).topics.map(({ name }) => name);
}

function pages(body: string, more: Partial<BuiltinSource> = {}): string[] {
  return extract(body, more).topics.flatMap(({ name, definition }) => (definition ? name : []));
}

/** Paragraphs of five sentences that differ in worth. */
function longSource(sentences: number): string {
  const endings = ['holds spare parts', 'opened after the flood', 'is painted green', 'costs $40 a day to heat'];
  const sentence = (at: number): string => `Shed ${at} ${endings[(at * at + (at >> 2)) % endings.length]}.`;
  return Array.from({ length: sentences }, (_, at) => sentence(at) + (at % 5 === 4 ? '\n\n' : ' ')).join('');
}

const MINUTES = `Date: May 2, 2026
Attendees: platform team, payments team

## Agenda
1. Review the latency budget
2. Check the migration status

## Discussion
* The checkout API depends on Postgres.
* The payments team proposed a _second_ replica.

## Decisions
* Keep Redis

## Actions
* [ ] Platform team to write the migration plan by 2026-05-09

Owner | Action | Due
--|--|--
Payments team | Rotate keys | 1 June 2026

## Open questions
* Who owns the price cache?
`;

describe('claims', () => {
  test('a one-line note is a claim about its subject', () => {
    const text = "The checkout API's latency budget is 300 ms at p95.";
    expect(extract(text)).toMatchObject({
      summary: text,
      topics: [{ name: 'Checkout API', type: 'entity', definition: text }],
      claims: [{ text, kind: 'fact', topics: ['Checkout API'], quotes: [text] }],
    });
    expect(pages('결제 API의 지연 예산은 300ms이다.')).toEqual(['결제 API']);
  });

  test('lines and bullets need no full stop, and wrapped lines stay one sentence', () => {
    const lines = ['Staging runs on port 5433', 'backups run nightly at 02:00', '캐시 적중률은 현재 72%임'];
    expect(claims(lines.join('\n'))).toEqual(lines);
    expect(claims(lines.map((line) => `- ${line}`).join('\n'))).toEqual(lines);
    expect(claims('Orders are stored in\nPostgres for a year.')).toEqual(['Orders are stored in Postgres for a year.']);
  });

  test('connectives and citation marks are dropped', () => {
    expect(claims('However, bacteria also cause it.[2][4]\n\n하지만 세균도 장염을 일으킨다.[7]')).toEqual([
      'Bacteria also cause it.',
      '세균도 장염을 일으킨다.',
    ]);
  });

  test('a sentence that points back stays with the one before it, or is left out', () => {
    expect(
      claims('The budget is 200 ms. It was 450 ms before.\n\nThis was hard to reach.\n\n그는 크게 반대했다.'),
    ).toEqual(['The budget is 200 ms. It was 450 ms before.']);
  });

  test('what surrounds a clipped article is no claim', () => {
    const body = [
      '[Home](/) [All our articles](/blog) [About the company](/about)',
      'We use cookies to improve your visit. Some are needed to run the site.',
      '이 사이트는 쿠키를 사용합니다. 계속 이용하시면 동의한 것입니다.',
      '댓글을 작성하려면 로그인이 필요합니다.',
      '![](a.png)\n*An index with three layers of nodes*',
      "A graph index finds near neighbours quickly. Let's dive in!",
      '```\nThe code is not a sentence.\n```',
      'Subscribe to our newsletter today. We never send spam.',
      '## References\n- A survey of graph indexes was printed in 2020.',
    ];
    expect(claims(body.join('\n\n'))).toEqual(['A graph index finds near neighbours quickly.']);
  });

  test('a source that states nothing has no claims', () => {
    for (const body of ['', '# Title', '```\ncode\n```'])
      expect(extract(body)).toMatchObject({ claims: [], topics: [] });
  });
});

describe('a long source', () => {
  test('gives claims from every part, growing slower than its length', () => {
    const picked = claims(longSource(2000));
    expect(picked.length).toBeLessThan(claims(longSource(200)).length * 4);
    expect(new Set(picked.map((text) => Math.floor(Number(/\d+/.exec(text)) / 200))).size).toBe(10);
  });

  test('keeps nearly all its picks when a sentence is added', () => {
    const before = claims(longSource(300));
    const after = claims(longSource(300).replace('Shed 100 ', 'The yard costs $9 a day to light. Shed 100 '));
    expect(before.filter((text) => !after.includes(text)).length).toBeLessThanOrEqual(2);
  });

  test('gives up a sentence that matches the focus', () => {
    const body = longSource(300).replace('Shed 101 ', 'Swallows nest up there. Shed 101 ');
    expect(claims(body)).not.toContain('Swallows nest up there.');
    expect(claims(body, { focus: 'swallow' })).toContain('Swallows nest up there.');
  });
});

describe('topics', () => {
  test.each([
    ['Major League Baseball (MLB) is a sports organization.', 'Major League Baseball', 'entity', ['MLB']],
    ['A vector database is a store for embeddings.', 'Vector database', 'concept', []],
    ['검색 증강 생성(RAG)은 검색 결과를 모델에 주는 기법이다.', '검색 증강 생성', 'concept', ['RAG']],
    ['Go is a compiled language.', 'Go', 'entity', []],
    ['Error budget: the share of requests that may fail.', 'Error budget', 'concept', []],
    ['원산시(元山市)는 동해안에 있는 도시이다.', '원산시', 'entity', []],
    ['光合成は、光を使う化学反応である。', '光合成', 'concept', []],
    ['Фотосинтез — процесс в листьях растений.', 'Фотосинтез', 'concept', []],
  ])('"%s" defines its subject', (definition, name, type, aliases) => {
    expect(extract(definition).topics).toEqual([{ name, type, aliases, definition }]);
  });

  test('a title gives a page without a defining sentence, and every claim is about it', () => {
    const { topics, claims } = extract('Most bottles are sold in autumn. Dry cider keeps for 2 years.', {
      title: 'Cider (drink) - Encyclopedia',
      aliases: ['Cyder'],
    });
    expect(topics[0]).toMatchObject({ name: 'Cider', aliases: ['Cyder'], definition: 'Dry cider keeps for 2 years.' });
    expect(claims.map((claim) => claim.topics[0])).toEqual(['Cider', 'Cider']);
  });

  test.each([
    't123',
    'notes',
    '2026-05-02',
    'rec-AB2004a',
    'Q1 planning meeting',
    'Untitled 3',
    '주간 회의록',
    'Buy wisely',
  ])('the title "%s" is no topic', (title) => {
    expect(
      names('## Introduction\nHowever, we waited for a week.\n\n## 개요\n우리는 오래 기다렸다.', { title }),
    ).toEqual([]);
  });

  test('plurals, articles, particles and surnames make no second topic', () => {
    expect(names('A price cache is a store of prices. Price caches expire. The price cache is small.')).toEqual([
      'Price cache',
    ]);
    expect(names('고양이는 작은 동물이다. 사람은 고양이를 기른다. 고양이가 쥐를 잡는다.')).toEqual(['고양이']);
    expect(names('Marie Curie was a physicist. The prize went to Curie in 1903.')).toEqual(['Marie Curie']);
  });

  test('a link or an abbreviation names a topic without defining it', () => {
    const body = 'We tried [[graph-index]] with retrieval-augmented generation (RAG).';
    expect(extract(body).topics).toMatchObject([
      { name: 'Graph index', definition: '' },
      { name: 'Retrieval-augmented generation', aliases: ['RAG'], definition: '' },
    ]);
  });

  test('known topics are found under their aliases and particles, but not in everyday words', () => {
    const known = new Map([
      ['pg', 'Postgres'],
      ['notion', 'Notion'],
      ['제주도', '제주도'],
    ]);
    const knownTopic: BuiltinSource['knownTopic'] = (phrase) => {
      const name = known.get(phrase.toLowerCase());
      return name ? { name, type: 'entity' } : undefined;
    };
    expect(names('We had a notion to move to PG.\n\n우리는 제주도에서 만났다.', { knownTopic })).toEqual([
      'Postgres',
      '제주도',
    ]);
  });
});

describe('meetings', () => {
  test('minutes give their date, and each claim its kind, holder and due date', () => {
    expect(extract(MINUTES)).toMatchObject({
      published: '2026-05-02',
      source_kind: 'verbal',
      procedures: [],
      claims: [
        { kind: 'fact' },
        { kind: 'proposal', holder: 'The payments team' },
        { kind: 'decision', text: 'Keep Redis' },
        { kind: 'action', holder: 'Platform team', due: '2026-05-09' },
        { kind: 'action', text: 'Rotate keys', holder: 'Payments team', due: '2026-06-01' },
        { kind: 'question' },
      ],
    });
  });

  test('Korean minutes do the same', () => {
    const body = `일시: 2026년 5월 2일\n\n## 결정사항\n- 가격 캐시는 Redis로 이전 [03:15]\n\n## 액션아이템\n- 플랫폼팀: 5월 12일까지 대시보드 수정\n\n## 미결 · 보류\n- 해외 결제 지원 여부`;
    expect(extract(body)).toMatchObject({
      published: '2026-05-02',
      source_kind: 'verbal',
      claims: [
        { kind: 'decision', text: '가격 캐시는 Redis로 이전' },
        { kind: 'action', holder: '플랫폼팀', due: '5월 12일' },
        { kind: 'question' },
      ],
    });
  });

  test('a transcript loses its noise and small talk, and its speakers are holders and not topics', () => {
    const body = `Project Manager: Hello everybody , good morning .
Marketing: Yeah . {vocalsound}
Project Manager: Okay , um the the selling price is {disfmarker} 25 euros .
Marketing: I think Project Manager picked rubber buttons too early .`;
    const { claims, topics, source_kind } = extract(body);
    expect(source_kind).toBe('verbal');
    expect(claims).toMatchObject([
      { text: 'The selling price is 25 euros.', holder: 'Project Manager' },
      { kind: 'opinion', holder: 'Marketing' },
    ]);
    expect(topics.map(({ name }) => name)).not.toContain('Project Manager');
  });

  test('an article is not verbal, and neither a date in its story nor an impossible one dates it', () => {
    const result = extract('Date: 2026-02-30\n\nPublished 2 May 1920, the truce was agreed by the council.', {
      title: '국회의 역사',
    });
    expect([result.published, result.source_kind, result.claims[0]?.kind]).toEqual([undefined, undefined, 'fact']);
  });
});

test('numbered instructions are a procedure with their commands, and a ranking is not', () => {
  const body =
    '## Rotate a key\n1. Make a new key:\n   ```sh\n   keygen --bits 4096\n   ```\n2. Run `deploy`.\n\n## Largest\n1. Asia\n2. Africa';
  expect(extract(body).procedures).toMatchObject([
    { title: 'Rotate a key', steps: ['Make a new key: `keygen --bits 4096`', 'Run `deploy`.'] },
  ]);
});

test.each([
  ['The checkout API depends on Postgres.', [{ from: 'Checkout API', type: 'depends_on', to: 'Postgres' }]],
  ['MySQL was replaced by Postgres.', [{ from: 'Postgres', type: 'supersedes', to: 'MySQL' }]],
  ['결제 API는 Redis를 사용한다.', [{ from: '결제 API', type: 'uses', to: 'Redis' }]],
  ['The checkout API never uses Redis.', []],
  ['결제 API는 Redis를 사용하지 않는다.', []],
])('"%s" states the relations %j', (sentence, relations) => {
  expect(extract(sentence).relations).toMatchObject(relations);
});

test('Prettier, CRLF and a BOM change nothing', async () => {
  const body = `${MINUTES}\nNotes\n=====\n\n${longSource(60)}`;
  expect(extract(await format(body, { parser: 'markdown' }))).toEqual(extract(body));
  expect(extract(`\uFEFF${body.replaceAll('\n', '\r\n')}`)).toEqual(extract(body));
});

test('whatever the text, quotes are in it, numbers are in their quotes and topics are listed', () => {
  const piece = fc.constantFrom(
    ...[
      'Redis is a cache. ',
      'It costs 40 euros.[3] ',
      'However, ',
      '**Price Cache** ',
      '[[Postgres|the store]] ',
      'uses ',
    ],
    ...[
      '결제 API는 ',
      '300ms이다. ',
      'Host: um ',
      '[03:15] ',
      '\n',
      '\n\n',
      '\n- [ ] ',
      '\n## Decisions\n',
      '\n1. Run ',
      '\n| ',
    ],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const body = pieces.join('');
      const { claims, topics } = extract(body);
      const source = new SourceText(body, parseBlocks(body));
      const listed = topics.map(({ name }) => name);
      expect(new Set(listed).size).toBe(listed.length);
      for (const { text, quotes, topics: about } of claims) {
        expect(source.find(quotes.join())).toBeDefined();
        expect(unsupportedNumbers(text, quotes.join())).toEqual([]);
        expect(listed).toEqual(expect.arrayContaining(about));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('takes neither a claim twice nor a topic from the title of minutes whose summary repeats an item', () => {
  const said = '가격 캐시는 한 시간 동안 유지하기로 결정했습니다.';
  const body = `## 한 줄 요약\n\n${said}\n\n## 결정사항\n\n- 개발자: ${said}\n\n## 액션아이템\n\n- [ ] 배포 계획을 보낸다.`;
  expect(claims(body, { title: '통화' })).toEqual([`개발자: ${said}`, '배포 계획을 보낸다.']);
  expect(names(body, { title: '통화' })).not.toContain('통화');
});

test('a name in quotation marks does not keep the closing one before its particle', () => {
  const body = '한국표준질병사인분류(이하 ‘KCD’라 함)는 통계청이 고시한다. 코로나19는 ‘KCD’에서 U코드로 분류된다.';
  expect(names(body)).toContain('KCD');
  expect(names(body).join()).not.toContain('’');
});
