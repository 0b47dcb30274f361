// Code given on the command line or on standard input. A script in a file is the project's own, and passes.

import { unique } from '../../../core/text';
import { MASK } from '../../../mask/masker';
import { changesIn } from '../../changing-code';
import { analyseCode } from '../../logging-code';
import { judgeRemoval } from '../../removal';
import { doubtful, joined, NOTHING, OPAQUE, secretValue, transformed, UNKNOWN, type Value } from '../../value';
import { judgeRewrite, judgeWrite, keepValues } from '../../writing';
import { fileContent } from '../expand';
import type { Shell } from '../shell';
import { load } from './builtins';
import { named, Options, type Program, texts } from './invocation';
import { changedLines, editInPlace } from './line-editors';

/** In a one-liner of Perl or Ruby, anything but printing what the first group matched. */
const PRINTS_LINE = /\$[_&'2-9]|[$@]F|\b(print|say|puts)\b(?![^;]{0,200}\$1)|=[^/]{0,200}\(/;

/** A script or a patch that holds a mask may write it into any file that it, or the command, names. */
export function checkScript(shell: Shell, script: Value, args: readonly Value[] = []): void {
  const text = shell.judge.textsOf(script).join('\n');
  if (!text.match(MASK)) return;
  const pieces = text.split(/[\s'"`(),;=<>]+/, 5000).filter((piece) => piece !== '/');
  // A path may be put together from its parts, or carry a patch's a/ and b/.
  const spellings = pieces.flatMap((piece, at) => [
    piece.replace(/^[ab]\//, ''),
    ...[1, 2, 3].map((count) => pieces.slice(at, at + count).join('/')),
  ]);
  const words = unique([...texts(args), ...spellings]);
  const paths = words.filter((word) => word && word.length < 300).map((word) => shell.path(word));
  for (const path of paths)
    if (shell.judge.world.kindOf(path) === 'file' && !script.copies?.includes(path))
      keepValues(shell.judge, path, text);
}

function judgeChanges(shell: Shell, code: string): void {
  const { judge } = shell;
  const { removed, written, copied } = changesIn(code);
  judgeRemoval(
    judge,
    removed.map((path) => shell.path(path)),
  );
  for (const { from, to } of copied) judgeWrite(judge, shell.path(to), judge.read(shell.path(from)), { isCopy: true });
  for (const path of written) judgeRewrite(judge, shell.path(path), code);
}

const interpreter =
  (codeFlags: string, valued: string): Program =>
  ({ shell, name, args, input }) => {
    const isNode = /node|bun|tsx|deno/.test(name);
    const given = args.map((arg) =>
      isNode && /^(-pe|eval)$/.test(arg.text) ? { text: arg.text === 'eval' ? '-e' : '-p' } : arg,
    );
    const options = new Options(given, `${codeFlags} ${valued}`, true);
    const [first, ...rest] = options.operands;
    if (first && /serein.*cli\.cjs$/i.test(first.text)) return shell.call([{ text: 'serein' }, ...rest], input);
    const inline = options.values(codeFlags);
    const fromFile = inline.length === 0 && first && first.text !== '-';
    const code = inline.length > 0 ? joined(inline, '\n') : fromFile ? fileContent(shell, first) : input;
    checkScript(shell, code, options.operands);
    if (code.text === UNKNOWN || options.has('-m')) return doubtful(input);

    const { judge } = shell;
    const inner = shell.fork();
    load(inner, secretValue({ files: texts(options.values('--env-file')).map((file) => shell.path(file)) }));
    judgeChanges(shell, code.text);
    const editsInPlace = !isNode && options.has('-i');
    if (editsInPlace) {
      const asSed = code.text.replace(/\bs\{([^{}]*)\}\{([^{}]*)\}/g, 's\x01$1\x01$2\x01').replace(/;$/, '');
      editInPlace(
        shell,
        options.operands,
        code.text,
        options.has('-p') && !options.has('-0') ? changedLines(asSed, 'extended') : [undefined],
      );
    }

    const { printed, used } = analyseCode(code.text, isNode && options.has('-p --print'));
    const isSecret = (variable: string): boolean => inner.variable(variable).secret !== undefined;
    const echoed = /perl|ruby/.test(name) && options.has('-n -p') && !editsInPlace;
    const read = echoed ? joined([input, ...options.operands.map((file) => fileContent(shell, file))]) : NOTHING;
    const lines = options.has('-p') || PRINTS_LINE.test(code.text) ? read : doubtful(read);
    const reached = joined([judge.secretPart(used, shell.folder, isSecret), code, input, ...options.operands]);
    return transformed(joined([OPAQUE, judge.secretPart(printed, shell.folder, isSecret), lines, doubtful(reached)]));
  };

export const interpreters: Record<string, Program> = {
  ...named(
    'node bun deno tsx ts-node',
    interpreter('-e -p --eval --print', '-r --require --import --env-file --input-type'),
  ),
  ...named('python pypy py', interpreter('-c', '-m -W -X')),
  ...named('perl ruby', interpreter('-e -E', '-M -I -r')),
  php: interpreter('-r', '-d'),
  ...named('patch ed ex', ({ shell, args, input }) => {
    const options = new Options(args, '-i -p');
    checkScript(
      shell,
      joined([input, ...options.values('-i').map((file) => fileContent(shell, file)), ...args], '\n'),
      args,
    );
    return OPAQUE;
  }),
};
