import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { convertOne, epub, pdf, printed } from '../../test/samples.js';

const WIDTH = 1200;
const HEIGHT = 300;
const ENGLISH = 'The kettle holds 12 cups';

/** ffmpeg draws the text, with whichever installed font has the language. */
function drawn(text: string, output: string[], language = 'en', filter = 'null'): Buffer {
  const font = execFileSync('fc-match', ['-f', '%{file}', `sans:lang=${language}`]).toString();
  const draw = `color=white:${WIDTH}x${HEIGHT},drawtext=fontfile='${font}':text='${text}':fontsize=56:x=60:y=110,${filter}`;
  return execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    draw,
    '-frames:v',
    '1',
    '-pix_fmt',
    'gray',
    ...output,
    '-',
  ]);
}

function png(text: string, language?: string): Buffer {
  return drawn(text, ['-c:v', 'png', '-f', 'image2pipe'], language);
}

it('reads English and Korean pictures, and says that it used OCR', async () => {
  expect(await convertOne('a.png', png(ENGLISH))).toMatchObject({
    markdown: `${ENGLISH}\n`,
    notes: [expect.stringContaining('OCR')],
  });
  expect((await convertOne('a.png', png('회의는 내일 오전에 시작합니다', 'ko'))).markdown).toBe(
    '회의는 내일 오전에 시작합니다\n',
  );
});

it('reads a scanned page that is stored on its side, after a page of text', async () => {
  const scan = { width: HEIGHT, height: WIDTH, pixels: drawn(ENGLISH, ['-f', 'rawvideo'], 'en', 'transpose=clock') };
  const { markdown } = await convertOne(
    'a.pdf',
    pdf([printed(['Cover'], 50, 300), '0 150 -600 0 600 400 cm /Scan Do'], { scan }),
  );
  expect(markdown).toBe(`<!-- page 1 -->\n\nCover\n\n<!-- page 2 -->\n\n${ENGLISH}\n`);
});

it('hands over an embedded picture and puts its text below it', async () => {
  const bytes = png(ENGLISH);
  const { markdown, pictures } = await convertOne(
    'a.epub',
    epub(['<p><img src="a.png"/></p><p>End</p>'], { 'book/a.png': bytes }),
  );
  expect(pictures).toEqual([{ name: expect.stringMatching(/\.png$/), bytes }]);
  expect(markdown).toBe(`![](${pictures?.[0]?.name})\n\n> **OCR:** ${ENGLISH}\n\nEnd\n`);
});

it('refuses a picture without text, and text that is named like a picture', async () => {
  await expect(convertOne('a.png', png(' '))).rejects.toThrow('no text layer');
  await expect(convertOne('a.png', 'other.png')).rejects.toThrow('not a picture');
});
