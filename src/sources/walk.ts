// Finds a project's root, and lists folders for callers that look only once.
import type { Dirent } from 'node:fs';
import { entriesOf, readText, statOf } from '../platform/files';
import { ancestorsOf, childOf, resolvePath } from '../platform/paths';
import { UNWALKED_FOLDERS } from './catalogue/places';

/** A capped walk ends early where folders are much fuller than this. */
const ENTRIES_PER_FOLDER = 20;
/** A worktree's `.git` is a file, with the line `gitdir: /main/.git/worktrees/name`. */
const WORKTREE_LINK = /^gitdir: (.+?)[\\/]\.git[\\/]worktrees[\\/]/;

/** A folder, with those of its entries that are no folders. */
export interface Visit {
  readonly folder: string;
  readonly files: readonly Dirent[];
}

export const visit = (folder: string): Visit => ({
  folder,
  files: entriesOf(folder).filter((entry) => !entry.isDirectory()),
});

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

/** An empty `.git` folder does not count: Codex's sandbox leaves them about. */
const isRepository = (folder: string): boolean =>
  Boolean(statOf(childOf(folder, '.git/HEAD')) ?? statOf(childOf(folder, '.git'))?.isFile());

/** The repository that holds the folder, or else the folder. A home that is a dotfiles repository does not count. */
export function projectRoot(folder: string, home: string): string {
  const start = resolvePath(folder, '.');
  const root = ancestorsOf(start).find(isRepository);
  return root && root !== resolvePath(home, '.') ? root : start;
}

/** The checkout that a linked worktree belongs to. */
export function mainCheckoutOf(root: string): string | undefined {
  const checkout = WORKTREE_LINK.exec(readText(childOf(root, '.git')) ?? '')?.[1];
  return checkout && resolvePath(root, checkout);
}
