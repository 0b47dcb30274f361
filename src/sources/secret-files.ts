// Finds the files that the policy protects, and reads their secrets.

import { remembered } from '../core/text';
import type { Secret } from '../detect/classify';
import { fileSecrets } from '../detect/file-secrets';
import { isFolder, readText, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { ancestorsOf, childOf, resolvePath, withSlashes } from '../platform/paths';
import type { Policy } from '../policy/policy';
import { matchesAny, protectedBy } from './file-names';
import { type Visit, visit, walk } from './walk';

const isVirtualenv = (folder: string): boolean =>
  ['pyvenv.cfg', 'conda-meta', 'bin/activate'].some((mark) => statOf(childOf(folder, mark)));

export class SecretFiles {
  /** Judges the path as it is written, without following links. */
  readonly isProtectedName: (path: string) => boolean;
  readonly isException: (path: string) => boolean;

  constructor(machine: Machine, policy: Policy) {
    this.isException = matchesAny(policy.readableFiles, machine.home);
    this.isProtectedName = protectedBy(policy, machine.home, remembered(isVirtualenv));
  }

  /** True for a protected file and for a link to one, whether or not it exists yet. */
  isProtected(path: string): boolean {
    const named = this.isProtectedName(withSlashes(path)) || this.isProtectedName(withSlashes(realPath(path)));
    return named && !isFolder(path);
  }

  among({ folder, files }: Visit): string[] {
    return files.flatMap((file) => {
      const path = childOf(folder, file.name);
      return (file.isSymbolicLink() ? this.isProtected(path) : this.isProtectedName(path)) ? [path] : [];
    });
  }

  /** Those in the folder and in its parents. */
  above(folder: string): string[] {
    return ancestorsOf(resolvePath(folder, '.')).flatMap((ancestor) => this.among(visit(ancestor)));
  }

  /** Those in the nearest `folderCap` folders, or in as many as there is time for. */
  under(root: string, folderCap: number, milliseconds = 3000): string[] {
    const deadline = Date.now() + milliseconds;
    const found: string[] = [];
    for (const folder of walk(root, folderCap)) {
      found.push(...this.among(folder));
      if (Date.now() > deadline) break;
    }
    return found;
  }
}

export const secretsOfFile = (path: string): Secret[] => fileSecrets(readText(path) ?? '');
