// Where an agent lets no hook replace a command's output, the command is run through `serein run`, which masks it.
import { chmodSync } from 'node:fs';
import { readText, writeState } from '../platform/files';
import { findProgram } from '../platform/find-program';
import { launcherPath, type Machine, statePath } from '../platform/machine';
import { relativeTo, withSlashes } from '../platform/paths';
import { isWindows } from '../platform/system';
import type { ToolCall } from '../rules/call';
import { type FilterSetting, isPlainPath, withFilter } from '../rules/shell/filter';
import type { Guard } from './event';

export function writeScript(path: string, script: string): void {
  if (readText(path) !== script) writeState(path, script);
  chmodSync(path, 0o700);
}

/** One of Serein's own files, for a PowerShell command. Where the home's path would need quotes, `~` stands for it. */
export function pathForPowerShell({ home }: Machine, path: string): string {
  return isPlainPath(withSlashes(path)) ? withSlashes(path) : `~/${relativeTo(home, path)}`;
}

function windowsLaunchers(machine: Machine, runsInCmd = false): Pick<FilterSetting, 'launcher' | 'directLauncher'> {
  const batchFile = `${launcherPath(machine)}.cmd`;
  const script = statePath(machine, 'runtime', 'launch.cjs');
  return {
    launcher: runsInCmd ? batchFile : pathForPowerShell(machine, batchFile),
    // The editor's executable acts as Node only with a variable that the batch launcher sets.
    directLauncher: process.versions.electron ? undefined : [withSlashes(process.execPath), script],
  };
}

/** The command with the filter in it, or undefined where it needs none. */
export function filteredCommand(
  call: ToolCall | undefined,
  guard: Guard,
  setting: Pick<Partial<FilterSetting>, 'hasRule' | 'standIn' | 'runsInCmd' | 'locate' | 'aliasOf'> = {},
): string | undefined {
  if (call?.kind !== 'shell' || !guard.isOn('masking')) return undefined;
  const { machine } = guard;
  const needsBatchFile = isWindows(machine) && call.dialect === 'powershell';
  const command = withFilter(call.command, {
    dialect: call.dialect,
    ...(needsBatchFile ? windowsLaunchers(machine, setting.runsInCmd) : { launcher: launcherPath(machine) }),
    hasRule: () => false,
    locate: (name) => findProgram(machine, name),
    ...setting,
  });
  return command === call.command ? undefined : command;
}
