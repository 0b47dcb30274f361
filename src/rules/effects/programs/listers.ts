// Programs that list files, or hand a list to another program.
// A list is a text with a line for each secret file, and one unknown line for all the other files.
import { childOf, relativeTo } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import type { Shell } from '../shell';
import { joinValues, type Value } from '../value';
import { contentOf, type Invocation, type Program } from './program';

const MOST_ITEMS = 200;

/** The items of a list, each of which is as certain as the list is. */
export function splitList(list: Value, separator: RegExp | string = '\n'): Value[] {
  const names = list.text.split(separator).filter(Boolean);
  return names.map((text) => ({ text, isUncertain: list.isUncertain }));
}

/** Runs a command once for each item, which takes the place of `hole` in its words. */
export function runForEach(shell: Shell, command: readonly Value[], hole: string, items: readonly Value[]): Value {
  const fillIn = (item: Value): Value[] =>
    command.map((word) => (word.text.includes(hole) ? { ...item, text: word.text.replaceAll(hole, item.text) } : word));
  return joinValues(items.slice(0, MOST_ITEMS).map((item) => shell.fork().run(fillIn(item))));
}

function followXargs(call: Invocation): Value {
  const { shell, options } = call;
  const command = options.operands.length > 0 ? options.operands : [{ text: 'echo' }];
  const input = contentOf(call, options.values('-a --arg-file'));
  const hole = options.lastText('-I') ?? (options.has('-i') ? '{}' : undefined);
  const takesLines = hole !== undefined || options.has('-0 --null') || options.lastText('-d --delimiter') === '\\n';
  const mayHoldSecrets = input.secret || (input.doubt && input.text === UNKNOWN);
  const items = mayHoldSecrets ? [input] : splitList(input, takesLines ? '\n' : /\s+/);
  return hole ? runForEach(shell, command, hole, items) : shell.fork().run([...command, ...items]);
}

function followLs({ shell, options }: Invocation): Value {
  const { world } = shell;
  const operands = options.operands.length > 0 ? shell.paths(options.operands) : [shell.folder];
  const paths = operands.flatMap((path) => {
    if (world.kindOf(path) !== 'folder' || options.has('-d')) return [path];
    const shown = world.list(path).filter((name) => !name.startsWith('.') || options.has('-a -A'));
    return shown.map((name) => childOf(path, name)).filter(world.hasProtectedName);
  });
  return { text: paths.map((path) => relativeTo(shell.folder, path)).join('\n') };
}

export const LISTERS: Program[] = [
  {
    names: 'xargs',
    valueOptions: '-I -n -P -L -d -s -E -a --max-args --delimiter --arg-file',
    stopsAtOperand: true,
    follow: followXargs,
    examples: {
      'xargs < .env': 'print-file',
      'xargs -a .env -n1 echo': 'print-file',
      'echo .env | xargs -I % rm %': 'delete',
    },
  },
  {
    names: 'ls',
    harmlessWith: '-l',
    follow: followLs,
    examples: { 'cat $(ls -a)': 'print-file', 'ls .env || cp .env.example .env': 'allow' },
  },
];
