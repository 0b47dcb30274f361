// Read-only questions that only another program can answer.
import { attempt } from './files';
import { findProgram } from './find-program';
import type { Machine } from './machine';
import { type Outcome, type RunOptions, runProgram } from './programs';

/** An untrusted repository's own settings could name programs to run. */
export const SAFE_GIT_SETTINGS = ['core.fsmonitor=false', 'log.showSignature=false', 'core.quotePath=false'].flatMap(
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

/** What a program prints, as far as it gets in the time. */
function outputOf(machine: Machine, folder: string, [program = '', ...args]: string[], timeout: number): string {
  // Loaded here: it would add a tenth to the start-up of every other call.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = { ...machine.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
  const options = { cwd: folder, env, timeout, maxBuffer: 1 << 26, encoding: 'utf8', windowsHide: true } as const;
  const path = findProgram(machine, program);
  return (path && attempt(() => spawnSync(path, args, options).stdout)) ?? '';
}

export const gitOutput = (machine: Machine, folder: string, args: readonly string[], timeout = 5000): string =>
  outputOf(machine, folder, ['git', ...SAFE_GIT_SETTINGS, ...args], timeout);

export function archiveMembers(machine: Machine, path: string, format: 'tar' | 'zip'): string[] {
  const list = format === 'tar' ? ['tar', '-tf'] : ['unzip', '-Z1'];
  return outputOf(machine, machine.home, [...list, path], 5000).split(/\r?\n/);
}
