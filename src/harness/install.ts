import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { isEdited } from '../markdown/regions.js';
import { folderOf } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { statOf } from '../vault/files.js';
import type { Draft } from '../wiki/draft.js';
import { withRegion } from '../wiki/region-edit.js';
import { CODEX_RULES, PROFILE_FILE, sharedSettings } from './clients.js';
import { formatOf } from './formats.js';
import { mergeSettings, type Setting } from './merge.js';
import { RECEIPT_FILE, type Receipt, readReceipt, receiptText } from './receipt.js';
import guideEn from './texts/guide.en.md';
import guideKo from './texts/guide.ko.md';
import profileEn from './texts/profile.en.md';
import profileKo from './texts/profile.ko.md';
import schema from './texts/schema.md';
import { agentFiles, skillFiles } from './texts.js';

export interface FileNote {
  path: string;
  reason: string;
}

export interface Installed {
  /** Left as the person has it. */
  kept: FileNote[];
  /** Files that cannot be read, and so lack what we would add. */
  failed: FileNote[];
}

const SCHEMA_FILE = 'AGENTS.md';
const REGION = 'schema';
const CHANGED = 'it differs from what init wrote; remove it to get the current text';
const STARTERS = { [PROFILE_FILE]: { en: profileEn, ko: profileKo }, 'wiki-guide.md': { en: guideEn, ko: guideKo } };

function kept(reason: string): WikiError {
  return new WikiError('refused', reason);
}

/** Git and editors change line ends and add a BOM. That is nobody's edit. */
function checkOf(text: string): string {
  return digest(text.replaceAll('\r\n', '\n').trim());
}

/** One run of `init` over the files for agents. Trouble with one file never stops the others. */
class Installation {
  readonly result: Installed = { kept: [], failed: [] };
  private readonly earlier: Receipt;
  private readonly receipt: Receipt;

  constructor(private readonly draft: Draft) {
    this.earlier = readReceipt(draft);
    this.receipt = structuredClone(this.earlier);
  }

  /** A file that is ours until a person changes it. */
  own(path: string, text: string): void {
    this.change(path, (present) => {
      const check = present === undefined ? undefined : checkOf(present);
      if (check && check !== checkOf(text) && check !== this.earlier.files[path]) throw kept(CHANGED);
      this.receipt.files[path] = checkOf(text);
      return check === checkOf(text) ? present : text;
    });
  }

  merge(path: string, wanted: Setting[]): void {
    this.change(path, (present) => {
      const earlier = present === undefined ? [] : (this.earlier.settings[path] ?? []);
      const bom = present?.startsWith('\uFEFF') ? '\uFEFF' : '';
      const format = formatOf(path);
      const merged = mergeSettings(format, present?.slice(bom.length) ?? '', earlier, wanted);
      // A table that TOML's inline form has closed can only be found out by reading the result.
      format.parse(merged.text);
      const names = new Set(merged.kept.map(({ at }) => at.slice(0, 2).join('.')));
      if (names.size > 0) this.result.kept.push({ path, reason: `it has its own ${[...names].join(', ')}` });
      this.receipt.settings[path] = wanted.filter((setting) => !merged.kept.includes(setting));
      return bom + merged.text;
    });
  }

  /** `next` gives the file's new text from its present one. */
  change(path: string, next: (present: string | undefined) => string | undefined): void {
    const { draft } = this;
    try {
      for (let at = path; at !== ''; at = folderOf(at)) {
        if (statOf(join(draft.vault.root, at))?.isSymbolicLink()) throw kept(`${at} is a symbolic link`);
      }
      const present = draft.text(path);
      const receipt = structuredClone(this.receipt);
      const text = next(present);
      if (text === undefined || text === present) return;
      if (((statOf(join(draft.vault.root, path))?.mode ?? 0o200) & 0o200) === 0) {
        Object.assign(this.receipt, receipt);
        throw kept('it is read-only');
      }
      draft.write(path, text);
    } catch (error) {
      if (!(error instanceof WikiError)) throw error;
      this.result[error.code === 'refused' ? 'kept' : 'failed'].push({ path, reason: error.message });
    }
  }

  finish(): Installed {
    if (!isDeepStrictEqual(this.receipt, this.earlier))
      this.change(RECEIPT_FILE, (present) => receiptText(this.receipt, present));
    return this.result;
  }
}

function withSchema(present: string | undefined, pages: string): string {
  const file = new Note(SCHEMA_FILE, present ?? '', 'other');
  const region = file.region(REGION);
  if (region && isEdited(region)) throw kept('its llmwiki part was edited; remove that part to get the current text');
  return withRegion(file, { name: REGION, content: schema.trim().replaceAll('{{pages}}', () => pages || '.') });
}

/** Claude Code skips AGENTS.md beside a CLAUDE.md. Where the person has their own, a rule file imports it. */
function importSchema(draft: Draft, installation: Installation): void {
  const line = `@${SCHEMA_FILE}`;
  const { root } = draft.vault;
  if (!draft.exists('CLAUDE.md')) installation.change('CLAUDE.md', () => `${line}\n`);
  else if (!statOf(join(root, 'CLAUDE.md'))?.isSymbolicLink())
    installation.change('.claude/rules/llmwiki.md', (present) =>
      draft.text('CLAUDE.md')?.includes(line) ? present : (present ?? `@../../${SCHEMA_FILE}\n`),
    );
}

/** Installs or updates what agents need. Beside the Python harness, Claude Code's skills, agents and hooks stay its. */
export function installForAgents(draft: Draft, isBesideHarness: boolean): Installed {
  const installation = new Installation(draft);
  const { pages } = draft.vault;
  const files = {
    ...(isBesideHarness ? {} : { ...agentFiles('.claude'), ...skillFiles('.claude') }),
    ...skillFiles('.agents'),
    '.codex/rules/llmwiki.rules': CODEX_RULES,
  };
  for (const [path, text] of Object.entries(files)) installation.own(path, text);
  for (const [path, texts] of Object.entries(STARTERS))
    if (!draft.exists(path)) installation.change(path, () => texts[draft.language]);
  installation.change(SCHEMA_FILE, (present) => withSchema(present, pages));
  if (!isBesideHarness) importSchema(draft, installation);
  const openCodeFile = draft.exists('opencode.jsonc') ? 'opencode.jsonc' : 'opencode.json';
  const shared = sharedSettings({ pages, withHooks: !isBesideHarness, openCodeFile });
  for (const [path, settings] of Object.entries(shared)) installation.merge(path, settings);
  return installation.finish();
}
