import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MARKS, SEEDED, textOf } from '../../test/fuzz.js';
import { describe as describeNote, keysOf } from './library.js';
import { isConflictCopy, slugify } from './names.js';
import { Note } from './note.js';
import { linkCandidates } from './resolve.js';

const page = (text: string) => new Note('wiki/a.md', text, 'page');

describe('a note', () => {
  it('has its title and aliases behind a BOM', () => {
    expect([page('\uFEFF# Top').title, page('\uFEFF---\naliases: Kettle\n---\n').aliases]).toEqual(['Top', ['Kettle']]);
  });

  it('has a title of at most 300 characters', () => {
    expect(page(`# ${'tea '.repeat(1000)}`).title).toBe(`${'tea '.repeat(75).trim()}…`);
  });

  it('is neither stale nor retracted by the empty values of a template', () => {
    const note = page('---\nsuperseded_by: ""\nretracted: False\nconfidence: ""\n---\n');
    expect([note.isStale, note.isRetracted, note.storedConfidence]).toEqual([false, false, undefined]);
  });

  it.each([
    '---\nsensitivity: [Confidential]\n---\n',
    '---\nsensitivity: "[[Confidential]]"\n---\n',
    '---\nsensitivity: strictly confidential\n---\n',
    '---\nsensitivity: 대외비\n---\n',
    '---\ntitle: A\nsensitivity:confidential\n---\n',
    '---\ntitle: A\n  sensitivity: confidential\n---\n',
    '---\nsensitivity: confidential\nsensitivity: normal\n---\n',
    '---\nsensitivity: confidential\nText',
    '---\rsensitivity: confidential\r---\r',
    '---\ningest_status: done\n---\n\n---\nsensitivity: confidential\n---\n',
  ])('is confidential by %j', (text) => expect(page(text).isMarkedConfidential).toBe(true));

  it.each(['---\nsensitivity: not confidential\n---\n', '---\na: 1\n---\nWrite:\n\nsensitivity: confidential\n'])(
    'is not confidential by %j',
    (text) => expect(page(text).isMarkedConfidential).toBe(false),
  );

  it('of any text can be indexed', () =>
    fc.assert(
      fc.property(
        textOf([...MARKS, '---\n', '\ntitle: ', '\n- claim:: ', '\n  - about:: ', '\n- relation:: '], 30),
        (text) => {
          expect(keysOf(describeNote(page(text)), page(text))).toContain('file:a');
        },
      ),
      SEEDED,
    ));
});

describe('a name', () => {
  it('keeps its script in a slug', () => {
    expect(['녹차', '홍차', 'C++', 'C#', '???'].map(slugify)).toEqual(['녹차', '홍차', 'cpp', 'c-sharp', 'untitled']);
  });

  it('of any text gives a slug that Windows, a link and a 255-byte limit allow', () =>
    fc.assert(
      fc.property(fc.oneof(textOf(MARKS), fc.string({ unit: 'binary' })), fc.constantFrom(1, 80), (name, times) => {
        const slug = slugify(name.repeat(times));
        expect(slug).toMatch(/^[^\s\p{Cc}<>:"/\\|?*#^[\].%]+$/u);
        expect(Buffer.byteLength(`procedure-${slug}-100.md`)).toBeLessThan(200);
      }),
      SEEDED,
    ));

  it('tells a sync conflict copy', () => {
    const names = ['Tea (Conflicted copy Laptop 202601021530).md', 'Tea.sync-conflict-20260102-1.md', 'Conflict.md'];
    expect(names.map(isConflictCopy)).toEqual([true, true, false]);
  });

  it.each([
    ['Plan', 'd/x.md', ['a/Plan.md', 'b/Plan.md']],
    ['plan.md', 'b/x.md', ['b/Plan.md']],
    ['../a/Plan', 'b/x.md', ['a/Plan.md']],
    ['c/Plan', 'b/x.md', []],
  ])('%s, linked from %s, can mean %j', (target, from, paths) => {
    const found = linkCandidates(target, from, [{ path: 'b/Plan.md' }, { path: 'a/Plan.md' }]);
    expect(found.map(({ path }) => path)).toEqual(paths);
  });
});
