// Compares a project's secret files before and after a call, to find the values that the call removed.
import { unique } from '../core/text';
import { isFolder } from '../platform/files';
import { baseName, parentOf } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import type { SourceFile, ValueAtStake } from '../sources/source-file';

export interface Loss {
  readonly former: SourceFile;
  readonly names: readonly string[];
  /** The call named each of these settings, and none is a secret. A copy is kept, but nobody is notified. */
  readonly isDeliberate: boolean;
}

export interface StateAfterCall {
  /** The project's secret files as they are now. */
  readonly files: readonly SourceFile[];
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
 * Nothing is lost with a backup whose values are still in another file. The same goes for a file in a folder that was
 * moved or removed, such as a build's, where a file of the same name holds its values.
 */
function wasSpareCopy(path: string, values: readonly string[], files: readonly SourceFile[]): boolean {
  const isBackup = isBackupName(baseName(path));
  if (!isBackup && isFolder(parentOf(path))) return false;
  const keepers = files.filter((file) => file.path !== path && (isBackup || baseName(file.path) === baseName(path)));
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
  if (lost.length === 0 || wasSpareCopy(realPath, values, files)) return undefined;

  const isDeliberate = lost.every(({ name, value }) => bytes && callText.includes(name) && !isSecretIn(former, value));
  return { former, names: unique(lost.map(({ name }) => name)), isDeliberate };
}
