// Compares a project's secret files before and after a call, to find the values that the call removed.
import { unique } from '../core/text';
import type { Hints } from '../detect/hints';
import { isFolder } from '../platform/files';
import { baseName, isInside, parentOf } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import { isGenerated } from '../sources/project-scout';
import { readBytes, type SourceFile, type ValueAtStake } from '../sources/source-file';

export interface Loss {
  readonly names: readonly string[];
  /** The call named each of these settings, and none is a secret. A copy is kept, but nobody is notified. */
  readonly isDeliberate: boolean;
}

export interface StateAfterCall {
  /** The project's secret files as they are now. */
  readonly files: readonly SourceFile[];
  readonly project: string;
  /** What is in the file now, whether or not it still counts as a secret file. Undefined if it is gone. */
  readonly bytes: Buffer | undefined;
  readonly valuesAtStake: (file: SourceFile) => readonly ValueAtStake[];
  /** The text of the calls that ran. */
  readonly callText: string;
}

export const isSecretIn = ({ secrets }: SourceFile, value: string): boolean =>
  secrets.some((secret) => value.includes(secret.value));

const holds = (file: SourceFile | undefined, value: string): boolean =>
  file?.valuesAtStake.some((held) => held.value === value) ?? false;

/**
 * Nothing is lost with a backup, or a build's copy, whose values are still in another file. The same goes for a file in
 * a folder that was moved or removed, where a file of the same name holds its values.
 */
function wasSpareCopy(path: string, values: readonly string[], { files, project }: StateAfterCall): boolean {
  const isCopy = isBackupName(baseName(path)) || (isInside(path, project) && isGenerated(project, path));
  if (!isCopy && isFolder(parentOf(path))) return false;
  const keepers = files.filter((file) => file.path !== path && (isCopy || baseName(file.path) === baseName(path)));
  return values.every((value) => keepers.some((keeper) => holds(keeper, value)));
}

/** `realPath` is where the file was once links are followed. */
export function lossOf(former: SourceFile, realPath: string, after: StateAfterCall): Loss | undefined {
  const { files, bytes, valuesAtStake, callText } = after;
  if (bytes?.equals(former.bytes)) return undefined;
  const present = files.find(({ path }) => path === former.path);
  // A value that is only commented out, or that stands under another name, is still in the file.
  const lost = valuesAtStake(former).filter(({ value }) => !holds(present, value) && !bytes?.includes(value));
  const values = lost.map(({ value }) => value);
  if (lost.length === 0 || wasSpareCopy(realPath, values, after)) return undefined;

  const isDeliberate = lost.every(({ name, value }) => bytes && callText.includes(name) && !isSecretIn(former, value));
  return { names: unique(lost.map(({ name }) => name)), isDeliberate };
}

/** True where a file holds every value of a former version again. */
export function hasReturned(former: Buffer, file: SourceFile, hints: Hints): boolean {
  const { valuesAtStake } = readBytes(file.path, former, file.role, hints);
  return valuesAtStake.length > 0 && valuesAtStake.every(({ value }) => holds(file, value));
}
