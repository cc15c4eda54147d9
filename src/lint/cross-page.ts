import { compareText, fileName, nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { topicsOf } from '../memory/record.js';
import { remembered } from '../remembered.js';
import { deadLinks } from './dead-links.js';
import type { Survey } from './survey.js';

export interface WantedPage {
  name: string;
  /** How many pages link to it or name it. */
  pages: number;
  /** Where it is first wanted. */
  path: string;
  line: number;
}

type Want = Omit<WantedPage, 'pages'> & { by: Set<string> };

/** What pages say of each other, gathered a part of the vault at a time. It holds paths and no notes. */
export class CrossPage {
  /** The other pages that link to each file. A catalogue or log lists everything, so it does not count. */
  readonly linkers = new Map<string, Set<string>>();
  /** The files that a dead link was meant for. */
  readonly missed = new Set<string>();
  private readonly wants = new Map<string, Want>();

  /** The pages that links or source pages ask for and nobody has written, the most wanted first. */
  get wanted(): WantedPage[] {
    return [...this.wants.values()]
      .map(({ name, by, path, line }) => ({ name, pages: by.size, path, line }))
      .sort((a, b) => b.pages - a.pages || compareText(a.name, b.name));
  }

  gather(part: Survey): void {
    const { knowledge, files } = part;
    for (const { note, paths } of part.links) {
      if (note.area !== 'page' || note.type === 'index' || note.type === 'log') continue;
      for (const path of paths) if (path !== note.path) remembered(this.linkers, path, () => new Set()).add(note.path);
    }
    for (const { note, link, cause, meant } of part.once(deadLinks)) {
      const namesakes = files.named(link.target);
      for (const path of meant ? [meant] : namesakes) this.missed.add(path);
      const isPage = !link.embed && !/\.[a-z]\w{1,5}$|\/$|^source-/i.test(link.target) && namesakes.length === 0;
      if (isPage && note.area === 'page' && (cause === 'broken' || cause === 'stub'))
        this.want(part, fileName(link.target), note, link.start);
    }
    for (const note of part.pages.filter((page) => page.isRecord && knowledge.isShown(page))) {
      for (const { target, name, entry } of topicsOf(note))
        if (!target && !knowledge.topicNamed(name)) this.want(part, name, note, entry.block.start);
    }
  }

  private want(part: Survey, name: string, note: Note, offset: number): void {
    const first = (): Want => ({ name, path: note.path, line: part.at(note, offset).line, by: new Set() });
    remembered(this.wants, nameKey(name), first).by.add(note.path);
  }
}

/** For `Survey.once`. Lint fills it before the rules of the whole vault run. */
export function crossPage(): CrossPage {
  return new CrossPage();
}
