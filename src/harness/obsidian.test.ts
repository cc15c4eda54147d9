import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeVault, type TestVault } from '../../test/vault.js';
import { DEFAULT_RULES, retentionOf } from '../memory/rules.js';
import { openVault } from '../vault/vault.js';
import { Command } from '../wiki/command.js';
import { Workspace } from '../wiki/workspace.js';
import { DASHBOARDS_FILE, installObsidian } from './obsidian.js';

async function install(files: Record<string, string> = {}, prepare?: (root: string) => void): Promise<TestVault> {
  const vault = await makeVault(files, { bare: true });
  prepare?.(vault.root);
  const workspace = new Workspace(await openVault({ root: vault.root, anywhere: true }));
  await new Command(workspace, 'init', '2026-06-01', false).change(installObsidian);
  workspace.close();
  return vault;
}

test('a new vault gets four dashboards, tier colours and its folders as settings', async () => {
  const vault = await install();
  const names = parse(vault.read(DASHBOARDS_FILE)).views.map((view: { name: string }) => view.name);
  expect(names).toEqual(['Low confidence', 'Due for review', 'Disputed', 'Pending sources']);
  expect(JSON.parse(vault.read('.obsidian/app.json'))).toEqual({ attachmentFolderPath: 'raw/assets' });
  expect(JSON.parse(vault.read('.obsidian/daily-notes.json'))).toMatchObject({ folder: 'raw/notes' });
  expect(JSON.parse(vault.read('.obsidian/graph.json')).colorGroups[2].query).toBe('path:"wiki/L3-semantic/"');
});

test('a transcript, which is never ingested, is not listed as pending', async () => {
  const { filters } = parse((await install()).read(DASHBOARDS_FILE)).views[3];
  expect(filters.and).toContain('type != "transcript"');
  expect(filters.and.at(-1).not).toContain('file.path.contains("/transcripts/")');
});

test('a page is due in Obsidian on the first day that it counts as faded', async () => {
  const { fades } = parse((await install()).read(DASHBOARDS_FILE)).formulas;
  const classes = [...fades.matchAll(/== "(\w+)", "(\d+)d"/g)];
  expect(classes).toHaveLength(7);
  for (const [, name, days] of classes) {
    expect(retentionOf(Number(days) - 1, name, DEFAULT_RULES).band).toBe('aging');
    expect(retentionOf(Number(days), name, DEFAULT_RULES).band).toBe('faded');
  }
});

test('the dashboards follow the language and page folder of the vault', async () => {
  const text = (await install({ 'llmwiki.yaml': 'language: ko\npages: 위키\n' })).read(DASHBOARDS_FILE);
  expect(text).toContain('낮은 신뢰도');
  expect(text).toContain('file.inFolder("위키/L3-semantic")');
});

test('settings that exist, and files that are not understood, stay as they are', async () => {
  const kept = {
    '.obsidian/app.json': '{"attachmentFolderPath":"./"}',
    '.obsidian/daily-notes.json': '{"format":"DD.MM.YYYY"}',
    '.obsidian/templates.json': '{ broken',
    [DASHBOARDS_FILE]: 'views: []\n',
  };
  const vault = await install({ ...kept, '.obsidian/graph.json': '\ufeff{\r\n"scale": 2, "colorGroups": []}' });
  expect(vault.snapshot()).toMatchObject(kept);
  const graph = JSON.parse(vault.read('.obsidian/graph.json'));
  expect(graph.scale).toBe(2);
  expect(graph.colorGroups).toHaveLength(5);
});

test('a settings folder that is a symbolic link is left alone', async () => {
  const vault = await install({}, (root) => {
    mkdirSync(join(root, 'shared'));
    symlinkSync(join(root, 'shared'), join(root, '.obsidian'), 'junction');
  });
  expect(readdirSync(join(vault.root, 'shared'))).toEqual([]);
  expect(vault.has(DASHBOARDS_FILE)).toBe(true);
});
