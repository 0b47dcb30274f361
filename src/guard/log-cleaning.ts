// Version 0.1.0 could log a secret in place of a variable's name. This takes such values out of the activity log.
import { looksLikeValue } from '../detect/variable-names';
import type { Masker } from '../mask/masker';
import { readText, writeState } from '../platform/files';
import type { Machine } from '../platform/machine';
import { logPaths, withoutValues } from '../state/activity';

/** The installer takes out the names that look like keys. Only a guard can also tell one that is a chosen password. */
export function cleanLog(machine: Machine, masker: Masker): void {
  for (const path of logPaths(machine)) {
    const log = readText(path) ?? '';
    const cleaned = withoutValues(log, (name) => looksLikeValue(name) || masker.find(name).length > 0);
    if (cleaned !== log) writeState(path, cleaned);
  }
}
