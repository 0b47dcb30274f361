// Keeps two editor windows, or an editor and the CLI, from installing at once.
import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { say, UserError } from '../core/message';
import { attempt, readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';

export const LOCK_NAME = 'lock';
const STALE_AFTER = 30_000;

function isAbandoned(path: string): boolean {
  const owner = Number(readText(path));
  const age = Date.now() - (statOf(path)?.mtimeMs ?? Date.now());
  // A lock with no owner yet is one that is being written.
  return owner ? age > STALE_AFTER || !attempt(() => process.kill(owner, 0)) : age > 1000;
}

function tryLock(machine: Machine, path: string): boolean {
  try {
    mkdirSync(statePath(machine), { recursive: true, mode: 0o700 });
    writeFileSync(path, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' || !statOf(statePath(machine))?.isDirectory()) {
      throw new UserError(say('{0} could not be written: the system answered {1}.', statePath(machine), code));
    }
    if (isAbandoned(path)) rmSync(path, { force: true });
    return false;
  }
}

/** A check in the middle of an install would report entries that are just about to be written. */
export async function whenUnlocked(machine: Machine): Promise<void> {
  const path = statePath(machine, LOCK_NAME);
  while (statOf(path) && !isAbandoned(path)) await sleep(50);
}

export async function withLock<T>(machine: Machine, work: () => Promise<T>): Promise<T> {
  const path = statePath(machine, LOCK_NAME);
  while (!tryLock(machine, path)) await sleep(50);
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
    // It goes only if the lock was all that it held.
    attempt(() => rmdirSync(statePath(machine)));
  }
}
