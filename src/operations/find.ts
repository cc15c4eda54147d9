import { WikiError } from '../errors.js';
import { linksIn } from '../markdown/links.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { linkCandidates } from '../memory/resolve.js';
import { sourceState } from '../memory/source-state.js';
import type { Reader } from '../search/reader.js';
import type { Context } from './operation.js';

/** A name as people and agents write it, without `[[ ]]`, label and `.md`, and its anchor. */
export function splitName(written: string): { target: string; anchor: string } {
  const name = written.trim();
  const link = linksIn(/^!?\[\[/.test(name) ? name : `[[${name}]]`)[0];
  return { target: (link?.target ?? name).replaceAll('\\', '/'), anchor: link?.anchor ?? '' };
}

/** The files that a slug, path, title or alias can mean, among those that `isVisible` accepts. */
export function filesNamed(knowledge: Knowledge, written: string, isVisible: (file: FileInfo) => boolean): FileInfo[] {
  const { library } = knowledge;
  const { target } = splitName(written);
  const readings = [
    ...[written, target].map((name) => linkCandidates(name, '', library.lookup(KEYS.file(name)))),
    library
      .lookup(KEYS.name(written.trim()))
      .concat(target === written.trim() ? [] : library.lookup(KEYS.name(target))),
    library.lookup(KEYS.file(`source-${target}`)),
    target.startsWith('wiki/') ? library.lookup(KEYS.file(target)) : [],
  ];
  const found = readings.map((files) => files.filter(isVisible)).find((files) => files.length > 0) ?? [];
  const pages = found.filter((file) => file.area === 'page');
  const topics = pages.filter((page) => page.type !== 'source');
  return [...new Set([topics, pages, found].find((files) => files.length > 0))].sort((a, b) =>
    compareText(a.path, b.path),
  );
}

export function notFound(name: string): WikiError {
  return new WikiError('not-found', `page not found: ${name}`, 'Find its slug with `llmwiki search`.');
}

/** The one file that a name means. */
export function findFile(
  knowledge: Knowledge,
  name: string,
  isVisible: (file: FileInfo) => boolean = () => true,
): FileInfo {
  const files = filesNamed(knowledge, name, isVisible);
  if (!files[0]) throw notFound(name);
  if (files.length === 1) return files[0];
  throw new WikiError(
    'bad-input',
    `"${name}" can mean ${files.map(({ path }) => path).join(' or ')}.`,
    'Give the path.',
  );
}

/** The one page that a name means. A raw file stands for its source page. */
export function findPage(knowledge: Knowledge, name: string, isVisible?: (file: FileInfo) => boolean): Note {
  const file = findFile(knowledge, name, isVisible);
  const note = knowledge.note((file.area === 'raw' ? sourceState(knowledge, file).page : file)?.path);
  if (!note) throw notFound(name);
  return note;
}

/** The claim that `slug#^id`, `^id` or a bare id names, or nothing where the name is not a claim's. */
export function claimNamed(
  knowledge: Knowledge,
  name: string,
  isVisible: (file: FileInfo) => boolean = () => true,
): Claim | undefined {
  const { target, anchor } = splitName(name.replace(/(?<!#)\^/, '#^'));
  const id = (anchor || target).replace(/^\^/, '');
  const pages =
    anchor && target
      ? filesNamed(knowledge, target, isVisible)
      : knowledge.library.lookup(KEYS.claim(id)).filter(isVisible);
  const claims = pages.flatMap((page) => knowledge.note(page.path)?.claims.filter((claim) => claim.id === id) ?? []);
  if (claims.length > 1)
    throw new WikiError(
      'bad-input',
      `"${name}" can mean ${claims.map((claim) => claim.ref).join(' or ')}.`,
      'Give one of these.',
    );
  if (!claims[0] && anchor.startsWith('^')) throw claimNotFound(name);
  return claims[0];
}

function claimNotFound(name: string): WikiError {
  return new WikiError('not-found', `claim not found: ${name}`, 'List claims and their ids with `llmwiki claims`.');
}

export function findClaim(knowledge: Knowledge, name: string): Claim {
  const claim = claimNamed(knowledge, name);
  if (!claim) throw claimNotFound(name);
  return claim;
}

/** Reads with confidential material if the request asks for it and its caller may have it. */
export function readAs<Result>(
  context: Context,
  request: { private?: boolean; asOf?: string },
  work: (reader: Reader) => Result,
): Promise<Result> {
  const audience = { private: request.private === true && context.reach.private };
  return context.read((reader) => work(reader.with({ asOf: request.asOf, audience })));
}
