import { basename } from 'node:path';
import { escapeText } from '../../markdown/inline.js';
import type { FileInfo } from '../../memory/library.js';
import { compareText, isConflictCopy, type Tier, tierOf } from '../../memory/names.js';
import { WORDS } from '../../memory/words.js';
import type { Reader } from '../../search/reader.js';

const INTRODUCTION = {
  en: 'A wiki compiled from sources. Each claim on a topic page links to the source page that quotes its evidence.',
  ko: '원본에서 엮어 낸 위키입니다. 주제 페이지의 각 주장은 근거를 인용한 출처 페이지로 이어집니다.',
};

function row({ title, path, description }: FileInfo): string {
  const address = path
    .split('/')
    .map((part) => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29'))
    .join('/');
  const label = escapeText(title).replace(/(?<!\\)[[\]]/g, '\\$&');
  return `- [${label}](${address})${description ? `: ${escapeText(description)}` : ''}`;
}

/** The vault in the format of llmstxt.org, with addresses from the vault's root. */
export function llmsText(reader: Reader): string {
  const { root, language } = reader.index.vault;
  const pages = reader.index
    .list('page')
    .filter((page) => !page.stale && !page.retracted && !page.problem && !isConflictCopy(page.path))
    .filter((page) => reader.maySee(page))
    .sort((a, b) => compareText(a.path, b.path));
  const section = (tier: Tier, heading: string): string[] => {
    const rows = pages.filter((page) => tierOf(page.type) === tier).map(row);
    return rows.length > 0 ? [`## ${heading}`, rows.join('\n')] : [];
  };
  const blocks = [
    `# ${escapeText(basename(root))}`,
    `> ${INTRODUCTION[language]}`,
    ...section('maps', WORDS.maps[language]),
    ...section('L3', WORDS.topics[language]),
    ...section('L4', WORDS.procedures[language]),
    // The format gives this heading, in English, to what a reader with little room may skip.
    ...section('L2', 'Optional'),
  ];
  return `${blocks.join('\n\n')}\n`;
}
