// Compares a project's secret files before and after a call, to find the values that the call removed.
import { unique } from '../core/text';
import { isFolder } from '../platform/files';
import { baseName, parentOf } from '../platform/paths';
import { isBackupName } from '../sources/file-names';
import type { SourceFile, ValueAtStake } from '../sources/source-file';

export interface Loss {
  readonly former: SourceFile;
  readonly names: readonly string[];
  /** The call named each of these settings, and none is a secret. It gets a copy, but troubles nobody. */
  readonly isDeliberate: boolean;
}

export interface Aftermath {
  /** The project's secret files as they are now. */
  readonly files: readonly SourceFile[];
  /** What is in a file now, whether or not it still counts as a secret file. */
  readonly bytesAt: (path: string) => Buffer | undefined;
  readonly valuesAtStake: (file: SourceFile) => readonly ValueAtStake[];
  /** The text of the calls that ran. */
  readonly callText: string;
}

export const isSecretIn = ({ secrets }: SourceFile, value: string): boolean =>
  secrets.some((secret) => value.includes(secret.value));

const holds = (file: SourceFile | undefined, value: string): boolean =>
  file?.valuesAtStake.some((held) => held.value === value) ?? false;

/** A backup may go while its values live on. So may a folder that was moved, or that held a copy, as a build's does. */
function wasSpareCopy(path: string, values: readonly string[], files: readonly SourceFile[]): boolean {
  const isBackup = isBackupName(baseName(path));
  if (!isBackup && isFolder(parentOf(path))) return false;
  const keepers = files.filter((file) => file.path !== path && (isBackup || baseName(file.path) === baseName(path)));
  return values.every((value) => keepers.some((keeper) => holds(keeper, value)));
}

/** `real` is where the file really was. A link that goes takes no value along. */
export function lossOf(former: SourceFile, real: string, aftermath: Aftermath): Loss | undefined {
  const { files, bytesAt, valuesAtStake, callText } = aftermath;
  const bytes = bytesAt(former.path) ?? bytesAt(real);
  if (bytes?.equals(former.bytes)) return undefined;
  const present = files.find(({ path }) => path === former.path);
  // A value that is only commented out, or that stands under another name, is still in the file.
  const lost = valuesAtStake(former).filter(({ value }) => !holds(present, value) && !bytes?.includes(value));
  const values = lost.map(({ value }) => value);
  if (lost.length === 0 || wasSpareCopy(real, values, files)) return undefined;

  const isDeliberate = lost.every(({ name, value }) => bytes && callText.includes(name) && !isSecretIn(former, value));
  return { former, names: unique(lost.map(({ name }) => name)), isDeliberate };
}
