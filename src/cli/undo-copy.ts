// Makes sure that a value which a command is about to remove can be brought back.
import { say, UserError } from '../core/message';
import type { EditableFile } from '../env-files/setting';
import { isGuardRunning } from '../guard/tell';
import { realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { withSlashes } from '../platform/paths';
import { keepCopy } from '../state/kept-copies';

/**
 * In an agent's sandbox, ~/.serein is read-only. The agent's guard runs outside it, and keeps a copy of any file that
 * loses a value. With no guard either, the value has to stay.
 */
export function requireGuardToKeep(machine: Machine, path: string): void {
  if (!isGuardRunning(machine))
    throw new UserError(
      say('No copy of {0} can be kept in ~/.serein, so it was left alone. Ask the user to run this command.', path),
    );
}

export function keepBeforeChange(machine: Machine, project: string, { path, bytes }: EditableFile, name: string): void {
  if (!bytes) return;
  try {
    const mode = statOf(path)?.mode ?? 0o600;
    keepCopy(machine, { path: withSlashes(realPath(path)), project, bytes, mode, reason: 'changed', names: [name] });
  } catch {
    requireGuardToKeep(machine, path);
  }
}
