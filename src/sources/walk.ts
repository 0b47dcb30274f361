import type { Dirent } from 'node:fs';
import { entriesOf, statOf } from '../platform/files';
import { ancestorsOf, childOf, resolvePath } from '../platform/paths';
import { UNWALKED_FOLDERS } from './catalogue/places';

/** A capped walk ends early where folders are much fuller than this. */
const ENTRIES_PER_FOLDER = 20;

export interface Visit {
  readonly folder: string;
  readonly files: readonly Dirent[];
}

export const visit = (folder: string): Visit => ({ folder, files: entriesOf(folder).filter((e) => !e.isDirectory()) });

/** Each folder under `root`, nearest first. Links to folders are not followed. */
export function* walk(root: string, folderCap = Number.POSITIVE_INFINITY): Generator<Visit> {
  const queue = [resolvePath(root, '.')];
  let entriesLeft = folderCap * ENTRIES_PER_FOLDER;
  for (const folder of queue) {
    if (entriesLeft <= 0) return;
    const files: Dirent[] = [];
    for (const entry of entriesOf(folder)) {
      entriesLeft--;
      if (!entry.isDirectory()) files.push(entry);
      else if (queue.length < folderCap && !UNWALKED_FOLDERS.has(entry.name)) queue.push(childOf(folder, entry.name));
    }
    yield { folder, files };
  }
}

/** The repository that holds the folder, or else the folder. A home that is a dotfiles repository does not count. */
export function projectRoot(folder: string, home: string): string {
  const ancestors = ancestorsOf(resolvePath(folder, '.'));
  // Codex's sandbox leaves empty .git folders about.
  const root = ancestors.find((up) => statOf(childOf(up, '.git/HEAD')) || statOf(childOf(up, '.git'))?.isFile());
  return root && root !== resolvePath(home, '.') ? root : (ancestors[0] as string);
}
