import * as v from 'valibot';
import { digest } from '../markdown/fingerprint.js';
import { escapeText, shorten, wikilink } from '../markdown/inline.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { proceduresOf } from '../memory/record.js';
import type { Draft } from '../wiki/draft.js';
import { addFields } from '../wiki/record-edit.js';
import { createPage } from '../wiki/topics.js';
import instructions from './merge.md';
import { candidatePairs, isJudged, type MergePair, openPairs, type Side } from './merge-pairs.js';
import { filledLine, line, oneOf, refuseOrDrop, subjectChanged, type TaskKind } from './task.js';

const PAIRS_IN_A_TASK = 40;
const TEXT_LENGTH = 160;
const SHOWN_STEPS = 6;
const SHOWN_ALIASES = 5;

const ANSWER = v.object({
  verdicts: v.array(
    v.object({ id: filledLine(20), verdict: oneOf(['same', 'different']), reason: v.optional(line(500)) }),
  ),
});

/** Names its first pair and its length, so that it is found again while other batches are answered. */
function taskId(batch: MergePair[]): string {
  return ['merge', batch[0]?.key, batch.length, digest(batch.map(({ key }) => key).join(), 8)].join('.');
}

function pairId(at: number): string {
  return `p${at + 1}`;
}

function described({ name, page, versions: [version] }: Side): Record<string, unknown> {
  const brief = (text: string | undefined): string | undefined => (text ? shorten(text, TEXT_LENGTH) : undefined);
  return {
    name: brief(name),
    aliases: page?.aliases?.slice(0, SHOWN_ALIASES).map(brief),
    definition: version ? undefined : brief(page?.description),
    symptom: brief(version?.symptom),
    steps: version?.steps.slice(0, SHOWN_STEPS).map(brief),
  };
}

/** The verdict stands on the page that fewer others link to, which is the one that a merge should remove. */
function recordOnPages(draft: Draft, a: FileInfo, b: FileInfo, isSame: boolean): void {
  const links = ({ path }: FileInfo): number => draft.before.library.lookup(KEYS.link(path)).length;
  const [lesser, greater] = links(a) < links(b) ? [a, b] : [b, a];
  const key = isSame ? 'maybe_same' : 'distinct_from';
  const listed = draft.note(lesser.path)?.list(key) ?? [];
  draft.setProperties(lesser.path, { [key]: [...listed, wikilink(draft.knowledge.linkTo(greater))] });
}

function setApart(draft: Draft, side: Side, other: Side): void {
  const note = draft.note(side.versions[0]?.note.path ?? '');
  const version = note && proceduresOf(note).find(({ title }) => nameKey(title) === nameKey(side.name));
  if (version) draft.splice(note, [addFields(note, version.entry, [['distinct_from', escapeText(other.name)]])]);
}

function record(draft: Draft, { kind, a, b }: MergePair, isSame: boolean): void {
  // An earlier verdict of the same answer may have given a procedure its page.
  const pageOf = (side: Side): FileInfo | undefined =>
    side.page ?? (kind === 'procedure' ? draft.knowledge.procedureNamed(side.name) : undefined);
  const [first, second] = [pageOf(a), pageOf(b)];
  const page = first ?? second;
  if (first && second) {
    if (first.path !== second.path) recordOnPages(draft, first, second, isSame);
  } else if (!isSame) {
    setApart(draft, first ? b : a, first ? a : b);
  } else if (page) {
    const aliases = [...(draft.note(page.path) as Note).list('aliases'), first ? b.name : a.name];
    draft.setProperties(page.path, { aliases });
  } else {
    createPage(draft, 'L4', { type: 'procedure', title: a.name, aliases: [b.name], decayClass: 'procedure' });
  }
}

function batchNamed(draft: Draft, pairs: MergePair[], id: string): MergePair[] | undefined {
  const [, first, length] = id.split('.');
  for (const all of [false, true]) {
    const open = openPairs(draft.before, pairs, all);
    const start = open.findIndex(({ key }) => key === first);
    const batch = open.slice(start, start + Number(length));
    if (start >= 0 && taskId(batch) === id) return batch;
  }
  return undefined;
}

export const merge: TaskKind<v.InferOutput<typeof ANSWER>> = {
  kind: 'merge',
  role: 'deep',
  instructions,
  answer: ANSWER,
  due(reader, { all = false }) {
    const open = openPairs(reader.knowledge, candidatePairs(reader), all);
    return Array.from({ length: Math.ceil(open.length / PAIRS_IN_A_TASK) }, (_, number) => {
      const batch = open.slice(number * PAIRS_IN_A_TASK, (number + 1) * PAIRS_IN_A_TASK);
      const { page, versions } = (batch[0] as MergePair).a;
      return {
        id: taskId(batch),
        subject: page?.path ?? versions[0]?.note.path ?? '',
        input: () => ({
          pairs: batch.map(({ kind, a, b }, at) => ({ id: pairId(at), kind, a: described(a), b: described(b) })),
        }),
      };
    });
  },
  apply(draft, id, { verdicts }, submission) {
    const pairs = candidatePairs(draft.reader);
    const batch = batchNamed(draft, pairs, id);
    if (!batch) {
      const first = pairs.find(({ key }) => key === id.split('.')[1]);
      if (first && isJudged(draft.before, first)) return { status: 'repeated' };
      throw subjectChanged(id);
    }
    const ids = batch.map((_, at) => pairId(at));
    const ruled = (verdict: string): Set<string> =>
      new Set(verdicts.filter((given) => given.verdict === verdict).map((given) => given.id));
    const [same, different] = [ruled('same'), ruled('different')];
    const problems = [...new Set([...same, ...different])].flatMap((given) => {
      if (!ids.includes(given)) return `"${given}" is not the id of a pair in this task`;
      return same.has(given) && different.has(given) ? `pair ${given} has both verdicts` : [];
    });
    const dropped = refuseOrDrop(problems, submission);
    for (const [at, pair] of batch.entries()) record(draft, pair, same.has(pairId(at)) && !different.has(pairId(at)));
    return { status: 'applied', dropped };
  },
};
