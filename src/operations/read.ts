import { WikiError } from '../errors.js';
import { blockText, sectionBlocks } from '../markdown/blocks.js';
import { foldName } from '../markdown/fingerprint.js';
import { plainText } from '../markdown/inline.js';
import type { Note } from '../memory/note.js';
import { filesNamed, notFound, readAs, splitName } from './find.js';
import { FILTERS, optionalText, text } from './inputs.js';
import { reading } from './operation.js';

export interface PageText {
  slug: string;
  path: string;
  title: string;
  text: string;
  /** Other files that the name can mean. */
  namesakes: string[];
}

function sectionOf(note: Note, heading: string): string {
  const blocks = sectionBlocks(note.text, note.blocks, (text) => foldName(plainText(text)) === foldName(heading));
  if (blocks[0]) return note.text.slice(blocks[0].start, blocks.findLast((block) => block.kind !== 'comment')?.end);
  const headings = note.blocks.filter((block) => block.kind === 'heading').map((block) => blockText(note.text, block));
  throw new WikiError(
    'not-found',
    `${note.slug} has no section "${heading}".`,
    `Its headings: ${headings.slice(0, 40).join('; ') || 'none'}.`,
  );
}

export default reading({
  summary: 'Print a page, or one section of it',
  group: 'Find',
  examples: ['read entity-checkout-api', 'read entity-checkout-api --section Claims'],
  input: {
    slug: text('A slug, path, title or alias'),
    section: optionalText('A heading on the page'),
    private: FILTERS.private,
  },
  positionals: ['slug'],
  run: (request, context) =>
    readAs(context, request, (reader): PageText => {
      const [file, ...others] = filesNamed(reader.knowledge, request.slug, (candidate) => reader.maySee(candidate));
      if (file?.problem) throw new WikiError('bad-input', `Cannot read ${file.path}: ${file.problem}.`);
      const note = reader.knowledge.note(file?.path);
      if (!note || (note.isMarkedConfidential && !reader.audience.private)) throw notFound(request.slug);
      const { anchor } = splitName(request.slug);
      const heading = request.section ?? (anchor.startsWith('^') || note.slug.includes('#') ? '' : anchor);
      const { slug, path, title } = note;
      return {
        slug,
        path,
        title,
        text: heading ? sectionOf(note, heading) : note.text,
        namesakes: others.map((other) => other.path),
      };
    }),
  text: ({ text, path, namesakes }) =>
    namesakes.length > 0 ? `${text}\n(This is ${path}. The name also fits ${namesakes.join(', ')}.)` : text,
});
