// Reads ~/.serein/policy.json.
import type { UserError } from '../core/message';
import { readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { unknownKeyError } from './checked-json';
import { DEFAULT_POLICY, POLICY_NAME, type Policy, parsePolicy } from './policy';

export const policyPath = (machine: Machine): string => statePath(machine, 'policy.json');

/** Throws a UserError when the file is damaged or unreadable. */
export function readPolicy(machine: Machine): Policy {
  const path = policyPath(machine);
  return statOf(path) ? parsePolicy(readText(path) ?? '') : DEFAULT_POLICY;
}

export const misspeltKeyIn = (machine: Machine): UserError | undefined =>
  unknownKeyError(readText(policyPath(machine)) ?? '', Object.keys(DEFAULT_POLICY), POLICY_NAME);
