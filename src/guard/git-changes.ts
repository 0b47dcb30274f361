// Tells a change that git itself has made to a committed file, as by a checkout or a merge. Git can undo that one.
import { createHash } from 'node:crypto';
import { isFolder } from '../platform/files';
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { ancestorsOf, parentOf, relativeTo } from '../platform/paths';

/** For each question. Where git is slower, the file is kept. */
const GIT_MILLISECONDS = 1000;

/** The id that git gives a file's content. Asking git for it could run the repository's own filters. */
const blobIdOf = (bytes: Buffer): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

/** True where a commit holds the former bytes, and the file is now as the current commit has it. */
export async function isChangedByGit(
  machine: Machine,
  path: string,
  former: Buffer,
  present: Buffer | undefined,
): Promise<boolean> {
  const folder = ancestorsOf(parentOf(path)).find(isFolder) ?? path;
  const file = `./${relativeTo(folder, path)}`;
  const git = (...args: string[]) => runGit(machine, folder, args, { timeout: GIT_MILLISECONDS });
  const formerId = blobIdOf(former);
  // Most secret files were never committed, and this tells so at once.
  if ((await git('cat-file', '-e', formerId)).status !== 0) return false;

  const inHead = await git('rev-parse', '--verify', '--quiet', `HEAD:${file}`);
  // A pull that stops tracking an env file takes the user's own copy with it.
  const isAsCommitted = present
    ? inHead.stdout.trim() === blobIdOf(present)
    : inHead.status === 1 && (await git('check-ignore', '--quiet', file)).status === 1;
  if (!isAsCommitted) return false;
  // A stash does not count: it is soon dropped.
  const commit = await git(
    'log',
    '--branches',
    '--tags',
    '--remotes',
    '-1',
    '--format=%H',
    `--find-object=${formerId}`,
    '--',
    `:(literal)${file}`,
  );
  return commit.stdout !== '';
}
