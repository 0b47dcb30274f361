import { readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { DEFAULT_POLICY, type Policy, parsePolicy } from './policy';

export const policyPath = (machine: Machine): string => statePath(machine, 'policy.json');

/** Throws a UserError when the file is damaged or unreadable. */
export function readPolicy(machine: Machine): Policy {
  const path = policyPath(machine);
  return statOf(path) ? parsePolicy(readText(path) ?? '') : DEFAULT_POLICY;
}
