// Code given on the command line or on standard input. A script in a file is the project's own, and passes.
import { unique } from '../../../core/text';
import { MASK } from '../../../mask/masker';
import { UNKNOWN } from '../../parse/syntax';
import { analyseCode, type Reached } from '../code';
import { fullText } from '../secrets';
import type { Shell } from '../shell';
import { join, NOTHING, OPAQUE, scramble, secretValue, texts, toDoubt, type Value } from '../value';
import { Options } from './options';
import { editInPlace, type Invocation, type Program } from './program';

const QUOTED = String.raw`['"\x60]([^'"\x60\n]+)['"\x60]`;
const COPIES_FILE = new RegExp(String.raw`\b(?:copy\w*|cp(?:Sync)?)\(${QUOTED}, *${QUOTED}`, 'g');
/** `rmSync('x')`, `writeFile('x')`, `open('x', 'w')` or `Path('x').write_text`. */
const CHANGES_FILE = new RegExp(
  [
    String.raw`\b(?:unlink|rm|remove|rmtree|rename|delete|writeFile|File\.write|file_put_contents)(?:Sync)?\(${QUOTED}`,
    String.raw`\bopen\(${QUOTED}, *(?:mode=)?['"]w`,
    String.raw`\bPath\(${QUOTED}\)\.(?:unlink|rename|write_)`,
  ].join('|'),
  'g',
);
const MAY_WRITE = /write|append|dump|put_contents|['"][wa]b?['"]|>|^\+\+\+ |\b(sed|perl|tee)\b|^w\b/im;
/** A file that may not be there yet: a quoted name with an extension, or the target of a patch. */
const NEW_FILE = /(?<=['"`])[\w./-]+\.[a-z]+(?=['"`])|(?<=^\+\+\+ (?:b\/)?)(?!b\/)\S+/gm;
/** In a one-liner of Perl or Ruby, anything but printing what the first group matched. */
const PRINTS_LINE = /\$[_&'2-9]|[$@]F|\b(print|say|puts)\b(?![^;]{0,200}\$1)|=[^/]{0,200}\(/;

/** A script or a patch that holds a mask may write it into any file that it, or the command, names. */
export function traceScriptedWrites(shell: Shell, script: Value, args: readonly Value[] = []): void {
  const text = fullText(shell.world, script);
  if (!text.match(MASK) || !MAY_WRITE.test(text)) return;
  const pieces = text.split(/[\s'"`(),;=<>]+/, 5000).filter((piece) => piece !== '/');
  // A path may be put together from its parts, or carry a patch's a/ and b/.
  const spellings = pieces.flatMap((piece, at) => [
    piece.replace(/^[ab]\//, ''),
    ...[1, 2, 3].map((count) => pieces.slice(at, at + count).join('/')),
  ]);
  const words = unique([...texts(args), ...spellings]).filter((word) => word && word.length < 300);
  const holdsValue = (path: string): boolean => shell.world.maskedNames(shell.world.text(path) ?? '').length > 0;
  // A script of the project's may well spell a mask, so it counts only against files that hold real values.
  const isNewText = !script.copies?.length || /^\+\+\+ /m.test(text);
  const paths = [
    ...words.map((word) => shell.path(word)).filter(holdsValue),
    ...((isNewText && text.match(NEW_FILE)) || []).map((name) => shell.path(name)),
  ];
  for (const path of unique(paths).filter((one) => !script.copies?.includes(one)))
    shell.trace.write(path, { text }, 'script');
}

/** Only copies and switching off matter: undo brings back what code destroys. */
function traceChanges(shell: Shell, code: Value): void {
  const { trace } = shell;
  for (const [, from = '', to = ''] of code.text.matchAll(COPIES_FILE))
    trace.write(shell.path(to), trace.read(shell.path(from)), 'copy');
  for (const [, ...paths] of code.text.matchAll(CHANGES_FILE))
    trace.write(shell.path(paths.find(Boolean) ?? ''), { text: code.text }, 'script');
}

/** The part of what code reaches that is secret. */
function secretPart(shell: Shell, { variables, files }: Reached): Value {
  const reached = [
    ...variables.map((name) => (name === '*' ? secretValue({ environment: true }) : shell.variable(name))),
    ...files.map((text) => shell.open({ text })),
  ];
  return join([OPAQUE, ...reached.filter(({ secret }) => secret)]);
}

/** `codeFlags` are the options that take the code itself. */
function followCode({ shell, name, input }: Invocation, options: Options, codeFlags: string): Value {
  const [first, ...rest] = options.operands;
  if (first && /serein.*cli\.cjs$/i.test(first.text)) return shell.run([{ text: 'serein' }, ...rest], input);
  const inline = options.values(codeFlags);
  const code = inline.length > 0 ? join(inline, '\n') : first && first.text !== '-' ? shell.open(first) : input;
  traceScriptedWrites(shell, code, options.operands);
  if (code.text === UNKNOWN || options.has('-m')) return toDoubt(input);
  traceChanges(shell, code);

  const loopsOverLines = /perl|ruby/.test(name) && options.has('-n -p');
  if (loopsOverLines && options.has('-i')) return editInPlace(shell, options.operands, code);
  const inner = shell.fork();
  inner.load(secretValue({ files: shell.paths(options.values('--env-file')) }));
  const { printed, used } = analyseCode(code.text, !loopsOverLines && options.has('-p --print'));
  const read = loopsOverLines ? join([input, ...options.operands.map((file) => shell.open(file))]) : NOTHING;
  const lines = options.has('-p') || PRINTS_LINE.test(code.text) ? read : toDoubt(read);
  const reached = join([secretPart(inner, used), code, input, ...options.operands]);
  return scramble(join([secretPart(inner, printed), lines, toDoubt(reached)]));
}

function interpreter(codeFlags: string, valued: string): Program['follow'] {
  // Node's `-pe` is `-p`, and Deno's `eval` is `-e`.
  const respell = (arg: Value): Value => ({ ...arg, text: arg.text.replace(/^-pe$/, '-p').replace(/^eval$/, '-e') });
  return (call) => {
    const args = codeFlags.includes('--eval') ? call.args.map(respell) : call.args;
    return followCode(call, new Options(args, `${codeFlags} ${valued}`, true), codeFlags);
  };
}

export const INTERPRETERS: Program[] = [
  {
    names: 'node bun deno tsx ts-node',
    follow: interpreter('-e -p --eval --print', '-r --require --import --env-file --input-type'),
    examples: { 'node -p process.env': 'dump-environment', 'node -p "!!process.env.AUTH_SECRET"': 'allow' },
  },
  {
    names: 'python pypy py',
    follow: interpreter('-c', '-m -W -X'),
    examples: { "python3 -c \"import shutil; shutil.copy('.env', 'a.txt')\"": 'copy-out' },
  },
  {
    names: 'perl ruby',
    follow: interpreter('-e -E', '-M -I -r'),
    examples: { 'ruby -e "p ENV"': 'dump-environment', 'perl -ne print .env': 'print-file' },
  },
  { names: 'php', follow: interpreter('-r', '-d'), examples: { 'php -r "print_r(getenv());"': 'dump-environment' } },
  {
    names: 'patch ed ex git:apply',
    valued: '-i -p',
    follow({ shell, name, args, options, input }) {
      const patches = name === 'git:apply' ? options.operands : options.values('-i');
      traceScriptedWrites(shell, join([input, ...patches.map((file) => shell.open(file)), ...args], '\n'), args);
      return OPAQUE;
    },
    examples: { "git apply <<'END'\n+++ b/new.js\n+key = '[serein:AUTH_SECRET]'\nEND": 'write-mask' },
  },
];
