// Watches single files through their folders, since they get replaced, and may not exist yet.
// The editor's own watchers miss a file whose folder is made later.
import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

import type * as vscode from 'vscode';

import { attempt, isFolder, realPath } from '../platform/files';

/** In place of a file's name, it stands for every file of the folder. */
export const ANY_NAME = '*';

/** The path itself if its folder exists, or else the first folder that is missing on the way to it. */
const watchable = (path: string): string =>
  isFolder(dirname(path)) || dirname(path) === path ? path : watchable(dirname(path));

function namesByFolder(paths: Iterable<string>): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (const path of paths) {
    const folder = dirname(path);
    // The folder's own name arrives when it is removed.
    const wanted = names.get(folder) ?? new Set([basename(folder)]);
    names.set(folder, wanted.add(basename(path)));
  }
  return names;
}

export class PathWatcher implements vscode.Disposable {
  #watchers: FSWatcher[] = [];
  /** For each wanted path, what is watched in its place. */
  #watched = new Map<string, string>();

  constructor(private readonly onChange: () => void) {}

  /** Replaces what is watched. The new watchers start before the old ones stop, so that no change falls between. */
  watch(paths: readonly string[]): void {
    const [previous, watchedBefore] = [this.#watchers, this.#watched];
    const wanted = paths.flatMap((path) => [path, realPath(path)]);
    this.#watched = new Map(wanted.map((path) => [path, watchable(path)]));
    this.#watchers = [...namesByFolder(this.#watched.values())].flatMap(
      ([folder, names]) => attempt(() => this.#watchFolder(folder, names)) ?? [],
    );
    for (const watcher of previous) watcher.close();
    // A folder has come or gone. Its event may have been waiting for an old watcher, and nothing saw into a new folder.
    if ([...this.#watched].some(([path, now]) => (watchedBefore.get(path) ?? now) !== now)) this.onChange();
  }

  #watchFolder(folder: string, names: ReadonlySet<string>): FSWatcher {
    const watcher = watch(folder, (_, name) => {
      if (names.has(ANY_NAME) || names.has(name ?? '')) this.onChange();
    });
    // Windows reports the removal of a watched folder as an error.
    return watcher.on('error', () => {});
  }

  dispose(): void {
    this.watch([]);
  }
}
