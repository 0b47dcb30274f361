// The real machine, as the rules see it. Everything is looked up on first use, since most calls need little.
import { INSTRUCTION } from '../core/instruction';
import { isInside, resolvePath, withSlashes } from '../core/paths';
import { textsIn } from '../core/secrets/mask-deep';
import { strongMasker } from '../core/secrets/masker';
import { once, remembered, unique } from '../core/text';
import type { World } from '../core/world';
import { attempt, entriesOf, readText, realPath, statOf } from './files';
import { archiveMembers, gitOutput } from './lookups';
import { type Machine, statePath } from './machine';
import { indexedFiles } from './path-index';
import { readRecord, type Slot } from './record';
import { secretsOfFile } from './secret-files';
import type { Sources } from './sources';
import { projectRoot } from './walk';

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
