import { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { confidentialPages } from '../memory/source-state.js';
import type { VaultIndex } from './vault-index.js';

/** What the one who asks may see. */
export interface Audience {
  /** The text of raw files, and not only pages. */
  raw: boolean;
  /** Confidential material. */
  private: boolean;
}

/** One fresh state of a vault, as one audience sees it. */
export class Reader {
  constructor(
    readonly index: VaultIndex,
    readonly knowledge: Knowledge,
    readonly audience: Audience,
    readonly today: string,
  ) {}

  with(viewpoint: { asOf?: string; audience?: Partial<Audience> }): Reader {
    const audience = { ...this.audience, ...viewpoint.audience };
    const knowledge = this.knowledge.from({ asOf: viewpoint.asOf, withPrivate: audience.private });
    return new Reader(this.index, knowledge, audience, this.today);
  }

  /** The same view, which keeps none of the notes that this one has read. */
  afresh(): Reader {
    const { library, rules, viewpoint } = this.knowledge;
    return new Reader(this.index, new Knowledge(library, rules, viewpoint), this.audience, this.today);
  }

  /** Whether a file must be kept from this audience because it is, or still shows, confidential material. */
  isWithheld(file: { path: string }): boolean {
    if (this.audience.private) return false;
    return (
      this.knowledge.isConfidential(file) || this.index.memo('exposing', () => this.exposingPages()).has(file.path)
    );
  }

  /** Whether this audience may be given a file's text or name. */
  maySee(file: FileInfo): boolean {
    return (file.area === 'page' || this.audience.raw) && !this.isWithheld(file);
  }

  /** Between the marking of a source and the next write, pages and maps still show what it added. */
  private exposingPages(): Set<string> {
    const { index, knowledge } = this;
    const sources = confidentialPages(knowledge);
    const linking = (files: FileInfo[]): FileInfo[] =>
      files.flatMap((file) => index.lookup(KEYS.link(file.path))).filter((file) => file.area === 'page');
    const views = linking(sources).filter((page) =>
      knowledge
        .note(page.path)
        ?.regions.some((region) => sources.some((source) => region.content.includes(source.slug))),
    );
    const exposing = new Map([...sources, ...views].map((page) => [page.path, page]));
    // A map may be named after what it lists, so the maps above it show that name too.
    for (const page of exposing.values()) {
      for (const map of linking([page])) if (map.type === 'moc') exposing.set(map.path, map);
    }
    return new Set(exposing.keys());
  }
}
