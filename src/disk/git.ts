import { attempt } from './files';
import type { Machine } from './machine';

/** An untrusted repository's own settings could name programs to run. */
export const SAFE_GIT_SETTINGS = ['core.fsmonitor=false', 'log.showSignature=false', 'core.quotePath=false'].flatMap(
  (setting) => ['-c', setting],
);

/** What a read-only git command prints, as far as it gets in the time. */
export function gitOutput(machine: Machine, folder: string, args: readonly string[], timeout = 5000): string {
  // Loaded here: it would add a tenth to the start-up of every other call.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = { ...machine.env, LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
  const options = { cwd: folder, env, timeout, maxBuffer: 1 << 26, encoding: 'utf8', windowsHide: true } as const;
  return attempt(() => spawnSync('git', [...SAFE_GIT_SETTINGS, ...args], options).stdout) ?? '';
}
