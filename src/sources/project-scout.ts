// Picks the files that may hold secrets in the folders of a project, and of those around it.
import type { Dirent } from 'node:fs';
import { isFolder, realPath, statOf } from '../platform/files';
import { ancestorsOf, baseName, childOf, isInside, relativeTo, resolvePath, withSlashes } from '../platform/paths';
import { isLinux } from '../platform/system';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import {
  EXAMPLE_FOLDERS,
  endingOf,
  GENERATED_FOLDERS,
  isCodeName,
  KEY_MADE_BY_BUILD,
  mayHoldSettings,
  mayHoldText,
  PERSONAL_FOLDERS,
  PUBLISHED_ENDINGS,
  SETTINGS_LANGUAGES,
  UNWALKED_FOLDERS,
} from './catalogue/places';
import { IGNORED_FILES } from './catalogue/project';
import type { Role } from './catalogue/source';
import type { Context } from './context';
import { isEnvTemplateName, isTemplateName, projectRoleOf } from './file-names';
import { type IgnoreRules, ignoreFilesOutside, NO_RULES, namesInIgnoreFile, withIgnoreFiles } from './ignore-rules';
import { namesOtherFiles } from './references';
import type { PickedFile, PickedFolder, Picks, Scout } from './scout';
import type { TeamRules } from './secret-files';

/** How far a scout looks. */
export interface Reach {
  /** How many levels of folders are entered. */
  readonly depth: number;
  /** False to find only the files that are refused. */
  readonly readsMasked: boolean;
  /** True to enter the home's hidden and personal folders too, since the user asked for what is in them. */
  readonly entersHome?: boolean;
  /** A folder that another tree covers. */
  readonly except?: string;
}

/** What holds in a folder, and is handed down to those below it. */
interface FolderRules extends Pick<Reach, 'depth' | 'readsMasked'> {
  readonly teams: readonly TeamRules[];
  readonly ignores: IgnoreRules;
  readonly hasIgnoreFile: boolean;
  /** The names that each `.gitignore` from here up spells out. */
  readonly namesInRules: readonly ReadonlySet<string>[];
  readonly isIgnored: boolean;
  readonly isExample: boolean;
  readonly isBehindLink: boolean;
}

/** A link can lead anywhere, even to the whole disk. */
const DEPTH_BEHIND_LINK = 3;
/** With more ignored files than this, a folder holds data. */
const MOST_IGNORED_FILES = 40;
const [IGNORE_FILE, VIRTUALENV_FILE] = ['.gitignore', 'pyvenv.cfg'];
const RULE_FILES = [IGNORE_FILE, REPOSITORY_POLICY_NAME, VIRTUALENV_FILE];
const IGNORED: Role = { source: IGNORED_FILES, contents: 'unknown' };
const IGNORED_EXAMPLE: Role = { ...IGNORED, isShared: true };

const isMeantToBePublished = (name: string): boolean => PUBLISHED_ENDINGS.has(endingOf(name)) || /\.enc\./i.test(name);

/** The role that the catalogue gives a file which is not refused. */
export function catalogueRoleOf(
  relativePath: string,
  isIgnored: () => boolean,
  isInExamples = false,
): Role | undefined {
  const role = projectRoleOf(relativePath);
  if (!role) return undefined;
  const name = baseName(relativePath);
  if (isTemplateName(name) || isMeantToBePublished(name)) return undefined;
  if (isIgnored()) return role;
  // `secrets/` and `inventory/` are also names for folders of code.
  const isSettingsCode = role.contents !== 'secrets' && SETTINGS_LANGUAGES.has(endingOf(name));
  return isInExamples || (isCodeName(name) && !isSettingsCode) ? undefined : { ...role, isShared: true };
}

const foldersBetween = (root: string, path: string): string[] =>
  relativeTo(root, path).toLowerCase().split('/').slice(0, -1);

