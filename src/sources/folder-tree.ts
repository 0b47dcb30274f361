// The files that a scout picks under one folder, kept fresh without listing again what has not changed.
import type { FSWatcher } from 'node:fs';
import { entriesOf, statOf } from '../platform/files';
import type { Pace } from './pace';
import type { PickedFile, PickedFolder, Scout } from './scout';
import { hasSameStamp, type Stamp, stampAt, stampOf } from './stamps';
import { stopWatching, watchOnce } from './watchers';

export interface StampedFile extends PickedFile {
  stamp: Stamp;
}

/** How many optional picks a tree takes. */
export interface Limits {
  readonly optionalFolders: number;
  readonly optionalFiles: number;
}

interface Folder {
  readonly path: string;
  scout: Scout;
  readonly isOptional: boolean;
  /** True for the root and for a link. Their paths can come to mean another folder, which no watcher would report. */
  readonly mayBeReplaced: boolean;
  inode: number | undefined;
  /** As it was when the folder was last listed. */
  stamp: Stamp | undefined;
  ruleFiles: readonly StampedFile[];
  /** Set when the rules above it have changed. */
  hasNewScout: boolean;
  files: StampedFile[];
  children: Folder[];
  watcher: FSWatcher | undefined;
}

/** Watchers miss what another machine writes to a shared disk, so each refresh also checks up to this many folders. */
const MOST_SPOT_CHECKS = 24;
/** A watcher costs as much as three checks, and most commands look only once or twice. */
const REFRESHES_WITHOUT_WATCHERS = 2;

const withStamp = (file: PickedFile): StampedFile => ({ ...file, stamp: stampAt(file.path) });

const areSameFiles = (a: readonly StampedFile[], b: readonly StampedFile[]): boolean =>
  a.length === b.length && a.every((file, at) => file.path === b[at]?.path && hasSameStamp(file.stamp, b[at].stamp));

const hasChanged = (file: StampedFile): boolean => !hasSameStamp(file.stamp, stampAt(file.path));

/** Brings the file's stamp up to date. True if the file has changed. */
export function restamp(file: StampedFile): boolean {
  const stamp = stampAt(file.path);
  if (hasSameStamp(file.stamp, stamp)) return false;
  file.stamp = stamp;
  return true;
}

export class FolderTree {
  /** Grows whenever a picked file, or a folder, comes, goes or changes. */
  version = 0;
  readonly #folders = new Map<string, Folder>();
  /** The folders that every refresh must check. */
  readonly #unwatched = new Set<Folder>();
  /** The folders that have yet to be listed, nearest first. Refreshes that overlap share this work and the next. */
  readonly #unlisted = new Set<Folder>();
  /** The folders that may have changed since they were listed. */
  readonly #toRecheck = new Set<Folder>();
  /** Links, whose targets no watcher here sees, and protected files, which are worth the certainty. */
  readonly #alwaysChecked = new Set<StampedFile>();
  #nextSpotChecks: Iterator<Folder, undefined> | undefined;
  #optionalFolders = 0;
  #optionalFiles = 0;
  #refreshes = 0;

  constructor(
    readonly root: string,
    scout: Scout,
    private readonly limits: Limits,
  ) {
    this.#add({ path: root, scout, isLink: true });
  }

  has(folder: string): boolean {
    return this.#folders.has(folder);
  }

  folders(): Iterable<string> {
    return this.#folders.keys();
  }

