// What the commands that work on env files know of the project in which they were started.
import { once } from '../core/text';
import { strongMasker } from '../mask/masker';
import type { Machine } from '../platform/machine';
import { type Path, relativeTo } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import type { SecretFiles } from '../sources/secret-files';
import { Sources, type View } from '../sources/sources';
import { sereinCommand } from './own-name';
import { workingFolder } from './working-folder';

export interface ProjectContext {
  readonly machine: Machine;
  readonly folder: Path;
  readonly files: SecretFiles;
  readonly view: View;
  /** What to type for Serein. */
  readonly serein: string;
  /** A path as it would be typed here. */
  relativePath(path: Path): string;
  /** Whether the text holds one of the view's values, in any form. */
  holdsKnownSecret(text: string): boolean;
}

/** `file` is the one that the user named, which may be in another project. */
export async function readProjectContext(machine: Machine, file = ''): Promise<ProjectContext> {
  const folder = workingFolder();
  const sources = new Sources(machine, readPolicy(machine), false);
  const view = await sources.view(folder, file);
  const masker = once(() => strongMasker(view.secrets));
  return {
    machine,
    folder,
    files: sources.files,
    view,
    serein: sereinCommand(machine),
    relativePath: (path) => relativeTo(folder, path),
    holdsKnownSecret: (text) => masker().find(text).length > 0,
  };
}
