// The shell's own commands, and those that show the environment.
import { baseName } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { asDoubtful, forgetText, joinValues, NOTHING, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import type { Invocation, Program } from './program';

const PRINTF_HOLE = /%[-\d.]*[sdbq]/g;
const MOST_PRINTF_VALUES = 2000;
/** BSD's `e`, as in `ps auxe`, and macOS's `-E` add each process's environment. */
const PS_SHOWS_ENVIRONMENT = /^([auxw]*e[auxw]*|-[a-z]*E[a-z]*)$/;

function followEcho({ args }: Invocation): Value {
  const first = args.findIndex(({ text }) => !/^-[neEr]+$/.test(text));
  const line = joinValues(first < 0 ? [] : args.slice(first), ' ');
  const text = /^-\w*e/.test(args[0]?.text ?? '') ? line.text.replaceAll('\\n', '\n') : line.text;
  return { ...line, text: `${text}\n` };
}

function followPrintf({ shell, options }: Invocation): Value {
  const [format = '', ...values] = textsOf(options.operands);
  let next = 0;
  const fillFormat = (): string => format.replaceAll('\\n', '\n').replace(PRINTF_HOLE, () => values[next++] ?? '');
  let text = fillFormat();
  // The format is used again for as long as values are left.
  while (next > 0 && next < Math.min(values.length, MOST_PRINTF_VALUES)) text += fillFormat();
  const output = { ...joinValues(options.operands), text };
  const variable = options.lastText('-v');
  if (variable) shell.assign(variable, output);
  return variable ? NOTHING : output;
}

function followCd({ shell, name, options }: Invocation): Value {
  const typed = options.operands[0]?.text ?? (name === 'popd' ? '-' : '~');
  // A way back most often leads to where the call began, and an unknown folder is most often the project's root.
  if (typed === '-') shell.folder = shell.trace.folder;
  else shell.folder = typed === UNKNOWN ? shell.world.projectRoot() : shell.path(typed);
  return NOTHING;
}

function followDeclare({ shell, name, options }: Invocation): Value {
  if (options.operands.length === 0)
    return name === 'local' || name === 'readonly' ? UNKNOWN_TEXT : shell.environment();
  if (options.has('-p')) return forgetText(joinValues(options.operands.map(({ text }) => shell.variable(text))));
  for (const word of options.operands) shell.assignWords([word]);
  return NOTHING;
}

function followSet({ shell, args }: Invocation): Value {
  const words = textsOf(args);
  // `-x`, `+ex` or `-o xtrace`.
  const toggle = words.findLast((word, at) => /^[-+][a-z]*x/.test(word) || words[at + 1] === 'xtrace');
  if (toggle) shell.tracing = toggle[0] === '-';
  return args.length === 0 ? shell.environment() : NOTHING;
}

function evaluate({ shell, input }: Invocation, code: Value): Value {
  shell.load(code);
  if (shell.tracing && code.secret) shell.trace.add({ kind: 'show', value: code });
  return code.text.replaceAll(UNKNOWN, '').trim() ? shell.runSource(code.text, input) : NOTHING;
}

function followRead({ shell, options, input }: Invocation): Value {
  const names = options.operands.length > 0 ? textsOf(options.operands) : ['REPLY'];
  // In `IFS== read name value`, the first field is a name.
  const splitsAtEquals = shell.variable('IFS').text === '=' && names.length > 1;
  // A `while read` loop is followed for one line: a secret file's name, where there is one.
  const file = input.text.split('\n').find((text) => shell.world.isProtected(shell.path(text)));
  const line = file ? { text: file, isUncertain: input.isUncertain } : forgetText(input);
  for (const [at, name] of names.entries()) shell.assign(name, splitsAtEquals && at === 0 ? asDoubtful(line) : line);
  return NOTHING;
}

function followUnset({ shell, args }: Invocation): Value {
  for (const { text } of args) shell.assign(text, NOTHING);
  return NOTHING;
}

function followShopt({ shell, args }: Invocation): Value {
  shell.dotGlob ||= textsOf(args).includes('dotglob');
  return NOTHING;
}

function followPrintenv({ shell, options }: Invocation): Value {
  const values = options.operands.map(({ text }) => shell.variable(text));
  return values.length > 0 ? joinValues(values, '\n') : shell.environment();
}

const followPs = ({ shell, args }: Invocation): Value =>
  PS_SHOWS_ENVIRONMENT.test(args[0]?.text ?? '') ? shell.environment() : UNKNOWN_TEXT;

export const BUILTINS: Program[] = [
  { names: 'echo print', follow: followEcho, examples: { 'echo $DATABASE_URL': 'print-variable' } },
  {
    names: 'printf',
    valueOptions: '-v',
    stopsAtOperand: true,
    follow: followPrintf,
    examples: { 'printf %.8s "$AUTH_SECRET"': 'print-variable' },
  },
  { names: 'cd pushd popd', follow: followCd, examples: { 'pushd src; popd; rm .env': 'delete' } },
  {
    names: 'pwd realpath readlink',
    follow: ({ shell, options }) => ({ text: shell.paths(options.operands).join('\n') || shell.folder }),
    examples: { 'rm "$(pwd)/.env"': 'delete' },
  },
  {
    names: 'export declare typeset local readonly',
    harmlessWith: '-f -F',
    follow: followDeclare,
    examples: { 'export -p': 'dump-environment', 'export AUTH_SECRET=test; echo $AUTH_SECRET': 'allow' },
  },
  { names: 'set', follow: followSet, examples: { 'set -x; test -n "$AUTH_SECRET"': 'print-variable' } },
  { names: 'unset', follow: followUnset, examples: { 'unset AUTH_SECRET; echo $AUTH_SECRET': 'allow' } },
  { names: 'shopt', follow: followShopt, examples: { 'shopt -s dotglob; cat *rc': 'print-file' } },
  { names: 'printenv', follow: followPrintenv, examples: { printenv: 'dump-environment', 'printenv PATH': 'allow' } },
  { names: 'ps', follow: followPs, examples: { 'ps eww': 'dump-environment', 'ps -ef': 'allow' } },
  {
    names: 'source .',
    follow: (call) => evaluate(call, call.shell.open(call.args[0] ?? NOTHING)),
    examples: { '. ./.env; npm test': 'allow', 'set -x; . ./.env': 'print-file' },
  },
  {
    names: 'eval',
    follow: (call) => evaluate(call, joinValues(call.args, ' ')),
    examples: { 'eval cat .env': 'print-file' },
  },
  {
    names: 'read mapfile readarray',
    valueOptions: '-d -p -n -u',
    follow: followRead,
    examples: { 'while IFS== read name value; do echo $name; done < .env': 'allow' },
  },
  {
    names: 'basename',
    follow: ({ args: [path = UNKNOWN_TEXT, suffix] }) => ({
      ...asDoubtful(path),
      text: suffix ? UNKNOWN : baseName(path.text),
    }),
    examples: { 'cp .env "$(dirname src/a)/$(basename a/.env)"': 'allow' },
  },
  {
    names: 'mktemp',
    follow: () => ({ text: `/tmp/${UNKNOWN}` }),
    examples: { 'cd $(mktemp -d) && echo A=1 > .env': 'allow' },
  },
];
