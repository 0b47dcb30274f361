// The rule about putting secrets into git. A tracked file may be staged again while it brings no new secret.
import { fileSecrets } from '../../detect/file-secrets';
import { isInside, relativeTo } from '../../platform/paths';
import type { Staging, Trace } from '../effects/trace';
import type { World } from '../world';
import { type Objection, objectToFiles } from './objection';

/** An empty revision stands for the index. */
function textInGit(world: World, revision: '' | 'HEAD', path: string): string | undefined {
  const root = world.projectRoot();
  return isInside(path, root) ? world.git(root, ['show', `${revision}:./${relativeTo(root, path)}`]) : undefined;
}

function bringsSecrets({ world, written }: Trace, path: string, isIndexed = false): boolean {
  if (!isIndexed && written.has(path)) return true;
  const text = isIndexed ? textInGit(world, '', path) : world.text(path);
  if (text === undefined) return true;
  const committed = textInGit(world, 'HEAD', path) ?? '';
  return fileSecrets(text, world.hints).some(({ value }) => !committed.includes(value));
}

export const judgeStaging = (trace: Trace, { paths, isIndexed }: Staging): Objection | undefined =>
  objectToFiles('stage-secret', paths, (path) => bringsSecrets(trace, path, isIndexed));
