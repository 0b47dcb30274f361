import { isTemplateName } from '../../file-names';
import { baseName, childOf } from '../../paths';
import { filledFilesAt, holdsSecretsOf, judgeRemoval } from '../../removal';
import { unique } from '../../text';
import { isKnown, joined, mayShow, NOTHING, OPAQUE, UNKNOWN, type Value } from '../../value';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { move } from './file-commands';
import { checkScript } from './interpreters';
import { type Invocation, named, Options, type Program, texts } from './invocation';

const SUMMARIES = '-s --stat --shortstat --numstat --name-only --name-status --no-patch --quiet --summary';

/** Asks git itself, in a dry run, since only it knows what is ignored. */
function cleaned(shell: Shell, flags: string[], paths: string[]): Value {
  // New ignore rules may no longer cover the secret files.
  const ignoresAnew = [...shell.judge.written.keys()].some((path) => baseName(path) === '.gitignore');
  const dryRun = ['clean', '--dry-run', ...flags, ...(ignoresAnew && !flags.includes('-X') ? ['-x'] : [])];
  const listing = shell.judge.world.git(shell.folder, [...dryRun, '--', ...paths]);
  judgeRemoval(
    shell.judge,
    Array.from(listing.matchAll(/^Would remove "?(.*?)"?$/gm), ([, path = '']) => shell.path(path)),
  );
  return OPAQUE;
}

