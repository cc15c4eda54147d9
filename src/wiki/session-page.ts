import { canSetProperties } from '../markdown/frontmatter.js';
import { escapeParagraph, escapeText, wikilink } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
import type { Claim } from '../memory/claims.js';
import { BUILTIN } from '../memory/extraction.js';
import type { FileInfo } from '../memory/library.js';
import { nameKey } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { WORDS } from '../memory/words.js';
import { mergeClaims, type RecordStyle } from './claim-merge.js';
import type { Draft } from './draft.js';
import { ClaimEdits, checkId, entryLines, type FieldPair, withEntries } from './record-edit.js';
import { withRegion } from './region-edit.js';
import { type CheckedAnswer, fileLink } from './source-page.js';
import { settleTopic } from './topics.js';
import { joinTwins } from './twins.js';
import { archiveNote } from './working-notes.js';

const TITLE = { en: 'Session', ko: '세션' };

/** A note that is closed late belongs to its own day, or it would pass for newer than the sources since. */
function dayOf(draft: Draft, { date }: Note): string {
  return date?.length === draft.today.length && date <= draft.today ? date : draft.today;
}

/** The day's page, or a new one beside it where that one was retracted, is confidential or cannot be edited. */
function sessionPath(draft: Draft, day: string): string {
  const { knowledge } = draft;
  for (let number = 1; ; number++) {
    const slug = number === 1 ? `session-${day}` : `session-${day}-${number}`;
    const page = knowledge.note(knowledge.resolve(slug)?.path);
    if (!page) return draft.freePath('L2', slug);
    if (page.area === 'page' && knowledge.isShown(page) && canSetProperties(page.frontmatter)) return page.path;
  }
}

function addSummary(draft: Draft, path: string, summary: string): void {
  const page = draft.note(path) as Note;
  const region = page.region('summary');
  if (!summary.trim() || (region && isEdited(region))) return;
  const content = [region?.content, escapeParagraph(summary)].filter(Boolean).join('\n\n');
  draft.write(path, withRegion(page, { name: 'summary', content, at: page.frontmatter.bodyStart }));
}

function styleOf(draft: Draft, note: Note, answer: CheckedAnswer, judge: string): RecordStyle {
  const claimed = new Set(answer.claims.flatMap((claim) => claim.topics.map(nameKey)));
  const pages = new Map(
    answer.topics.map((topic) => [
      nameKey(topic.name),
      settleTopic(draft, topic, claimed.has(nameKey(topic.name)), judge !== BUILTIN),
    ]),
  );
  return {
    raw: note,
    quote: ({ text, line }) =>
      `"${escapeText(text)}" (${fileLink(note.path, `${WORDS.line[draft.language]} ${line}`)})`,
    topic: (name) => {
      const page = pages.get(nameKey(name)) ?? draft.knowledge.topicNamed(name);
      return page ? wikilink(draft.knowledge.linkTo(page), name) : escapeText(name);
    },
  };
}

function topicLines(page: Note, answer: CheckedAnswer, style: RecordStyle): string[] {
  return answer.topics.flatMap(({ name, type, aliases, definition }) => {
    const fields: FieldPair[] = [
      ['type', type],
      ...aliases.map((alias): FieldPair => ['alias', escapeText(alias)]),
      ['definition', escapeText(definition)],
    ];
    const id = checkId(style.topic(name), fields);
    const isNew = definition !== '' && !page.entries.some((entry) => entry.id === id);
    return isNew ? entryLines('topic', style.topic(name), id, fields) : [];
  });
}

function wording(text: string): string {
  return foldQuote(text) + (text.match(/[\d.-]*\d/g) ?? []).join();
}

/** Closes the actions whose check boxes the note has ticked. */
function markTicked(draft: Draft, path: string, note: Note, day: string): void {
  const edits = new ClaimEdits();
  const ticked = new Set(note.tickedItems);
  const isTicked = (claim: Claim): boolean => claim.quotes.some((quote) => ticked.has(foldQuote(quote.text)));
  for (const claim of draft.note(path)?.claims ?? []) {
    if (claim.kind === 'action' && !claim.isDone && isTicked(claim)) edits.add(claim, ['done', day]);
  }
  edits.writeTo(draft);
}

/**
 * Archives an L1 note and records what it says on its day's session page, which is made or extended. `read` gets the
 * note as it stands in the archive, so that quotes name its final lines. Returns the page.
 */
export function recordSession(draft: Draft, open: Note, judge: string, read: (note: Note) => CheckedAnswer): FileInfo {
  const day = dayOf(draft, open);
  const note = archiveNote(draft, open);
  const answer = read(note);
  const path = sessionPath(draft, day);
  const old = draft.note(path);
  draft.setProperties(path, {
    type: 'session',
    title: old?.value('title') ?? `${TITLE[draft.language]} ${day}`,
    published: old?.value('published') ?? day,
    ingested: old?.value('ingested') ?? draft.moment(),
    extracted_by: judge === BUILTIN ? (old?.value('extracted_by') ?? judge) : judge,
    decay_class: old?.value('decay_class') ?? 'episodic',
    notes: [...(old?.list('notes') ?? []), wikilink(draft.knowledge.linkTo(note))],
    ...(old ? { updated: draft.today } : {}),
  });
  addSummary(draft, path, answer.summary);
  const style = styleOf(draft, note, answer, judge);
  const page = draft.note(path) as Note;
  const said = new Set(page.claims.map((claim) => wording(claim.text)));
  const claims = answer.claims.filter((claim) => !said.has(wording(claim.text)));
  // The claims of earlier notes are kept out of the merge, which would end them for not being in this one.
  const head = new Note(path, page.text.slice(0, page.frontmatter.bodyStart), 'page');
  const { added } = mergeClaims(draft, head, claims, style, { isEdit: old?.isRecord === true, isUpgrade: false });
  draft.write(path, withEntries(page, 'claims', added, draft.language));
  draft.write(path, withEntries(draft.note(path) as Note, 'topics', topicLines(page, answer, style), draft.language));
  markTicked(draft, path, note, day);
  joinTwins(draft, path);
  draft.log('session', day);
  return draft.info(path) as FileInfo;
}
