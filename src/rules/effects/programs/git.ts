// Git can show secret files from its history, take them into it, and clean them away.
import { unique } from '../../../core/text';
import { baseName, childOf, isInside } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { excluding, filesInScope, isIgnored } from '../search';
import { holdsSecrets, protectedFilesAt } from '../secrets';
import type { Shell } from '../shell';
import { isKnown, join, mayShow, NOTHING, OPAQUE, texts, type Value } from '../value';
import type { Invocation, Program } from './program';

const SUMMARIES = '-s --stat --shortstat --numstat --name-only --name-status --no-patch --quiet --summary';
const EXCLUDING_PATHSPEC = /^:(\(exclude\)|[!^])/;
const WHOLE_TREE = ':/';

/** Undefined where git failed or was too slow, and where a word is not known. */
const askGit = ({ world, folder }: Shell, args: readonly string[]): string[] | undefined =>
  args.join('').includes(UNKNOWN) ? undefined : world.git(folder, args)?.split('\n');

/** The secret files that git would list, which are relative to `base`. Without its answer, it may be any of them. */
function secretFilesListed(shell: Shell, base: string, args: readonly string[]): string[] {
  const paths = askGit(shell, args)?.map((name) => childOf(base, name));
  return paths ? unique(paths).filter(shell.world.hasProtectedName) : shell.world.secretFilesUnder(base);
}

/** The secret files that pathspecs take in, worked out without git. */
function matchPathspecs(shell: Shell, pathspecs: readonly string[], files: readonly string[]): string[] {
  const excluded = pathspecs
    .filter((one) => EXCLUDING_PATHSPEC.test(one))
    .map((one) => one.replace(EXCLUDING_PATHSPEC, ''));
  const included = pathspecs.filter((one) => !EXCLUDING_PATHSPEC.test(one));
  const matches = (included.length > 0 ? included : ['.']).flatMap((one) => {
    if (one.includes('*')) return filesInScope(shell.trace, shell.folder, { globs: [one] }, files);
    return files.filter((file) => isInside(file, one === WHOLE_TREE ? rootOf(shell) : shell.path(one)));
  });
  return filesInScope(shell.trace, shell.folder, { globs: excluding(excluded) }, unique(matches));
}

/** Git's own answer is out of date once an earlier command of the call has changed what is ignored. */
const changesIgnoreRules = ({ trace }: Shell): boolean =>
  trace.effects.some(
    (effect) => effect.kind === 'write' && !effect.isSkipped && baseName(effect.path) === '.gitignore',
  );

function rootOf({ world, folder }: Shell): string {
  return isInside(folder, world.projectRoot()) ? world.projectRoot() : folder;
}

function namedFiles(shell: Shell, operands: readonly Value[]): Value {
  const names = texts(operands).filter((operand) => !EXCLUDING_PATHSPEC.test(operand));
  // A name may come after a revision, as in `HEAD:.env`.
  const contents = names.map((name) => shell.open({ text: name.replace(/^[^:]*:/, '').replace(/\*$/, '') }));
  return join([OPAQUE, ...contents.filter(({ secret }) => secret)]);
}

/** History can hold secret files that the command does not name. */
function followHistory({ shell, name, args, options }: Invocation): Value {
  const showsPatch = options.has('-p -u -U -L --patch') || (name !== 'git:log' && !options.has(SUMMARIES));
  if (!showsPatch) return OPAQUE;
  const count = / -n? ?(\d+)\b/.exec(` ${texts(args).join(' ')}`)?.[1];
  const flags = [...options.among('--all --cached --staged'), ...(count ? [`--max-count=${count}`] : [])];
  const operands = texts(options.operands).filter((word) => word[0] !== '-');
  const listing = [name.replace('git:', ''), '--name-only', '--format=', ...flags, ...operands];
  return join([mayShow(() => secretFilesListed(shell, rootOf(shell), listing)), namedFiles(shell, options.operands)]);
}

interface Staging {
  readonly takesUntracked: boolean;
  readonly takesIgnored?: boolean;
}

