import type { Machine } from '../platform/machine';
import { relativeTo, resolvePath } from '../platform/paths';
import { readPolicy } from '../policy/policy-file';
import type { SecretFiles } from '../sources/secret-files';
import { Sources, type View } from '../sources/sources';
import { sereinCommand } from './own-name';

/** What the commands that work on env files know of the place where they were started. */
export interface Workplace {
  readonly machine: Machine;
  readonly folder: string;
  readonly files: SecretFiles;
  readonly view: View;
  /** What to type for Serein. */
  readonly serein: string;
  /** A path as it would be typed here. */
  shown(path: string): string;
}

/** `file` is the one that the user named, which may be in another project. */
export async function lookAround(machine: Machine, file = ''): Promise<Workplace> {
  const folder = resolvePath(process.cwd(), '.');
  const sources = new Sources(machine, readPolicy(machine));
  const view = await sources.view(folder, file);
  const shown = (path: string): string => relativeTo(folder, path);
  return { machine, folder, files: sources.files, view, serein: sereinCommand(machine), shown };
}
