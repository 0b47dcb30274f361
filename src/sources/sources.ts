// The real values that an output in some folder could hold, and the files that hold them. They stay in memory.
import { isGlob, unescapeGlob } from '../core/glob';
import { once } from '../core/text';
import { distinct, environmentSecrets, type Secret } from '../detect/classify';
import { type Hints, isFromTemplate, isProjectWord } from '../detect/hints';
import { looksGenerated } from '../detect/randomness';
import { realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isInside, parentOf, resolvePath, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { LOADED_FILES, LOADED_KEYS } from './catalogue/project';
import { FileCache } from './file-cache';
import { FolderTree, type Found, type Limits } from './folder-tree';
import type { Context } from './followed-paths';
import { scramblesHistory, secretsInHistory } from './history';
import { homeScouts } from './home-scout';
import { KeptSecrets } from './kept-secrets';
import { Pace } from './pace';
import { globsOf } from './patterns';
import { Project } from './project';
import { projectScout } from './project-scout';
import { SecretFiles } from './secret-files';
import type { SourceFile } from './source-file';
import { stampOf } from './stamps';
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
interface Viewed {
  readonly project: Project;
  readonly cache: FileCache;
  history?: { readonly time: number; readonly secrets: Promise<Secret[]> };
  historySecrets: readonly Secret[];
  last?: { readonly view: View; readonly version: number; readonly others: readonly unknown[] };
}

/** Well inside an agent's hook timeout. What is not reached by then is read by the next call. */
const WALK_MILLISECONDS = 3000;
const READ_MILLISECONDS = 2000;
const HISTORY_KEPT_MILLISECONDS = 10_000;
const LONGEST_CALL = 20_000;
const MOST_PROJECTS = 6;
const HOME: Limits = { optionalFolders: 600, optionalFiles: 600 };

const isSameList = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);

/** A password from the home or from undo may be a word that this project uses anyway, such as its name. */
const asKnownIn = (secret: Secret, hints: Hints): Secret =>
  secret.kind === 'whole' &&
  (isProjectWord(secret.value, hints) || isFromTemplate(secret.value, hints)) &&
  !looksGenerated(secret.value)
    ? { ...secret, kind: 'weak' }
    : secret;

/** The folders that hold what patterns such as `~/vault/*.json` protect, with how deep to look in each. */
function protectedPlaces({ machine, policy }: Context): { folder: string; depth: number }[] {
  const anchored = globsOf(policy.protectedFiles, machine.home).filter((glob) => !glob.startsWith('**/'));
  return anchored.flatMap((glob) => {
    const steps = glob.split('/');
    const firstGlob = steps.findIndex(isGlob);
    const base = resolvePath(`${unescapeGlob(steps.slice(0, firstGlob < 0 ? undefined : firstGlob).join('/'))}/`, '.');
    const below = { folder: base, depth: Number.POSITIVE_INFINITY };
    return firstGlob < 0 ? [{ folder: parentOf(base), depth: 0 }, below] : [below];
  });
}

/** Lives as long as its policy does. */
export class Sources {
  readonly files: SecretFiles;
  readonly #context: Context;
  readonly #names: Hints;
  readonly #projects = new Map<string, Viewed>();
  readonly #homeCache: FileCache;
  readonly #namedCache: FileCache;
  readonly #kept: KeptSecrets;

  /** `hasDeadline` is false for a report: no hook waits for it, and no next call reads what it left out. */
  constructor(
    machine: Machine,
    policy: Policy,
    private readonly hasDeadline = true,
  ) {
    this.files = new SecretFiles(machine, policy);
    this.#context = { machine, policy, files: this.files };
    this.#names = { secretNames: policy.secretNames, publicNames: policy.publicNames };
    this.#homeCache = new FileCache(this.files);
    this.#namedCache = new FileCache(this.files);
    this.#kept = new KeptSecrets(this.#context, this.#names);
  }

