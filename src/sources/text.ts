import { readFrontmatter } from '../markdown/frontmatter.js';
import { inertMarkdown } from './compose.js';
import { type Converted, dayOf, type SourceFile } from './converted.js';
import { decodeText } from './decode.js';

/** A person's own file only changes its encoding. One from the web is made inert and cannot set properties. */
export async function read(file: SourceFile): Promise<Converted[]> {
  const text = decodeText(file);
  if (!file.url) return [{ markdown: text, notes: [] }];
  const { properties, bodyStart } = readFrontmatter(text);
  const value = (key: string): string | undefined => properties.get(key)?.values.join(', ');
  return [
    {
      markdown: inertMarkdown(text.slice(bodyStart)),
      title: value('title'),
      author: value('author'),
      published: dayOf(value('published') ?? value('date')),
      notes: [],
    },
  ];
}
