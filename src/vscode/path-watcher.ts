// Watches single files through their folders, since they get replaced, and may not exist yet.
// The editor's own watchers miss a file whose folder is made later.
import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

import type * as vscode from 'vscode';

import { unique } from '../core/text';
import { attempt, isFolder, realPath } from '../platform/files';

/** In place of a file's name, it stands for every file of the folder. */
export const ANY_NAME = '*';

/** For each folder that exists, the names in it that lead to one of the paths. */
function namesByFolder(paths: readonly string[]): Map<string, Set<string>> {
  const names = new Map<string, Set<string>>();
  for (let path of unique(paths.flatMap((one) => [one, realPath(one)]))) {
    while (!isFolder(dirname(path)) && dirname(path) !== path) path = dirname(path);
    const folder = dirname(path);
    // The folder's own name arrives when it is removed.
    const wanted = names.get(folder) ?? new Set([basename(folder)]);
    names.set(folder, wanted.add(basename(path)));
  }
  return names;
}

export class PathWatcher implements vscode.Disposable {
  #watchers: FSWatcher[] = [];

  constructor(private readonly onChange: () => void) {}

  /** Replaces what is watched. The new watchers start before the old ones stop, so that no change falls between. */
  watch(paths: readonly string[]): void {
    const previous = this.#watchers;
    this.#watchers = [...namesByFolder(paths)].flatMap(
      ([folder, names]) => attempt(() => this.#watchFolder(folder, names)) ?? [],
    );
    for (const watcher of previous) watcher.close();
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
