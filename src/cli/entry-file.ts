// The checks that `set` and `unset` share.
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { say, UserError } from '../core/message';
import { looksLikeValue } from '../detect/variable-names';
import { type EditableFile, openForEditing } from '../env-files/setting';
import { strongMasker } from '../mask/masker';
import { realPath, statOf } from '../platform/files';
import { baseName, childOf, parentOf } from '../platform/paths';
import { isTemplateName } from '../sources/file-names';
import { nameOfAbsentFile } from './named-file';
import { UsageError } from './usage-error';
import type { Workplace } from './workplace';

const LONGEST_WAIT_MILLISECONDS = 30_000;
const RETRY_MILLISECONDS = 25;

export const holdsKnownSecret = ({ view }: Workplace, text: string): boolean =>
  strongMasker(view.secrets).find(text).length > 0;

/** Messages quote the name, so a value that was typed in its place must not pass for one. */
export function requireName(place: Workplace, name: string, usage: string): void {
  const isConventional = /^[A-Z][A-Z\d]{0,15}(_[A-Z\d]{1,15})+$/.test(name);
  const isValue = (!isConventional && looksLikeValue(name)) || holdsKnownSecret(place, name);
  if (!/^[A-Za-z_][\w.-]*$/.test(name) || isValue) throw new UsageError(usage);
}

export function openEnvFile({ files, shown }: Workplace, path: string): EditableFile {
  const isTemplate = isTemplateName(baseName(path)) && /env|vars/i.test(baseName(path));
  if (!files.isProtected(path) && !files.isException(path) && !isTemplate)
    throw new UserError(
      say('{0} is not an env file. Edit it as usual.', statOf(path) ? shown(path) : nameOfAbsentFile(path)),
    );
  return openForEditing(path);
}

/** Agents run commands side by side, and two that change one file at once would each undo the other. */
export async function takingTurns<T>(path: string, change: () => Promise<T>): Promise<T> {
  if (!statOf(parentOf(path))) throw new UserError(say('The folder of that file does not exist.'));
  const lockfilePath = childOf(parentOf(realPath(path)), '.serein-lock');
  const deadline = Date.now() + LONGEST_WAIT_MILLISECONDS;
  for (;;) {
    const release = await lock(path, { lockfilePath, realpath: false, onCompromised: () => {} }).catch((error) => {
      // Only a held lock is worth the wait. A read-only folder stays so.
      if (error.code !== 'ELOCKED' || Date.now() > deadline) throw error;
    });
    if (release) return change().finally(release);
    await sleep(RETRY_MILLISECONDS);
  }
}
