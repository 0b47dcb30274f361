// Finds a workspace's env files, also those that the policy does not know by name.

import { setImmediate as breathe } from 'node:timers/promises';
import { entrySecrets, fileSecrets } from '../detect/file-secrets';
import { readText, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { baseName, childOf, parentOf, resolvePath, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { isTemplateName } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import { SecretFiles } from '../sources/secret-files';
import { walk } from '../sources/walk';
import { type GitState, gitStates } from './git-states';
import { isLink } from './targets';

export interface EnvFile {
  readonly path: string;
  readonly project: string;
  /** `readable`: the user made an exception for it. `unknown`: the policy does not name it. */
  readonly policy: 'protected' | 'readable' | 'unknown';
  readonly filled: boolean;
  /** Set where a filled file is, or could be, committed. */
  readonly git?: GitState;
  readonly emptyEntries: readonly { readonly name: string; readonly line: number }[];
}

const NAMES_ENV_FILES = /^((docker-)?compose[\w.-]*\.ya?ml|package\.json|launch\.json)$/i;
const ODD_NAME =
  /^(\.renviron|\.?([\w-]+[._-])?(env|secrets?)([._-](local|dev|prod|production|staging|test))*(\.(conf|cfg|ini|txt|sh|list))?)$/i;
const SLICE_MILLISECONDS = 8;

/** True for the files whose creation or change can alter what is found. */
export const mayNameEnvFile = (name: string): boolean => NAMES_ENV_FILES.test(name) || ODD_NAME.test(name);

function referencedFiles(path: string): string[] {
  const text = readText(path) ?? '';
  const composeBlocks = [...text.matchAll(/^([ \t]*)env_file:(.*(?:\r?\n(?:\1(?:[ \t]+\S|- ).*|[ \t]*(?:#.*)?))*)/gm)];
  const inCompose = composeBlocks.flatMap(([, , block = '']) =>
    block
      .replace(/(^|\s)#.*|\b(required|format):.*/gm, '')
      .split(/[\n,]/)
      .map((item) => /(['"])(.*)\1/.exec(item)?.[2] ?? item.replace(/^[\s[{]*(- +)?(\{ *)?(path:\s*)?|[\s\]}]*$/g, '')),
  );
  const inScripts = Array.from(
    text.matchAll(/(?:--env-file(?:-if-exists)?[= ]|dotenv -e |env-cmd -f )([\w./-]+)/g),
    ([, file = '']) => file,
  );
  const inLaunch = Array.from(
    text.matchAll(/"envFile":\s*"\$\{workspaceFolder\}([^"]+)"/g),
    ([, file = '']) => `..${file}`,
  );
  return [...inCompose, ...inScripts, ...inLaunch].filter(Boolean).map((file) => resolvePath(parentOf(path), file));
}

async function candidatesIn(project: string, files: SecretFiles): Promise<string[]> {
  const found: string[] = [];
  let sliceStart = performance.now();
  for (const visit of walk(project)) {
    found.push(...files.among(visit));
    for (const { name } of visit.files.filter((file) => mayNameEnvFile(file.name))) {
      const path = childOf(visit.folder, name);
      const entries = (): boolean =>
        [...activeEntries(readText(path) ?? '').values()].some((entry) => entrySecrets(entry).length > 0);
      const others = NAMES_ENV_FILES.test(name) ? referencedFiles(path) : entries() ? [path] : [];
      found.push(...others.filter((other) => statOf(other)?.isFile() && !isTemplateName(baseName(other))));
    }
    // The editor runs this on the thread that all extensions share.
    if (performance.now() - sliceStart < SLICE_MILLISECONDS) continue;
    await breathe();
    sliceStart = performance.now();
  }
  return found;
}

function standingOf(path: string, files: SecretFiles): EnvFile['policy'] {
  if (files.isProtected(path)) return 'protected';
  return [path, withSlashes(realPath(path))].some(files.isException) ? 'readable' : 'unknown';
}

export async function findEnvFiles(machine: Machine, policy: Policy, projects: readonly string[]): Promise<EnvFile[]> {
  const withoutExceptions = new SecretFiles(machine, { ...policy, readableFiles: [] });
  const secretFiles = new SecretFiles(machine, policy);
  const found = new Map<string, EnvFile>();
  for (const project of projects.map((folder) => resolvePath(folder, '.'))) {
    for (const path of await candidatesIn(project, withoutExceptions)) {
      const text = readText(path) ?? '';
      const emptyEntries = [...activeEntries(text).values()]
        .filter(({ value }) => !value)
        .map(({ name, line }) => ({ name, line }));
      found.set(path, {
        path,
        project,
        policy: standingOf(path, secretFiles),
        filled: fileSecrets(text).length > 0,
        emptyEntries,
      });
      await breathe();
    }
  }
  const files = [...found.values()].sort((a, b) => a.path.localeCompare(b.path));
  const git = await gitStates(
    machine,
    files.filter(({ filled, path }) => filled && !isLink(path)).map(({ path }) => path),
  );
  return files.map((file) => ({ ...file, git: git.get(file.path) }));
}
