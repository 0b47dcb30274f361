// Keeps an env file out of commits.
import { appendFileSync } from 'node:fs';
import ignore from 'ignore';
import { say, UserError } from '../core/message';
import { lineEndOf } from '../core/text';
import { readText, realPath, statOf } from '../platform/files';
import { runGit } from '../platform/lookups';
import type { Machine } from '../platform/machine';
import { ancestorsOf, baseName, childOf, parentOf, withSlashes } from '../platform/paths';

/** `safe`: git ignores the file, or has nothing to do with its folder. */
export type GitStanding = 'safe' | 'not-ignored' | 'tracked';

const SPECIAL_TO_GIT = /[\\*?[ ]/g;

const ignoreFileBeside = (path: string): string => childOf(parentOf(path), '.gitignore');

/** For where git cannot be asked: it is missing or slow, or the repository is yet to be created. */
function standingByIgnoreFile(path: string): GitStanding {
  const rules = readText(ignoreFileBeside(path));
  const isInRepository = ancestorsOf(parentOf(path)).some((folder) => statOf(childOf(folder, '.git/HEAD')));
  if (rules === undefined) return isInRepository ? 'not-ignored' : 'safe';
  return ignore().add(rules).ignores(baseName(path)) ? 'safe' : 'not-ignored';
}

/** What git would do with what is written to this path. The file need not exist yet. */
export async function gitStanding(machine: Machine, path: string): Promise<GitStanding> {
  const target = withSlashes(realPath(path));
  const statusOf = async (...args: string[]): Promise<number | null> =>
    (await runGit(machine, parentOf(target), [...args, '--', `./${baseName(target)}`])).status;
  // A tracked file never counts as ignored.
  const ignoreStatus = await statusOf('check-ignore', '--quiet');
  if (ignoreStatus === 0) return 'safe';
  if (ignoreStatus !== 1) return standingByIgnoreFile(target);
  return (await statusOf('--literal-pathspecs', 'ls-files', '--error-unmatch')) === 0 ? 'tracked' : 'not-ignored';
}

/**
 * Call it before a secret is written to `path`. It throws for a file that git tracks. Where git would pick the file
 * up, it adds a line to the .gitignore beside it, which outranks those further up, and gives that file's path.
 */
export async function keepOutOfGit(machine: Machine, path: string): Promise<string | undefined> {
  const standing = await gitStanding(machine, path);
  if (standing === 'safe') return undefined;
  if (standing === 'tracked')
    throw new UserError(say('Git tracks {0}, so a secret in it would be committed. Use another env file.', path));
  const target = withSlashes(realPath(path));
  const ignoreFile = ignoreFileBeside(target);
  const rules = readText(ignoreFile) ?? '';
  const lineEnd = lineEndOf(rules);
  const pattern = `/${baseName(target).replace(SPECIAL_TO_GIT, '\\$&')}`;
  const endsLine = rules === '' || rules.endsWith('\n');
  appendFileSync(ignoreFile, `${endsLine ? '' : lineEnd}${pattern}${lineEnd}`);
  // Git reads neither a linked .gitignore nor one in UTF-16.
  if ((await gitStanding(machine, path)) !== 'safe')
    throw new UserError(say('Git would commit {0}, although {1} now names it. Mend that first.', path, ignoreFile));
  return ignoreFile;
}
