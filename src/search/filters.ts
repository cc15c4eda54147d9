import { foldPath } from '../markdown/fingerprint.js';
import type { FileInfo } from '../memory/library.js';

export interface Filters {
  type?: string[];
  tag?: string[];
  folder?: string;
  since?: string;
  until?: string;
}

export function passes(page: FileInfo, { type, tag, folder, since, until }: Filters): boolean {
  const hasTag = (wanted: string): boolean =>
    (page.tags ?? []).some((own) => `${own}/`.startsWith(`${wanted.replace(/^#/, '').toLowerCase()}/`));
  const day = page.date ?? page.lastConfirmed;
  const within =
    folder &&
    `/${foldPath(folder)
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\/$/g, '')}/`;
  return (
    (!type?.length || type.some((wanted) => wanted.toLowerCase() === page.type)) &&
    (!tag?.length || tag.every(hasTag)) &&
    (!within || [page.path, page.raw ?? ''].some((path) => `/${foldPath(path)}`.includes(within))) &&
    (!since || (day !== undefined && day >= since.slice(0, day.length))) &&
    (!until || (day !== undefined && day <= until))
  );
}
