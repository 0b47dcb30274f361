// What Serein keeps of each of the user's files that it edits.
import { basename } from 'node:path';
import * as v from 'valibot';
import { jsonFile, parseOrUndefined } from '../core/json';
import type { Removal } from '../edits/give-back';
import { type Machine, statePath } from '../platform/machine';
import { pathKey } from '../platform/paths';
import { type Change, ownFileChange, textOrNull } from './change';

export interface Backups {
  /** The user's file without Serein. Removal puts it back byte for byte, while the file is still as `installed`. */
  readonly original: string | null;
  /** The file as Serein left it. */
  readonly installed: string | null;
  /** The user's file before and after their hand-made set-up was taken out. It stays until that is given back. */
  readonly replaced?: Removal;
}

const STORED_REMOVAL = v.object({ before: v.string(), after: v.string() });

function backupPaths(machine: Machine, path: string): Record<keyof Backups, string> {
  const original = statePath(machine, 'backups', `${pathKey(path)}-${basename(path)}`);
  return { original, installed: `${original}.installed`, replaced: `${original}.replaced` };
}

export function readBackups(machine: Machine, path: string): Backups {
  const paths = backupPaths(machine, path);
  const replaced = v.safeParse(STORED_REMOVAL, parseOrUndefined(textOrNull(paths.replaced) ?? ''));
  return {
    original: textOrNull(paths.original),
    installed: textOrNull(paths.installed),
    replaced: replaced.success ? replaced.output : undefined,
  };
}

/** Backups are written before the file changes, and deleted only after it has. */
export function backupChanges(machine: Machine, path: string, next: Backups): { backups: Change[]; cleanup: Change[] } {
  const paths = backupPaths(machine, path);
  const changes = [
    ...ownFileChange(paths.replaced, next.replaced ? jsonFile({ version: 1, ...next.replaced }) : null),
    ...ownFileChange(paths.original, next.original),
    ...ownFileChange(paths.installed, next.installed),
  ];
  return {
    backups: changes.filter(({ after }) => after !== null),
    cleanup: changes.filter(({ after }) => after === null).reverse(),
  };
}
