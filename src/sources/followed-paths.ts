// Files and folders that no walk finds, and that are followed because a call or a project's file names them.
import { readText, statOf } from '../platform/files';
import { statePath } from '../platform/machine';
import { ancestorsOf, baseName, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { isScriptName, isSystemPath, mayHoldSettings } from './catalogue/places';
import { LOADED_FILES, LOADED_KEYS, NAMED_FILES } from './catalogue/project';
import type { Role } from './catalogue/source';
import type { Context } from './context';
import { isTemplateName, originalName, projectRoleOf } from './file-names';
import { FolderTree, type Limits, restamp, type StampedFile } from './folder-tree';
import type { Pace } from './pace';
import { projectScout } from './project-scout';
import { RecentlyUsed } from './recently-used';
import { outwardPaths, type Reference, sourcedPaths } from './references';
import { stampAt } from './stamps';

/** Each is checked on every call, so the oldest make way. The guard remembers the values that they held. */
const MOST_FILES = 100;
const MOST_FOLDERS = 30;
const NAMED_FOLDER_DEPTH = 4;
const NAMED_FOLDER_LIMITS: Limits = { optionalFolders: 100, optionalFiles: 60 };
const LARGEST_SCRIPT = 64 * 1024;
const DEEPEST_SCRIPT = 2;
/** Where tools keep their own files, relative to the home. */
const TOOLS_FOLDER = /^(\.|Library\/|AppData\/)/;
/** `.zsh_history`, and PowerShell's `ConsoleHost_history.txt`. */
const HISTORY_NAME = /history(\.txt)?$/;

const isLoaded = ({ role }: StampedFile): boolean => role?.source === LOADED_FILES || role?.source === LOADED_KEYS;

export class FollowedPaths {
  #changes = 0;
  readonly #files = new Map<string, StampedFile>();
  readonly #trees = new RecentlyUsed<FolderTree>(MOST_FOLDERS, (tree) => {
    tree.close();
    // Its share stays in the sum, which must never shrink.
    this.#changes += tree.version;
  });

  constructor(
    private readonly context: Context,
    /** What it covers needs no following. */
    private readonly project: FolderTree,
  ) {}

  /** Grows with every change. */
  get version(): number {
    return this.#trees.values().reduce((sum, tree) => sum + tree.version, this.#changes);
  }

  /** The files that are loaded as env files or keys, whatever else the catalogue takes them for. */
  loadedFiles(): StampedFile[] {
    return [...this.#files.values()].filter(isLoaded);
  }

  files(): StampedFile[] {
    return [...this.#trees.values().flatMap((tree) => tree.files()), ...this.#files.values()];
  }

  /** With `folder`, a script is searched for the paths that it would reach from there, and so are those that it reads in. */
  follow(reference: Reference, folder?: string, depth = 0): void {
    const { path } = reference;
    const stats = statOf(path);
    // A file that will be loaded may have yet to be written.
    if (!(stats || reference.contents) || !this.#isWorthFollowing(path)) return;
    // A script in another project loads that project's env files, which may be above it.
    for (const above of ancestorsOf(parentOf(path))) {
      if (this.project.has(above) || isInside(this.project.root, above)) break;
      this.#followFolder(above, 0);
    }
    if (stats?.isDirectory()) this.#followFolder(path, NAMED_FOLDER_DEPTH);
    else this.#followFile(reference);
    if (!folder || !stats?.isFile() || stats.size > LARGEST_SCRIPT || !isScriptName(baseName(path))) return;
    const script = readText(path) ?? '';
    for (const named of outwardPaths(script, folder, this.context.machine.home)) this.follow(named);
    if (depth < DEEPEST_SCRIPT)
      for (const named of sourcedPaths(path, script, folder)) this.follow(named, folder, depth + 1);
  }

  async refresh(pace: Pace): Promise<void> {
    for (const file of this.#files.values()) if (restamp(file)) this.#changes++;
    for (const tree of this.#trees.values()) await tree.refresh(pace);
  }

  close(): void {
    this.#trees.clear();
  }

  #isWorthFollowing(path: string): boolean {
    if (this.project.has(path) || parentOf(path) === path || isSystemPath(path)) return false;
    return !isInside(path, resolvePath(statePath(this.context.machine), '.'));
  }

  #mayReadMasked(path: string): boolean {
    const { machine, policy } = this.context;
    if (policy.homeCredentials || isInside(path, this.project.root)) return true;
    return !TOOLS_FOLDER.test(relativeTo(resolvePath(machine.home, '.'), path));
  }

  #roleOf({ path, contents }: Reference): Role | undefined {
    const source = this.context.files.sourceOf(path);
    if (source) return { source, contents: 'variables' };
    if (isTemplateName(baseName(path))) return undefined;
    if (contents) return { source: contents === 'variables' ? LOADED_FILES : LOADED_KEYS, contents };
    if (!this.#mayReadMasked(path)) return undefined;

    const name = originalName(baseName(path));
    if (HISTORY_NAME.test(name)) return { source: NAMED_FILES, contents: 'text' };
    // The project's own tree has found its credentials. What is left may be a fixture or a document.
    const isInProject = isInside(path, this.project.root);
    const known = isInProject ? undefined : projectRoleOf(path);
    if (known) return { source: NAMED_FILES, contents: known.contents, isShared: true };
    return mayHoldSettings(name) ? { source: NAMED_FILES, contents: isInProject ? 'text' : 'unknown' } : undefined;
  }

  #followFile(reference: Reference): void {
    const { path } = reference;
    const role = this.#roleOf(reference);
    if (!role) return;
    // A file keeps its first role, unless it turns out to be loaded.
    const former = this.#files.get(path);
    if (former && (!reference.contents || isLoaded(former) || former.role?.source === role.source)) return;
    this.#files.set(path, { path, role, stamp: stampAt(path) });
    this.#changes++;
    if (this.#files.size <= MOST_FILES) return;
    const oldest = [...this.#files.values()].find((file) => !isLoaded(file));
    this.#files.delete(oldest?.path ?? path);
  }

  #followFolder(folder: string, depth: number): void {
    this.#trees.getOrCreate(`${depth} ${folder}`, () => {
      const { root } = this.project;
      const readsMasked = depth > 0 && !isInside(folder, root) && this.#mayReadMasked(folder);
      const scout = projectScout(this.context, folder, { depth, readsMasked, except: root });
      return new FolderTree(folder, scout, NAMED_FOLDER_LIMITS);
    });
  }
}
