// Read-only questions that only another program can answer.
import { attempt } from './files';
import type { Machine } from './machine';

/** An untrusted repository's own settings could name programs to run. */
export const SAFE_GIT_SETTINGS = ['core.fsmonitor=false', 'log.showSignature=false', 'core.quotePath=false'].flatMap(
  (setting) => ['-c', setting],
);

/** What a program prints, as far as it gets in the time. */
function outputOf(machine: Machine, folder: string, [program = '', ...args]: string[], timeout: number): string {
  // Loaded here: it would add a tenth to the start-up of every other call.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = { ...machine.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
  const options = { cwd: folder, env, timeout, maxBuffer: 1 << 26, encoding: 'utf8', windowsHide: true } as const;
  return attempt(() => spawnSync(program, args, options).stdout) ?? '';
}

export const gitOutput = (machine: Machine, folder: string, args: readonly string[], timeout = 5000): string =>
  outputOf(machine, folder, ['git', ...SAFE_GIT_SETTINGS, ...args], timeout);

export function archiveMembers(machine: Machine, path: string, format: 'tar' | 'zip'): string[] {
  const list = format === 'tar' ? ['tar', '-tf'] : ['unzip', '-Z1'];
  return outputOf(machine, machine.home, [...list, path], 5000).split(/\r?\n/);
}
