// Which files are refused, by the user's policy and by those of the repositories that hold them.
import { unique } from '../core/text';
import type { Hints } from '../detect/hints';
import type { Secret } from '../detect/secret';
import { isFolder, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, parentOf, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { REPOSITORY_POLICY_NAME, type RepositoryPolicy, readRepositoryPolicy } from '../policy/repository-policy';
import { ENV_FILES, PROTECTED_FILES } from './catalogue/env-files';
import type { Role, Source } from './catalogue/source';
import { isEnvFile } from './file-names';
import { isAbsolute, matchesAny } from './patterns';
import { readSourceFile } from './source-file';
import { hasSameStamp, type Stamp, stampOf } from './stamps';
import type { Visit } from './walk';

type PathTest = (path: string) => boolean;

export const PROTECTED_ROLE: Role = { source: PROTECTED_FILES, contents: 'variables' };

const isVirtualenv = (folder: string): boolean =>
  ['pyvenv.cfg', 'conda-meta', 'bin/activate'].some((mark) => statOf(childOf(folder, mark)));

/** A repository's policy, ready to judge whole paths. */
export interface TeamRules extends RepositoryPolicy {
  readonly protects: PathTest;
}

function teamRulesOf(policy: RepositoryPolicy): TeamRules {
  const matches = matchesAny(policy.protectedFiles, '');
  const folderLength = childOf(policy.folder, '').length - 1;
  return { ...policy, protects: (path) => matches(path.slice(folderLength)) };
}

export class SecretFiles {
  readonly #isAdded: PathTest;
  readonly #isReadable: PathTest;
  readonly #isHarmless: PathTest;
  readonly #teamFiles = new Map<string, { stamp: Stamp; rules?: TeamRules }>();
  readonly #teamsByFolder = new Map<string, readonly TeamRules[]>();

  constructor(
    machine: Machine,
    private readonly policy: Policy,
  ) {
    this.#isAdded = matchesAny(policy.protectedFiles, machine.home);
    this.#isReadable = matchesAny(policy.readableFiles, machine.home);
    this.#isHarmless = matchesAny(policy.harmlessFiles, machine.home);
  }

  /** Makes the next question look at the repositories' policies again. */
  refresh(): void {
    this.#teamsByFolder.clear();
  }

  /** The rules of the `.serein.json` in this very folder. */
  teamRulesIn(folder: string): TeamRules | undefined {
    const stats = statOf(childOf(folder, REPOSITORY_POLICY_NAME));
    if (!stats) return undefined;
    const stamp = stampOf(stats);
    if (!hasSameStamp(this.#teamFiles.get(folder)?.stamp, stamp)) {
      const policy = readRepositoryPolicy(folder);
      this.#teamFiles.set(folder, { stamp, rules: policy && teamRulesOf(policy) });
    }
    return this.#teamFiles.get(folder)?.rules;
  }

  /** The rules of every `.serein.json` in the folder and above it. */
  teamRulesFor(folder: string): readonly TeamRules[] {
    let rules = this.#teamsByFolder.get(folder);
    if (!rules) {
      const parent = parentOf(folder);
      const above = parent === folder ? [] : this.teamRulesFor(parent);
      const own = this.teamRulesIn(folder);
      rules = own ? [...above, own] : above;
      this.#teamsByFolder.set(folder, rules);
    }
    return rules;
  }

  /** The names that the user and the repository call secret or public, for the files in a folder. */
  namesFor(folder: string, teams = this.teamRulesFor(folder)): Hints {
    const { secretNames, publicNames } = this.policy;
    const added = teams.flatMap((team) => team.secretNames);
    return { secretNames: added.length > 0 ? unique([...secretNames, ...added]) : secretNames, publicNames };
  }

  /** Why a path is refused unless it is an exception. It goes by the path as it is written. */
  sourceOf(path: string, teams = this.#teamRulesOfFile(path)): Source | undefined {
    if (isEnvFile(path, isVirtualenv)) return ENV_FILES;
    return this.#isAdded(path) || teams.some(({ protects }) => protects(path)) ? PROTECTED_FILES : undefined;
  }

  #teamRulesOfFile(path: string): readonly TeamRules[] {
    return isAbsolute(path) ? this.teamRulesFor(parentOf(path)) : [];
  }

  /** True where the user lets agents read the file. It still counts when it loses its values. */
  readonly isException: PathTest = (path) =>
    this.#isReadable(path) || (this.#isHarmless(path) && !this.#holdsSecret(path));

  #holdsSecret(path: string): boolean {
    const stats = statOf(path);
    if (!stats?.isFile()) return stats !== undefined;
    const file = readSourceFile(path, PROTECTED_ROLE, this.namesFor(parentOf(path)));
    return !file || file.secrets.length > 0;
  }

  /** Judges the path as it is written, without following links. */
  readonly isProtectedName: PathTest = (path) => this.sourceOf(path) !== undefined && !this.isException(path);

  /** True for a protected file and for a link to one, whether or not it exists yet. */
  isProtected(path: string): boolean {
    const named = this.isProtectedName(withSlashes(path)) || this.isProtectedName(withSlashes(realPath(path)));
    return named && !isFolder(path);
  }

  /** The protected files among those of a folder. */
  among({ folder, files }: Visit): string[] {
    const teams = this.teamRulesFor(folder);
    return files.flatMap((file) => {
      const path = childOf(folder, file.name);
      if (file.isSymbolicLink()) return this.isProtected(path) ? [path] : [];
      return this.sourceOf(path, teams) && !this.isException(path) ? [path] : [];
    });
  }
}

/** The secrets of an env file, or of another protected one, as it is on disk now. */
export const secretsOfFile = (path: string): Secret[] => [...(readSourceFile(path, PROTECTED_ROLE)?.secrets ?? [])];
