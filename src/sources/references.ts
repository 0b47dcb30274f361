// The paths that a call, a script or a project's own files name.
import { asList, dig, isObject } from '../core/json';
import { unique } from '../core/text';
import { baseName, expandHome, parentOf, resolvePath } from '../platform/paths';
import { parseYaml } from './formats/yaml';

export interface Reference {
  readonly path: string;
  /** `variables` for what is loaded as an env file, whatever it is called; `secrets` for a file that is one secret. */
  readonly contents?: 'variables' | 'secrets';
}

export type Variables = Readonly<Record<string, string | undefined>>;

const COMPOSE_FILE = /^(docker-)?compose[\w.-]*\.ya?ml$/i;
const TASK_FILE = /^(package\.json|launch\.json|makefile|justfile|procfile|taskfile\.ya?ml|\.?mise\.toml)$/i;

const ENV_FILE_OPTIONS = ['--env-file[= ]', '--env-file-if-exists[= ]', 'dotenv -e ', 'env-cmd -f '];
/** One of those options and its path. Inside a JSON string, the path's quote has a backslash before it. */
const ENV_FILE_OPTION = new RegExp(
  String.raw`(?:${ENV_FILE_OPTIONS.join('|')})\\?['"]?([^\s'"\\;&|]+(?:\\[^\s'"\\;&|]+)*)`,
  'g',
);
/** `"envFile": "${workspaceFolder}/dev.vars"`, in VS Code's launch.json. */
const LAUNCH_ENV_FILE = /"envFile":\s*"\$\{workspaceFolder\}([^"]+)"/g;
/** A path that leads out of the folder: `../api`, `~/.config/x` and `/etc/x`. */
const OUTWARD_PATH = /(?<![\w/.:*~}-])(?:\.\.|~|\/(?:etc|opt|srv|run|var|home|Users|mnt|tmp))\/[\w./@+-]+/g;
/** `. lib/keys.sh`, `source "$ROOT/keys.sh"` and `. "$(dirname "$0")/keys.sh"`. */
const SOURCED_FILE =
  /(?:^|[;&|] *|then )[ \t]*(?:\.|source) +["']?(?:(?:\$\{?\w+\}?|\$\([^\n]{1,80}\))"?\/)?([\w./-]+)/gm;
const HOME_VARIABLE = /\$\{?HOME\b\}?|\$env:USERPROFILE|%USERPROFILE%/gi;
/** `DB_PASSWORD_FILE`, `SERVICE_ACCOUNT_PATH` and `GOOGLE_APPLICATION_CREDENTIALS`. */
const KEY_FILE_VARIABLE =
  /(SECRET|PASSWORD|PASS|TOKEN|KEY|CREDENTIALS?|ACCOUNT)_(FILE|PATH)$|APPLICATION_CREDENTIALS$/i;
/** Spaces, quotes and operators, unless a backslash stands before them. */
const BETWEEN_WORDS = /(?<!\\)[\s'"`=;&|<>(),]+/;
/** A path from its first name with a wildcard on: `*.json` in `config/*.json`. */
const WILDCARD_PART = /(?<![^/\\])[^/\\]*[*?].*/;
/** `${NAME}`, `${NAME:-default}`, `${NAME:?error}` and `$NAME`. */
const INTERPOLATION = /\$(?:\{(\w+)(?::?-([^}]*)|:?\?[^}]*)?\}|(\w+))/g;
const MOST_WORDS = 400;
const LONGEST_PATH = 500;
const MOST_OUTWARD_PATHS = 30;

/** True for the files that say which env files a project loads, and where its other parts are. */
export const namesOtherFiles = (name: string): boolean => COMPOSE_FILE.test(name) || TASK_FILE.test(name);

const withTilde = (text: string): string => text.replace(HOME_VARIABLE, '~');

const locate = (written: string, folder: string, home: string): string =>
  resolvePath(folder, expandHome(written, home));

const envFilesInOptions = (text: string, folder: string, home: string): Reference[] =>
  Array.from(withTilde(text).matchAll(ENV_FILE_OPTION), ([, file = '']) => ({
    path: locate(file, folder, home),
    contents: 'variables',
  }));

