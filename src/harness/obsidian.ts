import { stringify } from 'yaml';
import { lineEnding } from '../markdown/splice.js';
import { TIER_FOLDERS, type Tier } from '../memory/names.js';
import type { Rules } from '../memory/rules.js';
import type { Language } from '../memory/words.js';
import { childPath, statOf } from '../vault/files.js';
import { RAW_FOLDER, type Vault } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { writeIfAbsent } from './layout.js';

export const DASHBOARDS_FILE = 'dashboards.base';

const TIER_COLOURS: Record<Tier, number> = { L1: 0x8b93a1, L2: 0xd98a1f, L3: 0x3f7fe0, L4: 0x1fa37c, maps: 0xa565d8 };

const NAMES = {
  low: { en: 'Low confidence', ko: '낮은 신뢰도' },
  due: { en: 'Due for review', ko: '복습할 페이지' },
  disputed: { en: 'Disputed', ko: '상충' },
  pending: { en: 'Pending sources', ko: '대기 중인 원본' },
  fades: { en: 'Faded since', ko: '희미해진 날' },
} satisfies Record<string, Record<Language, string>>;

function inFolder(folder: string): string {
  return `file.inFolder(${JSON.stringify(folder)})`;
}

/** Bases have no exponential, so each decay class is given as the number of days after which a page has faded. */
function daysUntilFaded({ decay, thresholds }: Rules): string {
  const days = (stability = 0): string =>
    `"${Math.floor(stability * -Math.log(Math.max(thresholds.aging, Number.EPSILON))) + 1}d"`;
  return Object.entries(decay)
    .filter(([name]) => name !== 'default')
    .reduceRight(
      (otherwise, [name, stability]) =>
        `if(formula.decay == ${JSON.stringify(name)}, ${days(stability)}, ${otherwise})`,
      days(decay.default),
    );
}

function dashboards({ pages, rules }: Vault, language: Language): string {
  const topics = [
    { or: [TIER_FOLDERS.L3, TIER_FOLDERS.L4].map((folder) => inFolder(childPath(pages, folder))) },
    'status != "stale"',
  ];
  const table = (name: keyof typeof NAMES, filters: unknown[], sort: string[], columns: string[]): object => ({
    type: 'table',
    name: NAMES[name][language],
    filters: { and: filters },
    order: ['file.name', 'title', sort[0], ...columns],
    sort: [{ property: sort[0], direction: sort[1] }],
  });
  const waiting = [
    inFolder(RAW_FOLDER),
    'file.ext == "md"',
    'ingest_status != "done"',
    // These are never stamped, since `ingest` passes over them.
    'type != "daily"',
    'type != "transcript"',
    {
      not: [
        inFolder(`${RAW_FOLDER}/assets`),
        'file.path.contains("/transcripts/")',
        'file.path.endsWith(".transcript.md")',
      ],
    },
  ];
  const base = {
    formulas: {
      decay: 'if(decay_class, decay_class, if(type == "fact", "semantic", type))',
      fades: `if(last_confirmed, date(last_confirmed.toString()) + ${daysUntilFaded(rules)})`,
    },
    properties: { 'formula.fades': { displayName: NAMES.fades[language] } },
    views: [
      table(
        'low',
        [...topics, 'confidence', `confidence <= ${rules.confidence.one}`],
        ['confidence', 'ASC'],
        ['sources'],
      ),
      table(
        'due',
        [...topics, 'last_confirmed', 'formula.fades <= today()'],
        ['formula.fades', 'ASC'],
        ['last_confirmed'],
      ),
      table('disputed', [...topics, 'disputed > 0'], ['disputed', 'DESC'], ['confidence']),
      table('pending', waiting, ['file.mtime', 'DESC'], ['ingest_status']),
    ],
  };
  return stringify(base, { lineWidth: 0, aliasDuplicateObjects: false });
}

/** By file in `.obsidian`. The keys of one file belong together, as a daily note's folder and name do. */
function settingsFor({ pages }: Vault): Record<string, Record<string, unknown>> {
  const colorGroups = Object.entries(TIER_COLOURS).map(([tier, rgb]) => ({
    query: `path:${JSON.stringify(`${childPath(pages, TIER_FOLDERS[tier as Tier])}/`)}`,
    color: { a: 1, rgb },
  }));
  return {
    'app.json': { attachmentFolderPath: `${RAW_FOLDER}/assets` },
    'templates.json': { folder: 'templates' },
    'daily-notes.json': { folder: `${RAW_FOLDER}/notes`, template: 'templates/daily', format: 'YYYY-MM-DD' },
    'graph.json': { colorGroups },
  };
}

/** The settings in a file, or nothing where it holds something that we do not understand and must leave alone. */
function readSettings(draft: Draft, path: string): Record<string, unknown> | undefined {
  try {
    const settings = JSON.parse(draft.text(path)?.trim() || '{}');
    return settings?.constructor === Object ? settings : undefined;
  } catch {
    return undefined;
  }
}

/** People share one settings folder between vaults through a symbolic link, and some lock their settings. */
function isOursToWrite({ root }: Vault, path: string): boolean {
  return ['.obsidian', path].every((part) => {
    const stats = statOf(`${root}/${part}`);
    return !stats || (!stats.isSymbolicLink() && (stats.mode & 0o200) !== 0);
  });
}

/** Obsidian itself writes an empty list of colour groups when it first opens a vault. */
function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== undefined;
}

/** Adds the dashboards, and those of Obsidian's settings that the vault does not have yet. */
export function installObsidian(draft: Draft): void {
  writeIfAbsent(draft, DASHBOARDS_FILE, dashboards(draft.vault, draft.language));
  for (const [name, wanted] of Object.entries(settingsFor(draft.vault))) {
    const path = `.obsidian/${name}`;
    const present = isOursToWrite(draft.vault, path) && readSettings(draft, path);
    if (!present || Object.keys(wanted).some((key) => isSet(present[key]))) continue;
    const text = `${JSON.stringify({ ...present, ...wanted }, null, 2)}\n`;
    draft.write(path, text.replaceAll('\n', lineEnding(draft.text(path) ?? '')));
  }
}
