import type { Machine } from '../platform/machine';
import type { Policy } from '../policy/policy';
import type { SecretFiles } from './secret-files';

/** What every part of a search is given. It stays the same for as long as the policy does. */
export interface Context {
  readonly machine: Machine;
  readonly policy: Policy;
  readonly files: SecretFiles;
}
