// Tells a change that a checkout or a merge has made to a committed file. Git can undo that one.
import { isFolder } from '../platform/files';
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { ancestorsOf, parentOf, relativeTo } from '../platform/paths';
import type { Outcome } from '../platform/programs';

/** For each question. Where git is slower, the file is kept. */
const GIT_MILLISECONDS = 1000;
/** These leave the former commit where it was. A reset, an amend or a commit that removes a secret may be the last of it. */
const KEEPS_FORMER_COMMIT = /^HEAD@\{(\d+)\} (?:checkout|merge|pull)\b/;

/** The id that git gives a file's content. Asking git for it could run the repository's own filters. */
function blobIdOf(bytes: Buffer): string {
  // Loaded here: most guards never meet a loss, and it would slow the start of each.
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** Git may check a file out with other line ends than it stores. */
function isBlobOf(bytes: Buffer, { stdout }: Outcome): boolean {
  const asStored = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return [bytes, asStored].map(blobIdOf).includes(stdout.trim());
}

/** True where git's last move, made `since` then, went from a commit with the former file to one with the present. */
export async function isChangedByGit(
  machine: Machine,
  path: string,
  former: Buffer,
  present: Buffer | undefined,
  since: Date,
): Promise<boolean> {
  const folder = ancestorsOf(parentOf(path)).find(isFolder) ?? path;
  const file = `./${relativeTo(folder, path)}`;
  const git = (...args: string[]): Promise<Outcome> => runGit(machine, folder, args, { timeout: GIT_MILLISECONDS });
  const blobIn = (commit: string): Promise<Outcome> => git('rev-parse', '--verify', '--quiet', `${commit}:${file}`);
  if (!isBlobOf(former, await blobIn('HEAD@{1}'))) return false;
  const lastMove = await git('reflog', '-1', '--date=unix', '--format=%gd %gs');
  const [, movedAtSecond] = KEEPS_FORMER_COMMIT.exec(lastMove.stdout) ?? [];
  if (!movedAtSecond || Number(movedAtSecond) < Math.floor(since.getTime() / 1000)) return false;
  const inHead = await blobIn('HEAD');
  if (present) return isBlobOf(present, inHead);
  // A pull that stops tracking an env file takes the user's own copy with it.
  return inHead.status === 1 && (await git('check-ignore', '--quiet', file)).status === 1;
}
