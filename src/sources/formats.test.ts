import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { convertOne, docx, epub, hwpx, pdf, pptx, printed, shape, xlsx, zip } from '../../test/samples.js';
import { WikiError } from '../errors.js';
import { parseBlocks } from '../markdown/blocks.js';
import { CODE_SPAN } from '../markdown/inline.js';
import { inertMarkdown } from './compose.js';
import { dayOf } from './converted.js';
import { convert, FORMATS, isConvertible } from './formats.js';
import { MAX_HTML_BYTES, MAX_WORD_XML_BYTES } from './limits.js';

const SEEDED = { seed: 7, numRuns: 150 };

it('knows formats by their extension in any case, and leaves Markdown and text alone', () => {
  expect(['A.PDF', 'a/b.hwpx', 'Makefile', 'x.py'].map(isConvertible)).toEqual([true, true, true, true]);
  expect(['a.md', 'a.txt', 'a.mp3', 'pdf'].map(isConvertible)).toEqual([false, false, false, false]);
});

it('reads days as they are written, and none that is ambiguous or impossible', () => {
  const days = ['D:20200331230255-09', '2020-03-31T23:00:00-09:00', 'Tue, 31 Mar 2020 01:00:00 +0900', '2020. 3. 31.'];
  expect(new Set(days.map(dayOf))).toEqual(new Set(['2020-03-31']));
  for (const text of ['01/02/2024', '2020-02-31', '', '12 things 2020']) expect(dayOf(text)).toBeUndefined();
});

describe('text', () => {
  const korean = Uint8Array.of(0x8c, 0x63, 0xb9, 0xe6);

  it('is read in the encoding that is named or marked', async () => {
    expect((await convertOne('a.txt', korean, 'cp949')).markdown).toBe('똠방\n');
    expect((await convertOne('a.txt', Buffer.from('\ufeff녹차\r\n', 'utf16le'))).markdown).toBe('녹차\n');
  });

  it.each(['txt', 'csv', 'srt', 'html', 'py'])('is never guessed in a .%s file', async (extension) => {
    await expect(convertOne(`a.${extension}`, korean)).rejects.toThrow('not UTF-8');
  });

  it('keeps the last line of a megabyte', async () => {
    expect((await convertOne('a.txt', `${'filler\n'.repeat(150_000)}the end`)).markdown).toMatch(/the end\n$/);
  });

  it('cannot set properties or embed when it comes from the web', async () => {
    const bytes = Buffer.from('---\ntitle: Tea\nstatus: done\n---\n![x](https://example.org/x.png)');
    const [document] = await convert({ name: 'a.md', bytes, url: 'https://example.org/a.md' });
    expect(document).toMatchObject({ title: 'Tea', markdown: '\\![x](https://example.org/x.png)\n' });
  });

  it('goes in a fence that code cannot close', async () => {
    const document = await convertOne('a.py', 'doc = """\n```\n"""');
    expect(document).toMatchObject({ kind: 'code', markdown: '````python\ndoc = """\n```\n"""\n````\n' });
  });
});

describe('a file that cannot be read', () => {
  const lockedOffice = Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]);
  const key = `<${'ab'.repeat(32)}>`;
  const lockedPdf = pdf([''], {
    trailer: `/ID[${key}${key}]/Encrypt<</Filter/Standard/V 1/R 2/O${key}/U${key}/P -4>>`,
  });
  const drm = { 'META-INF/encryption.xml': '<e><CipherReference URI="book/part%200.xhtml"/></e>' };
  const statingSize = (size: number): Uint8Array => {
    const bytes = Buffer.from(zip({ 'conversations.json': ' '.repeat(1_000_000) }));
    bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
    return bytes;
  };

  it.each<[string, string | Uint8Array, string]>([
    ['a.xyz', 'text', 'The format .xyz is not supported'],
    ['empty.pdf', '', 'It is empty'],
    ['a.pdf', 'text', 'damaged'],
    ['cut.docx', docx('').subarray(0, 200), 'not a complete zip archive'],
    ['locked.xlsx', lockedOffice, 'encrypted'],
    ['locked.pdf', lockedPdf, 'encrypted'],
    ['locked.epub', epub(['x'], drm), 'encrypted'],
    ['locked.hwpx', hwpx('', { 'META-INF/manifest.xml': '<m><odf:encryption-data/></m>' }), 'encrypted'],
    ['photos.zip', zip({ 'a.txt': 'x' }), 'not a ChatGPT or Claude export'],
    ['bomb.zip', statingSize(2 ** 31), 'It expands to 2048 MB'],
    ['liar.zip', statingSize(100), 'too many bytes'],
    ['bomb.docx', docx(' '.repeat(MAX_WORD_XML_BYTES)), 'over the limit of 30 MB'],
    ['large.html', Buffer.alloc(MAX_HTML_BYTES + 1), 'over the limit of 10 MB'],
    ['deep.html', '<div>'.repeat(100_000), 'levels of nesting'],
    ['wide.html', '<table><tr><td colspan=999999999>a<td>b', 'cells in a table'],
  ])('is named with its cause: %s', async (name, content, cause) => {
    await expect(convertOne(name, content)).rejects.toThrow(new RegExp(`^Cannot read ${name}.*${cause}`));
  });

  it('never escapes as another kind of error', async () => {
    const extensions = FORMATS.filter(({ name }) => name !== 'Picture').map((format) => format.extensions[0]);
    const property = fc.asyncProperty(fc.constantFrom(...extensions), fc.uint8Array(), async (extension, bytes) => {
      const outcome = await convertOne(`a.${extension}`, bytes).catch((error: unknown) => error);
      expect(outcome instanceof WikiError || 'markdown' in (outcome as object)).toBe(true);
    });
    await fc.assert(property, SEEDED);
  });
});

