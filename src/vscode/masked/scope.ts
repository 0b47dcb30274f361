// Which files open masked. It reads the policy itself, since a tab can be restored before the first health check ends.
import type { Hints } from '../../detect/hints';
import { isDotenvFile } from '../../env-files/format';
import { attempt, readText, realPath, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { parentOf, withSlashes } from '../../platform/paths';
import { DEFAULT_POLICY, type Policy } from '../../policy/policy';
import { readPolicy } from '../../policy/policy-file';
import { SecretFiles } from '../../sources/secret-files';
import { readRecord } from '../../state/record';

/** A damaged policy, which the shield reports, must not bring the values into view. */
const policyOf = (machine: Machine): Policy => attempt(() => readPolicy(machine)) ?? DEFAULT_POLICY;

export function isMaskingOn(machine: Machine): boolean {
  const hasAgreed = attempt(() => readRecord(machine).installs.length > 0) ?? true;
  return hasAgreed && policyOf(machine).maskInEditor;
}

/** Tells the protected files while masking is on, and none while it is off. It reads the policy once. */
export function filesInScope(machine: Machine): (path: string) => boolean {
  const files = isMaskingOn(machine) ? new SecretFiles(machine, policyOf(machine)) : undefined;
  return (path) => files?.isProtected(path) ?? false;
}

/** Also true for a file that does not exist yet. A named pipe is none. */
export const isEnvText = (path: string): boolean =>
  statOf(path)?.isFile() !== false &&
  [path, withSlashes(realPath(path))].some((name) => isDotenvFile(name, readText(path) ?? ''));

export const opensMasked = (machine: Machine, path: string): boolean => filesInScope(machine)(path) && isEnvText(path);

export const hintsFor = (machine: Machine, path: string): Hints =>
  new SecretFiles(machine, policyOf(machine)).namesFor(parentOf(path));