  /** The trees that are the same for every project. */
  readonly #homeTrees = once((): FolderTree[] => {
    const { machine, policy, files } = this.#context;
    return [
      ...protectedPlaces(this.#context).map(
        ({ folder, depth }) =>
          new FolderTree(
            folder,
            projectScout(machine, files, folder, { depth, readsMasked: false, entersHome: true }),
            HOME,
          ),
      ),
      ...(policy.homeCredentials ? homeScouts(machine, files) : []).map(
        ({ root, scout }) => new FolderTree(root, scout, HOME),
      ),
    ];
  });

  /**
   * An unchanged file gives the same object, and an unchanged view the same View.
   * `callText` is a tool call's command, or its arguments one to a line. The files that it names join the view.
   */
  async view(folder: string, callText = ''): Promise<View> {
    const [start, call] = [resolvePath(folder, '.'), callText.slice(0, LONGEST_CALL)];
    await changesReported();
    this.files.refresh();
    const viewed = this.#viewedAt(projectRoot(start, this.#context.machine.home));
    const pace = new Pace(this.hasDeadline ? WALK_MILLISECONDS : undefined);
    for (const tree of this.#homeTrees()) await tree.refresh(pace);
    await this.#kept.refresh(pace);
    await viewed.project.refresh(start, call, pace);
    if (scramblesHistory(call)) await this.#readHistory(viewed);
    return this.#currentView(viewed);
  }

  /** A protected file as it is now, whether or not the view holds it. Undefined for any other path. */
  fileAt(path: string, view: View): SourceFile | undefined {
    const source = this.files.sourceOf(path) ?? this.files.sourceOf(withSlashes(realPath(path)));
    if (!source) return undefined;
    return this.#namedCache.read(path, stampOf(statOf(path)), { source, contents: 'variables' }, view.hints);
  }

  /** Stops the watchers. They never keep a process alive, so only one that outlives this object needs to. */
  close(): void {
    for (const { project } of this.#projects.values()) project.close();
    for (const tree of [...this.#homeTrees(), this.#kept]) tree.close();
    this.#projects.clear();
  }

  #viewedAt(root: string): Viewed {
    const viewed = this.#projects.get(root) ?? {
      project: new Project(this.#context, root),
      cache: new FileCache(this.files),
      historySecrets: [],
    };
    // Set anew, so that the one viewed longest ago comes first.
    this.#projects.delete(root);
    this.#projects.set(root, viewed);
    for (const [oldRoot, { project }] of this.#projects) {
      if (this.#projects.size <= MOST_PROJECTS) break;
      project.close();
      this.#projects.delete(oldRoot);
    }
    return viewed;
  }

  async #readHistory(viewed: Viewed): Promise<void> {
    if (!viewed.history || Date.now() - viewed.history.time > HISTORY_KEPT_MILLISECONDS)
      viewed.history = { time: Date.now(), secrets: secretsInHistory(this.#context, viewed.project.root) };
    const found = await viewed.history.secrets;
    const all = distinct([...viewed.historySecrets, ...found]);
    if (all.length > viewed.historySecrets.length) viewed.historySecrets = all;
  }

  async #currentView(viewed: Viewed): Promise<View> {
    const { project } = viewed;
    const { hints, root, templates } = project;
    const version = this.#homeTrees().reduce((sum, tree) => sum + tree.version, project.version);
    const others = [hints, templates, this.#kept.secrets, viewed.historySecrets];
    if (viewed.last?.version === version && isSameList(viewed.last.others, others)) return viewed.last.view;

    const { files, isComplete } = await this.#readFiles(viewed);
    const { last } = viewed;
    const secrets = (): Secret[] => [
      ...files.flatMap((file) => file.secrets),
      ...environmentSecrets(this.#context.machine.env, hints),
      ...this.#kept.secrets,
      ...viewed.historySecrets,
    ];
    const isSame = last && isSameList(last.view.files, files) && isSameList(last.others, others);
    const view = isSame
      ? last.view
      : { root, files, secrets: distinct(secrets()).map((secret) => asKnownIn(secret, hints)), hints, templates };
    viewed.last = { view, version: isComplete ? version : -1, others };
    return view;
  }

  async #readFiles({ project, cache }: Viewed): Promise<{ files: SourceFile[]; isComplete: boolean }> {
    const inHome = this.#homeTrees().flatMap((tree) => tree.files());
    const groups: [readonly Found[], FileCache, Hints][] = [
      [project.nearFiles(), cache, project.hints],
      [inHome, this.#homeCache, this.#names],
      [project.fartherFiles(), cache, project.hints],
    ];
    const pace = new Pace(this.hasDeadline ? READ_MILLISECONDS : undefined);
    const paths = new Set<string>();
    const files: SourceFile[] = [];
    let isComplete = true;
    for (const [found, itsCache, hints] of groups) {
      for (const { path, stamp, role } of found) {
        if (!role || paths.has(path)) continue;
        if (role.contents !== 'variables' && !itsCache.has(path) && pace.isLate) {
          isComplete = false;
          continue;
        }
        paths.add(path);
        const file = itsCache.read(path, stamp, role, hints);
        if (file) files.push(file);
        if (pace.needsPause) await pace.pause();
      }
    }
    for (const one of [cache, this.#homeCache, this.#namedCache]) one.forgetAllBut(paths);
    return { files, isComplete };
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
