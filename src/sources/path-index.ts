// Remembers where a project's secret files are, so that no call has to walk all of it. It holds paths only.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isTextList } from '../core/json';
import { attempt, entriesOf, readJson, statOf, writeState } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { baseName, isInside, pathKey, resolvePath } from '../platform/paths';
import type { SecretFiles } from './secret-files';

const WALK_MILLISECONDS = 8000;
/** An agent that is started in the home folder must not wait for a walk of all of it. */
const HOME_FOLDER_CAP = 2000;
const KEPT_FOR = 30 * 24 * 3600 * 1000;

const indexPath = (machine: Machine, root: string): string =>
  statePath(machine, 'index', `${pathKey(root)}-${baseName(root).slice(0, 100)}.json`);

export function refreshIndex(machine: Machine, files: SecretFiles, root: string): string[] {
  const isProject = !isInside(resolvePath(machine.home, '.'), root);
  const paths = files.under(root, isProject ? Number.POSITIVE_INFINITY : HOME_FOLDER_CAP, WALK_MILLISECONDS);
  // A sandbox may forbid the write, and `serein run` must work where Serein was never installed.
  attempt(() => {
    if (!statOf(statePath(machine))) return;
    writeState(indexPath(machine, root), JSON.stringify(paths));
    const folder = statePath(machine, 'index');
    for (const { name } of entriesOf(folder)) {
      if (Date.now() - (statOf(join(folder, name))?.mtimeMs ?? 0) > KEPT_FOR) rmSync(join(folder, name));
    }
  });
  return paths;
}

export function indexedFiles(machine: Machine, files: SecretFiles, root: string): string[] {
  const paths = readJson(indexPath(machine, root));
  return isTextList(paths) ? paths : refreshIndex(machine, files, root);
}
