// The programs that Serein knows. Any other may load or use a secret file as it likes: masking covers what it prints.
import { doubtful, OPAQUE, type Value } from '../../value';
import type { Shell } from '../shell';
import { archives } from './archives';
import { builtins } from './builtins';
import { fileCommands } from './file-commands';
import { git } from './git';
import { greps } from './grep';
import { interpreters } from './interpreters';
import { type Program, texts } from './invocation';
import { lineEditors } from './line-editors';
import { listers } from './listers';
import { network } from './network';
import { readers } from './readers';
import { wrappers } from './wrappers';

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...readers,
    ...lineEditors,
    ...greps,
    ...listers,
    ...builtins,
    ...wrappers,
    ...interpreters,
    ...fileCommands,
    ...archives,
    ...network,
    git,
  }),
);

/** `/usr/bin/python3.12` and `Python.exe` are both `python`. */
export const programName = (typed: string): string =>
  typed
    .toLowerCase()
    .replace(/^.*[\\/]|\.(exe|cmd)$|(?<=.)@[^/]*$/g, '')
    .replace(/^(python|pypy|php|ruby|perl)[\d.]+$/, '$1');

export const isKnownProgram = (name: string): boolean => PROGRAMS.has(name);

export function callProgram(shell: Shell, typed: string, args: readonly Value[], input: Value): Value {
  const name = programName(typed);
  const program = PROGRAMS.get(name);
  if (program) {
    shell.judge.program = name;
    return program({ shell, name, args, input });
  }
  // Each agent has its own command to disable a plugin.
  if (/^(plugins?|extensions) (disable|uninstall|remove) serein\b/.test(texts(args).join(' '))) {
    shell.judge.refuse('switch-off', { variables: [texts(args).slice(0, 2).join(' ')] });
  }
  const takesCredential = texts(args).some((arg) => /^--(password-|with-token|stdin)/.test(arg));
  return takesCredential ? OPAQUE : doubtful(input);
}
