#!/usr/bin/env node
import { loadBundle } from './precompiled.js';

const words = process.argv.slice(2);
const [command, ...rest] = words;

async function initAnswers(): Promise<string[]> {
  if (command !== 'init' || !process.stdin.isTTY || !process.stdout.isTTY) return [];
  const { askInitQuestions } = await import('./init-questions.js');
  // Whatever is wrong with the command line or the folder, the command itself reports.
  return askInitQuestions(rest).catch(() => []);
}

function loadRecall(): typeof import('./recall-main.js') {
  return loadBundle(new URL('recall-main.cjs', import.meta.url));
}

// Hooks run around every edit that an agent makes, so they load nothing of the other commands.
if (command === 'hook' && rest.length > 0 && !rest.includes('--help') && !rest.includes('-h')) {
  const { runHook } = await import('./hook-main.js');
  await runHook(rest, () => import('../operations/session-start.js'));
} else {
  const light = words.includes('recall') ? loadRecall() : undefined;
  const { runCli } = light?.isRecall(words) ? light : await import('./run.js');
  process.exitCode = await runCli([...words, ...(await initAnswers())]);
}
