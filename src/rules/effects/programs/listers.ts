// Programs that list files, or hand a list to another program. Of a folder's files, only the secret ones are followed.
import { globToRegExp } from '../../../core/glob';
import { baseName, childOf, relativeTo } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { compile } from '../line-filter';
import type { Shell } from '../shell';
import { join, NOTHING, OPAQUE, scramble, texts, type Value } from '../value';
import type { Invocation, Program } from './program';

interface Found {
  readonly path: string;
  readonly isFolder: boolean;
}

const VALUED_TEST = /^-(m[ia][nx]depth|[acm](time|min)|size|newer|perm|user|group|regextype|printf|links)$/;
const LARGE_SIZE = /^\+(\d+[MG]|\d{3,}k)$/;

/** The actions that find's expression takes for one file, each with its words. An unknown test counts as true. */
function actionsFor(words: string[], { path, isFolder }: Found): string[][] {
  const actions: string[][] = [];
  let at = 0;
  const next = (): string => words[at++] ?? '';
  const single = (isReached: boolean): boolean => {
    const [start, word] = [at, next()];
    if (word === '!' || word === '-not') return !single(isReached);
    if (word === '(') {
      const result = anyOf(isReached);
      next();
      return result;
    }
    if (/^-i?name$/.test(word)) return globToRegExp(next()).test(baseName(path));
    if (/^-i?(path|wholename)$/.test(word)) return globToRegExp(next(), true).test(path);
    if (word === '-type') return next().includes(isFolder ? 'd' : 'f');
    if (/^-i?regex$/.test(word))
      return compile(`^(?:${next().replace(/\\([(|)])/g, '$1')})$`, 'extended', true)?.test(path) ?? true;
    const argument = VALUED_TEST.test(word) ? next() : '';
    if (/^-(exec|ok)/.test(word)) while (at < words.length && !/^[;+]$/.test(next()));
    if (isReached && /^-(exec|ok|delete|print0?$|prune)/.test(word)) actions.push(words.slice(start, at));
    // A file with secrets is neither empty nor large.
    return word !== '-empty' && !(word === '-size' && LARGE_SIZE.test(argument));
  };
  const allOf = (isReached: boolean): boolean => {
    let result = true;
    while (at < words.length && !/^(-o|-or|\))$/.test(words[at] ?? '')) result = single(isReached && result) && result;
    return result;
  };
  const anyOf = (isReached: boolean): boolean => {
    let result = allOf(isReached);
    while (/^-or?$/.test(words[at] ?? '') && next()) result = allOf(isReached && !result) || result;
    return result;
  };
  anyOf(true);
  return actions;
}

function act(shell: Shell, [action = '', ...command]: string[], { path, isFolder }: Found): Value {
  if (action.startsWith('-print')) return { text: `${path}\n` };
  if (action === '-delete' && !isFolder) shell.trace.add({ kind: 'remove', paths: [shell.path(path)] });
  const words = command.slice(0, -1).map((word) => ({ text: word.replaceAll('{}', path) }));
  return words.length > 0 ? scramble(shell.fork().run(words)) : NOTHING;
}

function followFind({ shell, args }: Invocation): Value {
  const words = texts(args).filter((word) => !/^-[HLP]$/.test(word));
  const firstTest = [...words, '-'].findIndex((word) => /^[-(!]/.test(word));
  const tests = words.slice(firstTest);
  const expression = tests.some((word) => /^-(exec|ok|delete|print)/.test(word))
    ? tests
    : ['(', ...tests, ')', '-print'];
  const depth = (flag: string): number | undefined =>
    tests.includes(flag) ? Number(tests[tests.indexOf(flag) + 1]) : undefined;
  const outputs: Value[] = [{ text: `${UNKNOWN}\n` }];
  const isPruned = new Map<string, boolean>();
  for (const root of firstTest > 0 ? words.slice(0, firstTest) : ['.']) {
    const start = shell.path(root);
    for (const file of shell.world.kindOf(start) === 'folder' ? shell.world.secretFilesUnder(start) : [start]) {
      const names = file === start ? [] : relativeTo(start, file).split('/');
      // The folders on the way are tested too: one may be pruned, or removed with all that it holds.
      const first = Math.max(Math.min(1, names.length), depth('-mindepth') ?? 0);
      for (let level = first; level <= Math.min(names.length, depth('-maxdepth') ?? Infinity); level++) {
        const found = {
          path: level ? childOf(root, names.slice(0, level).join('/')) : root,
          isFolder: level < names.length,
        };
        if (!isPruned.has(found.path)) {
          const actions = actionsFor(expression, found);
          isPruned.set(found.path, actions.flat().includes('-prune'));
          outputs.push(...actions.map((action) => act(shell, action, found)));
        }
        if (isPruned.get(found.path)) break;
      }
    }
  }
  return join(outputs);
}

function followXargs({ shell, options, input }: Invocation): Value {
  const command = options.operands.length > 0 ? options.operands : [{ text: 'echo' }];
  const staysWhole = input.secret || (input.doubt && input.text === UNKNOWN);
  const items = staysWhole ? [input] : Array.from(input.text.matchAll(/\S+/g), ([text]) => ({ text }));
  const hole = options.value('-I') ?? (options.has('-i') ? '{}' : undefined);
  if (!hole) return shell.fork().run([...command, ...items]);
  const fill = (item: Value): Value[] =>
    command.map((word) => (word.text.includes(hole) ? { ...item, text: word.text.replaceAll(hole, item.text) } : word));
  return join(items.slice(0, 200).map((item) => shell.fork().run(fill(item))));
}

function followLs({ shell, options }: Invocation): Value {
  const { world, trace } = shell;
  const operands = options.operands.length > 0 ? texts(options.operands) : ['.'];
  const names = operands.flatMap((operand) => {
    const path = shell.path(operand);
    if (world.kindOf(path) !== 'folder' || options.has('-d')) return [operand];
    const shown = world.list(path).filter((name) => name[0] !== '.' || options.has('-a -A'));
    return shown.filter((name) => world.hasProtectedName(childOf(path, name)));
  });
  const succeeds = operands.every((operand) => trace.exists(shell.path(operand)));
  return { ...(options.has('-l') ? OPAQUE : { text: names.join('\n') }), succeeds };
}

export const LISTERS: Program[] = [
  {
    names: 'find',
    follow: followFind,
    examples: {
      "find . -name '*.env' -type f -delete": 'delete',
      "find . -name '.env*' -exec cat {} +": 'print-file',
      'find . -type f -size +1M -delete': 'allow',
      "find . -regex '.*\\.js' -exec cat {} +": 'allow',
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
