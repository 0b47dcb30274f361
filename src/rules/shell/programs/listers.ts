// Programs that list files, or hand a list to another program. Of a folder's files, only the secret ones and their
// templates are followed.

import { globToRegExp } from '../../../core/glob';
import { baseName, childOf, relativeTo } from '../../../platform/paths';
import { compiled } from '../../matching';
import { judgeRemoval } from '../../removal';
import { withTemplates } from '../../search';
import { joined, NOTHING, OPAQUE, transformed, UNKNOWN, type Value } from '../../value';
import { Options, type Program, texts } from './invocation';

interface Found {
  readonly path: string;
  readonly isFolder: boolean;
}

const VALUED_TEST = /^-(m[ia][nx]depth|[acm](time|min)|size|newer|perm|user|group|regextype|printf|links)$/;

/** Plays find's expression for one file. A test that cannot be followed counts as true. */
function evaluate(words: string[], file: Found, act: (action: string[]) => void): void {
  let at = 0;
  const primary = (live: boolean): boolean => {
    const word = words[at++] ?? '';
    if (word === '!' || word === '-not') return !primary(live);
    if (word === '(') return [either(live), at++][0] as boolean;
    if (/^-i?name$/.test(word)) return globToRegExp(words[at++] ?? '').test(baseName(file.path));
    if (/^-i?(path|wholename)$/.test(word)) return globToRegExp(words[at++] ?? '', true).test(file.path);
    if (word === '-type') return (words[at++] ?? '').includes(file.isFolder ? 'd' : 'f');
    if (/^-i?regex$/.test(word))
      return compiled(`^(?:${words[at++]?.replace(/\\([(|)])/g, '$1')})$`, 'extended', true)?.test(file.path) ?? true;
    // A file with secrets is neither empty nor large.
    if (word === '-empty' || (word === '-size' && /^\+(\d+[MG]|\d{3,}k)$/.test(words[at] ?? '') && ++at)) return false;
    if (VALUED_TEST.test(word)) at++;
    const start = at - 1;
    if (/^-(exec|ok)/.test(word)) while (at < words.length && !/^[;+]$/.test(words[at++] ?? ''));
    if (live && /^-(exec|ok|delete|print0?$|prune)/.test(word)) act(words.slice(start, at));
    return true;
  };
  const both = (live: boolean): boolean => {
    let result = true;
    while (at < words.length && !/^(-o|-or|\))$/.test(words[at] ?? '')) result = primary(live && result) && result;
    return result;
  };
  const either = (live: boolean): boolean => {
    let result = both(live);
    while (/^-or?$/.test(words[at] ?? '') && ++at) result = both(live && !result) || result;
    return result;
  };
  either(true);
}

const find: Program = ({ shell, args }) => {
  const { world } = shell.judge;
  const words = texts(args).filter((word) => !/^-[HLP]$/.test(word));
  const firstTest = [...words, '-'].findIndex((word) => /^[-(!]/.test(word));
  const given = words.slice(firstTest);
  const expression = given.some((word) => /^-(exec|ok|delete|print)/.test(word))
    ? given
    : ['(', ...given, ')', '-print'];
  const depth = (flag: string, otherwise: number): number =>
    given.includes(flag) ? Number(given[given.indexOf(flag) + 1]) : otherwise;
  const outputs: Value[] = [{ text: `${UNKNOWN}\n` }];
  const run = (file: string, [action, ...command]: string[]): void => {
    if (action === '-delete') judgeRemoval(shell.judge, [shell.path(file)]);
    else if (action?.startsWith('-print')) outputs.push({ text: `${file}\n` });
    else
      outputs.push(
        transformed(
          shell.fork().call(
            command.slice(0, -1).map((word) => ({ text: word.replaceAll('{}', file) })),
            NOTHING,
          ),
        ),
      );
  };
  for (const root of firstTest > 0 ? words.slice(0, firstTest) : ['.']) {
    const start = shell.path(root);
    const followed = world.kindOf(start) === 'folder' ? withTemplates(world, world.secretFilesUnder(start)) : [start];
    const pruned = new Map<string, boolean>();
    for (const names of followed.map((path) => (path === start ? [] : relativeTo(start, path).split('/')))) {
      // The folders on the way are tested too: one may be pruned, or removed with all that it holds.
      for (let level = Math.min(1, names.length); level <= Math.min(names.length, depth('-maxdepth', 99)); level++) {
        const file = {
          path: level ? childOf(root, names.slice(0, level).join('/')) : root,
          isFolder: level < names.length,
        };
        if (!pruned.has(file.path) && level >= depth('-mindepth', 0)) {
          pruned.set(file.path, false);
          evaluate(expression, file, (action) => {
            if (action[0] === '-prune') pruned.set(file.path, true);
            else if (!(file.isFolder && action[0] === '-delete')) run(file.path, action);
          });
        }
        if (pruned.get(file.path)) break;
      }
    }
  }
  return joined(outputs);
};

const xargs: Program = ({ shell, args, input }) => {
  const options = new Options(args, '-I -n -P -L -d -s -E --max-args --delimiter', true);
  const command = options.operands.length > 0 ? options.operands : [{ text: 'echo' }];
  const items =
    input.secret || (input.doubt && input.text === UNKNOWN)
      ? [input]
      : input.text
          .split(/\s+/)
          .filter(Boolean)
          .map((text) => ({ text }));
  const hole = options.value('-I') ?? (options.has('-i') ? '{}' : undefined);
  if (!hole) return shell.fork().call([...command, ...items], NOTHING);
  const filled = (item: Value): Value[] =>
    command.map((word) => (word.text.includes(hole) ? { ...item, text: word.text.replaceAll(hole, item.text) } : word));
  return joined(items.slice(0, 200).map((item) => shell.fork().call(filled(item), NOTHING)));
};

const ls: Program = ({ shell, args }) => {
  const options = new Options(args);
  const { world } = shell.judge;
  const operands = options.operands.length > 0 ? texts(options.operands) : ['.'];
  const listed = (operand: string): string[] => {
    const path = shell.path(operand);
    if (world.kindOf(path) !== 'folder' || options.has('-d')) return [operand];
    const matters = (entry: string): boolean => world.hasProtectedName(entry) || world.kindOf(entry) === 'folder';
    return world.list(path).filter((name) => (name[0] !== '.' || options.has('-a -A')) && matters(childOf(path, name)));
  };
  const succeeds = operands.every((operand) => shell.judge.exists(shell.path(operand)));
  return { ...(options.has('-l') ? OPAQUE : { text: `${operands.flatMap(listed).join('\n')}\n` }), succeeds };
};

export const listers: Record<string, Program> = { find, xargs, ls };