/** True for a copy in a build or dependency folder, which can be made again. */
export const isGenerated = (root: string, path: string): boolean =>
  foldersBetween(root, path).some((name) => GENERATED_FOLDERS.has(name) || UNWALKED_FOLDERS.has(name));

/** True for a fixture, a document, or another project's code. */
export const isExample = (root: string, path: string): boolean =>
  isGenerated(root, path) || foldersBetween(root, path).some((name) => EXAMPLE_FOLDERS.has(name));

function withoutDataFiles(picks: readonly PickedFile[]): readonly PickedFile[] {
  const others = picks.filter(({ role }) => role?.source !== IGNORED_FILES);
  return picks.length - others.length > MOST_IGNORED_FILES ? others : picks;
}

class ProjectScout {
  readonly #home: string;
  readonly #rootLength: number;

  constructor(
    private readonly context: Context,
    private readonly root: string,
    private readonly reach: Reach,
  ) {
    this.#home = resolvePath(context.machine.home, '.');
    this.#rootLength = childOf(root, '').length;
  }

  /** The root also depends on rule files outside it. */
  pickAtRoot(entries: readonly Dirent[]): Picks {
    const { root, context } = this;
    const { depth, readsMasked } = this.reach;
    const ignoreFiles = readsMasked ? ignoreFilesOutside(root, context.machine) : [];
    const teams = context.files.teamRulesFor(root);
    const picks = this.#pick(root, entries, {
      depth,
      readsMasked,
      teams,
      ignores: withIgnoreFiles(NO_RULES, root, ignoreFiles.filter(statOf)),
      hasIgnoreFile: false,
      namesInRules: [],
      isIgnored: false,
      isExample: false,
      isBehindLink: false,
    });
    const teamFolders = readsMasked ? ancestorsOf(root) : teams.map((team) => team.folder);
    const teamFiles = teamFolders.map((folder) => childOf(folder, REPOSITORY_POLICY_NAME));
    return { ...picks, ruleFiles: [...(picks.ruleFiles ?? []), ...ignoreFiles, ...teamFiles] };
  }

  #pick(folder: string, entries: readonly Dirent[], inherited: FolderRules): Picks {
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const ruleNames = RULE_FILES.filter(has);
    let rules = inherited;
    if (folder !== this.root && has('.git')) {
      // A clone or a worktree is often kept in an ignored folder. What it tracks is no more private for that.
      // What it ignores is the user's own, even in a folder of dependencies.
      const isExample = rules.isExample || !rules.readsMasked;
      rules = { ...rules, isIgnored: false, ignores: NO_RULES, readsMasked: this.reach.readsMasked, isExample };
      ruleNames.push('.git/HEAD');
    }
    if (ruleNames.length > 0) rules = this.#withRuleFiles(rules, folder, ruleNames);

    const files: PickedFile[] = [];
    const folders: PickedFolder[] = [];
    const prefix = childOf(folder, '');
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) {
        const subfolder = this.#isLeftToHomeScout(folder, entry) ? undefined : this.#pickFolder(path, entry, rules);
        if (subfolder) folders.push(subfolder);
      } else {
        const file = this.#pickFile(path, entry, rules);
        if (file) files.push(file);
      }
    }
    return { files: withoutDataFiles(files), folders, ruleFiles: ruleNames.map((name) => childOf(folder, name)) };
  }

  #withRuleFiles(above: FolderRules, folder: string, names: readonly string[]): FolderRules {
    const hasIgnoreFile = names.includes(IGNORE_FILE);
    const ignoreFiles = hasIgnoreFile ? [childOf(folder, IGNORE_FILE)] : [];
    const hasOwnTeam = folder !== this.root && names.includes(REPOSITORY_POLICY_NAME);
    const team = hasOwnTeam && this.context.files.teamRulesIn(folder);
    return {
      ...above,
      hasIgnoreFile,
      namesInRules: [...above.namesInRules, ...(above.readsMasked ? ignoreFiles.map(namesInIgnoreFile) : [])],
      teams: team ? [...above.teams, team] : above.teams,
      readsMasked: above.readsMasked && !names.includes(VIRTUALENV_FILE),
      ignores: withIgnoreFiles(above.ignores, folder, ignoreFiles),
    };
  }

  #pickFile(path: string, entry: Dirent, rules: FolderRules): PickedFile | undefined {
    const { files } = this.context;
    const { name } = entry;
    const isLink = entry.isSymbolicLink();
    const source = files.sourceOf(path, rules.teams) ?? (isLink && files.sourceOf(withSlashes(realPath(path))));
    if (source) return { path, isLink, role: { source, contents: 'variables' } };
    if (!rules.readsMasked && !(this.reach.readsMasked && KEY_MADE_BY_BUILD.test(name))) return undefined;
    if (name === REPOSITORY_POLICY_NAME) return { path, isLink };

    const isIgnored = (): boolean => rules.isIgnored || rules.ignores(path) === true;
    const role = catalogueRoleOf(path.slice(this.#rootLength), isIgnored, rules.isExample);
    if (role) return { path, isLink, role, isOptional: role.isShared };
    if (isEnvTemplateName(name) || namesOtherFiles(name))
      return rules.isExample || rules.isIgnored ? undefined : { path, isLink, isOptional: true };

    // Testing every file of code against the rules would double the walk. An ignored one is near its rule, or named in it.
    const mayBeIgnored = rules.hasIgnoreFile || rules.namesInRules.some((names) => names.has(name.toLowerCase()));
    const isWorthTesting = isCodeName(name) && !mayBeIgnored ? mayHoldSettings(name) : mayHoldText(name);
    if (!isWorthTesting || !isIgnored()) return undefined;
    return { path, isLink, role: rules.isExample ? IGNORED_EXAMPLE : IGNORED, isOptional: true };
  }

  #isLeftToHomeScout(folder: string, { name }: Dirent): boolean {
    if (folder !== this.#home || this.reach.entersHome) return false;
    return name.startsWith('.') || (!isLinux(this.context.machine) && PERSONAL_FOLDERS.has(name.toLowerCase()));
  }

  /** True for a link that leads into the tree, or to a folder above it. */
  #leadsInCircle(link: string): boolean {
    const [target, root] = [realPath(link), realPath(this.root)];
    return isInside(target, root) || isInside(root, target);
  }

  #pickFolder(path: string, entry: Dirent, above: FolderRules): PickedFolder | undefined {
    const name = entry.name.toLowerCase();
    const isLink = entry.isSymbolicLink();
    if (above.depth === 0 || UNWALKED_FOLDERS.has(name) || path === this.reach.except) return undefined;
    if (isLink && (above.isBehindLink || this.#leadsInCircle(path))) return undefined;

    const isIgnored = above.isIgnored || (above.readsMasked && above.ignores(`${path}/`) === true);
    // `bin` holds a project's scripts, or else what .NET and Java build.
    const isBuilt = GENERATED_FOLDERS.has(name) || (name === 'bin' && isIgnored);
    const rules: FolderRules = {
      depth: isLink ? Math.min(above.depth - 1, DEPTH_BEHIND_LINK) : above.depth - 1,
      readsMasked: above.readsMasked && !isBuilt,
      teams: above.teams,
      ignores: above.ignores,
      hasIgnoreFile: false,
      namesInRules: above.namesInRules,
      isIgnored,
      isExample: above.isExample || EXAMPLE_FOLDERS.has(name),
      isBehindLink: above.isBehindLink || isLink,
    };
    return { path, isLink, isOptional: true, scout: (folder, entries) => this.#pick(folder, entries, rules) };
  }
}

export function projectScout(context: Context, root: string, reach: Reach): Scout {
  const scout = new ProjectScout(context, root, reach);
  return (_, entries) => scout.pickAtRoot(entries);
}
