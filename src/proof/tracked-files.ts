// The files that git tracks, as they are on disk or in the index.
import { lstatSync, readFileSync } from 'node:fs';
import { say, UserError } from '../core/message';
import { attempt } from '../platform/files';
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { childOf } from '../platform/paths';

export interface TrackedFile {
  readonly path: string;
  /** Undefined for a file that is too large, or cannot be read. */
  readonly bytes: Buffer | undefined;
}

interface IndexEntry {
  readonly path: string;
  readonly object: string;
}

export const LARGEST_TRACKED_MB = 50;
const LARGEST = LARGEST_TRACKED_MB * 1024 * 1024;
const MILLISECONDS = 120_000;
/** Links and submodules have other modes. */
const REGULAR_FILE = /^100\d{3} (\w+) \d\t(.+)$/s;

/** A check that could not ask git must not pass. */
async function gitBytes(machine: Machine, root: string, args: string[], input?: string): Promise<Buffer> {
  const { status, stdoutBytes, stderr } = await runGit(machine, root, args, { timeout: MILLISECONDS, input });
  if (status === 0) return stdoutBytes;
  if (status === null) throw new UserError(say('git is not installed, or did not answer in time.'));
  throw new UserError(say('git could not list the files here: {0}', stderr.trim().split('\n')[0] ?? ''));
}

const rowsOf = (bytes: Buffer): string[] => bytes.toString().split('\0');

/** Reads the entries from git's store, as many at a time as fit in memory. */
async function* fromIndex(machine: Machine, root: string, entries: readonly IndexEntry[]): AsyncGenerator<TrackedFile> {
  const ask = (option: string, some: readonly IndexEntry[]): Promise<Buffer> =>
    gitBytes(machine, root, ['cat-file', option], some.map(({ object }) => `${object}\n`).join(''));
  const sizes = (await ask('--batch-check=%(objectsize)', entries)).toString().split('\n').map(Number);
  const batches: (IndexEntry & { size: number })[][] = [];
  let room = 0;
  for (const [at, entry] of entries.entries()) {
    const size = sizes[at] ?? Number.NaN;
    if (!(size <= LARGEST)) {
      yield { path: entry.path, bytes: undefined };
      continue;
    }
    if (size >= room) {
      batches.push([]);
      room = LARGEST;
    }
    batches.at(-1)?.push({ ...entry, size });
    room -= size;
  }
  for (const batch of batches) {
    const output = await ask('--batch', batch);
    // Each object comes as a line about it, its bytes, and a line break.
    let end = -1;
    for (const { path, size } of batch) {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield { path, bytes: output.subarray(start, end) };
    }
  }
}

/** With `isStaged`, the files as they would be committed. A file that is not on disk comes from the index either way. */
export async function* trackedFiles(
  machine: Machine,
  root: string,
  isStaged: boolean,
  isWanted: (path: string) => boolean,
): AsyncGenerator<TrackedFile> {
  const inIndex: IndexEntry[] = [];
  for (const row of rowsOf(await gitBytes(machine, root, ['ls-files', '-z', '--stage']))) {
    const [, object, name = ''] = REGULAR_FILE.exec(row) ?? [];
    const path = childOf(root, name);
    if (!object || !isWanted(path)) continue;
    const stats = isStaged ? undefined : attempt(() => lstatSync(path));
    if (stats?.isFile()) yield { path, bytes: stats.size <= LARGEST ? attempt(() => readFileSync(path)) : undefined };
    else inIndex.push({ path, object });
  }
  if (inIndex.length > 0) yield* fromIndex(machine, root, inIndex);
}
