// The real values that an output in some folder could hold, and the files that hold them. They stay in memory.
import { isGlob, unescapeGlob } from '../core/glob';
import { once } from '../core/text';
import { environmentSecrets } from '../detect/classify';
import { type Hints, isFromTemplate, isProjectWord } from '../detect/hints';
import { looksGenerated } from '../detect/randomness';
import { distinct, type Secret } from '../detect/secret';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isInside, parentOf, resolvePath, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { LOADED_FILES, LOADED_KEYS } from './catalogue/project';
import type { Context } from './context';
import { FileCache } from './file-cache';
import { FolderTree, type Limits } from './folder-tree';
import { HistorySecrets, scramblesHistory } from './history';
import { homeScouts } from './home-scout';
import { KeptSecrets } from './kept-secrets';
import { Pace } from './pace';
import { globsOf } from './patterns';
import { Project } from './project';
import { projectScout } from './project-scout';
import { RecentlyUsed } from './recently-used';
import { SecretFiles } from './secret-files';
import type { SourceFile } from './source-file';
import { stampAt } from './stamps';
import { projectRoot } from './walk';
import { changesReported } from './watchers';

export interface View {
  readonly root: string;
  /** Every refused file, and each masked one that holds a secret. The project's own come first. */
  readonly files: readonly SourceFile[];
  /** Those of the files, of the environment, and of the copies that undo keeps. */
  readonly secrets: readonly Secret[];
  readonly hints: Hints;
  /** The paths of the project's env templates. */
  readonly templates: readonly string[];
}

/** A project, with what its last view was made from. */
interface OpenProject {
  readonly project: Project;
  readonly cache: FileCache;
  readonly history: HistorySecrets;
  last?: { readonly view: View; readonly version: number; readonly otherInputs: readonly unknown[] };
}

const LONGEST_CALL = 20_000;
const MOST_PROJECTS = 6;
const HOME_LIMITS: Limits = { optionalFolders: 600, optionalFiles: 600 };

const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);

/** A password from the home or from undo may be a word that this project uses anyway, such as its name. */
function weakenIfProjectWord(secret: Secret, hints: Hints): Secret {
  const { kind, value } = secret;
  const isUsedAnyway = kind === 'whole' && (isProjectWord(value, hints) || isFromTemplate(value, hints));
  return isUsedAnyway && !looksGenerated(value) ? { ...secret, kind: 'weak' } : secret;
}

/** The folders that hold what patterns such as `~/vault/*.json` protect, with how deep to look in each. */
function protectedPlaces({ machine, policy }: Context): { folder: string; depth: number }[] {
  const anchored = globsOf(policy.protectedFiles, machine.home).filter((glob) => !glob.startsWith('**/'));
  return anchored.flatMap((glob) => {
    const steps = glob.split('/');
    const firstWildcard = steps.findIndex(isGlob);
    const plainSteps = firstWildcard < 0 ? steps : steps.slice(0, firstWildcard);
    const base = resolvePath(`${unescapeGlob(plainSteps.join('/'))}/`, '.');
    const allBelow = { folder: base, depth: Number.POSITIVE_INFINITY };
    // With no wildcard, the pattern names either a file or a folder.
    return firstWildcard < 0 ? [{ folder: parentOf(base), depth: 0 }, allBelow] : [allBelow];
  });
}

/** The trees that are the same for every project. */
function homeTreesOf(context: Context): FolderTree[] {
  const { machine, policy, files } = context;
  const forProtected = protectedPlaces(context).map(({ folder, depth }) => ({
    root: folder,
    scout: projectScout(context, folder, { depth, readsMasked: false, entersHome: true }),
  }));
  const forCredentials = policy.homeCredentials ? homeScouts(machine, files) : [];
  return [...forProtected, ...forCredentials].map(({ root, scout }) => new FolderTree(root, scout, HOME_LIMITS));
}

/** Gives views under one policy. It keeps what it has found, so that the next view costs only what has changed. */
export class Sources {
  readonly files: SecretFiles;
  readonly #context: Context;
  /** The hints for files that belong to no project. */
  readonly #homeHints: Hints;
  readonly #projects = new RecentlyUsed<OpenProject>(MOST_PROJECTS, ({ project }) => project.close());
  readonly #homeTrees = once(() => homeTreesOf(this.#context));
  readonly #homeCache: FileCache;
  readonly #fileAtCache: FileCache;
  readonly #kept: KeptSecrets;

  /** `hasDeadline` is false where no hook waits for the view. */
  constructor(
    machine: Machine,
    policy: Policy,
    private readonly hasDeadline = true,
  ) {
    this.files = new SecretFiles(machine, policy);
    this.#context = { machine, policy, files: this.files };
    this.#homeHints = { secretNames: policy.secretNames, publicNames: policy.publicNames };
    this.#homeCache = new FileCache(this.files);
    this.#fileAtCache = new FileCache(this.files);
    this.#kept = new KeptSecrets(this.#context, this.#homeHints);
  }

