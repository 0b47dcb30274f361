// Picks the files of interest in the folders of a project, and of those around it.
import type { Dirent } from 'node:fs';
import { isFolder, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, baseName, childOf, isInside, relativeTo, resolvePath, withSlashes } from '../platform/paths';
import { REPOSITORY_POLICY_NAME } from '../policy/repository-policy';
import {
  EXAMPLE_FOLDERS,
  GENERATED_FOLDERS,
  isCodeName,
  mayHoldSettings,
  mayHoldText,
  PERSONAL_FOLDERS,
  UNWALKED_FOLDERS,
} from './catalogue/places';
import { IGNORED_FILES } from './catalogue/project';
import type { Role } from './catalogue/source';
import { isEnvTemplateName, isTemplateName, projectRoleOf } from './file-names';
import type { Candidate, Listing, Scout, Subfolder } from './folder-tree';
import { type IgnoreRules, ignoreFilesOutside, NO_RULES, withIgnoreFiles } from './git-ignore';
import { namesOtherFiles } from './references';
import type { SecretFiles, TeamRules } from './secret-files';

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

/** What a folder inherits from those above it. */
interface Place extends Reach {
  readonly teams: readonly TeamRules[];
  readonly ignores: IgnoreRules;
  readonly hasIgnoreFile?: boolean;
  readonly isIgnored: boolean;
  readonly isExample: boolean;
  readonly isBehindLink: boolean;
}

/** A link can lead anywhere, even to the whole disk. */
const DEPTH_BEHIND_LINK = 3;
/** With more ignored files than this, a folder holds data. */
const MOST_IGNORED_FILES = 40;
/** Encrypted files, public keys and records of what a scanner found. They are meant to be committed. */
const NO_PLAIN_SECRETS = /\.(enc|gpg|asc|age|pub|crt|baseline|mdx?|html|css|svg|png|rst)$|\.enc\./i;
const IGNORED: Role = { source: IGNORED_FILES, contents: 'unknown' };
const IGNORED_EXAMPLE: Role = { ...IGNORED, isShared: true };

/** The role that the catalogue gives a file which is not refused. */
export function catalogueRoleOf(
  relativePath: string,
  isIgnored: () => boolean,
  isInExamples = false,
): Role | undefined {
  const name = baseName(relativePath);
  const role = projectRoleOf(relativePath);
  if (!role || isTemplateName(name) || NO_PLAIN_SECRETS.test(name)) return undefined;
  if (isIgnored()) return role;
  // `secrets/` and `inventory/` are also names for folders of code.
  const isCode = isCodeName(name) && (role.contents === 'secrets' || !/\.(py|php|rb|exs)$/i.test(name));
  return isInExamples || isCode ? undefined : { ...role, isShared: true };
}

const foldersBetween = (root: string, path: string): string[] =>
  relativeTo(root, path).toLowerCase().split('/').slice(0, -1);

/** True for a copy in a build or dependency folder, which can be made again. */
export const isGenerated = (root: string, path: string): boolean =>
  foldersBetween(root, path).some((name) => GENERATED_FOLDERS.has(name) || UNWALKED_FOLDERS.has(name));

/** True for a fixture, a document, or another project's code. */
export const isExample = (root: string, path: string): boolean =>
  isGenerated(root, path) || foldersBetween(root, path).some((name) => EXAMPLE_FOLDERS.has(name));

