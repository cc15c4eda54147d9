import type { Language } from '../memory/words.js';
import { SETTINGS_FILE } from '../vault/settings.js';
import { INDEX_FILE, LOG_FILE } from '../vault/vault.js';
import { refreshCatalogue } from '../wiki/catalogue.js';
import { emptyLog } from '../wiki/command.js';
import type { Draft } from '../wiki/draft.js';
import { homeMap } from '../wiki/maps.js';
import { makeFolders } from './folders.js';
import dailyEn from './templates/daily.en.md';
import dailyKo from './templates/daily.ko.md';
import meetingEn from './templates/meeting.en.md';
import meetingKo from './templates/meeting.ko.md';

const TEMPLATES: Record<string, Record<Language, string>> = {
  'templates/meeting.md': { en: meetingEn, ko: meetingKo },
  'templates/daily.md': { en: dailyEn, ko: dailyKo },
};

export function writeIfAbsent(draft: Draft, path: string, text: string): void {
  if (!draft.exists(path)) draft.write(path, text);
}

/** Adds whatever a vault lacks of its folders, templates, home map, catalogue and log. */
export function installLayout(draft: Draft): void {
  const { vault, language } = draft;
  const pages = vault.pages === 'wiki' ? '' : `pages: ${JSON.stringify(vault.pages || '.')}\n`;
  writeIfAbsent(draft, SETTINGS_FILE, `language: ${language}\n${pages}`);
  for (const [path, texts] of Object.entries(TEMPLATES)) writeIfAbsent(draft, path, texts[language]);
  writeIfAbsent(draft, LOG_FILE, emptyLog(draft));
  homeMap(draft);
  if (!draft.exists(INDEX_FILE)) refreshCatalogue(draft, new Set());
  // Nothing that exists may change, not even by a row in the catalogue.
  draft.isVerbatim = true;
  draft.afterwards.push(() => makeFolders(vault));
}
