// An editor setting can start an agent with another config folder than the one that Serein has protected.
import { say } from '../core/message';
import { realPath } from '../platform/files';
import { expandHome } from '../platform/paths';
import { LAYERS } from '../policy/policy';
import { readRecord } from '../state/record';
import type { AgentConfig, Finding } from './agent';
import { editorSetting, editorSettingsFiles } from './editor-settings';

interface FolderSetting {
  readonly agent: string;
  readonly key: string;
  /** The variable that names the folder, by which the user can have it protected. */
  readonly variable: string;
  folderIn(value: unknown): string;
}

export function findMovedFolders(
  { machine }: AgentConfig,
  { agent, key, variable, folderIn }: FolderSetting,
): Finding[] {
  const isProtected = (folder: string): boolean =>
    readRecord(machine).installs.some((one) => one.agent === agent && realPath(one.folder) === realPath(folder));
  return editorSettingsFiles(machine).flatMap((path): Finding[] => {
    const folder = expandHome(folderIn(editorSetting(path, key)), machine.home);
    if (!folder || isProtected(folder)) return [];
    const message = say(
      '"{0}" in {1} makes the editor use the folder {2}, which is not protected. Set {3} to it in a terminal, and run "serein protect" there.',
      key,
      path,
      folder,
      variable,
    );
    return [{ layers: LAYERS, message, fix: 'edit', path }];
  });
}
