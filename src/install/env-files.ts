// Finds a workspace's env files, also those that the policy does not know by name.
import { dirname } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { isTemplateName } from '../core/file-names';
import { baseName, childOf, parentOf, relativeTo, resolvePath, withSlashes } from '../core/paths';
import type { Policy } from '../core/policy';
import { activeEntries } from '../core/secrets/dotenv';
import { entrySecrets, fileSecrets } from '../core/secrets/file-secrets';
import { unique } from '../core/text';
import { readText, realPath, statOf } from '../disk/files';
import { SAFE_GIT_SETTINGS } from '../disk/lookups';
import type { Machine } from '../disk/machine';
import { runProgram } from '../disk/programs';
import { SecretFiles } from '../disk/secret-files';
import { projectRoot, walk } from '../disk/walk';
import { isLink } from './targets';

export interface EnvFile {
  readonly path: string;
  readonly project: string;
  /** `readable`: the user made an exception for it. `unknown`: the policy does not name it. */
  readonly policy: 'protected' | 'readable' | 'unknown';
  readonly filled: boolean;
  /** Set where a filled file is, or could be, committed. */
  readonly git?: 'tracked' | 'not-ignored';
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

export async function gitStates(machine: Machine, paths: readonly string[]): Promise<Map<string, EnvFile['git']>> {
  const states = new Map<string, EnvFile['git']>();
  const rootOf = (path: string): string => projectRoot(dirname(path), machine.home);
  for (const root of unique(paths.map(rootOf))) {
    const inside = paths.filter((path) => rootOf(path) === root).map((path) => relativeTo(root, path));
    const list = [
      'git',
      ...SAFE_GIT_SETTINGS,
      '--literal-pathspecs',
      'ls-files',
      '-z',
      '-t',
      '-co',
      '--exclude-standard',
    ];
    const { stdout } = await runProgram([...list, '--', ...inside], { cwd: root, env: machine.env });
    for (const row of stdout.split('\0'))
      states.set(childOf(root, row.slice(2)), row[0] === '?' ? 'not-ignored' : 'tracked');
  }
  return states;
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
      const state = secretFiles.isProtected(path)
        ? 'protected'
        : [path, withSlashes(realPath(path))].some(secretFiles.isException)
          ? 'readable'
          : 'unknown';
      found.set(path, { path, project, policy: state, filled: fileSecrets(text).length > 0, emptyEntries });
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
