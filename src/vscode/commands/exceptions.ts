// Lets agents read one file, and takes that back.
import { escapeGlob } from '../../core/glob';
import { unique } from '../../core/text';
import { exposedFiles } from '../../install/health';
import { realPath } from '../../platform/files';
import { withSlashes } from '../../platform/paths';
import type { Policy } from '../../policy/policy';
import { matchesAny } from '../../sources/patterns';
import { SecretFiles } from '../../sources/secret-files';
import { actions, perform } from '../actions';
import type { Monitor } from '../monitor';
import type { Settings } from '../settings';
import { offerToShare } from './team';

const withoutExceptions = (policy: Policy, isDropped: (pattern: string) => boolean): Policy => ({
  ...policy,
  readableFiles: policy.readableFiles.filter((pattern) => !isDropped(pattern)),
  harmlessFiles: policy.harmlessFiles.filter((pattern) => !isDropped(pattern)),
});

/** A link and its target are one file to whoever reads it. */
const namesOf = (path: string): string[] => unique([path, realPath(path)].map(withSlashes));

export const removeException = (settings: Settings, pattern: string): Promise<void> =>
  settings.change((policy) => withoutExceptions(policy, (other) => other === pattern));

export const allowFile = (settings: Settings, path: string, list: 'readableFiles' | 'harmlessFiles'): Promise<void> =>
  settings.change((policy) => ({ ...policy, [list]: unique([...policy[list], ...namesOf(path).map(escapeGlob)]) }));

/** With no path, it covers every exposed file that the policy does not name. */
export async function protectFile(monitor: Monitor, settings: Settings, path?: string): Promise<void> {
  const { health, machine } = monitor;
  const unknown = health ? exposedFiles(health).filter(({ policy }) => policy === 'unknown') : [];
  const paths = path ? [withSlashes(path)] : unknown.map((file) => file.path);
  let added: string[] = [];
  await settings.change((current) => {
    const isForThese = (pattern: string): boolean => paths.flatMap(namesOf).some(matchesAny([pattern], machine.home));
    const policy = withoutExceptions(current, isForThese);
    const secretFiles = new SecretFiles(machine, policy);
    added = paths.filter((one) => !secretFiles.isProtected(one));
    return { ...policy, protectedFiles: unique([...policy.protectedFiles, ...added.map(escapeGlob)]) };
  });
  if (!health?.agents.some(({ installed }) => installed)) await perform(actions.protect());
  else void offerToShare(monitor, added);
}
