import { dirname } from 'node:path';
import { unique } from '../core/text';
import { SAFE_GIT_SETTINGS } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { childOf, relativeTo } from '../platform/paths';
import { runProgram } from '../platform/programs';
import { projectRoot } from '../sources/walk';

export type GitState = 'tracked' | 'not-ignored';

const LIST_FILES = [
  'git',
  ...SAFE_GIT_SETTINGS,
  ...'--literal-pathspecs ls-files -z -t -co --exclude-standard'.split(' '),
];

/** The files, of those given, that are committed or could be. */
export async function gitStates(machine: Machine, paths: readonly string[]): Promise<Map<string, GitState>> {
  const states = new Map<string, GitState>();
  const rootOf = (path: string): string => projectRoot(dirname(path), machine.home);
  for (const root of unique(paths.map(rootOf))) {
    const inside = paths.filter((path) => rootOf(path) === root).map((path) => relativeTo(root, path));
    const { stdout } = await runProgram([...LIST_FILES, '--', ...inside], { cwd: root, env: machine.env });
    for (const row of stdout.split('\0'))
      states.set(childOf(root, row.slice(2)), row[0] === '?' ? 'not-ignored' : 'tracked');
  }
  return states;
}
