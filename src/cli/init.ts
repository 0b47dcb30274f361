// `serein init`: creates the env files that a project lacks.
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
import { attempt, isFolder, statOf } from '../platform/files';
import { askGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { baseName, childOf, isInside, parentOf, relativeTo, resolvePath } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import { visit, walk } from '../sources/walk';
import { ignoreFileNote, nameOfAbsentFile } from './named-file';
import { print, table, warn } from './output';
import { type ProjectContext, readProjectContext } from './project-context';

/** Templates in these folders, and in hidden ones, are not the project's own. */
const FOREIGN_FOLDERS = new Set([
  ...['vendor', 'dist', 'build', 'venv'],
  ...['example', 'examples', 'sample', 'samples', 'template', 'templates', 'fixture', 'fixtures'],
]);
const MOST_FOLDERS = 5000;

/** `__fixtures__` counts as `fixtures`. */
const isForeignName = (name: string): boolean =>
  name.startsWith('.') || FOREIGN_FOLDERS.has(name.toLowerCase().replace(/^__|__$/g, ''));

/** In a linked worktree, gives the same path in the main checkout. Elsewhere it gives nothing. */
type InMainCheckout = (path: string) => string | undefined;

async function findMainCheckout({ machine, view: { root } }: ProjectContext): Promise<InMainCheckout> {
  const isWorktree = statOf(childOf(root, '.git'))?.isFile();
  const gitFolder = isWorktree ? (await askGit(machine, root, ['rev-parse', '--git-common-dir']))?.trim() : undefined;
  // A submodule and a bare repository keep theirs under another name.
  const main = gitFolder && baseName(gitFolder) === '.git' ? parentOf(resolvePath(root, gitFolder)) : undefined;
  return (path) => (main && isInside(path, root) ? resolvePath(main, relativeTo(root, path)) : undefined);
}

/** The env files that one folder should have. */
async function filesWantedIn(
  { machine, files }: ProjectContext,
  folder: string,
  inMainCheckout: InMainCheckout,
): Promise<string[]> {
  const mainFolder = inMainCheckout(folder);
  const inMain = (mainFolder ? files.among(visit(mainFolder)) : [])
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

async function filesWantedInProject(context: ProjectContext, inMainCheckout: InMainCheckout): Promise<string[]> {
  const top = envFolderFor(context.machine, context.folder);
  const paths: string[] = [];
  for (const { folder } of walk(top, MOST_FOLDERS)) {
    const isForeign = relativeTo(top, folder).split('/').some(isForeignName) || statOf(childOf(folder, '.git'));
    if (folder === top || !isForeign) paths.push(...(await filesWantedIn(context, folder, inMainCheckout)));
  }
  return unique(paths);
}

function namedFile({ folder, files }: ProjectContext, file: string): string {
  const typed = resolvePath(folder, file);
  const path = childOf(parentOf(typed), nameWithoutTemplateWord(baseName(typed)) ?? baseName(typed));
  if (isFolder(path) || !(files.isProtected(path) || files.isException(path)))
    throw new UserError(say('Give the name of an env file, such as .env.local, or no name at all.'));
  return path;
}

/** Gives the lines that say what was done. */
async function createIfAbsent(
  context: ProjectContext,
  path: string,
  inMainCheckout: InMainCheckout,
): Promise<string[]> {
  const { machine, files, serein, relativePath } = context;
  const ignoreInGit = async (): Promise<string[]> => ignoreFileNote(context, path, await keepOutOfGit(machine, path));

  if (attempt(() => lstatSync(path))) {
    if ((await gitStanding(machine, path)) === 'tracked')
      return [`${relativePath(path)} exists, and git tracks it, so it was left as it is.`];
    return [`${relativePath(path)} exists, so it was left as it is.`, ...(await ignoreInGit())];
  }

  const mainFile = inMainCheckout(path);
  const source = mainFile && statOf(mainFile)?.isFile() && files.isProtected(path) ? mainFile : templateOf(path);
  if (!source) {
    const name = nameOfAbsentFile(path);
    throw new UserError(
      say('{0} has no template. `{1} set NAME --file FILE` creates it with one entry.', name, serein),
    );
  }
  const notes = await ignoreInGit();
  writeFileSync(path, readFileSync(source), { flag: 'wx', mode: 0o600 });
  return [
    `Created ${relativePath(path)} from ${source === mainFile ? 'the main checkout' : relativePath(source)}.`,
    ...notes,
  ];
}

function linesOnWhatIsLeft({ view, folder, serein }: ProjectContext, paths: readonly string[]): string[] {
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
  const context = await readProjectContext(machine, file);
  const inMainCheckout = await findMainCheckout(context);
  const wanted = file === undefined ? await filesWantedInProject(context, inMainCheckout) : [namedFile(context, file)];
  if (wanted.length === 0)
    throw new UserError(
      say('There is no template such as .env.example here. `{0} set NAME` creates an env file.', context.serein),
    );
  const ready: string[] = [];
  for (const path of wanted) {
    try {
      print(...(await createIfAbsent(context, path, inMainCheckout)));
      ready.push(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warn(error.message);
    }
  }
  if (ready.length > 0) print(...linesOnWhatIsLeft(context, ready));
  return ready.length === wanted.length ? 0 : 1;
}
