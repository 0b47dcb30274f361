// The files of interest under one folder, kept fresh without listing again what has not changed.
import type { Dirent, FSWatcher } from 'node:fs';
import { entriesOf, statOf } from '../platform/files';
import type { Role } from './catalogue/source';
import type { Pace } from './pace';
import { stampOf } from './stamps';
import { stopWatching, watchOnce } from './watchers';

export interface Candidate {
  readonly path: string;
  /** Absent for a file that is followed only for what it says about others, such as a template. */
  readonly role?: Role;
  readonly isLink?: boolean;
  /** A guess, which is dropped where there are too many. */
  readonly isOptional?: boolean;
}

export interface Found extends Candidate {
  stamp: string;
}

export interface Subfolder {
  readonly path: string;
  readonly scout: Scout;
  readonly isLink?: boolean;
  readonly isOptional?: boolean;
}

export interface Listing {
  readonly files: readonly Candidate[];
  readonly folders: readonly Subfolder[];
  /** The files, such as `.gitignore`, that decide what is of interest here and below. */
  readonly ruleFiles?: readonly string[];
}

/** Picks what is of interest in one folder. */
export type Scout = (folder: string, entries: readonly Dirent[]) => Listing;

export interface Limits {
  readonly optionalFolders: number;
  readonly optionalFiles: number;
}

interface Folder {
  readonly path: string;
  scout: Scout;
  readonly isOptional: boolean;
  /** The root or a link. It can come to mean another folder with no event in it. */
  readonly isAnchor: boolean;
  inode?: number;
  stamp?: string;
  ruleFiles: readonly string[];
  ruleStamps: string;
  /** Set when the rules above it have changed. */
  hasNewScout: boolean;
  files: Found[];
  children: Folder[];
  watcher?: FSWatcher;
}

/** Watchers miss what another machine writes to a shared disk, so each refresh also checks this many folders in turn. */
const SPOT_CHECKS = 24;

const stampsOf = (paths: readonly string[]): string => paths.map((path) => `${path} ${stampOf(statOf(path))}`).join();

export class FolderTree {
  /** Grows whenever a file of interest, or a folder, comes, goes or changes. */
  version = 0;
  readonly #folders = new Map<string, Folder>();
  /** Those that every refresh must check. */
  readonly #unwatched = new Set<Folder>();
  /** Those that wait for a check, nearest first. Refreshes that overlap share the work. */
  readonly #due = new Set<Folder>();
  /** Links, whose targets no watcher here sees, and protected files, which are worth the certainty. */
  readonly #alwaysChecked = new Set<Found>();
  #spotChecks: Iterator<Folder, undefined> | undefined;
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

