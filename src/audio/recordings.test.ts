import { expect, it } from 'vitest';
import { isRecording } from '../sources/recording-type.js';

it('knows sound and video by the end of the name, in any case', () => {
  const names = ['회의.M4A', 'raw/assets/call.webm', 'a.mp3', 'call.mp3.md', 'wav', 'index.ts', 'talk.vtt'];
  expect(names.filter(isRecording)).toEqual(['회의.M4A', 'raw/assets/call.webm', 'a.mp3']);
});
