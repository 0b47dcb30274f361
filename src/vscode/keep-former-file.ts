// A value that the user replaces or removes in the editor may exist nowhere else, so the file is kept first.
import { realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { type Path, parentOf, withSlashes } from '../platform/paths';
import { projectRoot } from '../sources/walk';
import { keepCopy } from '../state/kept-copies';

/** `names` are the variables that are about to lose their values. */
export function keepFormerFile(machine: Machine, path: Path, bytes: Buffer, names: string[]): void {
  keepCopy(machine, {
    path: withSlashes(realPath(path)),
    project: projectRoot(parentOf(path), machine.home),
    mode: statOf(path)?.mode ?? 0o600,
    reason: 'changed',
    names,
    bytes,
  });
}
