import { baseName, childOf } from '../../../platform/paths';
import { isTemplateName } from '../../../sources/file-names';
import { filledFilesAt } from '../../removal';
import { joined, mayShow, NOTHING, OPAQUE, UNKNOWN, type Value } from '../../value';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { move } from './file-commands';
import { discarding, secretPaths } from './git-discarding';
import { checkScript } from './interpreters';
import { type Invocation, Options, type Program, texts } from './invocation';

const SUMMARIES = '-s --stat --shortstat --numstat --name-only --name-status --no-patch --quiet --summary';

const namedFiles = (shell: Shell, operands: readonly Value[]): Value[] =>
  texts(operands)
    .filter((operand) => !/^:(\(exclude|[!^])/.test(operand))
    .map((operand) => shell.judge.read(shell.path(operand.replace(/^[^:]*:/, '').replace(/\*$/, ''))))
    .filter(({ secret }) => secret);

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
    return { text: [UNKNOWN, ...(world.git(shell.folder, list) ?? '').split('\n').filter(followed)].join('\n') };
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
  ...discarding,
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
