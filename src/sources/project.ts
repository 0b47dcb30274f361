// One project's files, those around it, and what they say about each other.
import { sameJson } from '../core/json';
import { unique } from '../core/text';
import type { Hints } from '../detect/hints';
import { looksGenerated } from '../detect/randomness';
import { isPublicName } from '../detect/variable-names';
import { readText } from '../platform/files';
import { ancestorsOf, baseName, childOf, isInside, parentOf, resolvePath } from '../platform/paths';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import type { Context } from './context';
import { cacheByStamp } from './file-cache';
import { isEnvTemplateName } from './file-names';
import { FolderTree, type Limits, type StampedFile } from './folder-tree';
import { FollowedPaths } from './followed-paths';
import { activeEntries } from './formats/dotenv';
import type { Pace } from './pace';
import { projectScout, type Reach } from './project-scout';
import { keyFilesIn, namesOtherFiles, pathsInCall, type Reference, referencesIn, type Variables } from './references';
import { mainCheckoutOf } from './walk';

const PROJECT_LIMITS: Limits = { optionalFolders: 30_000, optionalFiles: 1500 };
/** An agent must not wait for a walk of the whole home that it is started in, nor of a second checkout. */
const REDUCED_LIMITS: Limits = { optionalFolders: 2000, optionalFiles: 300 };
const SIBLING_LIMITS: Limits = { optionalFolders: 150, optionalFiles: 0 };
const MOST_PROJECT_WORDS = 500;
const PROJECT_WORDS_DEPTH = 3;

const variablesIn = (text = ''): Record<string, string> =>
  Object.fromEntries(Array.from(activeEntries(text), ([name, { value }]) => [name, value]));

export class Project {
  readonly #tree: FolderTree;
  /** The folders above the project, and a worktree's main checkout, which has the env files that a new one lacks. */
  readonly #around: FolderTree[];
  readonly #siblings: FolderTree[];
  readonly #followed: FollowedPaths;
  #own: StampedFile[] = [];
  #ownVersion = -1;
  #hints: Hints = {};
  #templates: readonly string[] = [];

  constructor(
    private readonly context: Context,
    readonly root: string,
  ) {
    const { machine } = context;
    const treeAt = (folder: string, reach: Reach, limits: Limits): FolderTree =>
      new FolderTree(folder, projectScout(context, folder, { ...reach, except: root }), limits);
    const whole = { depth: Number.POSITIVE_INFINITY, readsMasked: true };
    const [parent, main] = [parentOf(root), mainCheckoutOf(root)];
    const holdsHome = isInside(resolvePath(machine.home, '.'), root);
    this.#tree = treeAt(root, whole, holdsHome ? REDUCED_LIMITS : PROJECT_LIMITS);
    this.#around = [
      ...ancestorsOf(root)
        .slice(1)
        .map((folder) => treeAt(folder, { depth: 0, readsMasked: false }, SIBLING_LIMITS)),
      ...(main ? [treeAt(main, whole, REDUCED_LIMITS)] : []),
    ];
    const hasSiblings = !holdsHome && parentOf(parent) !== parent;
    this.#siblings = hasSiblings ? [treeAt(parent, { depth: 2, readsMasked: false }, SIBLING_LIMITS)] : [];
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

  /** The files that it loads, its own, and those above it. */
  nearFiles(): StampedFile[] {
    return [...this.#followed.loadedFiles(), ...this.#own, ...this.#around.flatMap((tree) => tree.files())];
  }

  /** What calls have named, and the files of the projects beside it, whose defaults are ordinary words here. */
  fartherFiles(): StampedFile[] {
    const ofSiblings = this.#siblings.flatMap((tree) => tree.files());
    return [
      ...this.#followed.files(),
      ...ofSiblings.map((file) => ({ ...file, role: file.role && { ...file.role, isShared: true } })),
    ];
  }

  async refresh(folder: string, callText: string, pace: Pace): Promise<void> {
    for (const tree of this.#trees()) await tree.refresh(pace);
    if (this.#ownVersion !== this.#tree.version) await this.#followOwnReferences(pace);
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

  readonly #valuesIn = cacheByStamp((path) => Object.values(variablesIn(readText(path))));

  readonly #publicValuesIn = cacheByStamp((path) =>
    Object.entries(variablesIn(readText(path))).filter(([name, value]) => isPublicName(name) && looksGenerated(value)),
  );

  readonly #referencesIn = cacheByStamp((path): Reference[] => {
    const { home, env } = this.context.machine;
    const text = readText(path) ?? '';
    const folder = parentOf(path);
    // Compose fills in `${NAME}` from the environment, and from the .env beside its file.
    const variables = (): Variables => ({ ...variablesIn(readText(childOf(folder, '.env'))), ...env });
    const keyFiles = namesOtherFiles(baseName(path)) ? [] : keyFilesIn(variablesIn(text), folder, home);
    return [...referencesIn(path, text, home, variables), ...keyFiles];
  });

  async #followOwnReferences(pace: Pace): Promise<void> {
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
    const filesNamed = (isWanted: (name: string) => boolean): StampedFile[] =>
      this.#own.filter(({ path }) => isWanted(baseName(path)));
    const nestedTeams = filesNamed((name) => name === REPOSITORY_POLICY_NAME).flatMap(
      ({ path }) => files.teamRulesIn(parentOf(path)) ?? [],
    );
    const templates = filesNamed(isEnvTemplateName);
    const paths = templates.map(({ path }) => path);
    if (!sameJson(paths, this.#templates)) this.#templates = paths;
    const names = files.namesFor(this.root, [...files.teamRulesFor(this.root), ...nestedTeams]);
    const envFiles = this.#own.filter(({ role }) => role?.contents === 'variables');
    const publicEntries = envFiles.flatMap(this.#publicValuesIn).filter(([name]) => isPublicName(name, names));
    const hints = {
      ...names,
      publicValues: unique(publicEntries.map(([, value]) => value)),
      projectWords: this.#projectWords(),
      templateValues: unique(templates.flatMap(this.#valuesIn).filter(Boolean)),
    };
    if (!sameJson(hints, this.#hints)) this.#hints = hints;
  }

  /** The project's name, and those of its nearest folders. */
  #projectWords(): string[] {
    const name = baseName(this.root);
    const words = new Set([name, ...name.split(/[\s._-]+/)]);
    const rootLength = childOf(this.root, '').length;
    for (const folder of this.#tree.folders()) {
      if (words.size >= MOST_PROJECT_WORDS) break;
      if (folder.slice(rootLength).split('/').length <= PROJECT_WORDS_DEPTH) words.add(baseName(folder));
    }
    return [...words].filter(Boolean).sort();
  }
}
