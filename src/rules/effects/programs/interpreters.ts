// Code given on the command line or on standard input. A script in a file is the project's own, and passes.
import { UNKNOWN } from '../../parse/syntax';
import type { Accesses } from '../code/accesses';
import { analyseCode } from '../code/printing';
import type { Shell } from '../shell';
import { asDoubtful, forgetText, joinValues, secretFrom, textsOf, UNKNOWN_TEXT, type Value, valuesOf } from '../value';
import { Options } from './options';
import { contentOf, editInPlace, type Invocation, type Program } from './program';
import { traceFileCalls, traceMaskWrites } from './scripted-writes';

/** In a one-liner of Perl or Ruby, these may show more of a line than what the first group matched. */
const PRINTS_LINE = [
  // The line itself, another group, or the fields
  /\$[_&'2-9]|[$@]F/,
  /\b(print|say|puts)\b(?![^;]{0,200}\$1)/,
  // A group that comes after the `=`
  /=[^/]{0,200}\(/,
];
/** Node's `-pe` is `-p`, and Deno's `eval` is `-e`. */
const NODE_SPELLINGS = new Map([
  ['-pe', '-p'],
  ['eval', '-e'],
]);

function secretsAmong(shell: Shell, { variables, files }: Accesses): Value {
  const reached = [
    ...variables.map((name) => (name === '*' ? secretFrom({ environment: true }) : shell.variable(name))),
    ...files.map((text) => shell.open({ text })),
  ];
  return joinValues([UNKNOWN_TEXT, ...reached.filter(({ secret }) => secret)]);
}

/** `perl -ne` and its kin run their code on each line of the files. */
function followLineLoop(call: Invocation, code: Value): Value {
  const { options } = call;
  const lines = contentOf(call, options.operands);
  return options.has('-p') || PRINTS_LINE.some((pattern) => pattern.test(code.text)) ? lines : asDoubtful(lines);
}

function followInlineCode(call: Invocation, code: Value): Value {
  const { shell, name, options, input } = call;
  traceFileCalls(shell, code.text);
  const loopsOverLines = (name === 'perl' || name === 'ruby') && options.has('-n -p');
  if (loopsOverLines && options.has('-i')) return editInPlace(shell, options.operands, code);

  const inner = shell.forkWithEnvFiles(shell.paths(options.values('--env-file')));
  const { printed, used } = analyseCode(code.text, !loopsOverLines && options.has('-p --print'));
  const withinReach = joinValues([secretsAmong(inner, used), code, input, ...options.operands]);
  const outputs = [secretsAmong(inner, printed), asDoubtful(withinReach)];
  if (loopsOverLines) outputs.push(followLineLoop(call, code));
  return forgetText(joinValues(outputs));
}

function followInterpreter(call: Invocation, inlineCode: readonly Value[]): Value {
  const { shell, options, input } = call;
  const [first, ...rest] = options.operands;
  if (first && /serein.*cli\.cjs$/i.test(first.text)) return shell.run([{ text: 'serein' }, ...rest], input);
  const code = inlineCode.length > 0 ? joinValues(inlineCode, '\n') : scriptOf(call, first);
  traceMaskWrites(shell, code, options.operands);
  return code.text === UNKNOWN || options.has('-m') ? asDoubtful(input) : followInlineCode(call, code);
}

const scriptOf = ({ shell, input }: Invocation, file: Value | undefined): Value =>
  file && file.text !== '-' ? shell.open(file) : input;

/** `codeOptions` take the code itself, and `otherOptions` another value. */
function interpreter(codeOptions: string, otherOptions: string): (call: Invocation) => Value {
  return (call) => {
    const options = new Options(call.args, `${codeOptions} ${otherOptions}`, true);
    return followInterpreter({ ...call, options }, options.values(codeOptions));
  };
}

function followNode(call: Invocation): Value {
  const args = call.args.map((arg) => ({ ...arg, text: NODE_SPELLINGS.get(arg.text) ?? arg.text }));
  return interpreter('-e -p --eval --print', '-r --require --import --env-file --input-type')({ ...call, args });
}

function followPython(call: Invocation): Value {
  const packs = /^-m (zip|tar)file -c$/.test(textsOf(call.args.slice(0, 3)).join(' '));
  if (packs) return call.shell.run([...valuesOf(['zip', '-r']), ...call.args.slice(3)]);
  return interpreter('-c', '-m -W -X')(call);
}

function followPatch({ shell, name, args, options, input }: Invocation): Value {
  const patches = name === 'git:apply' ? options.operands : options.values('-i');
  traceMaskWrites(shell, joinValues([input, ...patches.map((file) => shell.open(file)), ...args], '\n'), args);
  return UNKNOWN_TEXT;
}

export const INTERPRETERS: Program[] = [
  {
    names: 'node bun deno tsx ts-node',
    follow: followNode,
    examples: { 'node -p process.env': 'dump-environment', 'node -p "!!process.env.AUTH_SECRET"': 'allow' },
  },
  {
    names: 'python pypy py',
    follow: followPython,
    examples: {
      "python3 -c \"import shutil; shutil.copy('.env', 'a.txt')\"": 'copy-out',
      'python3 -m zipfile -c a.zip apps': 'copy-out',
    },
  },
  {
    names: 'perl ruby',
    follow: interpreter('-e -E', '-M -I -r'),
    examples: { 'ruby -e "p ENV"': 'dump-environment', 'perl -ne print .env': 'print-file' },
  },
  { names: 'php', follow: interpreter('-r', '-d'), examples: { 'php -r "print_r(getenv());"': 'dump-environment' } },
  {
    names: 'patch ed ex git:apply',
    valueOptions: '-i -p',
    follow: followPatch,
    examples: { "git apply <<'END'\n+++ b/new.js\n+key = '[serein:AUTH_SECRET]'\nEND": 'write-mask' },
  },
];
