import { posix } from 'node:path';
import { WikiError } from '../errors.js';
import { bodyHash, digest, editCheck } from '../markdown/fingerprint.js';
import { type PropertyValue, setProperties } from '../markdown/frontmatter.js';
import { describe, KEYS } from '../memory/library.js';
import { fileName, withoutMd } from '../memory/names.js';
import { isPrivatePath, Note } from '../memory/note.js';
import { isTextName } from '../vault/files.js';
import type { Draft } from '../wiki/draft.js';
import { encodePath, retarget } from '../wiki/relink.js';
import { fileLink } from '../wiki/source-page.js';
import type { Converted } from './converted.js';
import { isPicture } from './formats.js';
import type { Conversion } from './originals.js';
import { freePath, isFree, makePrivate, picturePath, safeName } from './places.js';

/** A file that was read, and converted where that was needed, and can now be given its place. */
export interface Arrival {
  /** Where it lies in `raw/`, or where it should go. */
  path: string;
  isInRaw: boolean;
  bytes: Uint8Array;
  isPrivate: boolean;
  /** The encoding that the person named. */
  encoding?: string;
  /** It was downloaded, so a later download of the same address may replace it. */
  isFetched?: boolean;
  /** The text of a note that is copied as it is. */
  text?: string;
  documents?: Converted[];
  /** Conversions of the same bytes. */
  twins?: Conversion[];
  /** Conversions of an earlier version, or of the same address. */
  earlier?: Conversion[];
}

export interface Filed {
  paths: string[];
  notes: string[];
}

/** What a person may correct in the properties, and a new conversion then leaves alone. */
const DESCRIPTIVE = ['title', 'author', 'published', 'source_kind', 'type'];

function checksOf(note: Note): string[] {
  return [editCheck(note.body), digest(JSON.stringify(DESCRIPTIVE.map((key) => note.list(key))), 8)];
}

function rawWithBody(draft: Draft, hash: string): string | undefined {
  return draft.lookup(KEYS.hash(hash)).find((file) => file.area === 'raw')?.path;
}

function fileNote(draft: Draft, { path }: Arrival, text: string): Filed {
  const note = new Note(path, text, 'raw');
  const { problem } = describe(note);
  if (problem) throw new WikiError('bad-input', problem);
  const twin = rawWithBody(draft, note.hash);
  // A copy that is marked confidential must come in, since its mark covers its twin.
  const addsMark =
    twin && note.isMarkedConfidential && !isPrivatePath(path) && !draft.knowledge.isConfidential({ path: twin });
  if (twin && !addsMark) return { paths: [twin], notes: [] };
  const free = freePath(draft, path);
  draft.write(free, text);
  return { paths: [free], notes: nameTaken(path, free) };
}

function nameTaken(wanted: string, given: string): string[] {
  return wanted === given
    ? []
    : [`${wanted} holds something else. If this is a new version, replace that file instead.`];
}

function markdownPath(draft: Draft, original: string, part: string | undefined): string {
  const { dir, name, ext } = posix.parse(original);
  if (part) return freePath(draft, `${dir}/${safeName(name)}/${safeName(part)}.md`);
  const plain = `${dir}/${safeName(name)}.md`;
  // A name without an extension, such as Makefile, would answer to the same link as its Markdown.
  return ext && isFree(draft, plain)
    ? plain
    : freePath(draft, `${dir}/${safeName(name)} (${ext.slice(1) || 'file'}).md`);
}

/** A document as a note. Only a person's own text may bring properties with it. */
function noteOf(document: Converted, original: string): Note {
  const embed = isPicture(original) ? `![](${encodePath(fileName(original))})\n\n` : '';
  return new Note(original, isTextName(original) ? document.markdown : `---\n---\n${embed}${document.markdown}`, 'raw');
}

/** Saves a person's edit as a conflict copy, which `status` lists until they have merged it. */
function keepEdit(draft: Draft, old: Note): string {
  const path = freePath(draft, `${withoutMd(old.path)} (Conflicted copy ${draft.today}).md`);
  const cleared = ['original', 'original_hash', 'converted_hash', 'wiki_source', 'ingested', 'ingest_status'];
  const sensitivity = draft.knowledge.isConfidential(old) ? { sensitivity: 'confidential' } : {};
  draft.write(
    path,
    setProperties(old.text, { ...Object.fromEntries(cleared.map((key) => [key, undefined])), ...sensitivity }),
  );
  return `The original changed and ${old.path} was edited too. The edited text is kept in ${path}.`;
}

