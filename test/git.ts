import { spawnSync } from 'node:child_process';

const SETTINGS = [
  'user.name=Tester',
  'user.email=tester@example.com',
  'core.autocrlf=false',
  'core.longpaths=true',
  'commit.gpgsign=false',
];

export function gitIn(cwd: string, ...args: string[]) {
  return spawnSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd, encoding: 'utf8' });
}
