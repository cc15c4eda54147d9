import meetingScribe from './agents/meeting-scribe.md';
import wikiCartographer from './agents/wiki-cartographer.md';
import wikiConsolidator from './agents/wiki-consolidator.md';
import wikiIngestor from './agents/wiki-ingestor.md';
import wikiLinter from './agents/wiki-linter.md';
import wikiSynthesizer from './agents/wiki-synthesizer.md';
import meetingMinutes from './skills/meeting-minutes.md';
import weeklyReview from './skills/weekly-review.md';
import wikiConsolidate from './skills/wiki-consolidate.md';
import wikiIngest from './skills/wiki-ingest.md';
import wikiLint from './skills/wiki-lint.md';
import wikiMoc from './skills/wiki-moc.md';
import wikiOps from './skills/wiki-ops.md';
import wikiQuery from './skills/wiki-query.md';
import agentLoop from './texts/agent-loop.md';
import skillLoop from './texts/skill-loop.md';

const AGENTS = [meetingScribe, wikiCartographer, wikiConsolidator, wikiIngestor, wikiLinter, wikiSynthesizer];
const SKILLS = [meetingMinutes, weeklyReview, wikiConsolidate, wikiIngest, wikiLint, wikiMoc, wikiOps, wikiQuery];

/** Each text under the path that its own `name` gives it, with the shared task loop filled in. */
function byPath(texts: string[], loop: string, pathOf: (name: string) => string): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => [pathOf(/^name: (\S+)/m.exec(text)?.[1] ?? ''), text.replace('{{loop}}', () => loop.trim())]),
  );
}

export function agentFiles(folder: string): Record<string, string> {
  return byPath(AGENTS, agentLoop, (name) => `${folder}/agents/${name}.md`);
}

export function skillFiles(folder: string): Record<string, string> {
  return byPath(SKILLS, skillLoop, (name) => `${folder}/skills/${name}/SKILL.md`);
}
