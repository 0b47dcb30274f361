// The git commands that throw files or changes away.

import { unique } from '../../../core/text';
import { baseName, childOf } from '../../../platform/paths';
import { holdsSecretsOf, judgeFileRemoval, judgeRemoval } from '../../removal';
import { isKnown, OPAQUE, UNKNOWN, type Value } from '../../value';
import { judgeOverwriting } from '../../writing';
import type { Shell } from '../shell';
import { named, Options, type Program, texts } from './invocation';

/** The secret files among the paths that a git command lists, which are relative to `base`. */
export const secretPaths = ({ judge: { world }, folder }: Shell, base: string, args: readonly string[]): string[] =>
  unique((world.git(folder, args) ?? '').split('\n'))
    .map((path) => childOf(base, path))
    .filter(world.hasProtectedName);

/** Asks git itself, in a dry run, since only it knows what is ignored. */
function cleaned(shell: Shell, flags: string[], paths: string[]): Value {
  // New ignore rules may no longer cover the secret files.
  const ignoresAnew = [...shell.judge.written.keys()].some((path) => baseName(path) === '.gitignore');
  const dryRun = ['clean', '--dry-run', ...flags, ...(ignoresAnew && !flags.includes('-X') ? ['-x'] : [])];
  const listing = shell.judge.world.git(shell.folder, [...dryRun, '--', ...paths]) ?? '';
  judgeRemoval(
    shell.judge,
    Array.from(listing.matchAll(/^Would remove "?(.*?)"?$/gm), ([, path = '']) => shell.path(path)),
  );
  return OPAQUE;
}

/** Refuses where a tracked file under `paths` holds a secret that git does not have. */
function keepUncommitted({ judge, folder }: Shell, paths: readonly string[]): void {
  const { world } = judge;
  if (judge.dormant) return;
  const changed = (
    world.git(folder, ['diff', '--name-only', '-z', '--no-renames', 'HEAD', '--', ...paths]) ?? ''
  ).split('\0');
  const pathOf = (name: string): string => childOf(world.projectRoot(), name);
  const files = changed
    .filter((name) => judge.isFilled(pathOf(name)))
    .filter((name) => !holdsSecretsOf(world, pathOf(name), [world.git(folder, ['show', `HEAD:${name}`]) ?? '']))
    .map(pathOf);
  if (files.length > 0) judge.refuse('overwrite', { files });
}

/** Git overwrites an ignored file without a word when the commit that it moves to has one of that name. */
function keepIgnored(shell: Shell, [commit]: readonly Value[]): void {
  if (!commit || commit.text.startsWith('-') || !isKnown(commit) || shell.judge.dormant) return;
  const added = ['diff', '--name-only', '--no-renames', '--diff-filter=A', 'HEAD', commit.text, '--'];
  judgeOverwriting(shell.judge, secretPaths(shell, shell.judge.world.projectRoot(), added));
}

const discard: Program = ({ shell, name, args }) => {
  const options = new Options(args, '-b -B -s --source');
  const sparesFiles =
    options.has('--cached -n --dry-run') || (options.has('--staged -S') && !options.has('--worktree -W'));
  if (sparesFiles) return OPAQUE;
  const paths = texts(options.operands).map((path) => shell.path(path));
  judgeFileRemoval(shell.judge, paths);
  if (name === 'checkout' && paths.length === 1) keepIgnored(shell, options.operands);
  const folders = paths.filter((path) => shell.judge.world.kindOf(path) === 'folder');
  if (folders.length > 0 || (name !== 'rm' && options.has('-f --force'))) keepUncommitted(shell, folders);
  return OPAQUE;
};

const moveHead: Program = ({ shell, name, args }) => {
  const options = new Options(args, '-c -C -m');
  const isForced = options.has('--hard -f --force --discard-changes');
  if (isForced) keepUncommitted(shell, []);
  if (isForced || name !== 'reset') keepIgnored(shell, options.operands);
  return OPAQUE;
};

export const discarding: Record<string, Program> = {
  worktree: ({ shell, args }) => {
    const [verb, folder = UNKNOWN] = texts(new Options(args).operands);
    // Git takes the ignored files along. Most are copies of the main tree's.
    if (verb === 'remove') judgeRemoval(shell.judge, [shell.path(folder)], true);
    return OPAQUE;
  },
  clean: ({ shell, args }) => {
    const options = new Options(args, '-e --exclude');
    if (options.has('-n --dry-run')) return OPAQUE;
    const excludes = texts(options.values('-e --exclude')).map((pattern) => `--exclude=${pattern}`);
    return cleaned(shell, [...options.among('-d -x -X'), ...excludes], texts(options.operands));
  },
  stash: ({ shell, args }) => {
    const options = new Options(args, '-m --message');
    const [verb, ...paths] = texts(options.operands);
    if (!options.has('-a -u --all --include-untracked') || /^(show|list)$/.test(verb ?? '')) return OPAQUE;
    return cleaned(shell, options.has('-a --all') ? ['-d', '-x'] : ['-d'], verb === 'push' ? paths : []);
  },
  rm: discard,
  checkout: discard,
  restore: discard,
  ...named('reset switch merge', moveHead),
};
