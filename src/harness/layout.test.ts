import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

test.each([
  ['en', ['Releases take two hours today.', 'Releases go out on Tuesdays only.', '[ ] Send the rollout plan']],
  ['ko', ['배포에는 두 시간이 걸린다.', '배포는 화요일 오전에만 한다.', '[ ] 배포 문서 정리']],
] as const)('notes typed into the %s meeting template give decisions and actions', async (lang, items) => {
  const vault = await makeVault({}, { lang });
  const [head, agenda, ...sections] = vault.read('templates/meeting.md').split(/^(?=## )/m);
  const filled = sections.map((section, at) => `${section.split('\n')[0]}\n\n- ${items[at]}\n\n`);
  vault.write({ 'raw/meetings/sync.md': [head, agenda, ...filled].join('') });
  await vault.wiki.ingest();
  const { claims } = await vault.wiki.claims();
  expect(claims.map(({ kind }) => kind)).toEqual(['fact', 'decision', 'action']);
});
