import { sectionBlocks } from '../markdown/blocks.js';
import { foldPath } from '../markdown/fingerprint.js';
import { KEYS, rawPathOf } from '../memory/library.js';
import { fileName, isConflictCopy, withoutMd } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { remembered } from '../remembered.js';
import { statOf } from '../vault/files.js';
import { RAW_FOLDER } from '../vault/vault.js';
import { isTemplate, type ResolvedLink, type Survey } from './survey.js';

/** A link that leads to no file, and why. */
export interface DeadLink extends ResolvedLink {
  /** `stub` stands in a map's list of unwritten pages, and `raw` is a link to a source that is not here. */
  cause: 'broken' | 'alias' | 'stub' | 'raw';
  /** The one page that has the link's text as its title or alias. */
  meant?: string;
}

const INTO_SOURCES = /^(?:\.{0,2}\/)*raw\//;

function stubRange(map: Note): [number, number] {
  const isStubs = (heading: string): boolean => /^(?:미작성|stubs?\b|unwritten|wanted)/i.test(heading);
  const blocks = map.type === 'moc' ? sectionBlocks(map.text, map.blocks, isStubs) : [];
  return [blocks[0]?.start ?? 0, blocks.at(-1)?.end ?? 0];
}

/** A Markdown link may lead to a folder or a hidden file, which the list of a vault's files leaves out. */
function leadsElsewhere(survey: Survey, { note, link }: ResolvedLink): boolean {
  const folder = `${survey.vault.root}/${note.path}/..`;
  const path = link.form === 'markdown' ? survey.vault.pathOf(`${folder}/${link.target}`) : undefined;
  return path !== undefined && [path, `${path}.md`].some((file) => statOf(`${survey.vault.root}/${file}`));
}

function pageAnsweringTo(survey: Survey, name: string): string | undefined {
  const { knowledge } = survey;
  const isExact = (other: string): boolean => foldPath(other) === foldPath(name);
  const pages = knowledge.library
    .lookup(KEYS.name(name))
    .filter((page) => [page.title, ...(page.aliases ?? [])].some(isExact))
    .filter((page) => !knowledge.isConfidential(page) && !isConflictCopy(page.path));
  const topics = pages.filter((page) => page.type !== 'source');
  const [page, other] = topics.length > 0 ? topics : pages;
  return page && !other && survey.maySee(page.path) ? page.path : undefined;
}

export function deadLinks(survey: Survey): DeadLink[] {
  // A wiki is often shared without its sources, and then the links to them are not at fault.
  const lacksSources = !survey.files.paths.some((path) => path.startsWith(`${RAW_FOLDER}/`));
  const stubs = new Map<Note, [number, number]>();
  const answers = new Map<string, string | undefined>();
  return survey.links
    .filter((found) => found.paths.length === 0 && !isTemplate(found.note.path) && !leadsElsewhere(survey, found))
    .map((found): DeadLink => {
      const { note, link } = found;
      const isOwnSource = foldPath(withoutMd(rawPathOf(note) ?? '')) === foldPath(link.target);
      if (isOwnSource || (lacksSources && INTO_SOURCES.test(link.target))) return { ...found, cause: 'raw' };
      const answering = remembered(answers, link.target, () => pageAnsweringTo(survey, link.target));
      const meant = link.form === 'wiki' && link.target === fileName(link.target) && answering;
      if (meant) return { ...found, cause: 'alias', meant };
      const [start, end] = remembered(stubs, note, () => stubRange(note));
      return { ...found, cause: start <= link.start && link.start < end ? 'stub' : 'broken' };
    });
}
