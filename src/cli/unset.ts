// `serein unset`: removes one entry of an env file.
import { say, UserError } from '../core/message';
import { isPlainlyHarmless } from '../detect/harmless';
import { envFolderFor, fileThatHolds } from '../env-files/project';
import { bytesWithSetting, entriesNamed, saveEnvFile } from '../env-files/setting';
import { readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { parentOf, resolvePath } from '../platform/paths';
import { visit } from '../sources/walk';
import { openEnvFile, requireName } from './entry-checks';
import { withFolderLock } from './folder-lock';
import { print } from './output';
import { type ProjectContext, readProjectContext } from './project-context';
import { keepBeforeChange } from './undo-copy';

const filesWithEntry = ({ files, relativePath }: ProjectContext, folder: string, name: string): string[] =>
  files
    .among(visit(folder))
    .filter((path) => entriesNamed(readText(path) ?? '', name).length > 0)
    .map(relativePath);

function noSuchEntry(context: ProjectContext, folder: string, name: string): UserError {
  const holders = filesWithEntry(context, folder, name);
  return new UserError(
    holders.length > 0
      ? say('{0} is only in {1}. Name the file with --file.', name, holders.join(' and '))
      : say('There is no such entry. `{0} keys` lists them.', context.serein),
  );
}

async function removeEntry(context: ProjectContext, path: string, name: string): Promise<void> {
  const { machine, view, serein, relativePath } = context;
  const file = openEnvFile(context, path);
  const entries = entriesNamed(file.text, name);
  if (entries.length === 0) throw noSuchEntry(context, parentOf(path), name);
  const bytes = bytesWithSetting(file, name, undefined);
  const isLoss = entries.some(({ value }) => !isPlainlyHarmless(name, value, view.hints));
  if (isLoss) keepBeforeChange(machine, view.root, file, name);
  await saveEnvFile(path, bytes);
  print(`${name} is removed from ${relativePath(path)}.${isLoss ? ` \`${serein} restore\` brings it back.` : ''}`);
}

export async function unset(machine: Machine, name: string, options: { file?: string }): Promise<number> {
  const context = await readProjectContext(machine, options.file);
  requireName(context, name, 'Give the name alone.');
  const envFolder = envFolderFor(machine, context.folder);
  const path = options.file === undefined ? fileThatHolds(envFolder, name) : resolvePath(context.folder, options.file);
  if (path === undefined) throw noSuchEntry(context, envFolder, name);
  await withFolderLock(path, () => removeEntry(context, path, name));
  const others = filesWithEntry(context, parentOf(path), name);
  if (others.length > 0) print(`It is still in ${others.join(' and ')}.`);
  return 0;
}