describe('text from a document stays text', () => {
  const PIECES = [
    '<',
    '%',
    '<%',
    '!',
    '[',
    ']',
    '(https://example.org/x)',
    '`',
    '```',
    '~~~',
    'dataviewjs',
    '$=',
    '\n',
    ' ',
    '> ',
    '- ',
    ':',
    '::',
    'img',
    '!--',
    '\\',
  ];
  const hostile = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12 });
  const xml = (text: string): string => text.replaceAll('<', '&lt;').replaceAll('>', '&gt;');

  function expectInert(markdown: string): void {
    for (const block of parseBlocks(markdown)) {
      if (block.kind === 'code') expect(block.marker).not.toContain('dataview');
      if (block.kind === 'code' || /^<!-- (page|slide) 1 -->$/.test(markdown.slice(block.start, block.end))) continue;
      const prose = markdown.slice(block.start, block.end).replace(/\\./g, '_');
      expect(prose).not.toMatch(/`\s*\$=[^`]*`/);
      expect(prose.replace(CODE_SPAN, '_')).not.toMatch(/!\[[^\]]*\]\(|\[\[|<img|<!--|::|%%/);
    }
  }

  it.each<[string, (pieces: string[]) => string | Uint8Array]>([
    [
      'a.html',
      (pieces) =>
        `<p>a ${pieces.map((piece, at) => (at % 3 === 2 ? `<a href="https://example.org">${xml(piece)}</a>` : `<span>${xml(piece)}</span>`)).join('')}`,
    ],
    ['a.csv', (pieces) => `a,b\n1,"${pieces.join('')}"`],
    ['a.srt', (pieces) => `00:01,000 --> 00:02,000\na ${pieces.join('')}`],
    ['a.eml', (pieces) => `Subject: a\n\n${pieces.join('')}`],
    ['a.pptx', (pieces) => pptx([shape(['a', xml(pieces.join(''))])])],
    [
      'a.hwpx',
      (pieces) => hwpx(`<hp:p><hp:t>a</hp:t>${pieces.map((piece) => `<hp:t>${xml(piece)}</hp:t>`).join('')}</hp:p>`),
    ],
    ['a.xlsx', (pieces) => xlsx(`<row><c t="str"><v>a${xml(pieces.join(''))}</v></c></row>`)],
    ['a.pdf', (pieces) => pdf([printed(['a', pieces.join('').replaceAll('\\', '\\\\')], 50, 300)])],
  ])('in %s', async (name, build) => {
    const property = fc.asyncProperty(hostile, async (pieces) => {
      const { markdown } = await convertOne(name, build(pieces));
      expect(markdown).not.toContain('<%');
      expectInert(markdown);
    });
    await fc.assert(property, SEEDED);
  });

  it("in someone else's Markdown", () => {
    fc.assert(
      fc.property(hostile, (pieces) => expectInert(inertMarkdown(pieces.join('')))),
      { ...SEEDED, numRuns: 3000 },
    );
    expect(inertMarkdown('- a\n  ```dataviewjs\n  run()\n  ```\n`$= run()`')).toBe(
      '- a\n```\nrun()\n```\n\\`$= run()\\`',
    );
  });

  it('even in code, where Templater would still run it', async () => {
    const { markdown, notes } = await convertOne('a.rb', 'puts "<%= 1 %>"');
    expect(markdown).not.toContain('<%');
    expect(notes).toEqual([expect.stringContaining('Templater')]);
  });
});
