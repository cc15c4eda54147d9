import { describe, expect, it } from 'vitest';
import { docx, pptx, rels, shape } from '../../test/samples.js';
import { makeVault } from '../../test/vault.js';

const FACT = 'The lake is 40 metres deep at its centre.';
const ALT = 'A cartoon duck is holding a paper. The duck (left) stands on 3 stones.';
const IMG = `<img src="duck.png" alt="${ALT}">`;
const DRAWING = `<w:drawing xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><wp:inline><wp:docPr id="1" descr="${ALT}"/><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="r0"/></pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`;

async function ingested(name: string, content: string | Uint8Array) {
  const vault = await makeVault({ [`raw/${name}`]: content });
  expect((await vault.wiki.ingest()).failed).toEqual([]);
  return { vault, claims: (await vault.wiki.claims()).claims.map(({ text }) => text) };
}

describe("a picture's description", () => {
  it.each([
    [
      'lake.docx',
      docx(`<w:p><w:r>${DRAWING}</w:r></w:p><w:p><w:r><w:t>${FACT}</w:t></w:r></w:p>`, {
        'word/_rels/document.xml.rels': rels([['image', 'duck.svg']]),
        'word/duck.svg': '<svg/>',
      }),
    ],
    ['lake.pptx', pptx([`<p:pic><p:nvPicPr><p:cNvPr descr="${ALT}"/></p:nvPicPr></p:pic>${shape([FACT])}`])],
    ['before.html', `<p>${IMG} ${FACT}</p>`],
    ['after.html', `<p>${FACT} ${IMG}</p>`],
    ['within.html', `<p>${FACT} Visitors must all press the ${IMG} button before they swim in it.</p>`],
    ['table.html', `<p>${FACT}</p><table><tr><th>Who<th>What<tr><td>Mascot<td>${IMG}<tr><td>a<td>b</table>`],
  ])('in %s can be found and is no claim', async (name, content) => {
    const { vault, claims } = await ingested(name, content);
    expect(claims).toEqual([FACT]);
    expect(vault.read('index.md')).not.toContain('duck');
    expect((await vault.wiki.recall({ question: 'cartoon duck' })).text).toContain('A cartoon duck is holding a paper');
  });

  it.each([
    'A cartoon duck is holding a paper Description automatically generated with medium confidence',
    'A cartoon duck is holding a paper\n\nAI-generated content may be incorrect.',
    '텍스트, 오리, 만화 영화이(가) 표시된 사진은 크다\n\n자동 생성된 설명',
    '텍스트, 오리이(가) 표시된 사진 AI 생성 콘텐츠는 정확하지 않을 수 있습니다.',
    '![A cartoon duck is holding a paper.\nThe duck stands on 3 stones.](duck.png)',
    '![A cartoon duck [left] is holding a paper today](duck.png)',
    '![A cartoon duck is holding a paper today][duck]',
    '[image: A cartoon duck is holding a paper today]',
  ])('written as %j is no claim', async (written) => {
    expect((await ingested('lake.md', `${FACT}\n\n${written}\n`)).claims).toEqual([FACT]);
  });

  it('is not seen in a sentence that is about one', async () => {
    const sentences = [
      'Word marks 30 pictures with Description automatically generated and hides it.',
      '자동 생성된 설명은 검토가 필요하다.',
    ];
    expect((await ingested('office.md', sentences.join('\n\n'))).claims).toEqual(sentences);
  });
});
