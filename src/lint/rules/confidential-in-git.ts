import { counted } from '../../counting.js';
import { foldPath } from '../../markdown/fingerprint.js';
import { repositoryAround } from '../../vault/git.js';
import { notIgnored } from '../../vault/git-ignore.js';
import { trackedFiles } from '../../vault/git-index.js';
import { secretsByFolder } from '../../wiki/kept-from-git.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

/** Any writing command has git ignore a file, so there is nothing to plan. */
const BY_WRITING: Flaw['repair'] = 'rebuild';
const UNTRACK = 'run `git rm --cached`, and mind that earlier commits keep what they hold';

function exposed({ vault, knowledge }: Survey): { tracked: string[]; open: string[] } {
  const found = { tracked: [] as string[], open: [] as string[] };
  for (const { folder, prefix, files, toIgnore } of secretsByFolder(vault, knowledge)) {
    const repository = files.length > 0 ? repositoryAround(folder) : undefined;
    if (!repository) continue;
    const known = new Set(trackedFiles(repository));
    const isTracked = (path: string): boolean => known.has(foldPath(path));
    for (const path of files) if (isTracked(path)) found.tracked.push(prefix + path);
    for (const path of notIgnored(folder, repository, toIgnore)) if (!isTracked(path)) found.open.push(prefix + path);
  }
  return found;
}

export const confidentialInGit: Rule = {
  name: 'confidential-in-git',
  severity: 'error',
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    const { tracked, open } = exposed(survey);
    if (survey.reader.audience.private) {
      for (const path of tracked) yield { path, line: 1, message: `is confidential, and git tracks it: ${UNTRACK}` };
      for (const path of open)
        yield { path, line: 1, message: 'is confidential, and git does not ignore it yet', repair: BY_WRITING };
      return;
    }
    const place = { path: '.gitignore', line: 1 };
    const some = (paths: string[]): string => counted(paths.length, 'confidential file');
    if (tracked.length > 0)
      yield { ...place, message: `git tracks ${some(tracked)}, which \`llmwiki lint --private\` names` };
    if (open.length > 0) yield { ...place, message: `git does not ignore ${some(open)} yet`, repair: BY_WRITING };
  },
};
