// Says PowerShell's cmdlets in terms of the programs that the rules know.
import { literal, type Node, simple, textOf, type Word } from './syntax';

/** Each cmdlet with its aliases, and its parameters in the order in which they are taken by position. */
const CMDLETS: [names: string, program: string, positions: string][] = [
  ['get-content gc cat type more format-hex fhx', 'cat', 'path'],
  ['select-string sls findstr', 'grep -E -i', 'pattern path'],
  ['set-content out-file clear-content clc', 'sponge', 'path value'],
  ['add-content ac', 'sponge -a', 'path value'],
  ['tee-object', 'tee', 'path'],
  ['remove-item ri rm del erase rd rmdir', 'rm -r', 'path'],
  ['copy-item cpi cp copy', 'cp', 'path destination'],
  ['move-item mi mv move rename-item ren rni', 'mv', 'path destination'],
  ['get-childitem gci ls dir get-item gi', 'ls -a', 'path'],
  ['write-output write-host write-error write echo', 'echo', 'path'],
  ['set-location sl cd chdir push-location', 'cd', 'path'],
  ['test-path', 'test -e', 'path'],
  ['measure-object measure out-null', 'wc', 'path'],
  [
    'select-object select sort-object sort format-table ft format-list fl out-string out-host convertto-json',
    'cat',
    'property',
  ],
];

const PARAMETERS: Record<string, string> = {
  literalpath: 'path',
  filepath: 'path',
  filter: 'path',
  newname: 'destination',
  object: 'path',
  expandproperty: 'property',
};
const SWITCH =
  /^-(raw|force|recurse|r|rf|f|append|quiet|nonewline|simplematch|casesensitive|wait|name|file|directory|hidden|whatif|noclobber|autosize|confirm.*|la?|a)$/;

function bind(args: readonly Word[], positions: string[]): { values: Map<string, Word[]>; switches: string[] } {
  const values = new Map<string, Word[]>();
  const switches: string[] = [];
  const add = (name: string, word: Word): unknown => values.set(name, [...(values.get(name) ?? []), word]);
  const positional: Word[] = [];
  for (let at = 0; at < args.length; at++) {
    const text = textOf(args[at])?.toLowerCase() ?? '';
    if (SWITCH.test(text)) switches.push(text);
    else if (/^-[a-z]+$/.test(text)) add(PARAMETERS[text.slice(1)] ?? text.slice(1), args[++at] ?? []);
    else positional.push(args[at] as Word);
  }
  const open = positions.filter((name) => !values.has(name));
  for (const [at, word] of positional.entries()) add(open[at] ?? (positions.at(-1) as string), word);
  return { values, switches };
}

const command = (program: string, ...args: Word[]): Node =>
  simple([...program.split(' ').map((word) => literal(word)), ...args]);

export function asPosixCommand(words: readonly Word[]): Node {
  const name = textOf(words[0])?.toLowerCase() ?? '';
  const [, program, positions = ''] = CMDLETS.find(([names]) => names.split(' ').includes(name)) ?? [];
  if (!program) return simple(words);
  const { values, switches } = bind(words.slice(1), positions.split(' '));
  const [paths = [], pattern = [], destination = [], value, property] = [
    'path',
    'pattern',
    'destination',
    'value',
    'property',
  ].map((key) => values.get(key));
  const variable = /^env:[\\/]?(.*)$/i.exec(textOf(paths[0]) ?? '')?.[1]?.toUpperCase();

  if (switches.includes('-whatif') || switches.includes('-quiet') || /^(name|key)$/i.test(textOf(property?.[0]) ?? ''))
    return command('wc');
  if (variable !== undefined) {
    if (!/^(cat|ls)/.test(program) || switches.includes('-name')) return command(':');
    return /^\w+$/.test(variable) ? command('printenv', literal(variable)) : command('printenv');
  }
  if (program === 'ls -a' && switches.includes('-recurse'))
    return command('find . -name', paths.at(-1)?.map((piece) => ({ ...piece, quoted: true })) ?? literal('*'));
  const flags = [...(switches.includes('-append') ? [' -a'] : []), ...(values.has('context') ? [' -C1'] : [])].join('');
  // Piped files are opened by these cmdlets.
  const takesFiles = paths.length === 0 && /^(get-content|gc|remove-item|ri)$/.test(name);
  const call = command(`${takesFiles ? 'xargs ' : ''}${program}${flags}`, ...pattern, ...paths, ...destination);
  return value ? { kind: 'pipeline', stages: [command('echo', ...value), call] } : call;
}
