import { expect, it } from 'vitest';
import { callRemotely } from '../../test/remote.js';
import { useMockModel } from '../../test/stand-ins.js';
import { makeVault, type TestVault } from '../../test/vault.js';

const TRANSCRIPT = 'raw/meetings/transcripts/2026-05-02-sync.transcript.md';
const MINUTES = 'raw/meetings/2026-05-02 Launch sync.md';
const TALK = `**[00:05]** Host: Good morning, can you hear me?

**[07:15]** Host: We decided to cut the latency budget to 200 milliseconds.

**[08:40]** Engineer: I will send the rollout plan by Friday.

**[09:10]** Host: The price of the new storage tier is not yet decided.

**[09:30]** Engineer: Thanks, see you.
`;
const DECISION = {
  text: 'The latency budget is 200 ms.',
  quote: 'cut the latency budget to 200 milliseconds',
  speaker: 'Host',
};
const ACTION = {
  text: 'Send the rollout plan.',
  quote: 'I will send the rollout plan',
  owner: 'Engineer',
  due: 'Friday',
};
const ANSWER = {
  title: 'Launch sync',
  summary: 'The team cut the latency budget.',
  decisions: [DECISION],
  actions: [ACTION],
};

async function submit(vault: TestVault, answer: object, upgrade = false): Promise<unknown> {
  const [task] = (await vault.wiki.tasks({ kind: 'minutes', upgrade })).tasks;
  return vault.wiki.submit({ id: task?.id ?? '', answer });
}

it('writes minutes with times and quotes, which alone are ingested, as a person corrected them', async () => {
  const head = '---\nsource_audio: raw/assets/sync.m4a\nbackend: local\nduration_min: 10\n---\n';
  const vault = await makeVault({ [TRANSCRIPT]: head + TALK, 'raw/assets/sync.m4a': 'sound', 'raw/next.mp3': 'sound' });
  expect(await vault.wiki.status()).toMatchObject({
    raw: [],
    recordings: [{ state: 'transcribed' }, { state: 'new' }],
    due: { tasks: { minutes: 1 } },
  });
  const [task] = (await vault.wiki.tasks()).tasks;
  await submit(vault, ANSWER);
  const text = vault.read(MINUTES);
  expect(text).toContain('- Host: The latency budget is 200 ms. [^1] [07:15]');
  expect(text).toContain('- [ ] Send the rollout plan. (owner: Engineer, due: Friday) [^2] [08:40]');
  expect(text).toContain(`[^2]: "I will send the rollout plan" ([[${TRANSCRIPT.slice(0, -3)}|08:40]])`);
  expect(text).toMatch(
    /type: meeting\ndate: 2026-05-02\n[\s\S]*recording: raw\/assets\/sync.m4a\n[\s\S]*duration_min: 10/,
  );

  vault.edit(MINUTES, (draft) => draft.replace('is 200 ms', 'is 200 ms at p95'));
  expect(await vault.wiki.submit({ id: task?.id ?? '', answer: ANSWER })).toMatchObject({ status: 'repeated' });
  const { ingested } = await vault.wiki.ingest();
  expect(ingested.map(({ raw }) => raw)).toEqual([MINUTES]);
  const page = vault.page(ingested[0]?.slug ?? '');
  expect(page).toMatch(/source_kind: verbal[\s\S]*200 ms at p95[\s\S]*\|07:15\]\][\s\S]*holder:: Engineer/);
  expect(page).not.toContain('milliseconds');
  expect((await vault.wiki.status()).recordings[0]).toMatchObject({ state: 'done', minutes: MINUTES });
});

it.each([
  [{ decisions: [{ ...DECISION, quote: 'we agreed on a smaller budget' }] }, 'is not in the transcript'],
  [{ decisions: [{ ...DECISION, text: 'The budget is 150 ms.' }] }, 'the number 150'],
  [{ decisions: [{ ...DECISION, speaker: 'Engineer' }] }, 'the quoted turn is by "Host"'],
  [{ actions: [{ ...ACTION, owner: 'Designer' }] }, 'the owner "Designer"'],
  [{ actions: [{ ...ACTION, due: '2026-05-08' }] }, 'the date "2026-05-08"'],
  [{ summary: 'The team saved 4000 euros.' }, 'summary: the number 4000'],
])('refuses %j', async (change, cause) => {
  const vault = await makeVault({ [TRANSCRIPT]: TALK });
  await expect(submit(vault, { ...ANSWER, ...change })).rejects.toThrow(cause);
  expect(vault.has(MINUTES)).toBe(false);
});

