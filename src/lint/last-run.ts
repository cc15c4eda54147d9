import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../markdown/fingerprint.js';
import { daysBetween, latest } from '../memory/dates.js';
import { cacheFolder } from '../vault/device.js';
import { readVaultText } from '../vault/files.js';
import { LOG_FILE, type Vault } from '../vault/vault.js';

export interface SinceLastLint {
  /** The day of the last lint, if there was one. */
  last: string | undefined;
  /** Days since then, or else since the first ingest. */
  days: number;
  ingests: number;
  isDue: boolean;
}

function logEntries(vault: Vault): { day: string; operation: string }[] {
  const log = readVaultText(vault.root, LOG_FILE) ?? '';
  return [...log.matchAll(/^## \[(\d{4}-\d\d-\d\d)[^\]]*\] (ingest|lint)\b/gm)].map(([, day = '', operation = '']) => ({
    day,
    operation,
  }));
}

function markFile(vault: Vault): string {
  return join(cacheFolder(), 'linted', digest(vault.root));
}

/** Remembers a lint outside the vault, so that checking changes no file. A lost mark costs one reminder. */
export function markLinted(vault: Vault, today: string): void {
  if (process.env.LLMWIKI_CACHE === '0') return;
  try {
    mkdirSync(dirname(markFile(vault)), { recursive: true, mode: 0o700 });
    writeFileSync(markFile(vault), `${today} ${logEntries(vault).length}`);
  } catch {
    // The findings matter more than the reminder.
  }
}

function readMark(vault: Vault): { day: string; entries: number } | undefined {
  try {
    const [, day, entries] = /^(\d{4}-\d\d-\d\d) (\d+)$/.exec(readFileSync(markFile(vault), 'utf8')) ?? [];
    return day ? { day, entries: Number(entries) } : undefined;
  } catch {
    return undefined;
  }
}

/** What has happened since the later of the log's last `lint` entry and this computer's last lint. */
export function sinceLastLint(vault: Vault, today: string): SinceLastLint {
  const entries = logEntries(vault);
  const logged = entries.findLastIndex(({ operation }) => operation === 'lint');
  const mark = readMark(vault);
  const last = latest([entries[logged]?.day, mark?.day]);
  const ingests = entries.slice(Math.max(logged + 1, mark?.entries ?? 0)).length;
  const days = Math.max(0, daysBetween(last ?? entries[0]?.day ?? today, today));
  const { lint_days, lint_ingests } = vault.rules.thresholds;
  return { last, days, ingests, isDue: days >= lint_days || ingests >= lint_ingests };
}