function traceStaging(shell: Shell, operands: readonly Value[], { takesUntracked, takesIgnored }: Staging): void {
  const { trace, world } = shell;
  const areKnown = operands.length > 0 && operands.every(isKnown);
  const pathspecs = areKnown ? texts(operands) : [WHOLE_TREE];
  const isForced = takesIgnored && (areKnown || operands.length === 0);
  const wouldBeAdded = (path: string): boolean => takesUntracked && (isForced || !isIgnored(trace, path));
  const flags = [...(takesUntracked ? ['--others'] : []), ...(isForced ? [] : ['--exclude-standard'])];
  // With -t, an untracked file is listed as `? NAME`, and a changed one as `C NAME`.
  const lines = askGit(shell, ['ls-files', '-t', '--modified', ...flags, '--', ...pathspecs]);
  const listed = (lines ?? []).flatMap((line) => {
    const path = shell.path(line.slice(2).replace(/^"|"$/g, ''));
    if (!line || !world.hasProtectedName(path)) return [];
    const isTracked = line[0] !== '?' && !trace.untracked.some((one) => isInside(path, one));
    return isTracked || wouldBeAdded(path) ? path : [];
  });
  const onDisk = lines && !changesIgnoreRules(shell) ? [] : world.secretFilesUnder(rootOf(shell));
  const written = [...trace.written].flatMap(([path, { secret }]) => (secret && world.isProtected(path) ? path : []));
  const unlisted = matchPathspecs(shell, pathspecs, [...onDisk, ...written]).filter(
    (path) => wouldBeAdded(path) || (!lines && !isIgnored(trace, path)),
  );
  const paths = unique([...listed, ...unlisted]).flatMap((path) => protectedFilesAt(world, path));
  trace.add({ kind: 'stage', paths: paths.filter((path) => written.includes(path) || holdsSecrets(world, path)) });
}

function followAdd({ shell, name, options }: Invocation): Value {
  const isPlumbing = name === 'git:update-index';
  const takesUntracked = isPlumbing ? options.has('--add') : !options.has('-u --update -p --patch --renormalize');
  traceStaging(shell, options.operands, { takesUntracked, takesIgnored: isPlumbing || options.has('-f --force') });
  return OPAQUE;
}

function followCommit({ shell, name, args, options, input }: Invocation): Value {
  const messages = options.values('-F --file').map((file) => shell.open(file));
  shell.trace.add({ kind: 'record', value: join([input, ...args, ...messages]) });
  const stages = name === 'git:commit' && (options.has('-a --all') || options.operands.length > 0);
  if (stages) traceStaging(shell, options.operands, { takesUntracked: false });
  return OPAQUE;
}

/** Asks git for a dry run. Without a good answer, it reads the ignore rules itself, and takes no file for tracked. */
function traceCleaning(shell: Shell, flags: string[], excluded: string[], pathspecs: string[]): Value {
  const { trace, world } = shell;
  const dryRun = ['clean', '--dry-run', ...flags, ...excluded.map((glob) => `--exclude=${glob}`), '--', ...pathspecs];
  const lines = changesIgnoreRules(shell) ? undefined : askGit(shell, dryRun);
  const listed = lines?.flatMap((line) => /^Would remove "?(.*?)"?$/.exec(line)?.[1] ?? []);
  const guess = (): string[] => {
    const files = matchPathspecs(shell, pathspecs, world.secretFilesUnder(rootOf(shell)));
    if (flags.includes('-X')) return files.filter((path) => isIgnored(trace, path));
    return filesInScope(
      trace,
      shell.folder,
      { globs: excluding(excluded), skipsIgnored: !flags.includes('-x') },
      files,
    );
  };
  trace.add({ kind: 'remove', paths: listed?.map((name) => shell.path(name)) ?? guess() });
  return OPAQUE;
}

function followStash({ shell, options }: Invocation): Value {
  const [verb = 'push', ...pathspecs] = texts(options.operands);
  if (!options.has('-a -u --all --include-untracked') || verb === 'show' || verb === 'list') return OPAQUE;
  const cleaned = verb === 'push' && pathspecs.length > 0 ? pathspecs : [WHOLE_TREE];
  return traceCleaning(shell, options.has('-a --all') ? ['-d', '-x'] : ['-d'], [], cleaned);
}

function followGrep({ shell, args, options }: Invocation): Value {
  if (options.has('--no-index --no-exclude-standard')) return shell.run([{ text: 'grep' }, { text: '-r' }, ...args]);
  return mayShow(() =>
    secretFilesListed(shell, shell.folder, ['ls-files']).filter((path) => holdsSecrets(shell.world, path)),
  );
}

