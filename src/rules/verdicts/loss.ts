// The rules about plainly destroying a secret file's values. Undo brings back what is lost in any other way.
import { once } from '../../core/text';
import { entrySecrets } from '../../detect/file-secrets';
import { baseName, isInside, relativeTo } from '../../platform/paths';
import { isBackupName } from '../../sources/file-names';
import { activeEntries } from '../../sources/formats/dotenv';
import { hasValuesAtStake, protectedFilesAt, valuesAtStake } from '../effects/secrets';
import type { Removal, Trace, Write } from '../effects/trace';
import { UNKNOWN } from '../parse/syntax';
import type { World } from '../world';
import { type Objection, objectToFiles } from './objection';

const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|\.next|\.output|te?mp)\//;

/** Each of the file's values is in one of the keepers too. */
function isKeptIn(world: World, keepers: readonly string[], path: string): boolean {
  const kept = new Set(keepers.flatMap((keeper) => valuesAtStake(world, keeper) ?? []));
  return valuesAtStake(world, path)?.every((value) => kept.has(value)) ?? false;
}

/** A later line wins over an earlier one. No value leaves the file, so undo would not notice. */
function shadowsSecret(world: World, path: string, appended: string): boolean {
  const current = activeEntries(world.text(path) ?? '');
  const shadowed = [...activeEntries(appended).keys()].flatMap((name) => current.get(name) ?? []);
  return shadowed.some((entry) => entrySecrets(entry, world.hints).length > 0);
}

function losesValues(world: World, { path, content, mode, replaces }: Write): boolean {
  if (mode === 'append') return shadowsSecret(world, path, content.text);
  const isCopied = content.text === UNKNOWN && replaces === undefined;
  const sources = isCopied ? (content.secret?.files ?? []) : [];
  // An edited copy that takes the file's place is an edit. A redirect would empty the file before it is read.
  if (sources.includes(path)) return mode !== 'copy';
  const renewsBackup = isBackupName(baseName(path));
  if (mode !== 'copy' && !renewsBackup) return true;
  return !isKeptIn(world, sources, path);
}

export function judgeOverwriting(world: World, write: Write): Objection | undefined {
  const loses = write.mode !== 'script' && hasValuesAtStake(world, write.path) && losesValues(world, write);
  return loses ? { rule: 'overwrite', files: [write.path] } : undefined;
}

export function judgeRemoval({ world, folder }: Trace, removal: Removal): Objection | undefined {
  const { paths, areCopies, keepsSecrets } = removal;
  if (keepsSecrets) return undefined;
  const isRemoved = (file: string): boolean =>
    paths.some((path) => isInside(world.realPath(file), world.realPath(path)));
  const keepers = once(() => world.secretFilesUnder(world.projectRoot()).filter((file) => !isRemoved(file)));
  // A backup, or a build's copy that goes with its folder, is no loss while its values are kept elsewhere.
  const isCopy = (file: string): boolean =>
    areCopies || isBackupName(baseName(file)) || (!paths.includes(file) && BUILD_OUTPUT.test(relativeTo(folder, file)));
  const filled = paths.flatMap((path) => protectedFilesAt(world, path)).filter((file) => hasValuesAtStake(world, file));
  return objectToFiles('delete', filled, (file) => !(isCopy(file) && isKeptIn(world, keepers(), file)));
}
