import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { say, UserError } from '../core/message';
import { unique } from '../core/text';
import { gitStanding, keepOutOfGit } from '../env-files/git-ignore';
import { listingOf } from '../env-files/listing';
import {
  envFolderFor,
  hasEnvFile,
  isDeploymentName,
  nameWithoutTemplateWord,
  newEnvFileIn,
  templateOf,
} from '../env-files/project';
import { attempt, isFolder, realPath, statOf } from '../platform/files';
import { askGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { baseName, childOf, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import { visit, walk } from '../sources/walk';
import { nameOfAbsentFile } from './named-file';
import { print, table, warn } from './output';
import { lookAround, type Workplace } from './workplace';

/** Templates in these folders belong to something else than the project. */
const FOREIGN_FOLDER =
  /(^|\/)(\.[^/]+|vendor|dist|build|venv|(__)?(examples?|samples?|templates?|fixtures?)(__)?)(\/|$)/i;
const MOST_FOLDERS = 5000;

/** In a linked worktree, gives the same path in the main checkout. Elsewhere it gives nothing. */
type TwinOf = (path: string) => string | undefined;

async function twinsInMainCheckout({ machine, view: { root } }: Workplace): Promise<TwinOf> {
  const isLinked = statOf(childOf(root, '.git'))?.isFile();
  const gitFolder = isLinked ? (await askGit(machine, root, ['rev-parse', '--git-common-dir']))?.trim() : undefined;
  // A submodule and a bare repository keep theirs under another name.
  const main = gitFolder && baseName(gitFolder) === '.git' ? parentOf(resolvePath(root, gitFolder)) : undefined;
  return (path) => (main && relativeTo(root, path) !== path ? resolvePath(main, relativeTo(root, path)) : undefined);
}

/** The env files that one folder should have. */
async function wantedIn({ machine, files }: Workplace, folder: string, twinOf: TwinOf): Promise<string[]> {
  const twinFolder = twinOf(folder);
  const inMain = (twinFolder ? files.among(visit(twinFolder)) : [])
    .map(baseName)
    .filter((name) => files.isProtectedName(childOf(folder, name)) && !isBackupName(name));
  // A build would load a production file, with its placeholders, over the real values. So it is made only by name.
  const byTemplate = visit(folder)
    .files.flatMap(({ name }) => nameWithoutTemplateWord(name) ?? [])
    .filter((name) => !isDeploymentName(name) && files.isProtectedName(childOf(folder, name)));
  const paths = [...inMain, ...byTemplate.filter((name) => name !== '.env')].map((name) => childOf(folder, name));
  if (!byTemplate.includes('.env')) return paths;

  // The template of .env serves for .env.local too, and one of the two is enough.
  for (const path of ['.env.local', '.env'].map((name) => childOf(folder, name))) {
    const isThere = hasEnvFile(path) || inMain.includes(baseName(path));
    if (isThere && (await gitStanding(machine, path)) !== 'tracked') return [...paths, path];
  }
  const hasOwnTemplate = byTemplate.includes('.env.local') && !statOf(childOf(folder, '.env'));
  return [...paths, hasOwnTemplate ? childOf(folder, '.env') : await newEnvFileIn(machine, folder)];
}

async function wantedInProject(place: Workplace, twinOf: TwinOf): Promise<string[]> {
  const top = envFolderFor(place.machine, place.folder);
  const paths: string[] = [];
  for (const { folder } of walk(top, MOST_FOLDERS)) {
    const isOwn = folder === top || !(FOREIGN_FOLDER.test(relativeTo(top, folder)) || statOf(childOf(folder, '.git')));
    if (isOwn) paths.push(...(await wantedIn(place, folder, twinOf)));
  }
  return unique(paths);
}

function namedFile({ folder, files }: Workplace, file: string): string {
  const typed = resolvePath(folder, file);
  const path = childOf(parentOf(typed), nameWithoutTemplateWord(baseName(typed)) ?? baseName(typed));
  if (isFolder(path) || !(files.isProtected(path) || files.isException(path)))
    throw new UserError(say('Give the name of an env file, such as .env.local, or no name at all.'));
  return path;
}

/** Never overwrites. Gives the lines that say what was done. */
async function provide(place: Workplace, path: string, twinOf: TwinOf): Promise<string[]> {
  const { machine, shown } = place;
  const exists = attempt(() => lstatSync(path));
  const twin = twinOf(path);
  const source = twin && statOf(twin)?.isFile() && place.files.isProtected(path) ? twin : templateOf(path);
  if (!exists && !source)
    throw new UserError(
      say(
        '{0} has no template. `{1} set NAME --file FILE` creates it with one entry.',
        nameOfAbsentFile(path),
        place.serein,
      ),
    );
  const isTracked = exists && (await gitStanding(machine, path)) === 'tracked';
  const ignoreFile = isTracked ? undefined : await keepOutOfGit(machine, path);
  if (!exists && source) writeFileSync(path, readFileSync(realPath(source)), { flag: 'wx', mode: 0o600 });
  return [
    exists || !source
      ? `${shown(path)} exists${isTracked ? ', and git tracks it' : ''}, so it was left as it is.`
      : `Created ${shown(path)} from ${source === twin ? 'the main checkout' : shown(source)}.`,
    ...(ignoreFile ? [`${shown(ignoreFile)} now names ${baseName(path)}, so that git leaves it out.`] : []),
  ];
}

function leftToFillIn({ view, folder, serein }: Workplace, paths: readonly string[]): string[] {
  const rows = paths
    .map((path) => listingOf(path, view, folder))
    .flatMap(({ file, keys }) =>
      keys.filter((key) => key.state !== 'set' && !key.overriddenBy).map(({ name, state }) => [file, name, state]),
    );
  if (rows.length === 0) return ['Nothing is left to fill in.'];
  return [
    'Left to fill in:',
    ...table(rows),
    `Use \`${serein} set NAME=VALUE\`, \`set NAME --generate\` for a new secret, or \`set NAME --stdin\`.`,
  ];
}

export async function init(machine: Machine, file: string | undefined): Promise<number> {
  const place = await lookAround(machine, file);
  const twinOf = await twinsInMainCheckout(place);
  const wanted = file === undefined ? await wantedInProject(place, twinOf) : [namedFile(place, file)];
  if (wanted.length === 0)
    throw new UserError(
      say('There is no template such as .env.example here. `{0} set NAME` creates an env file.', place.serein),
    );
  const provided: string[] = [];
  for (const path of wanted) {
    try {
      print(...(await provide(place, path, twinOf)));
      provided.push(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(error.message);
    }
  }
  if (provided.length > 0) print(...leftToFillIn(place, provided));
  return provided.length === wanted.length ? 0 : 1;
}
