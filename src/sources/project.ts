// One project's files, those around it, and what they say about each other.
import { sameJson } from '../core/json';
import { unique } from '../core/text';
import type { Hints } from '../detect/hints';
import { readText } from '../platform/files';
import { ancestorsOf, baseName, childOf, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import { perStamp } from './file-cache';
import { isEnvTemplateName } from './file-names';
import { FolderTree, type Found, type Limits } from './folder-tree';
import { type Context, FollowedPaths } from './followed-paths';
import { activeEntries } from './formats/dotenv';
import type { Pace } from './pace';
import { projectScout, type Reach } from './project-scout';
import { keyFilesIn, namesOtherFiles, pathsInCall, type Reference, referencesIn } from './references';

const PROJECT: Limits = { optionalFolders: 30_000, optionalFiles: 1500 };
/** An agent that is started in the home folder must not wait for a walk of all of it. */
const ELSEWHERE: Limits = { optionalFolders: 2000, optionalFiles: 300 };
const SIBLINGS: Limits = { optionalFolders: 150, optionalFiles: 0 };
const MOST_PROJECT_WORDS = 500;

/** The checkout that a linked worktree belongs to. Its env files are the ones that a new worktree lacks. */
function mainCheckoutOf(root: string): string | undefined {
  const gitFolder = /^gitdir: (.+?)[\\/]\.git[\\/]worktrees[\\/]/.exec(readText(childOf(root, '.git')) ?? '')?.[1];
  return gitFolder && resolvePath(root, gitFolder);
}

const variablesOf = (path: string): Record<string, string> =>
  Object.fromEntries(Array.from(activeEntries(readText(path) ?? ''), ([name, { value }]) => [name, value]));

export class Project {
  readonly #tree: FolderTree;
  /** The folders above the project, and its main checkout. */
  readonly #around: FolderTree[];
  readonly #siblings: FolderTree[];
  readonly #followed: FollowedPaths;
  #own: Found[] = [];
  #ownVersion = -1;
  #hints: Hints = {};
  #templates: readonly string[] = [];

  constructor(
    private readonly context: Context,
    readonly root: string,
  ) {
    const { machine, files } = context;
    const treeAt = (folder: string, reach: Reach, limits: Limits): FolderTree =>
      new FolderTree(folder, projectScout(machine, files, folder, { ...reach, except: root }), limits);
    const whole = { depth: Number.POSITIVE_INFINITY, readsMasked: true };
    const [parent, main] = [parentOf(root), mainCheckoutOf(root)];
    const holdsHome = isInside(resolvePath(machine.home, '.'), root);
    this.#tree = treeAt(root, whole, holdsHome ? ELSEWHERE : PROJECT);
    this.#around = [
      ...ancestorsOf(root)
        .slice(1)
        .map((folder) => treeAt(folder, { depth: 0, readsMasked: false }, SIBLINGS)),
      ...(main ? [treeAt(main, whole, ELSEWHERE)] : []),
    ];
    const hasSiblings = !holdsHome && parentOf(parent) !== parent;
    this.#siblings = hasSiblings ? [treeAt(parent, { depth: 2, readsMasked: false }, SIBLINGS)] : [];
    this.#followed = new FollowedPaths(context, this.#tree);
  }

  /** Grows with every change. */
  get version(): number {
    return this.#trees().reduce((sum, tree) => sum + tree.version, this.#followed.version);
  }

  /** The same object for as long as it says the same. */
  get hints(): Hints {
    return this.#hints;
  }

  /** The paths of its env templates. The same list for as long as it says the same. */
  get templates(): readonly string[] {
    return this.#templates;
  }

  /** Where a path is found twice, the first role decides. */
  nearFiles(): Found[] {
    return [...this.#followed.loadedFiles(), ...this.#own, ...this.#around.flatMap((tree) => tree.files())];
  }

  /** Another project's defaults and words say nothing about this one's text, so those are believed less. */
  fartherFiles(): Found[] {
    const ofSiblings = this.#siblings.flatMap((tree) => tree.files());
    return [
      ...this.#followed.files(),
      ...ofSiblings.map((file) => ({ ...file, role: file.role && { ...file.role, isShared: true } })),
    ];
  }

  async refresh(folder: string, callText: string, pace: Pace): Promise<void> {
    for (const tree of this.#trees()) await tree.refresh(pace);
    if (this.#ownVersion !== this.#tree.version) await this.#readOwnFiles(pace);
    // A folder that the walk left out, such as one in node_modules, is read when the agent works in it.
    this.#followed.follow({ path: folder });
    for (const reference of pathsInCall(callText, folder, this.context.machine.home))
      this.#followed.follow(reference, folder);
    await this.#followed.refresh(pace);
  }

  close(): void {
    for (const tree of [...this.#trees(), this.#followed]) tree.close();
  }

  #trees(): FolderTree[] {
    return [this.#tree, ...this.#around, ...this.#siblings];
  }

  readonly #variablesIn = perStamp(variablesOf);

  readonly #referencesIn = perStamp((path): Reference[] => {
    const { home, env } = this.context.machine;
    const text = readText(path) ?? '';
    const beside = text.includes('$') && /ya?ml$/i.test(path) ? variablesOf(childOf(parentOf(path), '.env')) : {};
    const keyFiles = namesOtherFiles(baseName(path)) ? [] : keyFilesIn(variablesOf(path), parentOf(path), home);
    return [...referencesIn(path, text, { home, variables: { ...beside, ...env } }), ...keyFiles];
  });

  async #readOwnFiles(pace: Pace): Promise<void> {
    const { version } = this.#tree;
    const own = this.#tree.files();
    const { home, env } = this.context.machine;
    for (const reference of keyFilesIn(env, this.root, home)) this.#followed.follow(reference);
    for (const file of own) {
      if (file.role?.contents !== 'variables' && !namesOtherFiles(baseName(file.path))) continue;
      for (const reference of this.#referencesIn(file)) this.#followed.follow(reference);
      if (pace.needsPause) await pace.pause();
    }
    this.#own = own;
    this.#ownVersion = version;
    this.#updateHints();
  }

  #updateHints(): void {
    const { files } = this.context;
    const named = (isWanted: (name: string) => boolean): Found[] =>
      this.#own.filter(({ path }) => isWanted(baseName(path)));
    const nestedTeams = named((name) => name === REPOSITORY_POLICY_NAME).flatMap(
      ({ path }) => files.teamRulesIn(parentOf(path)) ?? [],
    );
    const templates = named(isEnvTemplateName);
    const paths = templates.map(({ path }) => path);
    if (!sameJson(paths, this.#templates)) this.#templates = paths;
    const hints = {
      ...files.namesFor(this.root, [...files.teamRulesFor(this.root), ...nestedTeams]),
      projectWords: this.#words(),
      templateValues: unique(templates.flatMap((file) => Object.values(this.#variablesIn(file))).filter(Boolean)),
    };
    if (!sameJson(hints, this.#hints)) this.#hints = hints;
  }

  /** The project's name, and those of its nearest folders. */
  #words(): string[] {
    const name = baseName(this.root);
    const words = new Set([name, ...name.split(/[\s._-]+/)]);
    for (const folder of this.#tree.folders()) {
      if (words.size >= MOST_PROJECT_WORDS) break;
      if (relativeTo(this.root, folder).split('/', 4).length <= 3) words.add(baseName(folder));
    }
    return [...words].filter(Boolean).sort();
  }
}
