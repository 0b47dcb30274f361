// Tells whether a change to a file would take Serein's protection away.
import { parseOrUndefined } from '../core/json';
import { isInside } from '../platform/paths';
import type { World } from './world';

const isJson = (text: string): boolean => parseOrUndefined(text.replace(/^\uFEFF/, '')) !== undefined;
const count = (text: string, mark: string): number => text.split(mark).length;

export const isOwnPath = (world: World, path: string): boolean =>
  world.ownPaths().some((own) => isInside(world.realPath(path), own));

/** True where removing the path, or the folder with all that it holds, removes something of Serein's. */
export function holdsProtection(world: World, path: string): boolean {
  const real = world.realPath(path);
  return (
    isOwnPath(world, path) || [...world.ownPaths(), ...world.sharedFiles().keys()].some((file) => isInside(file, real))
  );
}

/** `before` and `after` are the whole file, or the piece that an edit changes. `hint` is other text that shapes `after`. */
export function weakens(world: World, path: string, before: () => string, after: () => string, hint: string): boolean {
  if (isOwnPath(world, path)) return true;
  const entries = world.sharedFiles().get(world.realPath(path));
  const switches = world.offSwitches.filter(({ file }) => file.test(path) || (entries && path.endsWith('.json')));
  if (switches.some(({ text }) => text.test(after() + hint) && !text.test(before()))) return true;
  const marks = [...(entries ?? []), ...switches.flatMap(({ needs }) => needs ?? [])];
  if (marks.length === 0) return false;
  // An agent ignores a settings file that does not parse, with Serein's entries in it.
  return marks.some((mark) => count(after(), mark) < count(before(), mark)) || (isJson(before()) && !isJson(after()));
}
