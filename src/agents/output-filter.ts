// Where an agent lets no hook replace a command's output, the command is run through `serein run`, which masks it.

import { findProgram } from '../platform/find-program';
import { launcherPath } from '../platform/machine';
import { isWindows } from '../platform/system';
import type { ToolCall } from '../rules/call';
import { withFilter } from '../rules/shell/filter';
import type { Guard } from './event';

type Filtering = Partial<Parameters<typeof withFilter>[1]>;

/** The command with the filter in it, or undefined where it needs none. */
export function filteredCommand(call: ToolCall | undefined, guard: Guard, setting: Filtering = {}): string | undefined {
  if (call?.kind !== 'shell' || !guard.isOn('masking')) return undefined;
  const isBatch = isWindows(guard.machine) && call.dialect === 'powershell';
  const command = withFilter(call.command, {
    dialect: call.dialect,
    launcher: launcherPath(guard.machine) + (isBatch ? '.cmd' : ''),
    hasRule: () => false,
    locate: (name) => findProgram(guard.machine, name),
    ...setting,
  });
  return command === call.command ? undefined : command;
}
