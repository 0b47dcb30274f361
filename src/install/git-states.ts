// Asks git which files are committed, or could be.
import { dirname } from 'node:path';
import { unique } from '../core/text';
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { childOf, relativeTo } from '../platform/paths';
import { projectRoot } from '../sources/walk';

export type GitState = 'tracked' | 'not-ignored';

/** With -t each row starts with a letter and a space, and with `?` for a file that git does not track. */
const LIST_FILES = ['--literal-pathspecs', 'ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard'];

/** The files, of those given, that are committed or could be. */
export async function gitStates(machine: Machine, paths: readonly string[]): Promise<Map<string, GitState>> {
  const states = new Map<string, GitState>();
  const roots = new Map(paths.map((path) => [path, projectRoot(dirname(path), machine.home)]));
  for (const root of unique(roots.values())) {
    const inside = paths.filter((path) => roots.get(path) === root).map((path) => relativeTo(root, path));
    const { stdout } = await runGit(machine, root, [...LIST_FILES, '--', ...inside], { timeout: 15_000 });
    for (const row of stdout.split('\0').filter(Boolean))
      states.set(childOf(root, row.slice(2)), row[0] === '?' ? 'not-ignored' : 'tracked');
  }
  return states;
}
