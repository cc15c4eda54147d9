import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { convertOne } from '../../../test/samples.js';

const PROSE = 'Green tea is steeped at eighty degrees, for two minutes, in a pot that has been warmed. '
  .repeat(8)
  .trim();

async function markdownOf(body: string): Promise<string> {
  return (await convertOne('a.html', `<main>${body}</main>`)).markdown.trim();
}

it('keeps the article and its properties, and says that the rest was left out', async () => {
  const page = await convertOne(
    'a.html',
    `<html><head><title>Steeping tea | Leaves</title><meta name="author" content="Tea desk">
    <meta property="article:published_time" content="2026-05-02T23:00:00-08:00">
    <link rel="canonical" href="https://example.org/tea/steeping"></head><body><nav>Home Shop About</nav>
    <article><h1>Steeping tea</h1><p>${PROSE}</p><ul><li><a href="pots">Pots</a></ul><div class="share">Share</div>
    <p hidden>Unseen</p><script>run()</script></article><footer>Imprint</footer></body></html>`,
  );
  expect(page).toMatchObject({
    markdown: `# Steeping tea\n\n${PROSE}\n\n- [Pots](https://example.org/tea/pots)\n`,
    title: 'Steeping tea',
    author: 'Tea desk',
    published: '2026-05-02',
    url: 'https://example.org/tea/steeping',
    notes: [expect.stringContaining('site furniture')],
  });
});

it('finds the article in a page that does not mark it', async () => {
  const { markdown } = await convertOne(
    'a.html',
    `<div class="menu"><a href="/">Home</a></div><div><p>${PROSE}</p></div>`,
  );
  expect(markdown).toBe(`${PROSE}\n`);
});

it('keeps nested lists, code, quotes and powers', async () => {
  const html =
    '<ol start="3"><li>a<ul><li>b</ul><li>10<sup>6</sup></ol><pre><code class="language-py">if a:\n  b</code></pre><blockquote>c</blockquote>';
  expect(await markdownOf(html)).toBe('3. a\n    - b\n4. 10⁶\n\n```python\nif a:\n  b\n```\n\n> c');
});

it('keeps values under their headers when cells are merged', async () => {
  const html = '<table><tr><th>a<th>b<th>c<tr><td rowspan="2">x<td colspan="2">y<tr><td>1<td><p>2</p><p>3</p></table>';
  expect(await markdownOf(html)).toBe('| a | b | c |\n| --- | --- | --- |\n| x | y | y |\n| x | 1 | 2<br>3 |');
});

it('embeds no remote picture and links only to the web', async () => {
  const html =
    '<p><img src="https://example.org/a.png" alt="A pot"> <a href="javascript:run()">go</a>!<a href="https://example.org/a.png">b</a>';
  expect(await markdownOf(html)).toBe('(Picture: “A pot”) go\\![b](https://example.org/a.png)');
});

it('reads the encoding that the page declares', async () => {
  expect((await convertOne('a.html', iconv.encode('<meta charset="euc-kr"><p>똠방', 'cp949'))).markdown).toBe('똠방\n');
});
