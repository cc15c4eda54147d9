import { expect, it } from 'vitest';
import { convertOne, epub } from '../../test/samples.js';

it('reads chapters in the order of the spine and keeps the lines of verse', async () => {
  expect(await convertOne('a.epub', epub(['<h2>One</h2><p>first<br/>second</p>', '<h2>Two</h2>']))).toMatchObject({
    markdown: '## One\n\nfirst\nsecond\n\n## Two\n',
    title: 'Tea',
    published: '2020-03-04',
  });
});