  /**
   * An unchanged file gives the same object, and an unchanged view the same View.
   * `callText` is a tool call's command, or its arguments one to a line. The files that it names join the view.
   * It never gives half a view: at the deadline it throws a UserError, and the next call carries on.
   */
  async view(folder: string, callText = ''): Promise<View> {
    const start = resolvePath(folder, '.');
    const call = callText.slice(0, LONGEST_CALL);
    const pace = new Pace(this.hasDeadline);
    await changesReported();
    this.files.refresh();
    const open = this.#open(projectRoot(start, this.#context.machine.home));
    for (const tree of this.#homeTrees()) await tree.refresh(pace);
    await this.#kept.refresh(pace);
    await open.project.refresh(start, call, pace);
    if (scramblesHistory(call)) await open.history.refresh();
    return this.#currentView(open, pace);
  }

  /** A protected file as it is now, whether or not the view holds it. Undefined for any other path. */
  fileAt(path: string, view: View): SourceFile | undefined {
    const source = this.files.sourceOf(path) ?? this.files.sourceOf(withSlashes(realPath(path)));
    if (!source) return undefined;
    return this.#fileAtCache.read(path, stampAt(path), { source, contents: 'variables' }, view.hints);
  }

  /** Stops the watchers. They never keep a process alive, so only one that outlives this object needs to. */
  close(): void {
    this.#projects.clear();
    this.#kept.close();
    for (const tree of this.#homeTrees()) tree.close();
  }

  #open(root: string): OpenProject {
    return this.#projects.getOrCreate(root, () => ({
      project: new Project(this.#context, root),
      cache: new FileCache(this.files),
      history: new HistorySecrets(this.#context, root),
    }));
  }

  async #currentView(open: OpenProject, pace: Pace): Promise<View> {
    const { hints, root, templates } = open.project;
    const version = this.#homeTrees().reduce((sum, tree) => sum + tree.version, open.project.version);
    const otherInputs = [hints, templates, this.#kept.secrets, open.history.secrets];
    if (open.last?.version === version && isSameList(open.last.otherInputs, otherInputs)) return open.last.view;

    const files = await this.#readFiles(open, pace);
    const { last } = open;
    const isSame = last && isSameList(last.view.files, files) && isSameList(last.otherInputs, otherInputs);
    const view = isSame ? last.view : { root, files, secrets: this.#secretsOf(files, open), hints, templates };
    open.last = { view, version, otherInputs };
    return view;
  }

  #secretsOf(files: readonly SourceFile[], { project: { hints }, history }: OpenProject): Secret[] {
    return distinct([
      ...files.flatMap((file) => file.secrets),
      ...environmentSecrets(this.#context.machine.env, hints),
      ...this.#kept.secrets,
      ...history.secrets,
    ]).map((secret) => weakenIfProjectWord(secret, hints));
  }

  /** Where a path is found twice, the first role decides. */
  async #readFiles({ project, cache: projectCache }: OpenProject, pace: Pace): Promise<SourceFile[]> {
    const groups = [
      { found: project.nearFiles(), cache: projectCache, hints: project.hints },
      { found: this.#homeTrees().flatMap((tree) => tree.files()), cache: this.#homeCache, hints: this.#homeHints },
      { found: project.fartherFiles(), cache: projectCache, hints: project.hints },
    ];
    const paths = new Set<string>();
    const files: SourceFile[] = [];
    for (const { found, cache, hints } of groups) {
      for (const { path, stamp, role } of found) {
        if (!role || paths.has(path)) continue;
        paths.add(path);
        const file = cache.read(path, stamp, role, hints);
        if (file) files.push(file);
        if (pace.needsPause) await pace.pause();
      }
    }
    for (const cache of [projectCache, this.#homeCache, this.#fileAtCache]) cache.forgetAllBut(paths);
    return files;
  }
}

/** One look at a project, with the user's exceptions set aside: for reports, which must tell of those files too. */
export const viewWithoutExceptions = (machine: Machine, policy: Policy, folder: string): Promise<View> =>
  new Sources(machine, { ...policy, readableFiles: [], harmlessFiles: [] }, false).view(folder);

/** The files in the project and above it, and those that it loads. Not the home's, nor another project's. */
export const ownFiles = ({ root, files }: View): SourceFile[] =>
  files.filter(
    ({ path, source }) =>
      source.scope === 'project' &&
      (isInside(path, root) || isInside(root, parentOf(path)) || source === LOADED_FILES || source === LOADED_KEYS),
  );
