// The shell's own commands, and those that show the environment.
import { UNKNOWN } from '../../parse/syntax';
import { isKnown, join, NOTHING, OPAQUE, scramble, texts, toDoubt, type Value } from '../value';
import type { Invocation, Program } from './program';

const PRINTF_HOLE = /%[-\d.]*[sdbq]/g;
const STOPS_ON_FAILURE = /\bexit\b|\bset -\w*e/;

/** For a command that changes the shell and prints nothing. */
const quietly =
  (change: (call: Invocation) => void) =>
  (call: Invocation): Value => {
    change(call);
    return NOTHING;
  };

function followEcho({ args }: Invocation): Value {
  const first = args.findIndex(({ text }) => !/^-[neEr]+$/.test(text));
  const line = join(first < 0 ? [] : args.slice(first), ' ');
  const text = /^-\w*e/.test(args[0]?.text ?? '') ? line.text.replaceAll('\\n', '\n') : line.text;
  return { ...line, text: `${text}\n`, succeeds: true };
}

function followPrintf({ shell, options }: Invocation): Value {
  const [format = '', ...values] = texts(options.operands);
  let text = '';
  // The format is used again for as long as values are left.
  let next = 0;
  do text += format.replaceAll('\\n', '\n').replace(PRINTF_HOLE, () => values[next++] ?? '');
  while (next > 0 && next < Math.min(values.length, 2000));
  const output = { ...join(options.operands), text };
  const variable = options.value('-v');
  if (variable) shell.assign(variable, output);
  return variable ? NOTHING : output;
}

function followCd({ shell, name, options }: Invocation): Value {
  const { trace } = shell;
  const [{ text: typed } = { text: name === 'popd' ? '-' : '~' }] = options.operands;
  // Where nothing is known of the folder, it is most often the project's root.
  const named = typed === UNKNOWN ? shell.world.projectRoot() : shell.path(typed);
  const folder = typed === '-' ? (shell.formerFolder ?? shell.folder) : named;
  const isMissing = trace.knowsEveryFolder && !folder.includes(UNKNOWN) && !trace.exists(folder);
  // Where cd fails, what follows a semicolon runs in the old folder.
  if (isMissing && !STOPS_ON_FAILURE.test(trace.command)) return { ...NOTHING, succeeds: false };
  [shell.formerFolder, shell.folder] = [shell.folder, folder];
  return NOTHING;
}

function followDeclare({ shell, name, options }: Invocation): Value {
  if (options.operands.length === 0) return name === 'local' || name === 'readonly' ? OPAQUE : shell.environment();
  if (options.has('-p')) return scramble(join(options.operands.map(({ text }) => shell.variable(text))));
  for (const word of options.operands) shell.assignWords([word]);
  return NOTHING;
}

function followSet({ shell, args }: Invocation): Value {
  const words = texts(args);
  const toggle = words.findLast((word, at) => /^[-+][a-z]*x/.test(word) || words[at + 1] === 'xtrace');
  if (toggle) shell.tracing = toggle[0] === '-';
  if (words[0] === '--') shell.setArguments(args.slice(1));
  return args.length === 0 ? shell.environment() : NOTHING;
}

function evaluate({ shell, input }: Invocation, code: Value): Value {
  shell.load(code);
  if (shell.tracing && code.secret) shell.trace.add({ kind: 'show', value: code });
  if (code.copies?.length) shell.trace.knowsEveryFolder = false;
  return code.text.replaceAll(UNKNOWN, '').trim() ? shell.runSource(code.text, input) : NOTHING;
}

function assignLine({ shell, options, input }: Invocation): void {
  const names = options.operands.length > 0 ? texts(options.operands) : ['REPLY'];
  // A `while read` loop is followed for one line: a secret file's name, where there is one.
  const lines = input.text.split('\n');
  const chosen = lines.find((text) => shell.world.isProtected(shell.path(text))) ?? (isKnown(input) && lines[0]);
  const line = typeof chosen === 'string' ? { text: chosen } : scramble(input);
  // In `IFS== read name value`, the first field is a name.
  const splitsAtEquals = shell.variable('IFS').text === '=' && names.length > 1;
  for (const [at, name] of names.entries()) shell.assign(name, splitsAtEquals && at === 0 ? toDoubt(line) : line);
}