  files(): StampedFile[] {
    return [...this.#folders.values()].flatMap(({ files }) => files);
  }

  /** When it returns, every folder has been listed. When the pace makes it throw, the next refresh carries on. */
  async refresh(pace: Pace): Promise<void> {
    this.#refreshes++;
    for (const file of this.#alwaysChecked) if (restamp(file)) this.version++;
    for (const folder of [...this.#unwatched, ...this.#takeSpotChecks()])
      if (!this.#unlisted.has(folder)) this.#toRecheck.add(folder);

    for (const folder of this.#toRecheck) {
      this.#check(folder);
      if (!pace.needsPause) continue;
      if (!pace.hasTimeForRechecks) break;
      await pace.pause();
    }
    for (const folder of this.#unlisted) {
      this.#check(folder);
      if (pace.needsPause) await pace.pause();
    }
  }

  close(): void {
    const root = this.#folders.get(this.root);
    if (root) this.#remove(root);
  }

  #takeSpotChecks(): Folder[] {
    const count = Math.min(MOST_SPOT_CHECKS, Math.ceil(this.#folders.size / MOST_SPOT_CHECKS));
    const folders: Folder[] = [];
    this.#nextSpotChecks ??= this.#folders.values();
    while (folders.length < count && this.#nextSpotChecks) {
      const folder = this.#nextSpotChecks.next().value;
      if (folder) folders.push(folder);
      else this.#nextSpotChecks = undefined;
    }
    return folders;
  }

  #add({ path, scout, isLink = false, isOptional = false }: PickedFolder): Folder {
    const folder: Folder = {
      path,
      scout,
      isOptional,
      mayBeReplaced: isLink,
      inode: undefined,
      stamp: undefined,
      ruleFiles: [],
      hasNewScout: false,
      files: [],
      children: [],
      watcher: undefined,
    };
    if (isOptional) this.#optionalFolders++;
    this.#folders.set(path, folder);
    this.#unwatched.add(folder);
    this.#unlisted.add(folder);
    this.version++;
    return folder;
  }

  #remove(folder: Folder): void {
    this.#forgetContents(folder);
    if (folder.isOptional) this.#optionalFolders--;
    this.#folders.delete(folder.path);
    for (const folders of [this.#unwatched, this.#unlisted, this.#toRecheck]) folders.delete(folder);
    this.version++;
  }

  #forgetContents(folder: Folder): void {
    if (folder.watcher) stopWatching(folder.watcher);
    for (const child of folder.children) this.#remove(child);
    this.#setFiles(folder, []);
    folder.watcher = undefined;
    folder.stamp = undefined;
    folder.children = [];
    this.#unwatched.add(folder);
  }

  #watch(folder: Folder): void {
    if (folder.watcher || !folder.stamp || this.#refreshes <= REFRESHES_WITHOUT_WATCHERS) return;
    folder.watcher = watchOnce(folder.path, () => {
      folder.watcher = undefined;
      this.#unwatched.add(folder);
    });
    if (folder.watcher && !folder.mayBeReplaced) this.#unwatched.delete(folder);
  }

  #check(folder: Folder): void {
    this.#unlisted.delete(folder);
    this.#toRecheck.delete(folder);
    // The watcher starts before the times are read, or a change in between would be missed by both.
    this.#watch(folder);
    const stats = statOf(folder.path);
    if (folder.stamp && folder.inode !== stats?.ino) this.#forgetContents(folder);
    folder.inode = stats?.ino;
    if (!stats?.isDirectory()) return;

    const stamp = stampOf(stats);
    if (hasSameStamp(folder.stamp, stamp) && !folder.hasNewScout && !folder.ruleFiles.some(hasChanged)) {
      for (const file of folder.files) if (restamp(file)) this.version++;
    } else {
      folder.stamp = stamp;
      this.#list(folder);
    }
  }

  #list(folder: Folder): void {
    const picks = folder.scout(folder.path, entriesOf(folder.path));
    const ruleFiles = (picks.ruleFiles ?? []).map((path) => withStamp({ path }));
    const haveRulesChanged = folder.hasNewScout || !areSameFiles(ruleFiles, folder.ruleFiles);
    if (haveRulesChanged) this.version++;
    folder.ruleFiles = ruleFiles;
    folder.hasNewScout = false;
    this.#setFiles(folder, picks.files);
    this.#setChildren(folder, picks.folders, haveRulesChanged);
  }

  #setChildren(folder: Folder, picks: readonly PickedFolder[], haveRulesChanged: boolean): void {
    const paths = new Set(picks.map(({ path }) => path));
    for (const child of folder.children) if (!paths.has(child.path)) this.#remove(child);
    folder.children = [];
    for (const pick of picks) {
      const known = this.#folders.get(pick.path);
      if (known && haveRulesChanged) {
        known.scout = pick.scout;
        known.hasNewScout = true;
        this.#unlisted.add(known);
      }
      const isTooMany = pick.isOptional && this.#optionalFolders >= this.limits.optionalFolders;
      if (known || !isTooMany) folder.children.push(known ?? this.#add(pick));
    }
  }

  #setFiles(folder: Folder, picks: readonly PickedFile[]): void {
    const former = folder.files;
    for (const file of former) {
      this.#alwaysChecked.delete(file);
      if (file.isOptional) this.#optionalFiles--;
    }
    folder.files = [];
    for (const pick of picks) {
      if (pick.isOptional && this.#optionalFiles >= this.limits.optionalFiles) continue;
      const file = withStamp(pick);
      if (file.isOptional) this.#optionalFiles++;
      if (file.isLink || file.role?.contents === 'variables') this.#alwaysChecked.add(file);
      folder.files.push(file);
    }
    if (!areSameFiles(folder.files, former)) this.version++;
  }
}