export function projectScout(machine: Machine, files: SecretFiles, root: string, reach: Reach): Scout {
  const home = resolvePath(machine.home, '.');
  const realRoot = withSlashes(realPath(root));

  function candidateOf(path: string, entry: Dirent, place: Place): Candidate | undefined {
    const { name } = entry;
    const isLink = entry.isSymbolicLink();
    const source = files.sourceOf(path, place.teams) ?? (isLink && files.sourceOf(withSlashes(realPath(path))));
    if (source) return { path, isLink, role: { source, contents: 'variables' } };
    if (!place.readsMasked) return undefined;
    if (name === REPOSITORY_POLICY_NAME) return { path, isLink };
    const isIgnored = (): boolean => place.isIgnored || place.ignores(path) === true;
    const role = catalogueRoleOf(relativeTo(root, path), isIgnored, place.isExample);
    if (role) return { path, isLink, role, isOptional: role.isShared };
    if (isEnvTemplateName(name) || namesOtherFiles(name))
      return place.isExample || place.isIgnored ? undefined : { path, isLink, isOptional: true };
    // Asking about every file of code would double the walk. One that is ignored by itself is near its rule.
    const isWorthAsking = isCodeName(name) && !place.hasIgnoreFile ? mayHoldSettings(name) : mayHoldText(name);
    const isUnknown = isWorthAsking && isIgnored();
    return isUnknown
      ? { path, isLink, role: place.isExample ? IGNORED_EXAMPLE : IGNORED, isOptional: true }
      : undefined;
  }

  function subfolderOf(folder: string, entry: Dirent, place: Place): Subfolder | undefined {
    const [path, name] = [childOf(folder, entry.name), entry.name.toLowerCase()];
    if (place.depth === 0 || UNWALKED_FOLDERS.has(name) || path === place.except) return undefined;
    // The home's own folders have rules of their own: see home-scout.ts.
    if (
      folder === home &&
      !place.entersHome &&
      (name.startsWith('.') || (machine.platform !== 'linux' && PERSONAL_FOLDERS.has(name)))
    )
      return undefined;
    const isLink = entry.isSymbolicLink();
    if (isLink) {
      const target = withSlashes(realPath(path));
      if (place.isBehindLink || isInside(target, realRoot) || isInside(realRoot, target)) return undefined;
    }
    const isIgnored = place.isIgnored || (place.readsMasked && place.ignores(`${path}/`) === true);
    // `bin` holds a project's scripts, or else what .NET and Java build.
    const isBuilt = GENERATED_FOLDERS.has(name) || (name === 'bin' && isIgnored);
    const inner: Place = {
      ...place,
      depth: isLink ? Math.min(place.depth - 1, DEPTH_BEHIND_LINK) : place.depth - 1,
      readsMasked: place.readsMasked && !isBuilt,
      isIgnored,
      isExample: place.isExample || EXAMPLE_FOLDERS.has(name),
      isBehindLink: place.isBehindLink || isLink,
    };
    return { path, isLink, isOptional: true, scout: (at, entries) => list(at, entries, inner) };
  }

  function list(folder: string, entries: readonly Dirent[], inherited: Place): Listing {
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    // A clone or a worktree is often kept in an ignored folder. What it tracks is no more private for that.
    const isRepository = folder !== root && has('.git');
    const above = isRepository ? { ...inherited, isIgnored: false, ignores: NO_RULES } : inherited;
    const ruleFiles = ['.gitignore', REPOSITORY_POLICY_NAME, 'pyvenv.cfg']
      .filter(has)
      .map((name) => childOf(folder, name));
    const team = folder !== root && has(REPOSITORY_POLICY_NAME) && files.teamRulesIn(folder);
    const place: Place = {
      ...above,
      hasIgnoreFile: has('.gitignore'),
      teams: team ? [...above.teams, team] : above.teams,
      readsMasked: above.readsMasked && !has('pyvenv.cfg'),
      ignores: has('.gitignore')
        ? withIgnoreFiles(above.ignores, folder, [childOf(folder, '.gitignore')])
        : above.ignores,
    };
    const candidates: Candidate[] = [];
    const folders: Subfolder[] = [];
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) {
        const subfolder = subfolderOf(folder, entry, place);
        if (subfolder) folders.push(subfolder);
      } else {
        const candidate = candidateOf(path, entry, place);
        if (candidate) candidates.push(candidate);
      }
    }
    if (isRepository) ruleFiles.push(childOf(folder, '.git/HEAD'));
    const isData = candidates.filter(({ role }) => role?.source === IGNORED_FILES).length > MOST_IGNORED_FILES;
    return {
      files: isData ? candidates.filter(({ role }) => role?.source !== IGNORED_FILES) : candidates,
      folders,
      ruleFiles,
    };
  }

  return (folder, entries) => {
    const outside = reach.readsMasked ? ignoreFilesOutside(root, machine) : [];
    const teams = files.teamRulesFor(root);
    const ignores = withIgnoreFiles(NO_RULES, root, outside.filter(statOf));
    const start: Place = { ...reach, teams, ignores, isIgnored: false, isExample: false, isBehindLink: false };
    const teamFiles = (reach.readsMasked ? ancestorsOf(root) : teams.map((team) => team.folder)).map((at) =>
      childOf(at, REPOSITORY_POLICY_NAME),
    );
    const listing = list(folder, entries, start);
    return { ...listing, ruleFiles: [...(listing.ruleFiles ?? []), ...outside, ...teamFiles] };
  };
}
