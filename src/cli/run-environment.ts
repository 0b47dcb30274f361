// The environment that `serein run` gives its command.
import { readFileSync } from 'node:fs';
import { inEnglish, say, UserError } from '../core/message';
import { loadedEnvironment } from '../env-files/loading';
import { type OwnLoading, ownLoadingOf } from '../env-files/own-loading';
import { DEFAULT_FILES, hasEnvFile } from '../env-files/project';
import { readText, statOf } from '../platform/files';
import { type Machine, variableOf } from '../platform/machine';
import { baseName, childOf, relativeTo, resolvePath } from '../platform/paths';
import { decodingProblem } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { requireRegularFile } from './named-file';
import { warn } from './output';
import { sereinCommand } from './own-name';

type Environment = Record<string, string | undefined>;

export interface LoadingOptions {
  /** False for --no-env. */
  readonly env: boolean;
  readonly envFile?: readonly string[];
}

/** The launcher put these aside for Serein's own process. */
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
  const text = requireRegularFile(path);
  const bytes = readFileSync(path);
  const problem = decodingProblem(baseName(path), bytes);
  if (!problem) return text;
  // An accent in a comment harms no value. Where UTF-16 is mixed in, whole lines are lost.
  const isGarbled = bytes.includes(0) || text.replace(/^\s*#.*|\s#[^'"\n]*$/gm, '').includes('\uFFFD');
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

const listOf = (names: readonly string[]): string =>
  names.length > 5 ? `${names.slice(0, 5).join(', ')} and ${names.length - 5} more` : names.join(', ');

/** Takes out of `offered` what the command would load otherwise, and throws where that cannot be told. */
function yieldToCommand(machine: Machine, folder: string, own: OwnLoading, offered: Environment): string[] {
  const left = own.ownNames.filter((name) => name in offered && !offered[name]?.startsWith('test'));
  if (left.length > 0) warn(`Left ${listOf(left)} for the command to set. To load a file's value, pass --env-file.`);
  for (const name of left) delete offered[name];
  for (const files of own.loads) {
    const names = namesThatDiffer(files, offered);
    if (names.length === 0) continue;
    const sources = files.map((path) => relativeTo(folder, path)).join(', ');
    warn(`Left ${listOf(names)} for the command to load from ${sources}. To choose another file, pass --env-file.`);
    for (const name of names) delete offered[name];
    left.push(...names);
  }
  const followed = (own.testModeFiles ?? []).map((name) => childOf(folder, name));
  for (const path of own.testFiles.filter((one) => !followed.includes(one))) {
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
  return left;
}

/** `texts` are those of the files that were loaded. */
export function environmentFor(
  machine: Machine,
  folder: string,
  command: readonly string[],
  options: LoadingOptions,
): { env: Environment; texts: string[] } {
  const callers = callersEnvironment(machine);
  const chosen = (options.envFile ?? []).map((file) => textToLoad(resolvePath(folder, file)));
  if (!options.env) return { env: loadedEnvironment(callers, chosen), texts: chosen };

  const own = ownLoadingOf(folder, command, callers);
  const defaults = (own.testModeFiles ?? DEFAULT_FILES).map((name) => childOf(folder, name)).filter(hasEnvFile);
  const [local, skipsLocal] = [childOf(folder, '.env.local'), own.testModeFiles?.includes('.env.local') === false];
  if (skipsLocal && hasEnvFile(local) && chosen.length === 0)
    warn("Tests do not get .env.local, by this project's convention. To load it, pass --env-file .env.local.");
  const texts = [...defaults.map(textToLoad), ...chosen];
  const env = loadedEnvironment(callers, texts);
  // Windows takes PATH and Path for one variable.
  for (const name of Object.keys(env))
    if (!(name in callers) && variableOf(callers, name) !== undefined) delete env[name];
  // What the caller set, or chose with --env-file, is meant to win.
  const chosenNames = new Set(chosen.flatMap((text) => [...activeEntries(text).keys()]));
  const offered = Object.entries(env).filter(([name]) => callers[name] === undefined && !chosenNames.has(name));
  for (const name of yieldToCommand(machine, folder, own, Object.fromEntries(offered))) delete env[name];
  return { env, texts };
}
