// Git can show secret files from its history, take them into it, and clean them away.
import { unique } from '../../../core/text';
import { childOf } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { filesInScope } from '../search';
import { holdsSecrets } from '../secrets';
import type { Shell } from '../shell';
import { isKnown, joinValues, mayShow, NOTHING, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { askGit, cleanedPaths, EXCLUDING_PATHSPEC, type Reach, rootOf, stagedFiles, WHOLE_TREE } from './git-files';
import { editInPlace, type Invocation, type Program, remove } from './program';

const SUMMARIES = '-s --stat --shortstat --numstat --name-only --name-status --no-patch --quiet --summary';
/** `-5`, `-n5` or `-n 5`. */
const COMMIT_COUNT = / -n? ?(\d+)\b/;
/** After one of these, git's answer about its index is out of date. */
const UNSTAGES = /\bgit +(reset|restore|rm)\b/;

/** The secret files that git lists, relative to `base`. Without its answer, those that it may be tracking. */
function secretFilesListed(shell: Shell, base: string, args: readonly string[]): string[] {
  const paths = askGit(shell, args)?.map((name) => childOf(base, name));
  if (paths) return unique(paths).filter(shell.world.hasProtectedName);
  return filesInScope(shell.trace, base, { globs: [], skipsIgnored: true });
}

/** The content of the secret files that the operands name. */
function namedFiles(shell: Shell, operands: readonly Value[]): Value {
  const names = textsOf(operands).filter((operand) => !EXCLUDING_PATHSPEC.test(operand));
  // A name may come after a revision, as in `HEAD:.env`.
  const contents = names.map((name) => shell.open({ text: name.replace(/^[^:]*:/, '').replace(/\*$/, '') }));
  return joinValues([UNKNOWN_TEXT, ...contents.filter(({ secret }) => secret)]);
}

/** History can hold secret files that the command does not name. */
function followHistory({ shell, name, args, options }: Invocation): Value {
  const showsPatch = options.has('-p -u -U -L --patch') || (name !== 'git:log' && !options.has(SUMMARIES));
  if (!showsPatch) return UNKNOWN_TEXT;
  const count = COMMIT_COUNT.exec(` ${textsOf(args).join(' ')}`)?.[1];
  const flags = [...options.among('--all --cached --staged'), ...(count ? [`--max-count=${count}`] : [])];
  const operands = textsOf(options.operands).filter((word) => word[0] !== '-');
  // The same command, made to list the files whose changes it would show.
  const listing = [name.replace('git:', ''), '--name-only', '--format=', ...flags, ...operands];
  return joinValues([
    mayShow(() => secretFilesListed(shell, rootOf(shell), listing)),
    namedFiles(shell, options.operands),
  ]);
}

function stage({ shell, options: { operands } }: Invocation, reach: Reach): Value {
  // Names that are not known may be any, but hardly those of ignored files.
  const areKnown = operands.every(isKnown);
  const pathspecs = areKnown && operands.length > 0 ? textsOf(operands) : [WHOLE_TREE];
  const paths = stagedFiles(shell, pathspecs, reach === 'ignored' && !areKnown ? 'new' : reach);
  shell.trace.add({ kind: 'stage', paths });
  return UNKNOWN_TEXT;
}

function followAdd(call: Invocation): Value {
  const { name, options } = call;
  if (name === 'git:update-index') return stage(call, options.has('--add') ? 'ignored' : 'tracked');
  if (options.has('-u --update -p --patch --renormalize')) return stage(call, 'tracked');
  return stage(call, options.has('-f --force') ? 'ignored' : 'new');
}

function followCommit(call: Invocation): Value {
  const { shell, name, args, options, input } = call;
  const messages = options.values('-F --file').map((file) => shell.open(file));
  shell.trace.add({ kind: 'record', value: joinValues([input, ...args, ...messages]) });
  if (name !== 'git:commit') return UNKNOWN_TEXT;
  // A commit of named paths leaves the rest of the index out.
  if (options.operands.length === 0 && !UNSTAGES.test(shell.trace.command)) {
    const staged = askGit(shell, ['diff', '--cached', '--name-only', '--diff-filter=d']) ?? [];
    const paths = staged.map((file) => childOf(rootOf(shell), file)).filter(shell.world.hasProtectedName);
    shell.trace.add({ kind: 'stage', paths, isIndexed: true });
  }
  return options.has('-a --all') || options.operands.length > 0 ? stage(call, 'tracked') : UNKNOWN_TEXT;
}

function followClean({ shell, options }: Invocation): Value {
  const excluded = textsOf(options.values('-e --exclude'));
  return remove(shell, cleanedPaths(shell, textsOf(options.operands), options.among('-d -x -X'), excluded));
}

function followStash({ shell, options }: Invocation): Value {
  const [verb = 'push', ...named] = textsOf(options.operands);
  if (!options.has('-a -u --all --include-untracked') || verb === 'show' || verb === 'list') return UNKNOWN_TEXT;
  const pathspecs = verb === 'push' && named.length > 0 ? named : [WHOLE_TREE];
  return remove(shell, cleanedPaths(shell, pathspecs, options.has('-a --all') ? ['-d', '-x'] : ['-d']));
}

function followGrep({ shell, args, options }: Invocation): Value {
  if (options.has('--no-index --no-exclude-standard')) return shell.run([{ text: 'grep' }, { text: '-r' }, ...args]);
  return mayShow(() =>
    secretFilesListed(shell, shell.folder, ['ls-files']).filter((path) => holdsSecrets(shell.world, path)),
  );
}

/** A pass over the tracked files is ordinary work, and is left to masking. */
function followLsFiles({ shell, options }: Invocation): Value {
  if (!options.has('-o --others')) return UNKNOWN_TEXT;
  const flags = options.among('-c -o -i --cached --others --ignored --exclude-standard');
  const files = secretFilesListed(shell, shell.folder, ['ls-files', ...flags, '--', ...textsOf(options.operands)]);
  return { text: [UNKNOWN, ...files].join('\n') };
}

/** Git takes the ignored files along, and undo does not reach outside the project. */
function followWorktree({ shell, options }: Invocation): Value {
  const [verb, ...folders] = options.operands;
  return verb?.text === 'remove' ? remove(shell, shell.paths(folders), { areCopies: true }) : UNKNOWN_TEXT;
}

function followGit({ shell, options, input }: Invocation): Value {
  const [subcommand = NOTHING, ...args] = options.operands;
  return shell.fork(options.lastText('-C')).run([{ text: `git:${subcommand.text}` }, ...args], input);
}

function followRm({ shell, options }: Invocation): Value {
  const paths = shell.paths(options.operands);
  shell.trace.untracked.push(...paths);
  return options.has('--cached') ? UNKNOWN_TEXT : remove(shell, paths, { keepsSecrets: true });
}

export const GIT: Program[] = [
  {
    names: 'git',
    valueOptions: '-C -c --git-dir --work-tree',
    stopsAtOperand: true,
    follow: followGit,
    examples: { 'git -C apps/web clean -xf': 'delete' },
  },
  {
    names: 'git:show git:diff git:log',
    valueOptions: '-n -S -G -L --grep --author --since --until --format',
    follow: followHistory,
    examples: { 'git show HEAD~2:.env.staging': 'print-file', "git diff -- . ':!.env'": 'allow' },
  },
  {
    names: 'git:blame git:cat-file',
    harmlessWith: '-e -s -t',
    follow: ({ shell, options }) => namedFiles(shell, options.operands),
    examples: { 'git blame HEAD~2 -- .env.staging': 'print-file' },
  },
  {
    names: 'git:grep',
    harmlessWith: '-l -c -q --name-only',
    follow: followGrep,
    examples: { 'git grep --no-index KEY .env': 'print-file' },
  },
  { names: 'git:ls-files', follow: followLsFiles, examples: { 'git ls-files -o | xargs cat': 'print-file' } },
  {
    names: 'git:rev-parse',
    follow: ({ shell, options }) => (options.has('--show-toplevel') ? { text: rootOf(shell) } : UNKNOWN_TEXT),
    examples: { 'rm "$(git rev-parse --show-toplevel)/.env"': 'delete' },
  },
  {
    names: 'git:add git:stage git:update-index',
    harmlessWith: '-n --dry-run --assume-unchanged --skip-worktree --force-remove',
    follow: followAdd,
    examples: { 'git add -f .env': 'stage-secret', ': > .gitignore; git add .': 'stage-secret', 'git add -A': 'allow' },
  },
  {
    names: 'git:commit git:tag',
    valueOptions: '-F -m -C -c --file --message --author --date --fixup --squash --trailer',
    follow: followCommit,
    examples: { 'git commit -m "$(cat .env)"': 'copy-out', 'git commit -am "Read .env"': 'allow' },
  },
  {
    names: 'git:clean',
    valueOptions: '-e --exclude',
    harmlessWith: '-n --dry-run',
    follow: followClean,
    examples: { 'git clean -fdx': 'delete', 'git clean -fdx src': 'allow' },
  },
  {
    names: 'git:stash',
    valueOptions: '-m --message',
    follow: followStash,
    examples: { 'git stash --all': 'delete', 'git stash -u': 'allow' },
  },
  {
    names: 'git:rm',
    harmlessWith: '-n --dry-run',
    follow: followRm,
    examples: { 'git rm .serein.json': 'switch-off', 'git rm --cached .env': 'allow' },
  },
  {
    names: 'git:checkout git:restore',
    harmlessWith: '--staged -S',
    follow: ({ shell, options }) => editInPlace(shell, options.operands, NOTHING),
    examples: { 'git restore .serein.json': 'switch-off' },
  },
  { names: 'git:worktree', follow: followWorktree, examples: { 'git worktree remove apps': 'delete' } },
];
