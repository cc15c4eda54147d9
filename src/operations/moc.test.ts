import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';

const SMALL = { 'llmwiki.yaml': 'thresholds:\n  map_split: 6\n  map_regroup: 3\n' };
const SUBJECTS = ['tea', 'glacier', 'violin', 'kernel', 'falcon', 'harbour', 'quilt'];
const UNSORTED = 'wiki/moc/unsorted-moc.md';

/** Pages that link to the first of their subject. */
function subject(name: string, count: number, from = 0) {
  const page = (number: number) => `---\ntitle: ${name} ${number}\n---\nSee [[${name}-0]].\n`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`wiki/L3-semantic/${name}-${from + at}.md`, page(from + at)]),
  );
}

function mapsOf(vault: TestVault) {
  return Object.fromEntries(Object.entries(vault.snapshot()).filter(([path]) => path.startsWith('wiki/moc/')));
}

function rows(text: string, heading: string) {
  const section = `\n${text}`.split('\n## ').find((part) => part.startsWith(heading)) ?? '';
  return [...section.matchAll(/^- \[\[([^|\]]+)/gm)].map((match) => match[1] as string);
}

/** The pages in each map that can be reached from home. It throws at a row whose map is missing. */
function browse(vault: TestVault) {
  const maps = new Map([['home-moc', [] as string[]]]);
  for (const slug of maps.keys()) {
    const text = vault.read(`wiki/moc/${slug}.md`);
    maps.set(slug, [...rows(text, 'Notes'), ...rows(text, '노트'), ...rows(text, 'No map fits')]);
    for (const below of [...rows(text, 'Topic maps'), ...rows(text, '주제 지도')])
      if (!maps.has(below)) maps.set(below, []);
  }
  return maps;
}

function mapOf(vault: TestVault, slug: string) {
  return [...browse(vault)].find(([, pages]) => pages.includes(slug))?.[0];
}

function expectEachListedOnce(vault: TestVault) {
  const pages = Object.keys(vault.snapshot()).flatMap((path) => /L3-semantic\/(.*)\.md/.exec(path)?.[1] ?? []);
  expect([...browse(vault).values()].flat().sort()).toEqual(pages.sort());
}

/** Ingests a source with one claim about all of some topics. */
async function learnAbout(vault: TestVault, name: string, names: string[]) {
  const text = `Here ${name} speaks of ${names.join(' with ')}.`;
  vault.write({ [`raw/${name}.md`]: text });
  const [task] = (await vault.wiki.tasks({ kind: 'extract' })).tasks;
  const topics = names.map((topic) => ({ name: topic, type: 'concept', definition: `It is ${topic}.` }));
  const answer = { summary: '', topics, claims: [{ text, topics: names, quotes: [text] }] };
  return (await vault.wiki.submit({ id: task?.id as string, answer })).change as string;
}

describe('moc', () => {
  it('draws a named map for each group of linked pages, and a second run changes nothing', async () => {
    const vault = await makeVault({
      ...subject('tea', 4),
      ...subject('violin', 3),
      'wiki/L3-semantic/loner.md': 'Alone.',
    });
    expect(await vault.wiki.moc({})).toMatchObject({ placed: 7, unsorted: 1 });
    expect(browse(vault).get(mapOf(vault, 'tea-2') as string)).toEqual(['tea-0', 'tea-1', 'tea-2', 'tea-3']);
    expect(mapOf(vault, 'violin-1')).toMatch(/^violin-/);
    expect(mapOf(vault, 'loner')).toBe('unsorted-moc');
    expect((await vault.wiki.moc({})).files).toEqual([]);
  });

  it('goes by tags and Korean words where there are no links', async () => {
    const vault = await makeVault(
      {
        'wiki/L3-semantic/oolong.md': '---\ntags: [brewing]\n---\nRolled leaves.',
        'wiki/L3-semantic/kettle.md': '---\ntags: [brewing]\n---\nHeats water.',
        'wiki/L3-semantic/목성.md': '태양계의 다섯째 행성이다.',
        'wiki/L3-semantic/화성.md': '태양계에서 붉게 보이는 행성이다.',
      },
      { lang: 'ko' },
    );
    await vault.wiki.moc({});
    expect(mapOf(vault, 'oolong')).toMatch(/brewing/);
    expect(vault.page(mapOf(vault, '목성') as string)).toMatch(/title: .*(?:행성|태양계)[\s\S]*## 노트[\s\S]*화성/);
  });

  it("splits a long map, and keeps a person's order, descriptions and prose", async () => {
    const vault = await makeVault({ ...SMALL, ...subject('tea', 4) });
    await vault.wiki.moc({});
    const path = vault.pathOf(mapOf(vault, 'tea-0') as string);
    const own = ['- [[tea-3]] — start here', '- [[tea-1|the green one]]', '- [[tea-0]]', '- [[tea-2]]'];
    vault.edit(path, (text) => text.replace(/## Notes[\s\S]*/, `My words.\n\n## Notes\n${own.join('\n')}\n`));
    vault.write(subject('tea', 4, 4));
    await vault.wiki.moc({});
    expect(vault.read(path)).toContain('My words.');
    expect(Math.max(...[...browse(vault).values()].map((pages) => pages.length))).toBeLessThan(6);
    const kept = Object.values(mapsOf(vault)).map((text) => text.split('\n').filter((line) => own.includes(line)));
    expect(kept.flat()).toHaveLength(own.length);
    for (const lines of kept) expect(lines).toEqual(own.filter((line) => lines.includes(line)));
  });

  it("adds to a harness map under its own heading, and only links to a person's map", async () => {
    const listed = Array.from({ length: 6 }, (_, at) => `- [[tea-${5 - at}]] — 설명 ${at}\r\n`).join('');
    const harness = `---\r\ntype: moc\r\n---\r\n## 상위\r\n- [[home-moc]]\r\n\r\n## 노트\r\n${listed}\r\n## 미작성 (stub)\r\n- [[matcha]]\r\n`;
    const own = '# Strings\nBegin with [[violin-0]].\n';
    const files = {
      'wiki/moc/home-moc.md': '## 주제 지도\n- [[tea-moc]] — 차\n',
      'wiki/moc/tea-moc.md': harness,
      'wiki/moc/own-moc.md': own,
    };
    const vault = await makeVault(
      { ...SMALL, ...subject('tea', 7), ...subject('violin', 2), ...files },
      { bare: true },
    );
    expect((await vault.wiki.moc({})).crowded).toEqual(['tea-moc']);
    expect(vault.page('tea-moc').replace(/- \[\[tea-6.*\r\n/, '')).toBe(harness);
    expect(mapOf(vault, 'tea-6')).toBe('tea-moc');
    expect(vault.page('own-moc')).toBe(own);
    expect(vault.page('home-moc')).toMatch(/^## 주제 지도\n- \[\[tea-moc\]\] — 차\n- \[\[own-moc/);
    expect((await vault.wiki.moc({ all: true })).crowded).toEqual([]);
    expect(Object.values(mapsOf(vault)).join()).toContain('- [[tea-5]] — 설명 0');
  });

  it('keeps any vault within the thresholds as it grows', async () => {
    const growth = fc.array(fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 7, maxLength: 7 }), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.asyncProperty(growth, async (rounds) => {
        const vault = await makeVault(SMALL);
        for (const [round, counts] of rounds.entries()) {
          for (const [at, name] of SUBJECTS.entries()) vault.write(subject(name, counts[at] as number, round * 10));
          await vault.wiki.moc({});
          expect((await vault.wiki.moc({})).files).toEqual([]);
        }
        expectEachListedOnce(vault);
        for (const text of Object.values(mapsOf(vault)).filter((map) => !map.includes('title: Unsorted'))) {
          expect(rows(text, 'Notes').length).toBeLessThan(6);
          expect(rows(text, 'Topic maps').filter((slug) => slug !== 'unsorted-moc').length).toBeLessThanOrEqual(3);
        }
      }),
      { numRuns: 5, seed: 4 },
    );
  }, 60_000);

  it('is not run by a rebuild, and is undone after later changes', async () => {
    const vault = await makeVault(subject('tea', 3));
    const before = mapsOf(vault);
    await vault.wiki.lint({ fix: true });
    expect(Object.keys(mapsOf(vault))).toEqual(Object.keys(before));
    const { change } = await vault.wiki.moc({});
    await vault.wiki.note({ text: 'Something else.' });
    await vault.wiki.undo({ id: change as string });
    expect(Object.keys(mapsOf(vault))).toEqual(Object.keys(before));
  });
});

describe('maps at ingest', () => {
  it('gives a first large ingest maps', async () => {
    const names = ['Assam', 'Ceylon', 'Sencha', 'Cello', 'Viola', 'Fiddle'];
    const source = (name: string, at: number) => [
      `raw/${name}.md`,
      `---\ntitle: ${name}\n---\n${name} is a ${at < 3 ? 'tea whose leaves are steeped in water' : 'string instrument played with a bow'}.\n`,
    ];
    const vault = await makeVault({ ...SMALL, ...Object.fromEntries(names.map(source)) });
    await vault.wiki.ingest({});
    expectEachListedOnce(vault);
    expect([...browse(vault).values()].map((pages) => pages.length)).toEqual([0, 3, 3]);
  });

  it('puts a new topic beside its neighbour and touches no other map', async () => {
    const vault = await makeVault();
    await learnAbout(vault, 'one', ['Oolong', 'Sencha']);
    await learnAbout(vault, 'two', ['Cello', 'Viola']);
    await vault.wiki.moc({});
    expect(vault.has(UNSORTED)).toBe(false);
    const before = mapsOf(vault);
    await learnAbout(vault, 'three', ['Matcha', 'Sencha']);
    const home = mapOf(vault, 'concept-sencha') as string;
    expect(mapOf(vault, 'concept-matcha')).toBe(home);
    expect({ ...mapsOf(vault), [vault.pathOf(home)]: '' }).toEqual({ ...before, [vault.pathOf(home)]: '' });
  });

  it('leaves every page listed and no empty map, whichever change is undone', async () => {
    for (const undone of [0, 1, 2, 3]) {
      const vault = await makeVault();
      const changes = [
        await learnAbout(vault, 'one', ['Oolong', 'Sencha']),
        await learnAbout(vault, 'two', ['Cello', 'Viola']),
      ];
      changes.push((await vault.wiki.moc({})).change as string, await learnAbout(vault, 'three', ['Matcha', 'Sencha']));
      await vault.wiki.note({ text: 'Something else.' });
      await vault.wiki.undo({ id: changes[undone] });
      expectEachListedOnce(vault);
      expect([...browse(vault).values()].slice(1).every((pages) => pages.length > 0)).toBe(true);
      expect(browse(vault).size).toBe(Object.keys(mapsOf(vault)).length);
    }
  }, 30_000);

  it('shows nothing of a topic that is withdrawn as confidential', async () => {
    const vault = await makeVault();
    await learnAbout(vault, 'secret', ['Falcon', 'Merger', 'Budget', 'Hiring']);
    await learnAbout(vault, 'open', ['Budget', 'Hiring']);
    await vault.wiki.moc({});
    const path = vault.pathOf(mapOf(vault, 'concept-budget') as string);
    expect(vault.read(path)).toMatch(/title: .*(?:Falcon|Merger|Secret)/);
    vault.edit(path, (text) => text.replace(/(concept-merger.*\]\]).*/, '$1 — ask me first'));
    vault.edit('raw/secret.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
    await vault.wiki.note({ text: 'Anything.' });
    expect(JSON.stringify([mapsOf(vault), vault.read('index.md')])).not.toMatch(/falcon|merger|secret/i);
    expect(Object.values(mapsOf(vault)).join()).toContain('- (withdrawn) — ask me first');
    expectEachListedOnce(vault);
  });

  it('removes the maps of a source that is withdrawn whole', async () => {
    const vault = await makeVault(SMALL);
    const before = mapsOf(vault);
    await learnAbout(vault, 'secret', SUBJECTS);
    await vault.wiki.moc({});
    expect(browse(vault).size).toBeGreaterThan(2);
    vault.edit('raw/secret.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
    await vault.wiki.note({ text: 'Anything.' });
    expect(mapsOf(vault)).toEqual(before);
  });

  it('takes a page that is marked by hand out of its map and the names above it', async () => {
    const vault = await makeVault({
      ...SMALL,
      ...subject('tea', 12),
      'wiki/L3-semantic/tea-0.md': '---\ntitle: Falcon\n---\nA plan.',
    });
    await vault.wiki.moc({});
    expect(rows(vault.page('home-moc'), 'Topic maps')).toEqual([expect.stringContaining('falcon')]);
    vault.edit('wiki/L3-semantic/tea-0.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
    await vault.wiki.note({ text: 'Anything.' });
    expect(JSON.stringify(mapsOf(vault))).not.toMatch(/falcon/i);
    expect((await vault.wiki.moc({})).files).toEqual([]);
  });
});

describe('the organize task', () => {
  const TEAS = {
    title: 'Kinds of tea',
    introduction: 'Teas differ by oxidation.',
    cites: ['tea-0'],
    pages: ['tea-1', 'tea-0'],
  };

  it('makes introduced maps, and asks about no page twice', async () => {
    const vault = await makeVault({ ...subject('tea', 2), ...subject('quilt', 2) });
    const id = (await vault.wiki.tasks({ kind: 'organize' })).tasks[0]?.id as string;
    await vault.wiki.submit({ id, answer: { new_maps: [TEAS] } });
    expect(vault.page('kinds-of-tea-moc')).toContain('Teas differ by oxidation. ([[tea-0|tea 0]])');
    expect(browse(vault).get('kinds-of-tea-moc')).toEqual(['tea-1', 'tea-0']);
    expectEachListedOnce(vault);
    expect(await vault.wiki.submit({ id, answer: {} })).toMatchObject({ status: 'repeated', files: [] });
    expect((await vault.wiki.tasks({ kind: 'organize' })).tasks).toEqual([]);
    expect((await vault.wiki.moc({})).files).toEqual([]);

    vault.write({ ...subject('tea', 1, 2), ...subject('quilt', 1, 2) });
    const quilts = {
      title: 'Quilts',
      introduction: 'Sewn.',
      cites: ['quilt-0'],
      pages: ['quilt-0', 'quilt-1', 'quilt-2'],
    };
    await vault.answer('organize', () => ({
      placements: [{ page: 'tea-2', map: 'kinds-of-tea-moc' }],
      new_maps: [quilts],
    }));
    expectEachListedOnce(vault);
    expect(vault.has(UNSORTED)).toBe(false);
  });

  it('loses an introduction that rests on a withdrawn page, and keeps a name that does not', async () => {
    const vault = await makeVault(subject('tea', 3));
    await vault.answer('organize', () => ({ new_maps: [{ ...TEAS, pages: ['tea-0', 'tea-1', 'tea-2'] }] }));
    vault.edit(vault.pathOf('tea-0'), (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
    await vault.wiki.note({ text: 'Anything.' });
    expect(vault.page('kinds-of-tea-moc')).not.toMatch(/oxidation|\[\[tea-0/);
  });

  it.each([
    [{ placements: [{ page: 'tea-9', map: 'x' }] }, /"tea-9" is not one of the pages[\s\S]*"x" is not one of the maps/],
    [{ new_maps: [{ ...TEAS, pages: ['tea-0'] }] }, /needs 2 pages/],
    [{ new_maps: [{ ...TEAS, cites: [] }] }, /cites must name/],
    [{ new_maps: [{ ...TEAS, introduction: 'There are 70 kinds.' }] }, /the number 70/],
    [{ new_maps: [{ ...TEAS, description: 'Teas that steep at 80 degrees.' }] }, /without the number 80/],
    [{ new_maps: [TEAS, { ...TEAS, title: 'Drinks' }] }, /placed twice/],
  ])('refuses %j', async (answer, message) => {
    const vault = await makeVault(subject('tea', 2));
    const before = vault.snapshot();
    await expect(vault.answer('organize', () => answer)).rejects.toThrow(message);
    expect(vault.snapshot()).toEqual(before);
  });

  it('lets batches be answered in any order, and leaves out confidential pages', async () => {
    const vault = await makeVault({
      ...subject('tea', 90),
      'wiki/L3-semantic/falcon.md': '---\nsensitivity: confidential\n---\nX',
    });
    const { tasks } = await vault.wiki.tasks({ kind: 'organize' });
    expect(tasks.map(({ input }) => (input.pages as unknown[]).length)).toEqual([40, 40, 10]);
    expect(JSON.stringify(tasks)).not.toContain('falcon');
    for (const at of [1, 0, 2])
      expect((await vault.wiki.submit({ id: tasks[at]?.id as string, answer: {} })).status).toBe('applied');
  });
});

describe('a topic that no source supports', () => {
  const NAMES = ['Kettle', 'Teapot', 'Strainer', 'Saucer', 'Caddy'];

  async function teaSet() {
    const vault = await makeVault({ 'llmwiki.yaml': 'thresholds:\n  map_min: 3\n' });
    for (const name of NAMES) await vault.learn(name, '2026-01-12', [`${name} is made of porcelain.`], name);
    return vault;
  }

  it('forms no map with others like it', async () => {
    const vault = await teaSet();
    for (const name of NAMES) await vault.wiki.retract({ target: `source-${name.toLowerCase()}` });
    expect((await vault.wiki.tasks({ kind: 'organize' })).tasks).toEqual([]);
    expect((await vault.wiki.consolidate()).maps).toEqual([]);
  });

  it("leaves its map's description until it is supported again", async () => {
    const vault = await teaSet();
    const map = '---\ntype: moc\nmapped_by: builtin\ndescription: Kettle · Teapot\n---\n## Notes\n';
    const row = (name: string) => `${vault.read(UNSORTED).match(new RegExp(`^- \\[\\[entity-${name}.*`, 'm'))}\n`;
    vault.write({ 'wiki/moc/set-moc.md': map + row('kettle') + row('teapot') });
    const { change } = await vault.wiki.retract({ target: 'source-kettle' });
    expect(vault.page('set-moc')).toContain('description: Teapot\n');
    await vault.wiki.note({ text: 'A later change, so that the undo computes the views.' });
    await vault.wiki.undo({ id: change as string });
    expect(vault.page('set-moc')).toContain('description: Kettle · Teapot\n');
  });
});