const namedFiles = (shell: Shell, operands: readonly Value[]): Value[] =>
  texts(operands)
    .filter((operand) => !/^:(\(exclude|[!^])/.test(operand))
    .map((operand) => shell.judge.read(shell.path(operand.replace(/^[^:]*:/, '').replace(/\*$/, ''))))
    .filter(({ secret }) => secret);

/** The secret files among the paths that a git command lists, which are relative to `base`. */
const secretPaths = ({ judge: { world }, folder }: Shell, base: string, args: readonly string[]): string[] =>
  unique(world.git(folder, args).split('\n'))
    .map((path) => childOf(base, path))
    .filter(world.hasProtectedName);

/** History can hold secret files that the command does not name. */
function history({ shell, name, args }: Invocation): Value {
  const options = new Options(args, '-n -S -G -L --grep --author --since --until --format');
  const showsPatch = options.has('-p -u -U -L --patch') || (name !== 'log' && !options.has(SUMMARIES));
  if (!showsPatch) return OPAQUE;
  const count =
    texts(args)
      .map((word) => /^-n?(\d+)$/.exec(word)?.[1])
      .find(Boolean) ?? options.value('-n');
  const flags = [...options.among('--all --cached --staged'), ...(count ? [`--max-count=${count}`] : [])];
  const operands = texts(options.operands).filter((word) => word[0] !== '-');
  const root = shell.judge.world.projectRoot;
  const shown = mayShow(() => secretPaths(shell, root(), [name, '--name-only', '--format=', ...flags, ...operands]));
  return joined([shown, ...namedFiles(shell, options.operands)]);
}

/** Refuses where a tracked file under `paths` holds a secret that git does not have. */
function keepUncommitted({ judge, folder }: Shell, paths: readonly string[]): void {
  const { world } = judge;
  if (judge.dormant) return;
  const changed = world.git(folder, ['diff', '--name-only', '-z', '--no-renames', 'HEAD', '--', ...paths]).split('\0');
  const pathOf = (name: string): string => childOf(world.projectRoot(), name);
  const files = changed
    .filter((name) => judge.isFilled(pathOf(name)))
    .filter((name) => !holdsSecretsOf(world, pathOf(name), [world.git(folder, ['show', `HEAD:${name}`])]))
    .map(pathOf);
  if (files.length > 0) judge.refuse('overwrite', { files });
}

/** Git overwrites an ignored file without a word when the commit that it moves to has one of that name. */
function keepIgnored(shell: Shell, [commit]: readonly Value[]): void {
  if (!commit || commit.text.startsWith('-') || !isKnown(commit) || shell.judge.dormant) return;
  const added = ['diff', '--name-only', '--no-renames', '--diff-filter=A', 'HEAD', commit.text, '--'];
  const files = secretPaths(shell, shell.judge.world.projectRoot(), added).filter((path) => shell.judge.isFilled(path));
  if (files.length > 0) shell.judge.refuse('overwrite', { files });
}

const discard: Program = ({ shell, name, args }) => {
  const options = new Options(args, '-b -B -s --source');
  const sparesFiles =
    options.has('--cached -n --dry-run') || (options.has('--staged -S') && !options.has('--worktree -W'));
  if (sparesFiles) return OPAQUE;
  const paths = texts(options.operands).map((path) => shell.path(path));
  judgeRemoval(
    shell.judge,
    paths.filter((path) => shell.judge.isFilled(path)),
  );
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

const recordsMessage: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-F -m --file --message');
  const { secret } = joined([input, ...args, ...options.values('-F --file').map((file) => fileContent(shell, file))]);
  if (secret) shell.judge.refuse('copy-out', secret);
  return OPAQUE;
};

const SUBCOMMANDS: Record<string, Program> = {
  show: history,
  diff: history,
  log: history,
  blame: ({ shell, args }) => joined([OPAQUE, ...namedFiles(shell, args)]),
  'cat-file': ({ shell, args }) =>
    new Options(args).has('-e -s -t') ? OPAQUE : joined([OPAQUE, ...namedFiles(shell, args)]),
  'rev-parse': ({ shell, args }) =>
    texts(args).includes('--show-toplevel') ? { text: shell.judge.world.projectRoot() } : OPAQUE,
  grep: ({ shell, args }) => {
    const options = new Options(args);
    if (options.has('--no-index --no-exclude-standard'))
      return shell.call([{ text: 'grep' }, { text: '-r' }, ...args], NOTHING);
    if (options.has('-l -c -q --name-only')) return OPAQUE;
    return mayShow(() => secretPaths(shell, shell.folder, ['ls-files']).filter((path) => shell.judge.isFilled(path)));
  },
  'ls-files': ({ shell, args }) => {
    const options = new Options(args);
    const list = [
      'ls-files',
      ...options.among('-c -o -i --cached --others --ignored --exclude-standard'),
      '--',
      ...texts(options.operands),
    ];
    const { world } = shell.judge;
    // A pass over the tracked files is ordinary work, and is left to masking.
    const followed = (name: string): boolean =>
      options.has('-o --others') ? world.hasProtectedName(childOf(shell.folder, name)) : isTemplateName(baseName(name));
    return { text: [UNKNOWN, ...world.git(shell.folder, list).split('\n').filter(followed)].join('\n') };
  },
  worktree: ({ shell, args }) => {
    const [verb, ...folders] = texts(new Options(args).operands);
    // Git takes the ignored files along. Most are copies of the main tree's.
    if (verb === 'remove')
      judgeRemoval(
        shell.judge,
        folders.map((folder) => shell.path(folder)),
        true,
      );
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
  add: ({ shell, args }) => {
    const options = new Options(args);
    const forced = options.has('-f --force') && !options.has('-n --dry-run');
    const files = forced ? texts(options.operands).flatMap((path) => filledFilesAt(shell.judge, shell.path(path))) : [];
    if (files.length > 0) shell.judge.refuse('copy-out', { files });
    return OPAQUE;
  },
  apply: ({ shell, args, input }) => {
    checkScript(shell, joined([input, ...new Options(args).operands.map((file) => fileContent(shell, file))]));
    return OPAQUE;
  },
  rm: discard,
  checkout: discard,
  restore: discard,
  ...named('reset switch merge', moveHead),
  commit: recordsMessage,
  tag: recordsMessage,
  mv: move,
};

export const git: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-C -c --git-dir --work-tree', true);
  const [{ text: name } = NOTHING, ...rest] = options.operands;
  const inner = shell.fork();
  inner.folder = shell.path(options.value('-C') ?? '.');
  const output = Object.hasOwn(SUBCOMMANDS, name)
    ? SUBCOMMANDS[name]?.({ shell: inner, name, args: rest, input })
    : undefined;
  return output ?? OPAQUE;
};
