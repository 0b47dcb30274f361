// Which env files a project uses, and which of them a setting belongs in.
import { dig, isObject } from '../core/json';
import { readJson, readText, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, baseName, childOf, isInside, parentOf } from '../platform/paths';
import { templatesFor } from '../sources/file-names';
import { activeEntries } from '../sources/formats/dotenv';
import { projectRoot } from '../sources/walk';
import { gitStanding } from './git-ignore';

/** What `serein run` loads unasked. The later one wins. Production keys live under other names. */
export const DEFAULT_FILES = ['.env', '.env.local'];
/** What a development server loads, by the convention of Next.js. The later one wins. */
export const DEVELOPMENT_FILES = ['.env', '.env.development', '.env.local', '.env.development.local'];
/** Where a new setting goes: the first that the project has. */
const HOMES_FOR_A_SETTING = [...DEFAULT_FILES, '.env.development.local', '.dev.vars', '.env.development', '.envrc'];
const MANIFESTS = ['package.json', 'pyproject.toml', 'Gemfile', 'composer.json', 'go.mod', 'Cargo.toml'];

/** A virtualenv can be named `.env`. A named pipe counts. */
export const hasEnvFile = (path: string): boolean => statOf(path)?.isDirectory() === false;

export function dependsOn(folder: string, packageName: string): boolean {
  const manifest = readJson(childOf(folder, 'package.json'));
  const lists = [dig(manifest, 'dependencies'), dig(manifest, 'devDependencies')];
  return lists.some((list) => isObject(list) && packageName in list);
}

const ownTemplateOf = (path: string): string | undefined => templatesFor(path).find((name) => statOf(name)?.isFile());

/** `.env.local` and its kin fall back on the template of `.env`. */
export function templateOf(path: string): string | undefined {
  const isOverlay = /^\.env\./i.test(baseName(path));
  const template = ownTemplateOf(path) ?? (isOverlay ? ownTemplateOf(childOf(parentOf(path), '.env')) : undefined);
  return template === path ? undefined : template;
}

/** The folder itself, or the nearest above it in the project that has env files, templates or a manifest. */
export function envFolderFor(machine: Machine, folder: string): string {
  const root = projectRoot(folder, machine.home);
  const marks = [...HOMES_FOR_A_SETTING.flatMap((name) => [name, ...templatesFor(name)]), ...MANIFESTS];
  const isMarked = (one: string): boolean => marks.some((name) => hasEnvFile(childOf(one, name)));
  return ancestorsOf(folder).find((one) => isInside(one, root) && isMarked(one)) ?? folder;
}

/** The file whose entry of that name takes effect in development. */
export function fileThatHolds(folder: string, name: string): string | undefined {
  return ['.envrc', '.flaskenv', '.dev.vars', ...DEVELOPMENT_FILES]
    .map((file) => childOf(folder, file))
    .findLast((path) => activeEntries(readText(path) ?? '').has(name));
}

/** The env file that a project which has none, or only committed ones, should get. */
export async function newEnvFileIn(machine: Machine, folder: string): Promise<string> {
  const [plain, local] = [childOf(folder, '.env'), childOf(folder, '.env.local')];
  const byTemplate = ['.env.local', '.dev.vars'].map((name) => childOf(folder, name)).find(ownTemplateOf);
  if (byTemplate) return byTemplate;
  if (statOf(plain) || dependsOn(folder, 'next')) return local;
  const [ofPlain, ofLocal] = await Promise.all([gitStanding(machine, plain), gitStanding(machine, local)]);
  return ofPlain !== 'safe' && ofLocal === 'safe' ? local : plain;
}

/** Where a setting takes effect. A secret passes over the files that git tracks, to one that overrides them. */
export async function envFileFor(machine: Machine, start: string, name: string, isSecret: boolean): Promise<string> {
  const folder = envFolderFor(machine, start);
  const holder = fileThatHolds(folder, name);
  const homes = holder ? DEVELOPMENT_FILES.slice(DEVELOPMENT_FILES.indexOf(baseName(holder)) + 1) : HOMES_FOR_A_SETTING;
  const present = homes.map((file) => childOf(folder, file)).filter(hasEnvFile);
  for (const path of holder ? [holder, ...present] : present) {
    if (!isSecret || (await gitStanding(machine, path)) !== 'tracked') return path;
  }
  return holder?.endsWith('.env.development') ? childOf(folder, '.env.local') : newEnvFileIn(machine, folder);
}