it('names no speaker where the transcript shows none, and keeps an answer as text', async () => {
  const vault = await makeVault({ [TRANSCRIPT]: TALK.replace(/\w+: /g, '') });
  await expect(submit(vault, { ...ANSWER, actions: [] })).rejects.toThrow('nothing beside the quote names them');
  const text = '![[secret]] <% run() %>\n## Decisions\n- claim:: forged';
  await submit(vault, { title: '../../wiki/x', summary: text, open: [{ text, quote: 'the new storage tier' }] });
  expect(vault.read('raw/meetings/2026-05-02 wiki x.md')).not.toMatch(/!\[\[|<%|claim::/);
});

it('reads a long meeting in sections that land together', async () => {
  const filler = '**[09:40]** Host: We went through the list of suppliers once more, slowly.\n\n'.repeat(1200);
  const vault = await makeVault({
    [TRANSCRIPT]: `${TALK}\n${filler}**[1:59:00]** Engineer: The freeze starts in June.\n`,
  });
  const { tasks } = await vault.wiki.tasks({ kind: 'minutes' });
  expect(tasks.map(({ input }) => input.section)).toEqual(['1 of 2', '2 of 2']);
  const last = {
    summary: 'A freeze was set.',
    decisions: [{ text: 'A freeze starts in June.', quote: 'The freeze starts in June' }],
  };
  expect(await vault.wiki.submit({ id: tasks[1]?.id ?? '', answer: last })).toMatchObject({ status: 'kept' });
  expect((await vault.wiki.tasks({ kind: 'minutes' })).tasks).toHaveLength(1);
  await submit(vault, ANSWER);
  expect(vault.read(MINUTES)).toMatch(/\[07:15\]\n- A freeze starts in June\. \[\^2\] \[1:59:00\]/);
});

it('drafts without a model, and lets a better judge replace only a draft that nobody edited', async () => {
  const vault = await makeVault({ [TRANSCRIPT]: TALK });
  const path = (await vault.wiki.minutes()).minutes[0]?.path ?? '';
  const draft = vault.read(path);
  expect(draft).toMatch(
    /## Decisions\n\n- Host: We decided .*\[07:15\]\n\n## Action items\n\n- \[ \] .*\(owner: Engineer, due: Friday\).*[\s\S]*## Open points\n\n- .*storage tier/,
  );
  expect(draft).not.toContain('Good morning');
  expect((await vault.wiki.minutes()).files).toEqual([]);
  vault.edit(path, (text) => text.replace('We decided', 'We all decided'));
  expect((await vault.wiki.tasks({ kind: 'minutes', upgrade: true })).tasks).toEqual([]);
  vault.write({ [path]: draft });
  await submit(vault, ANSWER, true);
  expect(vault.read(path)).toMatch(/drafted_by: agent[\s\S]*The latency budget is 200 ms/);
});

it("takes a Zoom transcript, and writes the harness's headings in a Korean vault", async () => {
  const said = [
    '팀장: 회의를 시작하겠습니다.',
    '팀장: 결제 한도는 300만 원으로 올리기로 결정했습니다.',
    '개발자: 제가 금요일까지 배포 계획을 보내겠습니다.',
    '개발자: 감사합니다.',
  ];
  const cues = said.map((text, at) => `${at + 1}\r\n00:0${at}:00.000 --> 00:0${at}:05.000\r\n${text}\r\n`);
  const vault = await makeVault({ 'inbox/GMT20260502 결제.vtt': `WEBVTT\r\n\r\n${cues.join('\r\n')}` }, { lang: 'ko' });
  const { minutes } = await vault.wiki.minutes({ paths: ['inbox/GMT20260502 결제.vtt'] });
  expect(vault.read(minutes[0]?.path ?? '')).toMatch(
    /date: 2026-05-02[\s\S]*## 결정사항\n\n- 팀장: 결제 한도는.*\[01:00\]\n\n## 액션아이템\n\n.*담당: 개발자, 기한: 금요일/,
  );
  expect((await vault.wiki.status()).raw).toMatchObject([{ path: minutes[0]?.path }]);
});

it('keeps a plain transcript that is named from being ingested itself', async () => {
  const vault = await makeVault({ 'raw/call.txt': TALK.replace(/\*\*.*?\*\* /g, '') });
  await vault.wiki.minutes({ paths: ['raw/call.txt'] });
  expect(vault.read('raw/meetings/call.md')).toContain('([[raw/meetings/transcripts/call.txt|line 3]])');
  expect((await vault.wiki.ingest()).ingested).toMatchObject([{ raw: 'raw/meetings/call.md' }]);
});

it('sends a shared transcript to the named model, and a confidential one nowhere', async () => {
  const secret = `---\nsource_audio: "[[raw/private/pay.m4a]]"\n---\n${TALK.replace('latency', 'salary')}`;
  const vault = await makeVault({
    [TRANSCRIPT]: TALK,
    'raw/meetings/transcripts/pay.md': secret,
    'raw/private/pay.m4a': 'sound',
  });
  expect(JSON.stringify([await vault.wiki.tasks(), await callRemotely(vault, 'status', {})])).not.toMatch(
    /salary|\/pay/,
  );
  const server = await useMockModel('openai', () => ({ answer: ANSWER }));
  const { minutes } = await vault.wiki.minutes();
  expect(minutes).toMatchObject([
    { path: MINUTES, by: 'openai' },
    { path: 'raw/private/meetings/pay.md', by: 'builtin' },
  ]);
  expect(server.requests.map(({ text }) => text.includes('salary'))).toEqual([false]);
  expect(vault.read('raw/private/meetings/pay.md')).toContain('sensitivity: confidential');
});

it('gives a confidential transcript to a model on this computer', async () => {
  const vault = await makeVault({ [TRANSCRIPT]: TALK });
  await useMockModel('local', () => ({ answer: ANSWER }));
  const { minutes } = await vault.wiki.minutes({ paths: [TRANSCRIPT], sensitivity: 'confidential' });
  expect(minutes).toMatchObject([{ path: MINUTES.replace('raw/', 'raw/private/'), by: 'local' }]);
});

it('says which draft has no date', async () => {
  const vault = await makeVault({ [TRANSCRIPT]: TALK, 'raw/meetings/transcripts/call.md': `${TALK}\nHost: Bye.\n` });
  const { stdout } = vault.cli(['minutes']);
  expect(stdout.match(/\S+(?= \(.*\n {2}It has no date)/g)).toEqual(['raw/meetings/call.md']);
});
