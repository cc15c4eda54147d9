import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';
import { deadlineDay } from './deadlines.js';

const MONDAY = '2026-12-28';

test.each([
  ['Friday', MONDAY, '2027-01-01'],
  ['금요일까지', MONDAY, '2027-01-01'],
  ['Sunday', MONDAY, '2027-01-03'],
  ['by tomorrow', MONDAY, '2026-12-29'],
  ['내일', MONDAY, '2026-12-29'],
  ['Dec 30', MONDAY, '2026-12-30'],
  ['5th of January', MONDAY, '2027-01-05'],
  ['1월 5일', MONDAY, '2027-01-05'],
  ['12월 20일', MONDAY, '2026-12-20'],
  ['Dec 20', '2027-01-04', '2026-12-20'],
  ['May 2, 2026', undefined, '2026-05-02'],
  ['Monday', MONDAY, undefined],
  ['next Friday', MONDAY, undefined],
  ['다음 주 금요일', MONDAY, undefined],
  ['3/4', MONDAY, undefined],
  ['sprint 12', MONDAY, undefined],
  ['Feb 30', MONDAY, undefined],
  ['Friday', '2026-12', undefined],
  ['Friday', undefined, undefined],
])('the deadline "%s", said on %s, is %s', (written, saidOn, day) => {
  expect(deadlineDay(written, saidOn)).toBe(day);
});

test.each([
  ['Send the plan by Friday, January 15', '2027-01-15'],
  ['Send the plan by Friday 5 pm', '2027-01-01'],
  ['Send the plan by Friday next week', 'Friday next week'],
  ['Send the plan by Friday the 15th', 'Friday the 15th'],
  ['1월 15일 금요일까지 계획 보내기', '2027-01-15'],
  ['1월 15일(금)까지 계획 보내기', '2027-01-15'],
  ['차주 금요일까지 계획 보내기', '차주 금요일'],
  ['내년 12월 20일까지 계획 보내기', '내년 12월 20일'],
])('"%s" is due %s, by all the words that fix its day', async (action, due) => {
  const vault = await makeVault({ [`raw/meetings/${MONDAY} Sync.md`]: `- [ ] ${action}\n` }, { today: MONDAY });
  await vault.wiki.ingest();
  expect((await vault.wiki.claims({ open: true })).claims).toMatchObject([{ due }]);
});

test('an action of a meeting or a note falls overdue without a year in its words', async () => {
  const vault = await makeVault(
    {
      'raw/meetings/2026-12-21 Sync.md': '- [ ] Send the rollout plan by Friday\n- [ ] Renew the domain by Jan 20\n',
      'wiki/L1-working/2026-12-28.md': '- [ ] 금요일까지 롤백 연습\n',
    },
    { today: '2027-01-04' },
  );
  await vault.wiki.ingest();
  await vault.wiki.session({ action: 'close' });
  const { claims } = await vault.wiki.claims({ open: true });
  expect(claims.map(({ due }) => due).sort()).toEqual(['2026-12-25', '2027-01-01', '2027-01-20']);
  const { text } = await vault.wiki.weekly();
  expect(text.match(/(?<=Overdue: )\S+/g)).toEqual(['Send', '금요일까지']);
});
