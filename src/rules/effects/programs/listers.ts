// Programs that list files, or hand a list to another program. Of a folder's files, only the secret ones are followed.
import { globToRegExp } from '../../../core/glob';
import { baseName, childOf, relativeTo } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { excluding, filesInScope } from '../search';
import type { Shell } from '../shell';
import { join, OPAQUE, scramble, texts, type Value } from '../value';
import { type Invocation, type Program, remove } from './program';

const MOST_ITEMS = 200;

const FIND_EXCLUSION = /(?:!|-not) -i?(?:name|path) (\S+) /g;
const FIND_NAME = /-i?name (\S+) /g;
/** These change nothing about which of the files at hand a search by name finds. */
const FIND_PLAIN_WORD = /-type f |-maxdepth \d+ |-print0? |-delete |[()] /g;
const FIND_BY_NAME = /^ ?(-i?name \S+ (-o -i?name \S+ )*)?$/;

/** Runs a command once for each item, which takes the place of `hole` in its words. */
function runForEach(shell: Shell, command: readonly Value[], hole: string, items: readonly Value[]): Value {
  const fill = (item: Value): Value[] =>
    command.map((word) => (word.text.includes(hole) ? { ...item, text: word.text.replaceAll(hole, item.text) } : word));
  return join(items.slice(0, MOST_ITEMS).map((item) => shell.fork().run(fill(item))));
}

/** The secret files that find's tests may pick, going by names and depth alone. */
function candidatesOf(shell: Shell, root: string, line: string): string[] {
  // What stands before -prune is about the folders to pass over.
  const tests = line.replace(/^.*-prune /s, '');
  const excluded = Array.from(tests.matchAll(FIND_EXCLUSION), ([, glob = '']) => glob);
  const names = Array.from(tests.replace(FIND_EXCLUSION, '').matchAll(FIND_NAME), ([, glob = '']) =>
    globToRegExp(glob),
  );
  const depth = Number(/-maxdepth (\d+)/.exec(line)?.[1] ?? Infinity);
  return filesInScope(shell.trace, root, { globs: excluding(excluded) })
    .filter((path) => relativeTo(root, path).split('/').length <= depth)
    .filter((path) => names.length === 0 || names.some((name) => name.test(baseName(path))));
}

/** Only a search for all files, or by their names, is followed. What any other finds is left to masking and undo. */
function followFind({ shell, args: given }: Invocation): Value {
  const args = given.filter(({ text }) => !/^-[HLP]$/.test(text));
  const positionOf = (pattern: RegExp): number =>
    [...texts(args), '-exec', ';'].findIndex((word) => pattern.test(word));
  const [firstTest, exec] = [positionOf(/^[-(!]/), positionOf(/^-(exec|ok)/)];
  const roots = firstTest > 0 ? shell.paths(args.slice(0, firstTest)) : [shell.folder];
  const tests = `${texts(args.slice(firstTest, exec)).join(' ')} `;
  const findFiles = (): string[] => roots.flatMap((root) => candidatesOf(shell, root, tests));
  shell.trace.listings.push(findFiles);

  const files = FIND_BY_NAME.test(tests.replace(FIND_EXCLUSION, '').replace(FIND_PLAIN_WORD, '')) ? findFiles() : [];
  if (tests.includes('-delete ')) return remove(shell, files);
  const items = [...files.map((path) => relativeTo(shell.folder, path)), UNKNOWN].map((text) => ({ text }));
  const command = args.slice(exec + 1, positionOf(/^[;+]$/));
  return command.length > 0 ? scramble(runForEach(shell, command, '{}', items)) : join(items, '\n');
}

function followXargs({ shell, options, input }: Invocation): Value {
  const command = options.operands.length > 0 ? options.operands : [{ text: 'echo' }];
  const staysWhole = input.secret || (input.doubt && input.text === UNKNOWN);
  const items = staysWhole ? [input] : Array.from(input.text.matchAll(/\S+/g), ([text]) => ({ text }));
  const hole = options.value('-I') ?? (options.has('-i') ? '{}' : undefined);
  return hole ? runForEach(shell, command, hole, items) : shell.fork().run([...command, ...items]);
}

function followLs({ shell, options }: Invocation): Value {
  const { world } = shell;
  const operands = options.operands.length > 0 ? shell.paths(options.operands) : [shell.folder];
  const paths = operands.flatMap((path) => {
    if (world.kindOf(path) !== 'folder' || options.has('-d')) return [path];
    const shown = world.list(path).filter((name) => name[0] !== '.' || options.has('-a -A'));
    return shown.map((name) => childOf(path, name)).filter(world.hasProtectedName);
  });
  return options.has('-l') ? OPAQUE : { text: paths.map((path) => relativeTo(shell.folder, path)).join('\n') };
}

export const LISTERS: Program[] = [
  {
    names: 'find',
    follow: followFind,
    examples: {
      "find . -name '*.env' -type f -delete": 'delete',
      "find . -name '.env*' -exec cat {} +": 'print-file',
      'find . -type f -size +1M -delete': 'allow',
      'find . -type f -exec cat {} + > all.txt': 'copy-out',
      "find . -name '.env*' -empty -delete": 'allow',
    },
  },
  {
    names: 'xargs',
    valued: '-I -n -P -L -d -s -E --max-args --delimiter',
    stopsAtOperand: true,
    follow: followXargs,
    examples: { 'xargs < .env': 'print-file', 'echo .env | xargs -I % rm %': 'delete' },
  },
  {
    names: 'ls',
    follow: followLs,
    examples: { 'cat $(ls -a)': 'print-file', 'ls .env || cp .env.example .env': 'allow' },
  },
];
