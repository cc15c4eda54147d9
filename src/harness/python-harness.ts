import { join } from 'node:path';
import { explain, WikiError } from '../errors.js';
import { statOf, walk } from '../vault/files.js';
import type { Draft } from '../wiki/draft.js';
import { CLAUDE_SETTINGS } from './clients.js';
import { formatOf, isTable, type Json, valueAt } from './formats.js';
import { itemsAt } from './merge.js';
import { agentFiles, skillFiles } from './texts.js';

export const BACKUP_FOLDER = '.harness-backup';

/** The scripts and reference pages that llmwiki-harness ships. Others beside them are the person's. */
const SHIPPED = new RegExp(
  `\\.claude/skills/(?:wiki-\\w+|meeting-minutes)/(?:scripts|references)/(?:${[
    'apikey|pending-recordings|transcribe|auto-watch|backend-setup|confidence|list-claims|concept-index',
    'normalize-stamps|decay|ingest-status|link-audit|lint-due|scope-expand|search|stamp-updated|validate-pages',
    'wiki-status-check',
  ].join('|')})\\.(?:py|sh|md)\\b`,
);

function shippedFiles(root: string): string[] {
  return [...walk(root, '.claude/skills')]
    .flatMap(({ path, names }) => names.map((name) => `${path}/${name}`))
    .filter((path) => SHIPPED.test(path));
}

/** Whether a vault still runs on the scripts of llmwiki-harness. */
export function hasPythonHarness(root: string): boolean {
  return shippedFiles(root).some((path) => statOf(join(root, path))?.isFile());
}

function runsScript(handler: Json): boolean {
  return SHIPPED.test(JSON.stringify(handler).replaceAll('\\\\', '/'));
}

function withoutScripts(group: Json): Json[] {
  if (!isTable(group) || !runsScript(group)) return [group];
  const hooks = itemsAt(group, ['hooks']).filter((handler) => !runsScript(handler));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

function removeHooks(draft: Draft, path: string): void {
  const format = formatOf(path);
  const original = draft.text(path)?.replace(/^\uFEFF/, '') ?? '';
  let data: Json;
  try {
    data = format.parse(original);
  } catch (error) {
    throw new WikiError('bad-setting', `Cannot read ${path}: ${explain(error)}.`, 'Correct it. Nothing was changed.');
  }
  let text = original;
  for (const event of Object.keys(valueAt(data, ['hooks']) ?? {})) {
    const groups = itemsAt(data, ['hooks', event]);
    const others = groups.flatMap(withoutScripts);
    if (groups.some(runsScript)) text = format.set(text, ['hooks', event], others.length > 0 ? others : undefined);
  }
  if (text !== original) draft.write(path, text);
}

/**
 * Takes the harness's hooks out of the settings, and sets aside its agents, skills, scripts and schema. They are
 * moved and not deleted, since their owner may have changed any of them. Returns their old paths.
 */
export function retirePythonHarness(draft: Draft): string[] {
  const schema = /\.claude\/skills\/wiki-|wiki-ops/.test(draft.text('CLAUDE.md') ?? '') ? ['CLAUDE.md'] : [];
  const prompts = Object.keys({ ...agentFiles('.claude'), ...skillFiles('.claude') });
  const paths = [...schema, ...prompts, ...shippedFiles(draft.vault.root)].filter((path) => draft.exists(path));
  let folder = BACKUP_FOLDER;
  for (let number = 2; paths.some((path) => draft.exists(`${folder}/${path}`)); number++)
    folder = `${BACKUP_FOLDER}/${number}`;
  for (const path of paths) draft.move(path, `${folder}/${path}`);
  for (const path of [CLAUDE_SETTINGS, '.claude/settings.local.json']) removeHooks(draft, path);
  return paths;
}
