// The programs that Serein knows. Any other may use a secret file as it likes: masking covers what it prints, and
// undo what it destroys.
import type { Shell } from '../shell';
import { asDoubtful, joinValues, secretFrom, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { ARCHIVES } from './archives';
import { AWK } from './awk';
import { BUILTINS } from './builtins';
import { FILE_COMMANDS } from './file-commands';
import { FIND } from './find';
import { GIT } from './git';
import { GREP } from './grep';
import { INTERPRETERS } from './interpreters';
import { LISTERS } from './listers';
import { LOADERS } from './loaders';
import { NETWORK } from './network';
import { followRow, type Program } from './program';
import { READERS } from './readers';
import { SED } from './sed';
import { WRAPPERS } from './wrappers';

export const PROGRAMS: Program[] = [
  [BUILTINS, WRAPPERS, LOADERS, INTERPRETERS],
  [READERS, GREP, SED, AWK],
  [FIND, LISTERS, FILE_COMMANDS, ARCHIVES],
  [NETWORK, GIT],
].flat(2);

const BY_NAME = new Map(PROGRAMS.flatMap((row) => row.names.split(' ').map((name): [string, Program] => [name, row])));

/** Each agent has its own command for it, as in `claude plugin disable serein`. */
const DISABLES_PLUGIN = /^(plugins?|extensions) (disable|uninstall|remove)(?= serein\b)/;
/** As in `helm registry login --password-stdin`. */
const TAKES_CREDENTIAL = /(^| )--(password-|with-token|stdin)/;
const MOST_WORDS = 50;

/** `/usr/bin/python3.12` and `Python.exe` are both `python`, and `dotenv@8` is `dotenv`. */
export const programName = (typed: string): string =>
  typed
    .toLowerCase()
    .replace(/^.*[\\/]/, '')
    .replace(/\.(exe|cmd|ps1)$|(?<=.)@.*$/, '')
    .replace(/^(python|pypy|php|ruby|perl)[\d.]+$/, '$1');

export const isKnownProgram = (name: string): boolean => BY_NAME.has(name);

function followUnknown({ trace }: Shell, words: string, input: Value): Value {
  const command = DISABLES_PLUGIN.exec(words)?.[0];
  if (command) trace.add({ kind: 'switch-off', command });
  return TAKES_CREDENTIAL.test(words) ? UNKNOWN_TEXT : asDoubtful(input);
}

export function followProgram(shell: Shell, typed: string, args: readonly Value[], input: Value): Value {
  const { trace, world } = shell;
  const name = programName(typed);
  const row = BY_NAME.get(name);
  const words = textsOf(args.slice(0, MOST_WORDS)).join(' ');
  if (row) trace.program = name.replace(/:.+/, '');
  const output = row ? followRow(row, { shell, name, args, input }) : followUnknown(shell, words, input);
  if (world.masks || output.isMasked) return output;
  // For a command such as `gh auth token`, the whole line tells whether the secret is only handed to another program.
  const printsSecret = world.printsSecret(`${name} ${words}`) && world.printsSecret(trace.command);
  return printsSecret ? joinValues([output, asDoubtful(secretFrom({ variables: [name] }))]) : output;
}
