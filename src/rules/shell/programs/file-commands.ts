// Programs that copy, move or remove files.

import { escapeRegExp } from '../../../core/text';
import { baseName, childOf, isInside, parentOf, relativeTo, resolvePath } from '../../../platform/paths';
import { filledFilesAt, judgeRemoval } from '../../removal';
import { filesInScope } from '../../search';
import { holdsProtection, isOwnPath } from '../../switching-off';
import { joined, NOTHING, OPAQUE, secretValue, transformed, type Value } from '../../value';
import { judgeRewrite, judgeWrite } from '../../writing';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { inputOf, named, Options, type Program, texts } from './invocation';

const isRemote = (operand: string): boolean => /^([\w.@-]{2,}|\0):/.test(operand);

/** Each source, with the path that it would get. */
function transfers(shell: Shell, options: Options): { source: Value; from: string; to: string }[] {
  const folder = options.value('-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const typed = folder ?? options.operands.at(-1)?.text ?? '';
  const target = shell.path(typed);
  const intoFolder =
    (folder || typed.endsWith('/') || sources.length > 1 || shell.judge.world.kindOf(target) === 'folder') &&
    !options.has('-T');
  return sources.map((source) => {
    const from = shell.path(source.text);
    return {
      source,
      from,
      to:
        intoFolder && !source.text.endsWith('/.') ? childOf(target, baseName(source.text.replace(/\/$/, ''))) : target,
    };
  });
}

/** The secret files that go along with these files and folders. */
export function carried(shell: Shell, operands: readonly Value[], exclude: string[]): Value {
  const { judge } = shell;
  return joined([
    OPAQUE,
    ...operands.map((operand) => {
      const path = shell.path(operand.text);
      if (judge.world.kindOf(path) !== 'folder') return fileContent(shell, operand);
      const filled = filledFilesAt(judge, path);
      const files = filesInScope(judge, path, { include: [], exclude }).filter((file) => filled.includes(file));
      return files.length > 0 ? secretValue({ files }) : OPAQUE;
    }),
  ]);
}

const copy: Program = ({ shell, name, args }) => {
  const { judge } = shell;
  const options = new Options(
    args,
    `-t --target-directory --exclude ${{ install: '-m -o -g', rsync: '-e', scp: '-i -P -o' }[name] ?? ''}`,
  );
  const exclude = texts(options.values('--exclude'));
  if (options.has('--dry-run')) return OPAQUE;
  if (isRemote(options.operands.at(-1)?.text ?? '')) {
    const { secret } = carried(shell, options.operands.slice(0, -1), exclude);
    if (secret) judge.refuse('send-secret', secret);
    return OPAQUE;
  }
  const keepsExisting = options.has('-n -i --no-clobber --ignore-existing') || options.value('--update') === 'none';
  const outputs = transfers(shell, options).map(({ source, from, to: given }) => {
    const to = name === 'rsync' && source.text.endsWith('/') ? parentOf(given) : given;
    if (/^\/dev\/(std|tty|fd)/.test(to)) return fileContent(shell, source);
    if (keepsExisting && judge.exists(to)) return NOTHING;
    if (judge.world.kindOf(from) !== 'folder') judgeWrite(judge, to, fileContent(shell, source), { isCopy: true });
    else {
      // Files in a copied folder keep their names, and so their protection.
      for (const file of filesInScope(judge, from, { include: [], exclude }))
        judgeWrite(judge, childOf(to, relativeTo(from, file)), judge.read(file));
      if (options.has('--delete')) judgeRemoval(judge, filesInScope(judge, to, { include: [], exclude }));
      if (isOwnPath(judge.world, to)) judgeRewrite(judge, to, '');
    }
    return NOTHING;
  });
  return joined(outputs);
};

/** For a file that is moved aside for one test, where no failure can skip its return. */
function isMovedBack(shell: Shell, name: string, aside: string): boolean {
  const { judge } = shell;
  const isFreeName = judge.world.isProtected(shell.path(aside)) && !judge.exists(shell.path(aside));
  return isFreeName && new RegExp(`[;\\n] *mv (-f )?${escapeRegExp(`${aside} ${name}`)}(\\s|;|$)`).test(judge.command);
}

export const move: Program = ({ shell, args }) => {
  const { judge } = shell;
  const options = new Options(args, '-t --target-directory');
  for (const { source, from, to } of transfers(shell, options)) {
    if (options.has('-n -i --no-clobber') && judge.exists(to)) continue;
    const isFolder = judge.world.kindOf(from) === 'folder';
    // A folder that moves within the project takes its secret files along.
    const takesAlong = isFolder && isInside(to, judge.world.projectRoot());
    const comesBack = isMovedBack(shell, source.text, options.operands.at(-1)?.text ?? '');
    if (!(takesAlong || comesBack) || holdsProtection(judge.world, from)) judgeRemoval(judge, [from]);
    if (!isFolder) judgeWrite(judge, to, fileContent(shell, source), { isCopy: true });
  }
  return NOTHING;
};

const link: Program = ({ shell, args }) => {
  const options = new Options(args, '-t');
  for (const { source, from, to } of transfers(shell, options)) {
    if (options.has('-f --force')) judgeRemoval(shell.judge, [to]);
    if (!options.has('-s --symbolic')) judgeWrite(shell.judge, to, fileContent(shell, source));
    else shell.judge.link(to, /^[/~]/.test(source.text) ? from : resolvePath(parentOf(to), source.text));
  }
  return NOTHING;
};

const remove: Program = ({ shell, name, args }) => {
  const options = new Options(args);
  const paths = texts(options.operands)
    .filter(Boolean)
    .map((path) => shell.judge.path(shell.folder, path, false));
  const takesFolders = name !== 'rm' || options.has('-r -R --recursive');
  judgeRemoval(
    shell.judge,
    paths.filter((path) => takesFolders || shell.judge.world.kindOf(path) !== 'folder'),
  );
  return NOTHING;
};

const tee: Program = ({ shell, name, args, input }) => {
  const options = new Options(args);
  for (const path of texts(options.operands)) {
    if (/^\/dev\/(stderr|tty)$/.test(path)) shell.judge.show(input);
    else judgeWrite(shell.judge, shell.path(path), input, { append: options.has('-a --append') });
  }
  return name === 'tee' ? input : NOTHING;
};

/** Output that goes to a file, where one is named. */
export function writtenTo(shell: Shell, file: string | undefined, content: Value): Value {
  if (file === undefined || file === '-') return content;
  judgeWrite(shell.judge, shell.path(file), { ...content, copies: [] });
  return NOTHING;
}

const dd: Program = (call) => {
  const operand = (key: string): Value[] =>
    texts(call.args).flatMap((word) => (word.startsWith(key) ? [{ text: word.slice(3) }] : []));
  return writtenTo(call.shell, operand('of=')[0]?.text, transformed(inputOf(call, operand('if='))));
};

export const fileCommands: Record<string, Program> = {
  ...named('cp install rsync scp', copy),
  ...named('rm unlink shred trash rimraf', remove),
  ...named('tee sponge', tee),
  ...named('chmod chown', ({ shell, args }) => {
    const own = texts(args)
      .map((path) => shell.path(path))
      .filter((path) => isOwnPath(shell.judge.world, path));
    if (own.length > 0) shell.judge.refuse('switch-off', { files: own });
    return NOTHING;
  }),
  truncate: ({ shell, args }) =>
    joined(texts(new Options(args, '-s --size').operands).map((path) => writtenTo(shell, path, NOTHING))),
  mv: move,
  ln: link,
  dd,
};
