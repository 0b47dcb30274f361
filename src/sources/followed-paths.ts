// Files and folders that no walk finds, and that are followed because something names them.
import { readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { ancestorsOf, baseName, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { endingOf, isCodeName, mayHoldSettings } from './catalogue/places';
import { LOADED_FILES, LOADED_KEYS, NAMED_FILES } from './catalogue/project';
import type { Role } from './catalogue/source';
import { isTemplateName, originalName, projectRoleOf } from './file-names';
import { FolderTree, type Found } from './folder-tree';
import type { Pace } from './pace';
import { projectScout } from './project-scout';
import { outwardPaths, type Reference } from './references';
import type { SecretFiles } from './secret-files';
import { stampOf } from './stamps';

export interface Context {
  readonly machine: Machine;
  readonly policy: Policy;
  readonly files: SecretFiles;
}

/** Each is checked on every call, so the oldest make way. The guard remembers the values that they held. */
const MOST_FILES = 100;
const MOST_TREES = 30;
const NAMED_FOLDER = { depth: 4, limits: { optionalFolders: 100, optionalFiles: 60 } };
const LARGEST_SCRIPT = 64 * 1024;
const SYSTEM_PATH =
  /^(\/(proc|sys|dev|bin|sbin|lib|System|usr\/(local\/)?(s?bin|lib|share|include))|.:\/Windows)(\/|$)/i;

const isLoaded = ({ role }: Found): boolean => role?.source === LOADED_FILES || role?.source === LOADED_KEYS;

const isScript = (name: string): boolean => isCodeName(name) || ['', 'sh', 'bash', 'ps1'].includes(endingOf(name));

export class FollowedPaths {
  #changes = 0;
  readonly #files = new Map<string, Found>();
  readonly #trees = new Map<string, FolderTree>();

  constructor(
    private readonly context: Context,
    /** What it covers needs no following. */
    private readonly project: FolderTree,
  ) {}

  /** Grows with every change. */
  get version(): number {
    return [...this.#trees.values()].reduce((sum, tree) => sum + tree.version, this.#changes);
  }

  /** The files that are loaded as env files or secrets, whatever else the catalogue takes them for. */
  loadedFiles(): Found[] {
    return [...this.#files.values()].filter(isLoaded);
  }

  files(): Found[] {
    return [...[...this.#trees.values()].flatMap((tree) => tree.files()), ...this.#files.values()];
  }

  /** With `folder`, a script is searched for the paths that it would reach from there. */
  follow(reference: Reference, folder?: string): void {
    const { path, contents } = reference;
    const { machine } = this.context;
    if (SYSTEM_PATH.test(path) || isInside(path, resolvePath(statePath(machine), '.'))) return;
    const stats = statOf(path);
    if ((!stats && !contents) || this.project.has(path) || parentOf(path) === path) return;
    // A script in another project loads that project's env files, which may be above it.
    for (const above of ancestorsOf(parentOf(path))) {
      if (this.project.has(above) || isInside(this.project.root, above)) break;
      this.#followFolder(above, 0);
    }
    if (stats?.isDirectory()) this.#followFolder(path, NAMED_FOLDER.depth);
    else this.#followFile(reference);
    if (folder && stats?.isFile() && stats.size <= LARGEST_SCRIPT && isScript(baseName(path)))
      for (const named of outwardPaths(readText(path) ?? '', folder, machine.home)) this.follow(named);
  }

  async refresh(pace: Pace): Promise<void> {
    for (const file of this.#files.values()) {
      const stamp = stampOf(statOf(file.path));
      if (stamp !== file.stamp) this.#changes++;
      file.stamp = stamp;
    }
    for (const tree of [...this.#trees.values()]) await tree.refresh(pace);
  }

  close(): void {
    for (const tree of this.#trees.values()) tree.close();
  }

  #mayReadMasked(path: string): boolean {
    const { machine, policy } = this.context;
    const isToolsOwn = /^(\.|Library\/|AppData\/)/.test(relativeTo(resolvePath(machine.home, '.'), path));
    return policy.homeCredentials || !isToolsOwn || isInside(path, this.project.root);
  }

  #roleOf({ path, contents }: Reference): Role | undefined {
    const name = originalName(baseName(path));
    const source = this.context.files.sourceOf(path);
    if (source) return { source, contents: 'variables' };
    if (isTemplateName(baseName(path))) return undefined;
    if (contents) return { source: contents === 'variables' ? LOADED_FILES : LOADED_KEYS, contents };
    if (!this.#mayReadMasked(path)) return undefined;
    if (name.endsWith('history') || name.endsWith('history.txt')) return { source: NAMED_FILES, contents: 'text' };
    // The project's own tree has found its credentials. What is left may be a fixture or a document.
    const isInProject = isInside(path, this.project.root);
    const known = isInProject ? undefined : projectRoleOf(path);
    if (known) return { source: NAMED_FILES, contents: known.contents, isShared: true };
    return mayHoldSettings(name) ? { source: NAMED_FILES, contents: isInProject ? 'text' : 'unknown' } : undefined;
  }

  #followFile(reference: Reference): void {
    const { path } = reference;
    const role = this.#roleOf(reference);
    const former = this.#files.get(path);
    if (!role || (former && (isLoaded(former) || former.role?.source === role.source || !reference.contents))) return;
    this.#files.set(path, { path, role, stamp: stampOf(statOf(path)) });
    const oldest = [...this.#files.values()].find((file) => !isLoaded(file))?.path;
    if (this.#files.size > MOST_FILES) this.#files.delete(oldest ?? path);
    this.#changes++;
  }

  #followFolder(folder: string, depth: number): void {
    const key = `${depth} ${folder}`;
    const { machine, files } = this.context;
    const readsMasked = depth > 0 && !isInside(folder, this.project.root) && this.#mayReadMasked(folder);
    const tree =
      this.#trees.get(key) ??
      new FolderTree(
        folder,
        projectScout(machine, files, folder, { depth, readsMasked, except: this.project.root }),
        NAMED_FOLDER.limits,
      );
    // Set anew, so that the one named longest ago comes first.
    this.#trees.delete(key);
    this.#trees.set(key, tree);
    for (const [oldKey, oldest] of this.#trees) {
      if (this.#trees.size <= MOST_TREES) break;
      oldest.close();
      this.#changes += oldest.version;
      this.#trees.delete(oldKey);
    }
  }
}
