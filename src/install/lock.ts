// Keeps two editor windows, or an editor and the CLI, from installing at once.
// proper-lockfile frees a lock whose owner has stopped refreshing it. An owner that is only suspended has stopped too,
// so a second file names the owner's process, and nobody tries the lock while that process lives.
import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { say, UserError } from '../core/message';
import { attempt, readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { isRunning } from '../platform/processes';

const OWNER_FILE = 'lock';
/** The owner's file, and the folder that proper-lockfile makes beside it. */
export const LOCK_NAMES = [OWNER_FILE, `${OWNER_FILE}.lock`];

const STALE_MILLISECONDS = 5000;
const PATIENCE_MILLISECONDS = 60_000;
const RETRY_MILLISECONDS = 50;

/** The process that holds the lock, if it still runs. After a restart, its number belongs to another. */
function liveOwner(path: string): number | undefined {
  const owner = Number(readText(path));
  const isSinceBoot = (statOf(path)?.mtimeMs ?? 0) > Date.now() - uptime() * 1000;
  // This process may bear the number of a dead owner, as in a container. It holds the lock only if the folder is there.
  const isLeftOver = owner === process.pid && !statOf(`${path}.lock`);
  return owner > 0 && isSinceBoot && !isLeftOver && isRunning(owner) ? owner : undefined;
}

/** Gives the function that releases the lock, or undefined while another holds it. */
async function tryLock(machine: Machine, path: string): Promise<(() => Promise<void>) | undefined> {
  const owner = liveOwner(path);
  if (owner && owner !== process.pid) return undefined;
  // Loaded here, since it installs signal handlers.
  const { lock } = require('proper-lockfile') as typeof import('proper-lockfile');
  let release: (() => Promise<void>) | undefined;
  try {
    mkdirSync(statePath(machine), { recursive: true, mode: 0o700 });
    release = await lock(path, { realpath: false, stale: STALE_MILLISECONDS, onCompromised: () => {} });
    writeFileSync(path, String(process.pid), { mode: 0o600 });
    return release;
  } catch (error) {
    await release?.();
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    // The last owner has just removed the empty ~/.serein.
    const isFolderGone = code === 'ENOENT' && syscall === 'mkdir' && statOf(machine.home);
    if (code === 'ELOCKED' || isFolderGone) return undefined;
    throw new UserError(say('{0} could not be written: the system answered {1}.', statePath(machine), code));
  }
}

/** A check in the middle of an install would report entries that are just about to be written. */
export async function whenUnlocked(machine: Machine): Promise<void> {
  const deadline = Date.now() + STALE_MILLISECONDS;
  while (liveOwner(statePath(machine, OWNER_FILE)) && Date.now() < deadline) await sleep(RETRY_MILLISECONDS);
}

export async function withLock<T>(
  machine: Machine,
  work: () => Promise<T>,
  patience = PATIENCE_MILLISECONDS,
): Promise<T> {
  const path = statePath(machine, OWNER_FILE);
  const deadline = Date.now() + patience;
  let release = await tryLock(machine, path);
  while (!release) {
    if (Date.now() > deadline) {
      throw new UserError(
        say('Another Serein is still installing. Let it finish or, if none is running, delete {0}.', path),
      );
    }
    await sleep(RETRY_MILLISECONDS);
    release = await tryLock(machine, path);
  }
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
    await release().catch(() => {});
    // This removes ~/.serein only where the lock was all that it held.
    attempt(() => rmdirSync(statePath(machine)));
  }
}
