// Questions for git, which never wait long and never run a repository's own programs.
import type { Machine } from './machine';
import { type Outcome, type RunOptions, runProgram } from './programs';

/** An untrusted repository's own settings could name programs to run. */
const SAFE_GIT_SETTINGS = ['core.fsmonitor=false', 'log.showSignature=false', 'core.quotePath=false'].flatMap(
  (setting) => ['-c', setting],
);

type GitOptions = Pick<RunOptions, 'input' | 'timeout' | 'signal'>;

/** For callers that need git's exit status, its bytes, or what it had printed when the time ran out. */
export const runGit = (
  machine: Machine,
  folder: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Outcome> =>
  runProgram(['git', ...SAFE_GIT_SETTINGS, ...args], {
    timeout: 5000,
    ...options,
    cwd: folder,
    env: { ...machine.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' },
  });

/** What git prints, which is nothing outside a repository. Undefined when git is missing or too slow: never take that for "no files". */
export async function askGit(
  machine: Machine,
  folder: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  const { status, stdout } = await runGit(machine, folder, args, options);
  return status === null ? undefined : stdout;
}
