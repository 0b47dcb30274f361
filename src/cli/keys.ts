// `serein keys`: the names in secret files, and what is missing or looks wrong.
import { listingLines, listingOf } from '../env-files/listing';
import { DEFAULT_FILES, envFolderFor, hasEnvFile, newEnvFileIn, templateOf } from '../env-files/project';
import { isFolder } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, resolvePath } from '../platform/paths';
import { visit } from '../sources/walk';
import { readNamedFile } from './named-file';
import { print, printAll, printJson } from './output';
import { type ProjectContext, readProjectContext } from './project-context';
import { callersEnvironment } from './run-environment';

interface FilesToList {
  readonly present: string[];
  /** The main env file, where it is yet to be made from its template. */
  readonly absent: string[];
}

async function filesIn({ machine, files }: ProjectContext, folder: string): Promise<FilesToList> {
  const envFolder = files.among(visit(folder)).length > 0 ? folder : envFolderFor(machine, folder);
  const hasMainFile = DEFAULT_FILES.some((name) => hasEnvFile(childOf(envFolder, name)));
  const wanted = hasMainFile ? [] : [await newEnvFileIn(machine, envFolder)];
  return {
    present: files.among(visit(envFolder)).sort(),
    absent: wanted.filter((path) => !hasEnvFile(path) && templateOf(path)),
  };
}

async function filesAt(context: ProjectContext, path: string): Promise<FilesToList> {
  if (isFolder(path)) return filesIn(context, path);
  readNamedFile(path);
  return { present: [path], absent: [] };
}

export async function keys(machine: Machine, file: string | undefined, options: { json?: boolean }): Promise<number> {
  const context = await readProjectContext(machine, file);
  const { present, absent } = await filesAt(context, resolvePath(context.folder, file ?? '.'));
  const env = callersEnvironment(machine);
  const listings = [...absent, ...present].map((path) => listingOf(path, context.view, context.folder, env));
  if (options.json) printJson({ files: listings });
  else if (listings.length === 0) print('There is no env file in this folder.');
  else
    printAll([
      ...listings.flatMap(listingLines),
      ...absent.map((path) => `\`${context.serein} init\` creates ${context.relativePath(path)}.`),
    ]);
  return 0;
}