/** A pass over the tracked files is ordinary work, and is left to masking. */
function followLsFiles({ shell, options }: Invocation): Value {
  if (!options.has('-o --others')) return OPAQUE;
  const flags = options.among('-c -o -i --cached --others --ignored --exclude-standard');
  const files = secretFilesListed(shell, shell.folder, ['ls-files', ...flags, '--', ...texts(options.operands)]);
  return { text: [UNKNOWN, ...files].join('\n') };
}

export const GIT: Program[] = [
  {
    names: 'git',
    valued: '-C -c --git-dir --work-tree',
    stopsAtOperand: true,
    follow({ shell, options, input }) {
      const [subcommand = NOTHING, ...args] = options.operands;
      return shell.fork(options.value('-C')).run([{ text: `git:${subcommand.text}` }, ...args], input);
    },
    examples: { 'git -C apps/web clean -xf': 'delete' },
  },
  {
    names: 'git:show git:diff git:log',
    valued: '-n -S -G -L --grep --author --since --until --format',
    follow: followHistory,
    examples: { 'git show HEAD~2:.env.staging': 'print-file', "git diff -- . ':!.env'": 'allow' },
  },
  {
    names: 'git:blame git:cat-file',
    unless: '-e -s -t',
    follow: ({ shell, options }) => namedFiles(shell, options.operands),
    examples: { 'git blame HEAD~2 -- .env.staging': 'print-file' },
  },
  {
    names: 'git:grep',
    unless: '-l -c -q --name-only',
    follow: followGrep,
    examples: { 'git grep --no-index KEY .env': 'print-file' },
  },
  { names: 'git:ls-files', follow: followLsFiles, examples: { 'git ls-files -o | xargs cat': 'print-file' } },
  {
    names: 'git:rev-parse',
    follow: ({ shell, options }) => (options.has('--show-toplevel') ? { text: rootOf(shell) } : OPAQUE),
    examples: { 'rm "$(git rev-parse --show-toplevel)/.env"': 'delete' },
  },
  {
    names: 'git:add git:stage git:update-index',
    unless: '-n --dry-run --assume-unchanged --skip-worktree --force-remove',
    follow: followAdd,
    examples: { 'git add -f .env': 'stage-secret', ': > .gitignore; git add .': 'stage-secret', 'git add -A': 'allow' },
  },
  {
    names: 'git:commit git:tag',
    valued: '-F -m -C -c --file --message --author --date --fixup --squash --trailer',
    follow: followCommit,
    examples: { 'git commit -m "$(cat .env)"': 'copy-out', 'git commit -am "Read .env"': 'allow' },
  },
  {
    names: 'git:clean',
    valued: '-e --exclude',
    unless: '-n --dry-run',
    follow: ({ shell, options }) =>
      traceCleaning(shell, options.among('-d -x -X'), texts(options.values('-e --exclude')), texts(options.operands)),
    examples: { 'git clean -fdx': 'delete', 'git clean -fdx src': 'allow' },
  },
  {
    names: 'git:stash',
    valued: '-m --message',
    follow: followStash,
    examples: { 'git stash --all': 'delete', 'git stash -u': 'allow' },
  },
  {
    names: 'git:rm',
    follow({ shell, options }) {
      const paths = shell.paths(options.operands);
      shell.trace.untracked.push(...paths);
      if (!options.has('--cached -n --dry-run')) shell.trace.add({ kind: 'remove', paths, keepsSecrets: true });
      return OPAQUE;
    },
    examples: { 'git rm .serein.json': 'switch-off', 'git rm --cached .env': 'allow' },
  },
  {
    names: 'git:checkout git:restore',
    unless: '--staged -S',
    rewrites: 'operands',
    examples: { 'git restore .serein.json': 'switch-off' },
  },
  {
    names: 'git:worktree',
    follow({ shell, options: { operands } }) {
      // Git takes the ignored files along, and undo does not reach outside the project.
      if (operands[0]?.text === 'remove')
        shell.trace.add({ kind: 'remove', paths: shell.paths(operands.slice(1)), areCopies: true });
      return OPAQUE;
    },
    examples: { 'git worktree remove apps': 'delete' },
  },
];
