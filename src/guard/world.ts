// The real machine, as the rules see it. Everything is looked up on first use, since most calls need little.

import { instructionFor } from '../core/instruction';
import { memoize, once, unique } from '../core/text';
import type { Secret } from '../detect/secret';
import { textsIn } from '../mask/mask-deep';
import { attempt, entriesOf, readText, realPath, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { childOf, isInside, parentOf, resolvePath, withSlashes } from '../platform/paths';
import { systemDialect } from '../platform/system';
import type { World } from '../rules/world';
import { printsSecret } from '../sources/commands';
import type { View } from '../sources/sources';
import { projectRoot, walk } from '../sources/walk';
import { undoFolder } from '../state/kept-copies';
import { type ArrayItems, readRecord } from '../state/record';
import type { Knowledge } from './knowledge';
import type { Undo } from './undo';

/** For a recursive command in a folder that the view does not cover. The walk holds other calls up, so it is short. */
const FOLDER_CAP = 20_000;
const WALK_MILLISECONDS = 2000;

/** What the agent and the event decide, rather than the machine. */
export type CallContext = Pick<World, 'enforces' | 'masks' | 'offSwitches' | 'isRestricted' | 'git'>;

const followLinks = (path: string): string => resolvePath(withSlashes(realPath(path)), '.');

/** The JSON strings that Serein has put into a settings file. An edit that drops one switches something off. */
const installedStrings = (entries: readonly ArrayItems[]): string[] =>
  unique(entries.flatMap(({ at, values }) => [...at, ...textsIn(values)]).map((text) => JSON.stringify(text)));

function installedFiles(machine: Machine): Pick<World, 'ownPaths' | 'sharedFiles'> {
  const installed = once(() => Object.entries(attempt(() => readRecord(machine).files) ?? {}));
  const own = (): string[] => installed().flatMap(([path, { kind }]) => (kind === 'file' ? path : []));
  const shared = (): [string, string[]][] =>
    installed()
      .filter(([, { kind }]) => kind !== 'file')
      .map(([path, { kind, slots }]) => [
        followLinks(path),
        kind === 'block' ? instructionFor(machine.platform).split('\n').filter(Boolean) : installedStrings(slots),
      ]);
  return {
    ownPaths: once(() => [statePath(machine), ...own()].map(followLinks)),
    sharedFiles: once(() => new Map(shared())),
  };
}

export function worldAt(knowledge: Knowledge, undo: Undo, view: View, folder: string, context: CallContext): World {
  const { machine, sources, memory } = knowledge;
  const { files } = sources;
  const start = resolvePath(folder, '.');
  const refusedFiles = once(() => view.files.filter(({ treatment }) => treatment === 'refused'));
  // The files of this folder and of its parents, which a program that starts here may load.
  const filesInReach = once(() => refusedFiles().filter(({ path }) => isInside(start, parentOf(path))));
  // A secret file that is a link protects its target too, whatever that is called.
  const linkedFrom = once(() => new Map(filesInReach().map(({ path }) => [followLinks(path), path])));
  const keptCopies = once(() => followLinks(undoFolder(machine)));
  const hasProtectedName = (path: string): boolean => files.sourceOf(path) !== undefined;
  const secretsIn = (text: string): readonly Secret[] => knowledge.maskerFor(view).mask(text).secrets;

  function isProtected(path: string): boolean {
    const stats = statOf(path);
    if (stats?.isDirectory()) return false;
    const target = followLinks(path);
    if (hasProtectedName(path) || hasProtectedName(target)) return true;
    return stats !== undefined && (linkedFrom().has(target) || isInside(target, keptCopies()));
  }

  function walkForSecretFiles(top: string): string[] {
    const deadline = Date.now() + WALK_MILLISECONDS;
    const paths: string[] = [];
    for (const visit of walk(top, FOLDER_CAP)) {
      paths.push(...visit.files.map(({ name }) => childOf(visit.folder, name)).filter(hasProtectedName));
      if (Date.now() > deadline) break;
    }
    return paths;
  }

  function secretFilesUnder(top: string): string[] {
    const viewed = refusedFiles().flatMap(({ path }) => (isInside(path, top) ? path : []));
    // In the home, the view leaves the user's projects out.
    const isViewed = isInside(top, view.root) && !isInside(resolvePath(machine.home, '.'), view.root);
    return unique([...viewed, ...(isViewed ? [] : walkForSecretFiles(top))]);
  }

  return {
    ...context,
    ...installedFiles(machine),
    home: resolvePath(machine.home, '.'),
    env: machine.env,
    hints: view.hints,
    dialect: systemDialect(machine),
    kindOf(path) {
      const stats = statOf(path);
      return stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other');
    },
    ageInMinutes(path) {
      const stats = statOf(path);
      return stats && (Date.now() - stats.mtimeMs) / 60_000;
    },
    list: (path) => entriesOf(path).map(({ name }) => name),
    realPath: followLinks,
    text: readText,
    isProtected,
    isException: (path) => files.isException(path) || files.isException(followLinks(path)),
    hasProtectedName,
    secretFilesUnder: memoize(secretFilesUnder),
    valuesAtStake(path) {
      const file = sources.fileAt(linkedFrom().get(followLinks(path)) ?? path, view);
      const isUnread = !file || (file.problem && file.bytes.length === 0);
      return isUnread ? undefined : undo.valuesAtStake(file);
    },
    maskedFilesAt: (top) =>
      view.files.flatMap(({ path, treatment }) => (treatment === 'masked' && isInside(path, top) ? path : [])),
    printsSecret,
    isRealMask: (name) => memory.isRealMask(name),
    projectRoot: once(() => projectRoot(folder, machine.home)),
    isSecretInProject: (name) => filesInReach().some(({ secrets }) => secrets.some((secret) => secret.name === name)),
    maskedNames: (text) => secretsIn(text).map(({ name }) => name),
    knownNames: (text) =>
      secretsIn(text)
        .filter(({ kind, value }) => kind !== 'weak' && view.secrets.some((known) => known.value === value))
        .map(({ name }) => name),
  };
}
