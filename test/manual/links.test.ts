import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { anchorsOf, PAGES, relativeLinks } from './pages.js';

function pathOf(link: string, page: string): string {
  const [path] = link.split('#');
  return path ? posix.join(posix.dirname(page), path) : page;
}

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const broken = relativeLinks(page).filter((link) => {
    const [path, anchor] = [pathOf(link, page), link.split('#')[1]];
    return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it.each(['README.md', 'README.ko.md'])('%s leads to every page of the manual', (readme) => {
  const linked = relativeLinks(readme).map((link) => pathOf(link, readme));
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});
