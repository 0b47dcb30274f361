// The rule about changes that would take Serein's protection away.
import { parseOrUndefined } from '../../core/json';
import { baseName, isInside } from '../../platform/paths';
import { parseRepositoryPolicy, REPOSITORY_POLICY_NAME } from '../../policy/repository-policy';
import { fullText } from '../effects/secrets';
import type { Removal, Trace, Write } from '../effects/trace';
import { isKnown } from '../effects/value';
import type { World } from '../world';
import { type Objection, objectToFiles } from './objection';

const parseJson = (text: string): unknown => parseOrUndefined(text.replace(/^\uFEFF/, ''));
const losesAny = (texts: readonly string[], before: string, after: string): boolean =>
  texts.some((text) => after.split(text).length < before.split(text).length);

export const isOwnPath = (world: World, path: string): boolean =>
  world.ownPaths().some((own) => isInside(world.realPath(path), own));

const isRepositoryPolicy = (path: string): boolean => baseName(path).toLowerCase() === REPOSITORY_POLICY_NAME;

/** Each entry of a `.serein.json`, as its key and its text in quotes. */
function policyEntries(text: string): string[][] {
  const policy = parseRepositoryPolicy(text, '/');
  const keys = ['protectedFiles', 'secretNames'] as const;
  return keys.flatMap((key) => policy[key].map((entry) => [key, JSON.stringify(entry)]));
}

function dropsPolicyEntry(existing: string, before: string, after: string): boolean {
  const entries = policyEntries(existing);
  // A piece of the file does not parse, so it is searched as text.
  if (before !== existing) return losesAny(entries.flat(), before, after);
  const kept = policyEntries(after).map(String);
  return entries.some((entry) => !kept.includes(String(entry)));
}

/** True where the path, or a folder with all that it holds, has something of Serein's. A project may go as a whole. */
function holdsProtection(world: World, path: string): boolean {
  if (isRepositoryPolicy(path)) return policyEntries(world.text(path) ?? '').length > 0;
  const real = world.realPath(path);
  const files = [...world.ownPaths(), ...world.sharedFiles().keys()];
  return isOwnPath(world, path) || files.some((file) => isInside(file, real));
}

/** The file before and after a write. Where an edit cannot be placed in it, the piece that changes stands alone. */
function versionsOf(world: World, { path, content, mode, replaces }: Write): [before: string, after: string] {
  const existing = world.text(path) ?? '';
  const added = fullText(world, content);
  if (replaces === undefined) return [existing, mode === 'append' ? existing + added : added];
  return replaces && existing.includes(replaces)
    ? [existing, existing.replace(replaces, () => added)]
    : [replaces, added];
}

function writeWeakens({ world, command }: Trace, write: Write): boolean {
  const { path } = write;
  if (isOwnPath(world, path)) return true;
  const entries = world.sharedFiles().get(world.realPath(path));
  // An agent's folder may have any name, so every switch counts in a settings file that holds Serein's entries.
  const isSettings = entries !== undefined && path.endsWith('.json');
  const switches = world.offSwitches.filter(({ file }) => isSettings || file.test(path));
  if (!entries && switches.length === 0 && !isRepositoryPolicy(path)) return false;
  const [before, after] = versionsOf(world, write);
  if (isRepositoryPolicy(path)) return dropsPolicyEntry(world.text(path) ?? '', before, after);
  // Where the new text is not known, the command that makes it may name the switch.
  const hint = isKnown(write.content) ? '' : command;
  if (switches.some(({ text }) => text.test(after + hint) && !text.test(before))) return true;
  const needed = [...(entries ?? []), ...switches.flatMap(({ needs }) => needs ?? [])];
  // An agent ignores a settings file that does not parse, with Serein's entries in it.
  const breaksJson = needed.length > 0 && parseJson(before) !== undefined && parseJson(after) === undefined;
  return breaksJson || losesAny(needed, before, after);
}

function scriptWeakens(world: World, { path, content }: Write): boolean {
  // `git checkout .` in a home that is a repository is ordinary work.
  if (content.text === '' && world.kindOf(path) === 'folder') return false;
  const namesSwitch = world.offSwitches.some(({ file, text }) => file.test(path) && text.test(content.text));
  return namesSwitch || holdsProtection(world, path);
}

export function judgeSwitchingOff(trace: Trace, effect: Write | Removal): Objection | undefined {
  const { world } = trace;
  if (effect.kind === 'remove')
    return objectToFiles('switch-off', effect.paths, (path) => holdsProtection(world, path));
  const weakens = effect.mode === 'script' ? scriptWeakens(world, effect) : writeWeakens(trace, effect);
  return weakens ? { rule: 'switch-off', files: [effect.path] } : undefined;
}
