import fc from 'fast-check';
import { expect, it } from 'vitest';
import { convertOne } from '../../test/samples.js';
import { clock } from './timed-text.js';

async function markdownOf(texts: string[]): Promise<string> {
  const cues = texts.map((text, at) => `${at + 1}\n${clock(at)}.000 --> ${clock(at + 1)}.000\n${text}`);
  return (await convertOne('a.vtt', `WEBVTT\n\nNOTE a remark\n\n${cues.join('\n\n')}`)).markdown;
}

it('starts a paragraph after a pause, with hours only past the first', async () => {
  const srt =
    '\ufeff1\r\n00:07:15,500 --> 00:07:17,000\r\n<i>Tea</i> &amp; 3 < 4\r\n2\r\n01:07:15,000 --> 01:07:16,000\r\n42\r\n';
  expect(await convertOne('a.srt', srt)).toMatchObject({
    markdown: '**[07:15]** Tea & 3 < 4\n\n**[1:07:15]** 42\n',
    transcript: false,
  });
});

it('names the speakers of Teams and Zoom', async () => {
  const expected = '**[00:00]** Chair: We start. Now.\n\n**[00:02]** 서기: 네.\n';
  expect(await markdownOf(['<v Chair>We\nstart.</v>', '<v Chair>Now.</v>', '<v 서기>네.</v>'])).toBe(expected);
  expect(await markdownOf(['Chair: We start.', 'Chair: Now.', '서기: 네.'])).toBe(expected);
});

it('says each phrase of rolling captions once', async () => {
  const rolling = ['boil water', 'boil water\nadd leaves', 'add leaves\nwait'];
  expect(await markdownOf(rolling)).toBe('**[00:00]** boil water add leaves wait\n');
});

it("reads YouTube's automatic captions, with their blank lines and word times", async () => {
  const cues = [
    ' \nboil<00:00:00.500><c> water</c>',
    'boil water\n ',
    'boil water\nadd<c> leaves</c>',
    'add leaves\n ',
  ];
  expect(await markdownOf(cues)).toBe('**[00:00]** boil water add leaves\n');
});

it('keeps what was really said twice', async () => {
  expect(await markdownOf(['No.', 'No.', 'Yes.'])).toBe('**[00:00]** No. No. Yes.\n');
});

it('loses no word', async () => {
  const texts = fc.uniqueArray(fc.stringMatching(/^[a-z0-9가]{1,8}$/), { minLength: 1, maxLength: 80 });
  const property = fc.asyncProperty(texts, async (words) => {
    expect(
      (await markdownOf(words))
        .replace(/\*\*\S+/g, '')
        .trim()
        .split(/\s+/),
    ).toEqual(words);
  });
  await fc.assert(property, { seed: 7 });
});