export const outwardPaths = (text: string, folder: string, home: string): Reference[] =>
  unique(withTilde(text).match(OUTWARD_PATH) ?? [])
    .slice(0, MOST_OUTWARD_PATHS)
    .map((path) => ({ path: locate(path, folder, home) }));

/** The files that a shell script reads in. A variable at a path's start most often stands for a folder near the script. */
export function sourcedPaths(script: string, text: string, folder: string): Reference[] {
  const folders = unique([folder, parentOf(script), parentOf(parentOf(script))]);
  const written = Array.from(text.matchAll(SOURCED_FILE), ([, path = '']) => path).slice(0, MOST_OUTWARD_PATHS);
  return written.flatMap((path) => folders.map((start) => ({ path: resolvePath(start, path) })));
}

/** The words of a call that could be paths. A glob stands for its folder, and curl's `@file` for the file. */
export function pathsInCall(call: string, folder: string, home: string): Reference[] {
  const text = withTilde(call);
  const words = text.split(BETWEEN_WORDS).map((word) => word.replaceAll('\\ ', ' '));
  // A path with spaces stands between quotes, or alone on its line.
  const paths = unique([...words, ...text.split(/["'\n]/), ...text.split('\n')])
    .filter((word) => word && word.length < LONGEST_PATH && !word.startsWith('-'))
    .slice(0, MOST_WORDS)
    .map((word) => locate(word.replace(/^@/, '').replace(WILDCARD_PART, ''), folder, home));
  return [...envFilesInOptions(call, folder, home), ...unique(paths).map((path) => ({ path }))];
}

/** `${ENV_FILE:-deploy/v2.vars}` can mean its default or the variable's value. */
function interpolations(text: string, variables: () => Variables): string[] {
  const fill = (prefersDefault: boolean): string =>
    text.replace(INTERPOLATION, (_, braced, fallback, bare) => {
      const value = variables()[braced ?? bare];
      return (prefersDefault ? (fallback ?? value) : value || fallback) ?? '';
    });
  return unique([fill(true), fill(false)]);
}

const valuesOf = (map: unknown): unknown[] => (isObject(map) ? Object.values(map) : []);

/** Each `env_file` of a service or an include, and the `file` of each secret. */
function composeReferences(text: string, folder: string, home: string, variables: () => Variables): Reference[] {
  const referencesTo = (files: readonly unknown[], contents: Reference['contents']): Reference[] =>
    files
      .flatMap((file) => (typeof file === 'string' ? interpolations(file, variables) : []))
      .map((file) => ({ path: locate(file, folder, home), contents }));
  const documents = /env_file|secrets/.test(text) ? (parseYaml(text) ?? []) : [];
  return documents.flatMap((document) => {
    const envFiles = [...valuesOf(dig(document, 'services')), ...asList(dig(document, 'include'))]
      .flatMap((service) => dig(service, 'env_file'))
      .map((item) => (isObject(item) ? item.path : item));
    const keyFiles = valuesOf(dig(document, 'secrets')).map((secret) => dig(secret, 'file'));
    return [...referencesTo(envFiles, 'variables'), ...referencesTo(keyFiles, 'secrets')];
  });
}

/** launch.json is in `.vscode`, one folder below the workspace. */
const launchReferences = (text: string, folder: string): Reference[] =>
  Array.from(text.matchAll(LAUNCH_ENV_FILE), ([, file = '']) => ({
    path: resolvePath(folder, `..${file}`),
    contents: 'variables',
  }));

/** What a Compose file, a task file or a script loads, or reaches for outside its folder. */
export function referencesIn(path: string, text: string, home: string, variables: () => Variables): Reference[] {
  const folder = parentOf(path);
  return [
    ...(COMPOSE_FILE.test(baseName(path)) ? composeReferences(text, folder, home, variables) : []),
    ...envFilesInOptions(text, folder, home),
    ...launchReferences(text, folder),
    ...outwardPaths(text, folder, home),
  ];
}

/** The key files that variables point to. */
export const keyFilesIn = (variables: Variables, folder: string, home: string): Reference[] =>
  Object.entries(variables)
    .filter(([name, value]) => value && KEY_FILE_VARIABLE.test(name))
    .map(([, value = '']) => ({ path: locate(withTilde(value), folder, home), contents: 'secrets' }));
