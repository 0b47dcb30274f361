// Where the editors of the VS Code family keep their settings.

import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { dig } from '../core/json';
import { entriesOf, isFolder, readText } from '../platform/files';
import type { Machine } from '../platform/machine';
import { applicationsFolder } from '../platform/system';

const DESKTOP_EDITORS = ['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium'];
const SERVER_EDITORS = ['.vscode-server/data', '.vscode-server-insiders/data'];

/** The data folder of each editor that has one, and of VS Code in any case. */
export function editorDataFolders(machine: Machine): string[] {
  const { home, env } = machine;
  const folders = [
    ...DESKTOP_EDITORS.map((name) => join(applicationsFolder(machine), name)),
    ...SERVER_EDITORS.map((name) => join(home, name)),
    join(env.XDG_DATA_HOME || join(home, '.local/share'), 'code-server'),
  ];
  return folders.filter((folder, at) => at === 0 || isFolder(folder));
}

export const foldersIn = (parent: string): string[] => entriesOf(parent).map(({ name }) => join(parent, name));

/** The user's settings in each editor and each of its profiles. */
export const editorSettingsFiles = (machine: Machine): string[] =>
  editorDataFolders(machine)
    .flatMap((data) => [join(data, 'User'), join(data, 'Machine'), ...foldersIn(join(data, 'User', 'profiles'))])
    .map((folder) => join(folder, 'settings.json'));

/** The workspace files that a project may have been opened by: those in it, and those beside it. */
export const workspaceFiles = (projects: readonly string[]): string[] =>
  projects
    .flatMap((project) => [...foldersIn(project), ...foldersIn(join(project, '..'))])
    .filter((path) => path.endsWith('.code-workspace'));

export const editorSetting = (path: string, key: string): unknown => dig(parse(readText(path) ?? ''), key);
