// Which env files a project uses, and which of them a setting belongs in.
import { dig, isObject } from '../core/json';
import { unique } from '../core/text';
import { readJson, readText, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, baseName, childOf, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { isBackupName, isTemplateName } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import { projectRoot, visit } from '../sources/walk';
import { isDotenvFile } from './format';
import { gitStanding } from './git-ignore';

/** What `serein run` loads unasked. The later one wins. Production keys live under other names. */
export const DEFAULT_FILES = ['.env', '.env.local'];

/** The loaders that pick env files by a mode, such as `test`. */
export type Convention = 'next' | 'vite' | 'dotenv-flow';

/** The files that such a loader reads. The later one wins. */
export function filesOfMode(convention: Convention, mode: string): string[] {
  const local = mode === 'test' && convention !== 'vite' ? [] : ['.env.local'];
  const middle = convention === 'next' ? [`.env.${mode}`, ...local] : [...local, `.env.${mode}`];
  return ['.env', ...middle, `.env.${mode}.local`];
}

/** What a development server loads, by the convention of Next.js. The later one wins. */
const DEVELOPMENT_FILES = filesOfMode('next', 'development');
/** Where a new setting goes: the first that the project has. */
const FILES_FOR_A_NEW_SETTING = [...DEFAULT_FILES, '.env.development.local', '.dev.vars', '.env.development', '.envrc'];
const MANIFESTS = ['package.json', 'pyproject.toml', 'Gemfile', 'composer.json', 'go.mod', 'Cargo.toml'];

/** A virtualenv can be named `.env`. A named pipe counts. */
export const hasEnvFile = (path: string): boolean => statOf(path)?.isDirectory() === false;

export const manifestOf = (folder: string): unknown => readJson(childOf(folder, 'package.json'));

const scriptsTextOf = (folder: string): string => JSON.stringify(dig(manifestOf(folder), 'scripts') ?? {});

function dependsOn(folder: string, packageName: string): boolean {
  const manifest = manifestOf(folder);
  const lists = [dig(manifest, 'dependencies'), dig(manifest, 'devDependencies')];
  return lists.some((list) => isObject(list) && packageName in list);
}

const CONVENTION_OF_PACKAGE: [name: string, Convention][] = [
  ['next', 'next'],
  ['react-scripts', 'next'],
  ['dotenv-flow', 'dotenv-flow'],
  ['vite', 'vite'],
  ['vitest', 'vite'],
];

export const conventionOf = (folder: string): Convention | undefined =>
  CONVENTION_OF_PACKAGE.find(([name]) => dependsOn(folder, name))?.[1];

/** The word in `.env.example`, `env-sample` or `.env.dist.local`, or at the start of `example.env`. */
const TEMPLATE_WORD = /[._-](example|sample|template|dist)(?=$|\.)|^\.?(example|sample|template)(?=\.env$)/i;

/** `.env` for `.env.example`, `env.sample` and `example.env`. Undefined for a name that is no template's. */
export function nameWithoutTemplateWord(name: string): string | undefined {
  if (!isTemplateName(name) || !TEMPLATE_WORD.test(name)) return undefined;
  return name.replace(TEMPLATE_WORD, '').replace(/^env(?=$|\.)/i, '.env');
}

function ownTemplateOf(path: string): string | undefined {
  const names = visit(parentOf(path)).files.map(({ name }) => name);
  const template = names.sort().find((name) => nameWithoutTemplateWord(name) === baseName(path));
  return template && childOf(parentOf(path), template);
}

/** `.env.local` and its kin fall back on the template of `.env`. */
export function templateOf(path: string): string | undefined {
  const isOverlay = /^\.env\./i.test(baseName(path));
  const template = ownTemplateOf(path) ?? (isOverlay ? ownTemplateOf(childOf(parentOf(path), '.env')) : undefined);
  return template === path ? undefined : template;
}

/** The folder itself, or the nearest above it in the project that has env files, templates or a manifest. */
export function envFolderFor(machine: Machine, folder: string): string {
  const root = projectRoot(folder, machine.home);
  const marks = [...FILES_FOR_A_NEW_SETTING, ...MANIFESTS];
  const isMarked = (one: string): boolean =>
    visit(one).files.some(({ name }) => marks.includes(nameWithoutTemplateWord(name) ?? name));
  return ancestorsOf(folder).find((one) => isInside(one, root) && isMarked(one)) ?? folder;
}

/** A file for production or staging, which no command creates or changes unless it is named. */
export const isDeploymentName = (name: string): boolean => /prod|staging|preview|live/i.test(name);

/** The group is the file that a package script loads. */
const LOADS_A_FILE = /(?:--env-file[= ]|dotenv -e |env-cmd -f )([\w./-]+)/g;
/** `.env.dev`, `app.env` or `.flaskenv`. */
const ENV_FILE_NAME = /^\.env\.|\.(flask)?env$/;

/** A project's one env file for development under another name, such as `app.env`, also where a script names it. */
function unusualFileIn(folder: string): string[] {
  const scripts = scriptsTextOf(folder);
  const inScripts = Array.from(scripts.matchAll(LOADS_A_FILE), ([, file = '']) => file);
  const isForDevelopment = (name: string): boolean =>
    !isDeploymentName(name) && !/test|e2e|\bci\b/i.test(name) && !isTemplateName(name) && !isBackupName(name);
  const paths = unique(
    [...inScripts, ...visit(folder).files.map(({ name }) => name)].map((name) => resolvePath(folder, name)),
  )
    .filter((path) => ENV_FILE_NAME.test(baseName(path)) && isForDevelopment(baseName(path)))
    .filter((path) => !FILES_FOR_A_NEW_SETTING.includes(relativeTo(folder, path)))
    .filter((path) => statOf(path)?.isFile() && isDotenvFile(path, readText(path) ?? ''));
  return paths.length === 1 ? paths : [];
}

/** The file whose entry of that name takes effect in development. */
export function fileThatHolds(folder: string, name: string): string | undefined {
  const usual = ['.envrc', '.flaskenv', '.dev.vars', ...DEVELOPMENT_FILES].map((file) => childOf(folder, file));
  return [...unusualFileIn(folder), ...usual].findLast((path) => activeEntries(readText(path) ?? '').has(name));
}

/** The env file that a project which has none, or only committed ones, should get. */
export async function newEnvFileIn(machine: Machine, folder: string): Promise<string> {
  const [plain, local] = [childOf(folder, '.env'), childOf(folder, '.env.local')];
  const byTemplate = ['.env.local', '.dev.vars'].map((name) => childOf(folder, name)).find(ownTemplateOf);
  if (byTemplate) return byTemplate;
  if (statOf(plain)) return local;
  const scripts = scriptsTextOf(folder);
  if (/[ =]\.env[ "]/.test(scripts)) return plain;
  if (scripts.includes('.env.local') || dependsOn(folder, 'next')) return local;
  const [ofPlain, ofLocal] = await Promise.all([gitStanding(machine, plain), gitStanding(machine, local)]);
  return ofPlain !== 'safe' && ofLocal === 'safe' ? local : plain;
}

/** Where a setting takes effect. A secret passes over the files that git tracks, to one that overrides them. */
export async function envFileFor(machine: Machine, start: string, name: string, isSecret: boolean): Promise<string> {
  const folder = envFolderFor(machine, start);
  const present = (names: readonly string[]): string[] => names.map((file) => childOf(folder, file)).filter(hasEnvFile);
  const holder = fileThatHolds(folder, name);
  const overriding = DEVELOPMENT_FILES.slice(DEVELOPMENT_FILES.indexOf(baseName(holder ?? '')) + 1);
  const candidates = holder
    ? [holder, ...present(overriding)]
    : [...present(FILES_FOR_A_NEW_SETTING), ...unusualFileIn(folder)];
  if (!isSecret) return candidates[0] ?? newEnvFileIn(machine, folder);

  const standings = await Promise.all(candidates.map((path) => gitStanding(machine, path)));
  // A file that git does not ignore may be meant for a commit, so a new secret goes there only for want of another.
  const isUsable = (at: number): boolean =>
    standings[at] === 'safe' || (standings[at] === 'not-ignored' && (!!holder || !standings.includes('safe')));
  const chosen = candidates.find((_, at) => isUsable(at));
  if (chosen) return chosen;
  // Of the files that could be made, only .env.local overrides .env.development.
  return holder?.endsWith('.env.development') ? childOf(folder, '.env.local') : newEnvFileIn(machine, folder);
}
