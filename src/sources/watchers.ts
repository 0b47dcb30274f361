// Lets the system say which folders have changed, where it says so in time.
import { type FSWatcher, readFileSync, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { once } from '../core/text';
import { attempt } from '../platform/files';
import { isLinux } from '../platform/system';

const MOST_WATCHERS = 12_000;

/**
 * Linux queues an event before the write returns, and Node reads that queue in its own loop. macOS reports late, Bun
 * from another thread, and on Windows a watched folder's parent cannot be renamed. There, file times are compared.
 * The user's editor and servers draw on the same system limit, so most of it is left to them.
 */
const capacity = once((): number => {
  if (!isLinux(process) || process.versions.bun) return 0;
  const limit = Number(attempt(() => readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'))) || 0;
  return Math.min(MOST_WATCHERS, limit / 8);
});

const open = new Set<FSWatcher>();

export function stopWatching(watcher: FSWatcher): void {
  if (open.delete(watcher)) watcher.close();
}

/**
 * Reports the first change in a folder and then stops, so that a busy log costs nothing between calls.
 * Undefined where the folder cannot be watched.
 */
export function watchOnce(folder: string, onChange: () => void): FSWatcher | undefined {
  if (open.size >= capacity()) return undefined;
  const watcher = attempt(() => watch(folder, { persistent: false }));
  if (!watcher) return undefined;
  const report = (): void => {
    stopWatching(watcher);
    onChange();
  };
  open.add(watcher.on('change', report).on('error', report));
  return watcher;
}

/** Waits until every change made so far has been reported. Between two turns, the loop reads the system's queue. */
export async function changesReported(): Promise<void> {
  if (open.size === 0) return;
  await nextTurn();
  await nextTurn();
}
