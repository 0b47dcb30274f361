// The paths that a call, a script or a project's own files name.
import { asList, dig, isObject } from '../core/json';
import { unique } from '../core/text';
import { baseName, expandHome, parentOf, resolvePath } from '../platform/paths';
import { parseYaml } from './formats/entries';

export interface Reference {
  readonly path: string;
  /** `variables` for what is loaded as an env file, whatever it is called; `secrets` for a file that is one secret. */
  readonly contents?: 'variables' | 'secrets';
}

const COMPOSE_FILE = /^(docker-)?compose[\w.-]*\.ya?ml$/i;
const TASK_FILE = /^(package\.json|launch\.json|makefile|justfile|procfile|taskfile\.ya?ml|\.?mise\.toml)$/i;
const LOADED_FILE =
  /(?:--env-file(?:-if-exists)?[= ]|dotenv -e |env-cmd -f )\\?['"]?([^\s'"\\;&|]+(?:\\[^\s'"\\;&|]+)*)/g;
const LAUNCH_ENV_FILE = /"envFile":\s*"\$\{workspaceFolder\}([^"]+)"/g;
/** A path that leads out of the folder: `../api`, `~/.config/x`, `$HOME/x` and `/etc/x`. */
const OUTWARD_PATH = /(?<![\w/.:*~}-])(?:\.\.|~|\/(?:etc|opt|srv|run|var|home|Users|mnt|tmp))\/[\w./@+-]+/g;
const KEY_FILE_VARIABLE =
  /(SECRET|PASSWORD|PASS|TOKEN|KEY|CREDENTIALS?|ACCOUNT)_(FILE|PATH)$|APPLICATION_CREDENTIALS$/i;
const MOST_WORDS = 400;
const MOST_OUTWARD_PATHS = 30;

/** True for the files that say which env files a project loads, and where its other parts are. */
export const namesOtherFiles = (name: string): boolean => COMPOSE_FILE.test(name) || TASK_FILE.test(name);

const withTilde = (text: string): string => text.replace(/\$\{?HOME\}?|\$env:USERPROFILE|%USERPROFILE%/gi, '~');

const loadedFiles = (text: string, folder: string, home: string): Reference[] =>
  Array.from(withTilde(text).matchAll(LOADED_FILE), ([, file = '']) => ({
    path: resolvePath(folder, expandHome(file, home)),
    contents: 'variables',
  }));

export const outwardPaths = (text: string, folder: string, home: string): Reference[] =>
  unique(withTilde(text).match(OUTWARD_PATH) ?? [])
    .slice(0, MOST_OUTWARD_PATHS)
    .map((path) => ({ path: resolvePath(folder, expandHome(path, home)) }));

/** The words of a call that could be paths. A glob stands for its folder. */
export function pathsInCall(call: string, folder: string, home: string): Reference[] {
  const text = withTilde(call);
  const quoted = text.split(/["'\n]/);
  const words = text.split(/(?<!\\)[\s'"`=;&|<>(),]+/).map((word) => word.replaceAll('\\ ', ' '));
  const paths = unique([...words, ...quoted, ...text.split('\n')])
    .filter((word) => word && word.length < 500 && word[0] !== '-')
    .slice(0, MOST_WORDS)
    .map((word) => resolvePath(folder, expandHome(word.replace(/^@|(?<![^/\\])[^/\\]*[*?].*/g, ''), home)));
  return [...loadedFiles(call, folder, home), ...unique(paths).map((path) => ({ path }))];
}

/** `${ENV_FILE:-deploy/v2.vars}` can mean its default or the variable's value. */
function interpolations(text: string, variables: Readonly<Record<string, string | undefined>>): string[] {
  const fill = (prefersDefault: boolean): string =>
    text.replace(/\$(?:\{(\w+)(?::?-([^}]*)|:?\?[^}]*)?\}|(\w+))/g, (_, braced, fallback, bare) => {
      const value = variables[braced ?? bare];
      return (prefersDefault ? (fallback ?? value) : value || fallback) ?? '';
    });
  return unique([fill(true), fill(false)]);
}

function composeReferences(text: string): { file: unknown; contents: Reference['contents'] }[] {
  const valuesOf = (map: unknown): unknown[] => (isObject(map) ? Object.values(map) : []);
  const documents = /env_file|secrets/.test(text) ? (parseYaml(text) ?? []) : [];
  return documents.flatMap((document) => [
    ...[...valuesOf(dig(document, 'services')), ...asList(dig(document, 'include'))]
      .flatMap((service) => dig(service, 'env_file'))
      .map((item) => ({ file: isObject(item) ? item.path : item, contents: 'variables' as const })),
    ...valuesOf(dig(document, 'secrets')).map((secret) => ({
      file: dig(secret, 'file'),
      contents: 'secrets' as const,
    })),
  ]);
}

interface Surroundings {
  readonly home: string;
  /** What Compose would put in for `${NAME}`. */
  readonly variables: Readonly<Record<string, string | undefined>>;
}

/** What a Compose file, a task file or a script loads, or reaches for outside its folder. */
export function referencesIn(path: string, text: string, { home, variables }: Surroundings): Reference[] {
  const folder = parentOf(path);
  const inCompose = (COMPOSE_FILE.test(baseName(path)) ? composeReferences(text) : []).flatMap(({ file, contents }) =>
    typeof file === 'string'
      ? interpolations(file, variables).map((one) => ({ path: resolvePath(folder, expandHome(one, home)), contents }))
      : [],
  );
  const inLaunch = Array.from(
    text.matchAll(LAUNCH_ENV_FILE),
    ([, file = '']): Reference => ({
      path: resolvePath(folder, `..${file}`),
      contents: 'variables',
    }),
  );
  return [...inCompose, ...loadedFiles(text, folder, home), ...inLaunch, ...outwardPaths(text, folder, home)];
}

/** The files that variables such as `GOOGLE_APPLICATION_CREDENTIALS` and `DB_PASSWORD_FILE` point to. */
export const keyFilesIn = (variables: Surroundings['variables'], folder: string, home: string): Reference[] =>
  Object.entries(variables).flatMap(([name, value = '']) =>
    KEY_FILE_VARIABLE.test(name) && value
      ? { path: resolvePath(folder, expandHome(withTilde(value), home)), contents: 'secrets' as const }
      : [],
  );