function followTest({ shell, args }: Invocation): Value {
  const words = texts(args).filter((word) => word !== ']');
  const isNegated = words[0] === '!';
  const [operator = '', path = UNKNOWN, ...more] = words.slice(isNegated ? 1 : 0);
  const testsFile = /^-[efsr]$/.test(operator) && more.length === 0 && !path.includes(UNKNOWN);
  return testsFile ? { ...NOTHING, succeeds: shell.trace.exists(shell.path(path)) !== isNegated } : NOTHING;
}

export const BUILTINS: Program[] = [
  { names: 'echo print', follow: followEcho, examples: { 'echo $DATABASE_URL': 'print-variable' } },
  {
    names: 'printf',
    valued: '-v',
    stopsAtOperand: true,
    follow: followPrintf,
    examples: { 'printf %.8s "$AUTH_SECRET"': 'print-variable' },
  },
  {
    names: 'cd pushd popd',
    follow: followCd,
    examples: {
      'echo x; cd nope; rm -f .env': 'delete',
      'mkdir api; cd api; echo PORT=1 > .env': 'allow',
      'pushd src; popd; rm .env': 'delete',
    },
  },
  {
    names: 'pwd realpath readlink',
    follow: ({ shell, options }) => ({ text: shell.paths(options.operands).join('\n') || shell.folder }),
    examples: { 'rm "$(pwd)/.env"': 'delete' },
  },
  {
    names: 'export declare typeset local readonly',
    unless: '-f -F',
    follow: followDeclare,
    examples: { 'export -p': 'dump-environment', 'export AUTH_SECRET=test; echo $AUTH_SECRET': 'allow' },
  },
  { names: 'set', follow: followSet, examples: { 'set -x; test -n "$AUTH_SECRET"': 'print-variable' } },
  {
    names: 'unset',
    follow: quietly(({ shell, args }) => args.map(({ text }) => shell.assign(text, NOTHING))),
    examples: { 'unset AUTH_SECRET; echo $AUTH_SECRET': 'allow' },
  },
  {
    names: 'shopt',
    follow: quietly(({ shell, args }) =>
      Object.assign(shell, { dotGlob: shell.dotGlob || texts(args).includes('dotglob') }),
    ),
    examples: { 'shopt -s dotglob; cat *rc': 'print-file' },
  },
  {
    names: 'printenv',
    follow: ({ shell, options: { operands } }) =>
      operands.length > 0
        ? join(
            operands.map(({ text }) => shell.variable(text)),
            '\n',
          )
        : shell.environment(),
    examples: { printenv: 'dump-environment', 'printenv PATH': 'allow' },
  },
  {
    names: 'ps',
    // The BSD-style `e`, and macOS's -E, add each process's environment.
    follow: ({ shell, args }) =>
      /^([auxw]*e[auxw]*|-[a-z]*E[a-z]*)$/.test(args[0]?.text ?? '') ? shell.environment() : OPAQUE,
    examples: { 'ps eww': 'dump-environment', 'ps -ef': 'allow' },
  },
  {
    names: 'source .',
    follow: (call) => evaluate(call, call.shell.open(call.args[0] ?? NOTHING)),
    examples: { '. ./.env; npm test': 'allow', 'set -x; . ./.env': 'print-file' },
  },
  {
    names: 'eval',
    follow: (call) => evaluate(call, join(call.args, ' ')),
    examples: { 'eval cat .env': 'print-file' },
  },
  {
    names: 'read',
    valued: '-d -p -n -t -u',
    follow: quietly(assignLine),
    examples: { 'while IFS== read name value; do echo $name; done < .env': 'allow' },
  },
  {
    names: 'mapfile readarray',
    follow: quietly(assignLine),
    examples: { 'mapfile -t a < .env; echo $a': 'print-file' },
  },
  {
    names: 'basename dirname',
    follow({
      name,
      options: {
        operands: [path = OPAQUE, suffix],
      },
    }) {
      const [, folder = '.', file = ''] = /^(?:(.*)\/)?([^/]*)$/s.exec(path.text) ?? [];
      return isKnown(path) && !suffix ? { text: name === 'dirname' ? folder : file } : toDoubt(path);
    },
    examples: { 'cp .env "$(dirname src/a)/$(basename a/.env)"': 'allow' },
  },
  {
    names: 'mktemp',
    follow: () => ({ text: `/tmp/${UNKNOWN}` }),
    examples: { 'cd $(mktemp -d) && echo A=1 > .env': 'allow' },
  },
  { names: 'test [', follow: followTest, examples: { '[ -f .env ] || cp .env.example .env': 'allow' } },
];
