// The secret files as they were before the running calls, for undo to compare with.
import { readFileSync } from 'node:fs';
import { attempt, realPath, statOf } from '../platform/files';
import { parentOf, withSlashes } from '../platform/paths';
import { readSourceFile, type SourceFile } from '../sources/source-file';
import type { View } from '../sources/sources';
import { hasSameStamp, type Stamp, stampAt } from '../sources/stamps';

export interface WatchedFile {
  readonly file: SourceFile;
  readonly project: string;
  /** With links followed. */
  readonly target: string;
  readonly folderMode: number | undefined;
  /** Set for a file that the view no longer holds, as when the agent has left its project. */
  readonly stamp?: Stamp;
  /** Such a file is gone, or has nothing more to lose. Its place is watched, in case it comes back. */
  readonly isEmptied?: boolean;
}

/** Each costs every call a look at its times. */
const MOST_LEFT_BEHIND = 200;
/** No secret file is this large, so a larger one counts as overwritten, and is not read. */
const LARGEST_FILE = 16 * 1024 * 1024;

export function currentBytes(path: string): Buffer | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= LARGEST_FILE ? attempt(() => readFileSync(path)) : undefined;
}

/** Tools renew the logins in the home by themselves, so those are no losses. */
const isUndoable = (file: SourceFile): boolean =>
  (file.treatment === 'refused' || file.source.scope === 'project') && file.valuesAtStake.length > 0;

function startWatching(file: SourceFile, project: string): WatchedFile {
  const target = withSlashes(realPath(file.path));
  return { file, project, target, folderMode: statOf(parentOf(target))?.mode };
}

const isUntouched = ({ file, stamp }: WatchedFile): boolean => !!stamp && hasSameStamp(stamp, stampAt(file.path));

/** A file that the view does not hold, as it is now. */
function readAgain(watched: WatchedFile, { hints }: View): WatchedFile {
  if (isUntouched(watched)) return watched;
  const { path, role } = watched.file;
  const stamp = stampAt(path);
  const file = readSourceFile(path, role, hints);
  if (file && isUndoable(file)) return { ...startWatching(file, watched.project), stamp };
  return { ...watched, stamp, isEmptied: true };
}

export class WatchedFiles {
  #byPath = new Map<string, WatchedFile>();

  all(): WatchedFile[] {
    return [...this.#byPath.values()].filter(({ isEmptied }) => !isEmptied);
  }

  /** The files of the view that are new, or have changed. */
  newIn({ files }: View): SourceFile[] {
    return files.filter((file) => this.#byPath.get(file.path)?.file !== file && isUndoable(file));
  }

  /** The watched files that may have changed, or gone. */
  changedIn({ files }: View): WatchedFile[] {
    const unchanged = new Set(files);
    return this.all().filter((watched) => !unchanged.has(watched.file) && !isUntouched(watched));
  }

  /** Takes every file as it is now. A script can reach a project that the agent has left, so those files stay. */
  update(view: View): void {
    const inView = view.files.filter(isUndoable).map((file) => {
      const known = this.#byPath.get(file.path);
      return known?.file === file && !known.stamp ? known : startWatching(file, view.root);
    });
    const paths = new Set(view.files.map(({ path }) => path));
    const leftBehind = [...this.#byPath.values()]
      .filter(({ file }) => !paths.has(file.path))
      .slice(0, MOST_LEFT_BEHIND)
      .map((watched) => readAgain(watched, view));
    this.#byPath = new Map([...inView, ...leftBehind].map((watched) => [watched.file.path, watched]));
  }
}
