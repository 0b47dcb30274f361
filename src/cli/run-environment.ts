// The environment that `serein run` gives its command.
import { readFileSync } from 'node:fs';
import { inEnglish, say, UserError } from '../core/message';
import { type Environment, loadedEnvironment } from '../env-files/loading';
import { type OwnLoading, ownLoadingOf } from '../env-files/own-loading';
import { DEFAULT_FILES, envFolderFor, hasEnvFile } from '../env-files/project';
import { readText, statOf } from '../platform/files';
import { type Machine, variableOf } from '../platform/machine';
import { baseName, childOf, relativeTo, resolvePath } from '../platform/paths';
import { decodingProblem } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { readNamedFile } from './named-file';
import { warn } from './output';
import { sereinCommand } from './own-name';

/** A comment on a line of its own, or after a value. */
const COMMENT = /^\s*#.*|\s#[^'"\n]*$/gm;
const MOST_NAMES_LISTED = 5;

export interface LoadingOptions {
  /** False for --no-env. */
  readonly env: boolean;
  readonly envFile?: readonly string[];
}

/** The environment as the caller had it. The launcher changes two variables for Serein's own process. */
export function callersEnvironment({ env }: Machine): Environment {
  const { SEREIN_SAVED, SEREIN_NODE_OPTIONS, SEREIN_ELECTRON_RUN_AS_NODE, ...rest } = env;
  if (!SEREIN_SAVED) return rest;
  return {
    ...rest,
    NODE_OPTIONS: SEREIN_NODE_OPTIONS || undefined,
    ELECTRON_RUN_AS_NODE: SEREIN_ELECTRON_RUN_AS_NODE || undefined,
  };
}

function textToLoad(path: string): string {
  // Here alone a named pipe is opened: loading it is what 1Password mounts it for.
  if (statOf(path)?.isFIFO()) return readFileSync(path, 'utf8');
  const text = readNamedFile(path);
  const bytes = readFileSync(path);
  const problem = decodingProblem(baseName(path), bytes);
  if (!problem) return text;
  // An accent in a comment harms no value. Where UTF-16 is mixed in, whole lines are lost.
  const isGarbled = bytes.includes(0) || text.replace(COMMENT, '').includes('\uFFFD');
  if (isGarbled) throw new UserError(say('{0} The command was not run.', problem));
  warn(inEnglish(problem));
  return text;
}

/** The names that these files, loaded by themselves, would give another value than `ours`. */
function namesThatDiffer(files: readonly string[], ours: Environment): string[] {
  const entries = new Map(files.flatMap((path) => [...activeEntries(readText(path) ?? '')]));
  // Loaders disagree on `$`, so what such a value becomes cannot be told.
  return [...entries.values()]
    .filter(({ name, value }) => name in ours && (value !== ours[name] || value.includes('$')))
    .map(({ name }) => name);
}

function listOf(names: readonly string[]): string {
  const listed = names.slice(0, MOST_NAMES_LISTED).join(', ');
  return names.length > MOST_NAMES_LISTED ? `${listed} and ${names.length - MOST_NAMES_LISTED} more` : listed;
}

function without(env: Environment, names: readonly string[]): Environment {
  const dropped = new Set(names);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !dropped.has(name)));
}

/** Of the variables in `offered`, those that the command would set or load otherwise. It warns of each. */
function namesLeftToCommand(folder: string, own: OwnLoading, offered: Environment): string[] {
  // NODE_ENV=test is what a test runner would set anyway.
  const left = own.ownNames.filter((name) => name in offered && !offered[name]?.startsWith('test'));
  if (left.length > 0) warn(`Left ${listOf(left)} for the command to set. To load a file's value, pass --env-file.`);
  for (const files of own.loads) {
    const names = namesThatDiffer(files, without(offered, left));
    if (names.length === 0) continue;
    const sources = files.map((path) => relativeTo(folder, path)).join(', ');
    warn(`Left ${listOf(names)} for the command to load from ${sources}. To choose another file, pass --env-file.`);
    left.push(...names);
  }
  return left;
}

/** Throws where the project has a test file that overrides a value, and nothing shows whether the command loads it. */
function refuseDevelopmentValues(
  machine: Machine,
  folder: string,
  testFiles: readonly string[],
  offered: Environment,
): void {
  for (const path of testFiles) {
    const names = namesThatDiffer([path], offered);
    if (names.length === 0) continue;
    throw new UserError(
      say(
        'The command was not run: its tests would get the development value of {0}, which {1} overrides. If it loads {1} itself, run it without `serein run`. Otherwise use `{2} run --env-file {1} -- COMMAND`.',
        listOf(names),
        relativeTo(folder, path),
        sereinCommand(machine),
      ),
    );
  }
}

/** Windows takes PATH and Path for one variable, so a file's spelling must not stand beside the caller's. */
const otherSpellingsOf = (callers: Environment, env: Environment): string[] =>
  Object.keys(env).filter((name) => !(name in callers) && variableOf(callers, name) !== undefined);

/** `texts` are those of the files that were loaded. */
export function environmentFor(
  machine: Machine,
  folder: string,
  command: readonly string[],
  options: LoadingOptions,
): { env: Environment; texts: string[] } {
  const callers = callersEnvironment(machine);
  const load = (texts: readonly string[]): Environment => {
    const env = loadedEnvironment(callers, texts);
    return without(env, otherSpellingsOf(callers, env));
  };
  const chosen = (options.envFile ?? []).map((file) => textToLoad(resolvePath(folder, file)));
  if (!options.env) return { env: load(chosen), texts: chosen };

  const envFolder = envFolderFor(machine, folder);
  const own = ownLoadingOf(folder, envFolder, command, callers);
  const defaults = (own.testModeFiles ?? DEFAULT_FILES).map((name) => childOf(envFolder, name)).filter(hasEnvFile);
  const local = childOf(envFolder, '.env.local');
  if (hasEnvFile(local) && !defaults.includes(local) && chosen.length === 0)
    warn(
      `Tests do not get .env.local, by this project's convention. To load it, pass --env-file ${relativeTo(folder, local)}.`,
    );
  const texts = [...defaults.map(textToLoad), ...chosen];
  const env = load(texts);

  // What the caller set, or chose with --env-file, is meant to win.
  const callersNames = Object.keys(callers).filter((name) => callers[name] !== undefined);
  const offered = without(env, [...callersNames, ...chosen.flatMap((text) => [...activeEntries(text).keys()])]);
  const left = namesLeftToCommand(folder, own, offered);
  const unloadedTestFiles = own.testFiles.filter((path) => !defaults.includes(path));
  refuseDevelopmentValues(machine, folder, unloadedTestFiles, without(offered, left));
  return { env: without(env, left), texts };
}
