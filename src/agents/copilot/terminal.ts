// The Local engine's terminal. A payload tells neither its shell nor its folder.

import { asText, dig } from '../../core/json';
import { isFolder } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { expandHome, resolvePath } from '../../platform/paths';
import { bySystem } from '../../platform/system';
import type { Dialect } from '../../rules/call';
import type { HookRun } from '../adapter';
import { editorSetting, editorSettingsFiles } from '../editor-settings';
import { dialectOfShell } from '../tools';

/** By the profile that the user chose for the chat's terminal, or else for all terminals. */
export function terminalDialect(machine: Machine): Dialect {
  const system = bySystem(machine, { windows: 'windows', macOS: 'osx', linux: 'linux' });
  const shells = editorSettingsFiles(machine).flatMap((path) => [
    asText(dig(editorSetting(path, `chat.tools.terminal.terminalProfile.${system}`), 'path')),
    asText(editorSetting(path, `terminal.integrated.defaultProfile.${system}`)),
  ]);
  return dialectOfShell(machine, shells.find(Boolean));
}

/** A plain `cd FOLDER` at the start of a command, as in `cd api && npm test` or `npm ci; cd "my app"`. */
const CHANGE_OF_FOLDER = /(?:^|[;&\n])\s*(?:cd|pushd|Set-Location)\s+(?:"([^"]*)"|'([^']*)'|((?:\\ |[^\s;&|])+))/gi;

/** Each chat's terminal keeps its folder from one command to the next. */
const folderOfChat = new Map<string, string>();

export const terminalFolder = ({ payload, folder }: HookRun): string =>
  folderOfChat.get(asText(payload.session_id)) ?? folder;

/** To call once a command has run. */
export function followTerminal(run: HookRun): void {
  let folder = terminalFolder(run);
  const command = asText(dig(run.payload, 'tool_input', 'command'));
  for (const [, doubleQuoted, singleQuoted, bare = ''] of command.matchAll(CHANGE_OF_FOLDER)) {
    const typed = doubleQuoted ?? singleQuoted ?? bare.replaceAll('\\ ', ' ');
    const next = resolvePath(folder, expandHome(typed, run.guard.machine.home));
    if (isFolder(next)) folder = next;
  }
  folderOfChat.set(asText(run.payload.session_id), folder);
}
