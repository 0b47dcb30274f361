// Finds a workspace's env files, also those that the policy does not know by name.
import type { Message } from '../core/message';
import { realPath } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, isInside, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { isCodeName } from '../sources/catalogue/places';
import { LOADED_FILES } from '../sources/catalogue/project';
import { textOf } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { namesOtherFiles } from '../sources/references';
import { SecretFiles } from '../sources/secret-files';
import { lineOfSecret, type SourceFile } from '../sources/source-file';
import type { View } from '../sources/sources';
import { type GitState, gitStates } from './git-states';
import { isLink } from './targets';

export interface EnvFile {
  readonly path: string;
  readonly project: string;
  /** `readable`: the user made an exception for it. `unknown`: the policy does not name it. */
  readonly policy: 'protected' | 'readable' | 'unknown';
  /** It holds a secret. */
  readonly filled: boolean;
  /** The line of its first secret. */
  readonly secretLine?: number;
  /** Why its values may be garbled, or not masked. */
  readonly problem?: Message;
  /** Set where a filled file is, or could be, committed. */
  readonly git?: GitState;
  readonly emptyEntries: readonly { readonly name: string; readonly line: number }[];
}

const SETTINGS_ENDING = /\.(json|ya?ml|toml|properties|xcconfig)$/i;

const mayBeEnvFile = (name: string): boolean =>
  /env|secret/i.test(name) && !SETTINGS_ENDING.test(name) && !isCodeName(name);

/** True for the files whose creation or change can alter what is found. */
export const mayNameEnvFile = (name: string): boolean => namesOtherFiles(name) || mayBeEnvFile(name);

/** A masked file such as `env.txt` or `.secrets`, whose secrets stand in assignments. */
function isWrittenLikeEnvFile({ path, bytes, secrets }: SourceFile): boolean {
  if (!mayBeEnvFile(baseName(path))) return false;
  const entries = activeEntries(textOf(bytes));
  return secrets.some(({ name }) => entries.has(name));
}

function policyFor(path: string, files: SecretFiles): EnvFile['policy'] {
  if (files.isProtected(path)) return 'protected';
  return [path, withSlashes(realPath(path))].some(files.isException) ? 'readable' : 'unknown';
}

function isEnvFileOf(project: string, view: View, file: SourceFile): boolean {
  // A file that the project loads counts even where it lies outside.
  if (file.source === LOADED_FILES) return isInside(file.path, project) || project === view.root;
  return isInside(file.path, project) && (file.treatment === 'refused' || isWrittenLikeEnvFile(file));
}

function describeEnvFile(file: SourceFile, project: string, secretFiles: SecretFiles): EnvFile {
  const { path, bytes, secrets, problem } = file;
  const entries = [...activeEntries(textOf(bytes)).values()];
  return {
    path,
    project,
    policy: policyFor(path, secretFiles),
    filled: secrets.length > 0,
    secretLine: lineOfSecret(file),
    problem,
    emptyEntries: entries.filter(({ value }) => !value).map(({ name, line }) => ({ name, line })),
  };
}

/** `views` holds each project's view, made without the user's exceptions. */
export async function findEnvFiles(
  machine: Machine,
  policy: Policy,
  views: ReadonlyMap<string, View>,
): Promise<EnvFile[]> {
  const secretFiles = new SecretFiles(machine, policy);
  const found = new Map<string, EnvFile>();
  for (const [project, view] of views) {
    for (const file of view.files)
      if (isEnvFileOf(project, view, file)) found.set(file.path, describeEnvFile(file, project, secretFiles));
  }
  // Plain order: `localeCompare` would load the system's collation tables.
  const files = [...found.values()].sort((a, b) => (a.path.toLowerCase() < b.path.toLowerCase() ? -1 : 1));
  const withSecrets = files.filter(({ filled, path }) => filled && !isLink(path)).map(({ path }) => path);
  const git = await gitStates(machine, withSecrets);
  return files.map((file) => ({ ...file, git: git.get(file.path) }));
}
