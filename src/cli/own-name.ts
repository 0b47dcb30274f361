import { sereinCommandOn } from '../core/instruction';
import { shellWord } from '../core/text';
import { statOf } from '../platform/files';
import { findProgram } from '../platform/find-program';
import { launcherPath, type Machine } from '../platform/machine';
import { withSlashes } from '../platform/paths';

/** What the reader of a message can type to start Serein. It is seldom on PATH, and not always installed. */
export function sereinCommand(machine: Machine): string {
  if (statOf(launcherPath(machine))) return sereinCommandOn(machine.platform);
  // What npx puts on PATH is gone when it ends.
  const isOnPath = findProgram(machine, 'serein') && machine.env.npm_command !== 'exec';
  return isOnPath ? 'serein' : `node ${shellWord(withSlashes(process.argv[1] ?? ''))}`;
}
