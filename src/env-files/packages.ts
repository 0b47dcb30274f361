// The installed npm packages that a command or a file of code uses. Only their files are read: nothing is run.
import { asText, dig, isObject } from '../core/json';
import { realPath, statOf } from '../platform/files';
import { ancestorsOf, childOf, type Path, resolvePath, withSlashes } from '../platform/paths';
import { manifestOf } from './project';

/** The packages that load env files, with the name that own-loading.ts knows each by. */
const LOADER_PACKAGES = new Map([
  ['dotenv', 'dotenv'],
  ['dotenv-safe', 'dotenv'],
  ['dotenv-defaults', 'dotenv'],
  ['@dotenvx/dotenvx', 'dotenvx'],
  ['dotenv-flow', 'dotenv-flow'],
  ['@next/env', '@next/env'],
]);

/** `knex`, `@nestjs/config` or `@shop/env/server`: the package's name, and a path in it. */
const SPECIFIER = /^(?<name>(?:@[\w.-]+\/)?\w[\w.-]*)(?<subpath>\/[\w./-]+)?$/;
/** In the order in which they are likely to lead to the source. */
const EXPORT_CONDITIONS = ['node', 'import', 'require', 'default'];

/** The real place of `node_modules/NAME`, from the nearest folder that has it. */
function findInstalled(folder: Path, name: string): Path | undefined {
  const found = ancestorsOf(folder)
    .map((one) => childOf(one, `node_modules/${name}`))
    .find(statOf);
  return found && withSlashes(realPath(found));
}

/** A value of `exports` is a path, or holds one under a condition. */
const exportedPath = (target: unknown): string | undefined =>
  isObject(target)
    ? EXPORT_CONDITIONS.map((condition) => exportedPath(target[condition])).find(Boolean)
    : asText(target) || undefined;

function entryFileOf(packageFolder: Path, subpath: string): Path {
  const manifest = manifestOf(packageFolder);
  const exported = exportedPath(dig(manifest, 'exports', `.${subpath}`));
  const main = exportedPath(dig(manifest, 'exports')) ?? (asText(dig(manifest, 'main')) || 'index');
  return resolvePath(packageFolder, exported ?? (subpath ? `.${subpath}` : main));
}

function loadersNeededBy(packageFolder: Path): string[] {
  const names = Object.keys(dig(manifestOf(packageFolder), 'dependencies') ?? {});
  return names.flatMap((name) => LOADER_PACKAGES.get(name) ?? []);
}

export interface PackageUse {
  /** For a package of the project's own workspace, the file that is started or imported. Its ending may be missing. */
  readonly ownFile?: Path;
  /** For any other, the loaders among its dependencies. Its code is too large to read before each command. */
  readonly loaders: readonly string[];
}

const UNKNOWN: PackageUse = { loaders: [] };

/** A workspace's package is linked into node_modules from elsewhere. */
const isOwn = (path: Path): boolean => !path.includes('/node_modules/');

/** What importing `specifier` from a file in `folder` brings in. */
export function importedPackage(folder: Path, specifier: string): PackageUse {
  const { name, subpath = '' } = SPECIFIER.exec(specifier)?.groups ?? {};
  const packageFolder = name && findInstalled(folder, name);
  if (!packageFolder) return UNKNOWN;
  if (isOwn(packageFolder)) return { ownFile: entryFileOf(packageFolder, subpath), loaders: [] };
  // A part of a large package, such as `next/headers`, seldom loads what the whole does.
  return subpath ? UNKNOWN : { loaders: loadersNeededBy(packageFolder) };
}

/** What a program in node_modules/.bin brings in. */
export function programPackage(folder: Path, program: string): PackageUse {
  const file = /^\w[\w.-]*$/.test(program) && findInstalled(folder, `.bin/${program}`);
  if (!file) return UNKNOWN;
  // pnpm, and npm on Windows, put a script there and no link. The package most often has the program's name.
  if (file.endsWith(`/.bin/${program}`)) return importedPackage(folder, program);
  if (isOwn(file)) return { ownFile: file, loaders: [] };
  const packageFolder = ancestorsOf(file).find((one) => dig(manifestOf(one), 'bin'));
  return packageFolder ? { loaders: loadersNeededBy(packageFolder) } : UNKNOWN;
}
