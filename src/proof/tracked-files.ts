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

export interface IndexEntry {
  readonly path: string;
  /** The id of its content in git's store. */
  readonly object: string;
}

type SizedEntry = IndexEntry & { readonly size: number };

export const LARGEST_TRACKED_MB = 50;
const LARGEST_BYTES = LARGEST_TRACKED_MB * 1024 * 1024;
const GIT_TIMEOUT_MILLISECONDS = 120_000;
/** A row of `ls-files --stage`, such as `100644 3b18e5 0<tab>src/a.js`. Links and submodules have other modes. */
const REGULAR_FILE_ROW = /^100\d{3} (?<object>\w+) \d\t(?<name>.+)$/s;

/** Throws where git fails: a check that could not ask git must not pass. */
async function gitOutput(machine: Machine, root: string, args: string[], input?: string): Promise<Buffer> {
  const { status, stdoutBytes, stderr } = await runGit(machine, root, args, {
    timeout: GIT_TIMEOUT_MILLISECONDS,
    input,
  });
  if (status === 0) return stdoutBytes;
  if (status === null) throw new UserError(say('git is not installed, or did not answer in time.'));
  throw new UserError(say('git could not list the files here: {0}', stderr.trim().split('\n')[0] ?? ''));
}

const rowsOf = (bytes: Buffer): string[] => bytes.toString().split('\0');

export async function listIndex(machine: Machine, root: string): Promise<IndexEntry[]> {
  const rows = rowsOf(await gitOutput(machine, root, ['ls-files', '-z', '--stage']));
  return rows.flatMap((row) => {
    const { object, name = '' } = REGULAR_FILE_ROW.exec(row)?.groups ?? {};
    return object ? { path: childOf(root, name), object } : [];
  });
}

/** The paths that the next commit adds or changes. Undefined where git cannot tell, as before the first commit. */
export async function listStagedChanges(machine: Machine, root: string): Promise<Set<string> | undefined> {
  const args = ['diff-index', '--cached', '--name-only', '--relative', '-z', 'HEAD', '--'];
  const output = await gitOutput(machine, root, args).catch(() => undefined);
  return output && new Set(rowsOf(output).map((name) => childOf(root, name)));
}

/** Groups that each fit in memory. */
function splitIntoBatches(entries: readonly SizedEntry[]): SizedEntry[][] {
  const batches: SizedEntry[][] = [];
  let room = 0;
  for (const entry of entries) {
    if (entry.size >= room) {
      batches.push([]);
      room = LARGEST_BYTES;
    }
    batches.at(-1)?.push(entry);
    room -= entry.size;
  }
  return batches;
}

/** The files as they would be committed. */
export async function* readFromIndex(
  machine: Machine,
  root: string,
  entries: readonly IndexEntry[],
): AsyncGenerator<TrackedFile> {
  if (entries.length === 0) return;
  const catFile = (option: string, some: readonly IndexEntry[]): Promise<Buffer> =>
    gitOutput(machine, root, ['cat-file', option], some.map(({ object }) => `${object}\n`).join(''));

  // For an object that is missing, git prints words, which give NaN.
  const sizes = (await catFile('--batch-check=%(objectsize)', entries)).toString().split('\n').map(Number);
  const readable: SizedEntry[] = [];
  for (const [at, entry] of entries.entries()) {
    const size = sizes[at] ?? Number.NaN;
    if (size <= LARGEST_BYTES) readable.push({ ...entry, size });
    else yield { path: entry.path, bytes: undefined };
  }

  for (const batch of splitIntoBatches(readable)) {
    const output = await catFile('--batch', batch);
    // Each object comes as a line about it, its bytes, and a line break.
    let end = -1;
    for (const { path, size } of batch) {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield { path, bytes: output.subarray(start, end) };
    }
  }
}

/** The files as they are on disk. One that is not there comes from the index. */
export async function* readFromDisk(
  machine: Machine,
  root: string,
  entries: readonly IndexEntry[],
): AsyncGenerator<TrackedFile> {
  const absent: IndexEntry[] = [];
  for (const entry of entries) {
    const { path } = entry;
    const stats = attempt(() => lstatSync(path));
    if (!stats?.isFile()) absent.push(entry);
    else yield { path, bytes: stats.size <= LARGEST_BYTES ? attempt(() => readFileSync(path)) : undefined };
  }
  yield* readFromIndex(machine, root, absent);
}
