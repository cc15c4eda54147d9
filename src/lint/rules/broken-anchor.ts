import { blockText } from '../../markdown/blocks.js';
import { foldName } from '../../markdown/fingerprint.js';
import { plainText } from '../../markdown/inline.js';
import type { Note } from '../../memory/note.js';
import { remembered } from '../../remembered.js';
import type { Flaw, Rule } from '../rule.js';

/** Obsidian drops a heading's punctuation from a link, and a web-style link also joins its words with dashes. */
function folded(heading: string): string {
  return foldName(plainText(heading)).replace(/[ +#]|\p{Extended_Pictographic}|\uFE0F/gu, '');
}

function anchorsOf(note: Note): Set<string> {
  const headings = note.blocks.filter((block) => block.kind === 'heading').map((block) => blockText(note.text, block));
  return new Set([
    ...headings.flatMap((heading) => [folded(heading), folded(heading.replace(/[[\]|]/g, ' '))]),
    ...(note.text.match(/(?<=<\w+ (?:id|name)=")[^"]+/g) ?? []).map(folded),
    ...(note.text.match(/(?<!\S)\^[A-Za-z0-9-]+(?!\S)/g) ?? []).map((id) => id.toLowerCase()),
  ]);
}

export const brokenAnchor: Rule = {
  name: 'broken-anchor',
  severity: 'warning',
  *check(survey): Iterable<Flaw> {
    const known = new Map<Note, Set<string>>();
    for (const {
      note,
      link,
      paths: [path, other],
    } of survey.links) {
      const target = link.anchor && path && !other && survey.maySee(path) ? survey.note(path) : undefined;
      if (!target) continue;
      const anchors = remembered(known, target, () => anchorsOf(target));
      const isBlock = link.anchor.startsWith('^');
      const parts = isBlock ? [link.anchor.toLowerCase()] : link.anchor.split('#').filter(Boolean).map(folded);
      if (parts.every((part) => anchors.has(part))) continue;
      yield {
        ...survey.at(note, link.start),
        message: `${target.slug} has no ${isBlock ? 'block' : 'heading'} "${link.anchor}"`,
      };
    }
  },
};
