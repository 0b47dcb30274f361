import { say, UserError } from '../core/message';
import { isPlainlyHarmless } from '../detect/harmless';
import { envFolderFor, fileThatHolds } from '../env-files/project';
import { bytesWithSetting, entriesNamed, saveEnvFile } from '../env-files/setting';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { parentOf, resolvePath } from '../platform/paths';
import { visit } from '../sources/walk';
import { openEnvFile, requireName, takingTurns } from './entry-file';
import { keepBeforeChange } from './keeping';
import { print } from './output';
import { lookAround, type Workplace } from './workplace';

const holdersIn = ({ files, shown }: Workplace, folder: string, name: string): string[] =>
  files
    .among(visit(folder))
    .filter((path) => entriesNamed(readText(path) ?? '', name).length > 0)
    .map(shown);

function noSuchEntry(place: Workplace, folder: string, name: string): UserError {
  const holders = holdersIn(place, folder, name);
  return new UserError(
    holders.length > 0
      ? say('{0} is only in {1}. Name the file with --file.', name, holders.join(' and '))
      : say('There is no such entry. `{0} keys` lists them.', place.serein),
  );
}

async function removeEntry(place: Workplace, path: string, name: string): Promise<void> {
  const { machine, view, serein, shown } = place;
  const file = openEnvFile(place, path);
  const entries = entriesNamed(file.text, name);
  if (entries.length === 0) throw noSuchEntry(place, parentOf(path), name);
  const bytes = bytesWithSetting(file, name, undefined);
  const isLoss = entries.some(({ value }) => !isPlainlyHarmless(name, value, view.hints));
  if (isLoss) keepBeforeChange(machine, view.root, file, name);
  await saveEnvFile(path, bytes);
  print(`${name} is removed from ${shown(path)}.${isLoss ? ` \`${serein} restore\` brings it back.` : ''}`);
}

export async function unset(machine: Machine, name: string, options: { file?: string }): Promise<number> {
  const place = await lookAround(machine, options.file);
  requireName(place, name, 'Give the name alone.');
  const envFolder = envFolderFor(machine, place.folder);
  const path = options.file === undefined ? fileThatHolds(envFolder, name) : resolvePath(place.folder, options.file);
  if (path === undefined) throw noSuchEntry(place, envFolder, name);
  await takingTurns(path, () => removeEntry(place, path, name));
  const others = holdersIn(place, parentOf(path), name);
  if (others.length > 0) print(`It is still in ${others.join(' and ')}.`);
  return 0;
}
