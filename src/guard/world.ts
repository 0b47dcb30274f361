// The real machine, as the rules see it. Everything is looked up on first use, since most calls need little.
import { INSTRUCTION } from '../core/instruction';
import { once, remembered, unique } from '../core/text';
import { textsIn } from '../mask/mask-deep';
import { strongMasker } from '../mask/masker';
import { attempt, entriesOf, readText, realPath, statOf } from '../platform/files';
import { archiveMembers, gitOutput } from '../platform/lookups';
import { type Machine, statePath } from '../platform/machine';
import { isInside, resolvePath, withSlashes } from '../platform/paths';
import type { World } from '../rules/world';
import { indexedFiles } from '../sources/path-index';
import { secretsOfFile } from '../sources/secret-files';
import type { Sources } from '../sources/sources';
import { projectRoot } from '../sources/walk';
import { readRecord, type Slot } from '../state/record';

/** Folders walked afresh for a recursive command, beside the index. */
const FOLDER_CAP = 400;
const UNINDEXED_FOLDER_CAP = 20_000;

type Setting = Pick<World, 'enforces' | 'masks' | 'offSwitches' | 'isRestricted'>;

const real = (path: string): string => resolvePath(withSlashes(realPath(path)), '.');

const marksOf = (slots: readonly Slot[]): string[] =>
  unique(slots.flatMap(({ at, values }) => [...at, ...textsIn(values)]).map((text) => JSON.stringify(text)));

export function worldAt(machine: Machine, sources: Sources, folder: string, setting: Setting): World {
  const { files } = sources;
  const root = once(() => projectRoot(folder, machine.home));
  const nearby = once(() => files.above(folder));
  const nearbyNames = once(
    () =>
      new Set(
        nearby()
          .flatMap(secretsOfFile)
          .map(({ name }) => name),
      ),
  );
  // A secret file that is a link protects its target too, whatever that is called.
  const linkTargets = once(() => new Set(nearby().map(real)));
  const installed = once(() => Object.entries(attempt(() => readRecord(machine).files) ?? {}));
  const indexed = once(() => indexedFiles(machine, files, root()));
  const secrets = once(() => sources.secrets(folder));
  const masker = once(() => sources.masker(secrets()));
  const strictMasker = once(() => strongMasker(secrets()));

  function secretFilesUnder(start: string): string[] {
    const isIndexed = isInside(start, root());
    return unique([
      ...files.under(start, isIndexed ? FOLDER_CAP : UNINDEXED_FOLDER_CAP),
      ...(isIndexed ? indexed() : []).filter(
        (path) => isInside(path, start) && statOf(path) && files.isProtected(path),
      ),
    ]);
  }

  return {
    ...setting,
    home: resolvePath(machine.home, '.'),
    env: machine.env,
    kindOf(path) {
      const stats = statOf(path);
      return stats && (stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other');
    },
    list: (path) => entriesOf(path).map(({ name }) => name),
    realPath: real,
    text: readText,
    git: remembered((at, args) => gitOutput(machine, at, args)),
    archiveMembers: (path, format) => archiveMembers(machine, path, format),
    isProtected: (path) => files.isProtected(path) || (statOf(path) !== undefined && linkTargets().has(real(path))),
    hasProtectedName: files.isProtectedName,
    secretFilesUnder: remembered(secretFilesUnder),
    projectRoot: root,
    isSecretInProject: (name) => nearbyNames().has(name),
    maskedNames: (text) => masker().mask(text).names,
    knownNames: (text) => strictMasker().mask(text).names,
    ownPaths: once(() =>
      [statePath(machine), ...installed().flatMap(([path, { kind }]) => (kind === 'file' ? path : []))].map(real),
    ),
    sharedFiles: once(
      () =>
        new Map(
          installed().flatMap(([path, { kind, slots }]) =>
            kind === 'file'
              ? []
              : [[real(path), kind === 'block' ? INSTRUCTION.split('\n').filter(Boolean) : marksOf(slots)]],
          ),
        ),
    ),
  };
}
