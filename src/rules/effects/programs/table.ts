// The programs that Serein knows. Any other may use a secret file as it likes: masking covers what it prints, and
// undo what it destroys.
import type { Shell } from '../shell';
import { join, OPAQUE, secretValue, texts, toDoubt, type Value } from '../value';
import { BUILTINS } from './builtins';
import { FILE_COMMANDS } from './file-commands';
import { GIT } from './git';
import { INTERPRETERS } from './interpreters';
import { LINE_TOOLS } from './line-tools';
import { LISTERS } from './listers';
import { NETWORK } from './network';
import { type Program, playRow } from './program';
import { READERS } from './readers';
import { WRAPPERS } from './wrappers';

const TEXT_PROGRAMS = [...READERS, ...LINE_TOOLS, ...LISTERS, ...BUILTINS];

export const PROGRAMS = [...TEXT_PROGRAMS, ...WRAPPERS, ...INTERPRETERS, ...FILE_COMMANDS, ...NETWORK, ...GIT];

const BY_NAME = new Map(PROGRAMS.flatMap((row) => row.names.split(' ').map((name): [string, Program] => [name, row])));

/** Each agent has its own command to disable a plugin. */
const DISABLES_PLUGIN = /^(plugins?|extensions) (disable|uninstall|remove)(?= serein\b)/;
const TAKES_CREDENTIAL = /(^| )--(password-|with-token|stdin)/;

/** `/usr/bin/python3.12` and `Python.exe` are both `python`. */
export const programName = (typed: string): string =>
  typed
    .toLowerCase()
    .replace(/^.*[\\/]|\.(exe|cmd|ps1)$|(?<=.)@[^/]*$/g, '')
    .replace(/^(python|pypy|php|ruby|perl)[\d.]+$/, '$1');

export const isKnownProgram = (name: string): boolean => BY_NAME.has(name);

function followUnknown({ trace }: Shell, words: string, input: Value): Value {
  const command = DISABLES_PLUGIN.exec(words)?.[0];
  if (command) trace.add({ kind: 'switch-off', command });
  return TAKES_CREDENTIAL.test(words) ? OPAQUE : toDoubt(input);
}

export function followProgram(shell: Shell, typed: string, args: readonly Value[], input: Value): Value {
  const { trace, world } = shell;
  const name = programName(typed);
  const row = BY_NAME.get(name);
  const words = texts(args.slice(0, 50)).join(' ');
  if (row) trace.program = name.replace(/:.+/, '');
  const output = row ? playRow(row, { shell, name, args, input }) : followUnknown(shell, words, input);
  // The whole line tells whether the secret is only handed to another program.
  const printsSecret =
    !world.masks && !output.isMasked && world.printsSecret(`${name} ${words}`) && world.printsSecret(trace.command);
  return printsSecret ? join([output, toDoubt(secretValue({ variables: [name] }))]) : output;
}