function writeDocument(draft: Draft, path: string, original: string, document: Converted, arrival: Arrival): string[] {
  const old = draft.note(path);
  const fresh = noteOf(document, original);
  const [bodyCheck, propertiesCheck] = old?.value('converted_hash')?.split('-') ?? [];
  const [bodyNow, propertiesNow] = old ? checksOf(old) : [];
  const isSameText = old && editCheck(fresh.body) === bodyCheck;
  const notes = old && !isSameText && bodyNow !== bodyCheck ? [keepEdit(draft, old)] : [];
  const described: Record<string, PropertyValue> = {
    title: document.title,
    author: document.author,
    published: document.published,
    source_kind: document.kind,
    type: document.transcript ? 'transcript' : undefined,
  };
  const text = old ? old.text.slice(0, old.frontmatter.bodyStart) + (isSameText ? old : fresh).body : fresh.text;
  const isCorrected = propertiesNow !== propertiesCheck;
  const properties = {
    ...(isCorrected || isTextName(original) ? {} : described),
    ...(document.url && { url: document.url }),
    ...(arrival.isFetched && { fetched: draft.today }),
    original: fileLink(original, ''),
    original_hash: digest(arrival.bytes),
    part: document.part,
    encoding: arrival.encoding,
    conversion_notes: document.notes.length > 0 ? document.notes : undefined,
    ...(isPrivatePath(original) && { sensitivity: 'confidential' }),
  };
  const written = new Note(path, setProperties(text, properties, path), 'raw');
  const checks = [editCheck(fresh.body), isCorrected ? propertiesCheck : checksOf(written)[1]];
  draft.write(path, setProperties(written.text, { converted_hash: checks.join('-') }, path));
  const isPrivate = draft.knowledge.isConfidential(written);
  for (const { name, bytes } of document.pictures ?? []) {
    if (!draft.exists(picturePath(name, false)) && !draft.exists(picturePath(name, isPrivate))) {
      draft.write(picturePath(name, isPrivate), bytes);
    }
  }
  return [...notes, ...document.notes];
}

/** Converts an original in `raw/`: for the first time, or over the Markdown of its earlier version. */
function fileBeside(draft: Draft, arrival: Arrival, documents: Converted[], original: string): Filed {
  const earlier = new Map(arrival.earlier?.map(({ path }) => [draft.note(path)?.value('part'), path]));
  const notes: string[] = [];
  const paths = documents.map((document, index) => {
    const old = earlier.get(document.part);
    // An original stays pending until some Markdown names it, so the first is written even where it is a copy.
    const mayShare = !old && (index > 0 || earlier.size > 0 || !arrival.isInRaw);
    const twin = mayShare ? twinOf(draft, document, original) : undefined;
    const path = old ?? twin ?? markdownPath(draft, original, document.part);
    if (!twin) notes.push(...writeDocument(draft, path, original, document, arrival));
    earlier.delete(document.part);
    return path;
  });
  // A conversation that the changed export no longer holds is kept, and must not call for a conversion again.
  for (const path of earlier.values()) draft.setProperties(path, { original_hash: digest(arrival.bytes) });
  return { paths, notes };
}

function twinOf(draft: Draft, document: Converted, original: string): string | undefined {
  return rawWithBody(draft, bodyHash(noteOf(document, original).body));
}

function fileDocuments(draft: Draft, arrival: Arrival, documents: Converted[]): Filed {
  if (arrival.isInRaw) return fileBeside(draft, arrival, documents, arrival.path);
  const twins = documents.map((document) => twinOf(draft, document, arrival.path));
  if (twins.every((twin) => twin !== undefined)) return { paths: twins, notes: [] };
  const earlier = arrival.earlier?.filter(({ path }) => draft.note(path)?.value('fetched')) ?? [];
  const original = earlier[0]?.original ?? freePath(draft, arrival.path);
  draft.write(original, arrival.bytes);
  const { paths, notes } = fileBeside(draft, { ...arrival, earlier }, documents, original);
  return { paths, notes: [...(arrival.isFetched ? [] : nameTaken(arrival.path, original)), ...notes] };
}

/** Points a conversion, and the quotes that open its original at a page, at the original's new place. */
function followOriginal(draft: Draft, path: string, original: string): void {
  const old = draft.info(path)?.original ?? '';
  for (const page of draft.knowledge.pages(KEYS.raw(path))) {
    const links = page.links.filter((link) => link.target === old);
    draft.splice(
      page,
      links.map((link) => retarget(page, link, original)),
    );
  }
  draft.setProperties(path, { original: fileLink(original, '') });
}

/** An original that is known by its bytes: added again, moved or copied. */
function fileTwin(draft: Draft, { path, isInRaw }: Arrival, twins: Conversion[]): Filed {
  const own = twins.filter(({ original }) => original === path);
  if (!isInRaw || own.length > 0) return { paths: (isInRaw ? own : twins).map((twin) => twin.path), notes: [] };
  const isAbandoned = (twin: Conversion): boolean =>
    !draft.knowledge.resolve(draft.info(twin.path)?.original ?? '', twin.path);
  const moved = twins.filter(isAbandoned);
  for (const twin of moved) followOriginal(draft, twin.path, path);
  if (moved.length > 0) return { paths: moved.map((twin) => twin.path), notes: [] };
  // The same text, edits included, makes it a copy that shares its twin's source page.
  const note = draft.note(twins[0]?.path ?? '') as Note;
  const copy = markdownPath(draft, path, note.value('part'));
  draft.write(copy, setProperties(note.text, { original: fileLink(path, '') }, copy));
  return { paths: [copy], notes: [] };
}

function place(draft: Draft, arrival: Arrival): Filed {
  const { text, documents, twins } = arrival;
  if (text !== undefined) return fileNote(draft, arrival, text);
  if (documents) return fileDocuments(draft, arrival, documents);
  return twins ? fileTwin(draft, arrival, twins) : { paths: [arrival.path], notes: [] };
}

/** Plans the files for one arrival, and returns the sources that hold it, new or not. */
export function file(draft: Draft, arrival: Arrival): Filed {
  const { paths, notes } = place(draft, arrival);
  const isPrivate = arrival.isPrivate || isPrivatePath(arrival.path);
  return { paths: isPrivate ? paths.map((path) => makePrivate(draft, path)) : paths, notes };
}
