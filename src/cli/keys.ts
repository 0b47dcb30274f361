import { listingLines, listingOf } from '../env-files/listing';
import { DEFAULT_FILES, envFolderFor, hasEnvFile, newEnvFileIn, templateOf } from '../env-files/project';
import type { Machine } from '../platform/machine';
import { childOf, resolvePath } from '../platform/paths';
import { visit } from '../sources/walk';
import { requireRegularFile } from './named-file';
import { print, printAll, printJson } from './output';
import { callersEnvironment } from './run-environment';
import { lookAround, type Workplace } from './workplace';

/** The folder's protected files, and first the one that is yet to be made from its template. */
async function filesHere({ machine, folder, files }: Workplace): Promise<{ present: string[]; absent: string[] }> {
  const own = files.among(visit(folder));
  const envFolder = own.length > 0 ? folder : envFolderFor(machine, folder);
  const hasMainFile = DEFAULT_FILES.some((name) => hasEnvFile(childOf(envFolder, name)));
  const wanted = hasMainFile ? [] : [await newEnvFileIn(machine, envFolder)];
  return {
    present: files.among(visit(envFolder)).sort(),
    absent: wanted.filter((path) => !hasEnvFile(path) && templateOf(path)),
  };
}

export async function keys(machine: Machine, file: string | undefined, options: { json?: boolean }): Promise<number> {
  const place = await lookAround(machine, file);
  const named = file === undefined ? undefined : resolvePath(place.folder, file);
  if (named) requireRegularFile(named);
  const { present, absent } = named ? { present: [named], absent: [] } : await filesHere(place);
  const listings = [...absent, ...present].map((path) =>
    listingOf(path, place.view, place.folder, callersEnvironment(machine)),
  );
  if (options.json) printJson({ files: listings });
  else if (listings.length === 0) print('There is no env file in this folder.');
  else
    printAll([
      ...listings.flatMap(listingLines),
      ...absent.map((path) => `\`${place.serein} init\` creates ${place.shown(path)}.`),
    ]);
  return 0;
}
