import { posix } from 'node:path';
import { type Archive, linkedPath } from '../archive.js';
import { type Converted, damaged } from '../converted.js';
import { type Element, find, findAll, textOf } from '../xml.js';

export interface Relationship {
  /** The last word of its type, such as `image`. */
  type: string;
  path: string;
}

/** The parts of an Office file that one part refers to, by id. Links that lead outside the file are left out. */
export async function relationships(archive: Archive, part: string): Promise<Map<string, Relationship>> {
  const list = await archive.optionalXml(posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`));
  return new Map(
    findAll(list, 'Relationship')
      .filter(({ attribs }) => attribs.TargetMode !== 'External')
      .map(({ attribs: { Id = '', Type = '', Target = '' } }) => [
        Id,
        { type: posix.basename(Type), path: linkedPath(part, Target) },
      ]),
  );
}

export function partOfType(related: Map<string, Relationship>, type: string): string | undefined {
  return [...related.values()].find((relationship) => relationship.type === type)?.path;
}

/** The part that an attribute such as `r:id` or `r:embed` points at. */
export function relatedPart(
  related: Map<string, Relationship>,
  element: Element | undefined,
  attribute = 'id',
): string | undefined {
  const id = Object.entries(element?.attribs ?? {}).find(([name]) => name.endsWith(`:${attribute}`))?.[1];
  return related.get(id ?? '')?.path;
}

export async function mainPart(archive: Archive): Promise<string> {
  const path = partOfType(await relationships(archive, ''), 'officeDocument');
  if (!path) throw damaged('it is not an Office file');
  return path;
}

export async function properties(archive: Archive): Promise<Pick<Converted, 'title' | 'author' | 'printsDate'>> {
  const core = await archive.optionalXml('docProps/core.xml');
  const value = (name: string): string => textOf(find(core, name));
  return { title: value('title'), author: value('creator'), printsDate: true };
}
