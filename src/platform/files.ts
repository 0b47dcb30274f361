// File access that never hangs and never throws for a file that is merely absent or odd.
import {
  accessSync,
  closeSync,
  constants,
  type Dirent,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseOrUndefined } from '../core/json';
import { isWindows } from './system';

/** Only this much of a file is read. */
const SIZE_CAP = 4 * 1024 * 1024;

/** The action's result, or undefined where it throws. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

export const entriesOf = (folder: string): Dirent[] =>
  attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return attempt(() => realpathSync.native(path)) ?? (parent === path ? path : join(realPath(parent), basename(path)));
}

const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** UTF-16 where a byte-order mark says so: Windows PowerShell writes that with `>`. */
export const encodingOf = (bytes: Buffer): string => UTF16_MARKS[bytes.toString('hex', 0, 2)] ?? 'utf-8';

/** The text of a regular file. A named pipe is never opened: 1Password mounts `.env` as one, and reading it hangs. */
export function readText(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  return attempt(() => {
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, SIZE_CAP));
    const descriptor = openSync(path, 'r');
    try {
      const read = bytes.subarray(0, readSync(descriptor, bytes));
      return new TextDecoder(encodingOf(read)).decode(read);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Undefined for a file of more than `largest` bytes. */
export const readSmallText = (path: string, largest: number): string | undefined =>
  (statOf(path)?.size ?? 0) <= largest ? readText(path) : undefined;

export const readJson = (path: string): unknown => parseOrUndefined(readText(path));

const FILE_IN_USE = ['EPERM', 'EACCES', 'EBUSY'];

const sleepSync = (milliseconds: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Windows refuses for as long as another program, such as a virus scanner, has the target open. */
function renameOver(from: string, to: string, triesLeft = 20): void {
  try {
    renameSync(from, to);
  } catch (error) {
    const isBusy = isWindows(process) && FILE_IN_USE.includes((error as NodeJS.ErrnoException).code ?? '');
    if (!isBusy || triesLeft === 0) throw error;
    sleepSync(25);
    renameOver(from, to, triesLeft - 1);
  }
}

/** Writes one of Serein's own small state files, so that a parallel reader sees all of it or none. */
export function writeState(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, text, { mode: 0o600 });
    renameOver(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

export const isWritable = (path: string): boolean => attempt(() => accessSync(path, constants.W_OK) ?? true) ?? false;