  files(): Found[] {
    return [...this.#folders.values()].flatMap(({ files }) => files);
  }

  /** Where the time runs out, the next refresh carries on. */
  async refresh(pace: Pace): Promise<void> {
    this.#refreshes++;
    for (const folder of this.#unwatched) this.#due.add(folder);
    this.#addSpotChecks();
    for (const file of this.#alwaysChecked) this.#checkFile(file);
    for (const folder of this.#due) {
      this.#due.delete(folder);
      this.#check(folder);
      if (!pace.needsPause) continue;
      if (pace.isLate) return;
      await pace.pause();
    }
  }

  close(): void {
    const root = this.#folders.get(this.root);
    if (root) this.#remove(root);
  }

  #addSpotChecks(): void {
    const count = Math.min(SPOT_CHECKS, Math.ceil(this.#folders.size / SPOT_CHECKS));
    this.#spotChecks ??= this.#folders.values();
    for (let done = 0; done < count && this.#spotChecks; done++) {
      const folder = this.#spotChecks.next().value;
      if (folder) this.#due.add(folder);
      else this.#spotChecks = undefined;
    }
  }

  #add({ path, scout, isLink = false, isOptional = false }: Subfolder): Folder {
    const folder: Folder = {
      path,
      scout,
      isOptional,
      isAnchor: isLink,
      ruleFiles: [],
      ruleStamps: '',
      hasNewScout: false,
      files: [],
      children: [],
    };
    if (isOptional) this.#optionalFolders++;
    this.#folders.set(path, folder);
    this.#unwatched.add(folder);
    this.#due.add(folder);
    this.version++;
    return folder;
  }

  #remove(folder: Folder): void {
    this.#empty(folder);
    if (folder.isOptional) this.#optionalFolders--;
    this.#folders.delete(folder.path);
    this.#unwatched.delete(folder);
    this.#due.delete(folder);
    this.version++;
  }

  #empty(folder: Folder): void {
    if (folder.watcher) stopWatching(folder.watcher);
    for (const child of folder.children) this.#remove(child);
    this.#setFiles(folder, []);
    Object.assign(folder, { watcher: undefined, stamp: undefined, children: [] });
    this.#unwatched.add(folder);
  }

  /** A process that looks only once has no use for watchers. */
  #watch(folder: Folder): boolean {
    if (folder.watcher || this.#refreshes < 2) return false;
    folder.watcher = watchOnce(folder.path, () => {
      folder.watcher = undefined;
      this.#unwatched.add(folder);
    });
    if (folder.watcher && !folder.isAnchor) this.#unwatched.delete(folder);
    return folder.watcher !== undefined;
  }

  #check(folder: Folder): void {
    let stats = statOf(folder.path);
    if (folder.inode !== stats?.ino) this.#empty(folder);
    folder.inode = stats?.ino;
    if (!stats?.isDirectory()) return;
    // The times must be read after the watcher starts, or a change in between would be missed by both.
    if (this.#watch(folder)) stats = statOf(folder.path);
    const stamp = stampOf(stats);
    if (stamp !== folder.stamp || folder.hasNewScout || stampsOf(folder.ruleFiles) !== folder.ruleStamps) {
      folder.stamp = stamp;
      this.#list(folder);
    } else for (const file of folder.files) this.#checkFile(file);
  }

  #checkFile(file: Found): void {
    const stamp = stampOf(statOf(file.path));
    if (stamp !== file.stamp) this.version++;
    file.stamp = stamp;
  }

  #list(folder: Folder): void {
    const { files, folders, ruleFiles = [] } = folder.scout(folder.path, entriesOf(folder.path));
    const ruleStamps = stampsOf(ruleFiles);
    const haveRulesChanged = folder.hasNewScout || ruleStamps !== folder.ruleStamps;
    if (haveRulesChanged) this.version++;
    Object.assign(folder, { ruleFiles, ruleStamps, hasNewScout: false });
    this.#setFiles(folder, files);

    const paths = new Set(folders.map(({ path }) => path));
    for (const child of folder.children) if (!paths.has(child.path)) this.#remove(child);
    folder.children = folders.flatMap((subfolder) => {
      const child = this.#folders.get(subfolder.path);
      if (!child) {
        const isTooMany = subfolder.isOptional && this.#optionalFolders >= this.limits.optionalFolders;
        return isTooMany ? [] : this.#add(subfolder);
      }
      if (haveRulesChanged) this.#due.add(Object.assign(child, { scout: subfolder.scout, hasNewScout: true }));
      return child;
    });
  }

  #setFiles(folder: Folder, candidates: readonly Candidate[]): void {
    const former = folder.files;
    for (const file of former) {
      this.#alwaysChecked.delete(file);
      if (file.isOptional) this.#optionalFiles--;
    }
    folder.files = [];
    for (const candidate of candidates) {
      if (candidate.isOptional && this.#optionalFiles >= this.limits.optionalFiles) continue;
      const file = { ...candidate, stamp: stampOf(statOf(candidate.path)) };
      if (file.isOptional) this.#optionalFiles++;
      else if (file.role?.contents === 'variables') this.#alwaysChecked.add(file);
      if (file.isLink) this.#alwaysChecked.add(file);
      folder.files.push(file);
    }
    const isSame = (file: Found, at: number): boolean =>
      file.path === former[at]?.path && file.stamp === former[at].stamp;
    if (folder.files.length !== former.length || !folder.files.every(isSame)) this.version++;
  }
}
