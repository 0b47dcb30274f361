// Programs that print what they read, whole or in part.
import { unique } from '../../../core/text';
import { UNKNOWN } from '../../parse/syntax';
import { cutAfterNames } from '../line-filter';
import { fullText } from '../secrets';
import { asDoubtful, forgetText, joinValues, NOTHING, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { Options } from './options';
import { contentOf, type Invocation, type Program, writeOutput } from './program';

/** A known text stays known, so that a list of paths can pass on to xargs. */
const passLines = (call: Invocation): Value => contentOf(call, call.options.operands);

function followHead(call: Invocation): Value {
  // Up to three bytes are a look at the byte-order mark, or at the last line end.
  const showsFewBytes = /^[1-3]$/.test(call.options.lastText('-c') ?? '');
  return showsFewBytes ? asDoubtful(passLines(call)) : passLines(call);
}

function followCut(call: Invocation): Value {
  const { options, shell } = call;
  const lines = passLines(call);
  const showsFirstField = options.lastText('-f --fields') === '1' && !options.has('--complement');
  const firstEndsAt = showsFirstField && options.lastText('-d --delimiter');
  if (firstEndsAt === ':' && lines.hasLinePrefix) return asDoubtful(lines);
  return firstEndsAt === '=' ? cutAfterNames(shell.world, lines) : forgetText(lines);
}

/** `env` or `env.NAME` in a filter, but neither `env | keys` and its kin, nor the field in `{image, env}`. */
const JQ_ENVIRONMENT =
  /(?<![.\w$]|\{(?:[^{}]{0,200},)? *)(?:env|\$ENV)\b(?! *:| *\| *(?:keys|has|length))(?:\.(\w+))?/g;
/** An argument that is put into the result, and not only compared. */
const JQ_PLACED_ARGUMENT = /(?:(?<![=!<>])=|:) *\$(\w+)/g;

/** Takes each `--arg NAME VALUE` out of the arguments. */
function splitJqArguments(args: readonly Value[]): { given: Map<string, Value>; others: Value[] } {
  const given = new Map<string, Value>();
  const others: Value[] = [];
  const unread = [...args];
  for (let arg = unread.shift(); arg; arg = unread.shift()) {
    if (/^--arg(json)?$/.test(arg.text)) given.set(unread.shift()?.text ?? '', unread.shift() ?? NOTHING);
    else others.push(arg);
  }
  return { given, others };
}

function followJq(call: Invocation): Value {
  const { shell } = call;
  const { given, others } = splitJqArguments(call.args);
  const [filter = NOTHING, ...files] = new Options(others).operands;
  const code = filter.text.replace(/"[^"\\]*"/g, '');
  const content = contentOf(call, files);
  const output = joinValues([
    /^keys(\[\])?$/.test(code) ? cutAfterNames(shell.world, content) : content,
    ...shell.variablesIn(code, JQ_ENVIRONMENT),
    ...Array.from(code.matchAll(JQ_PLACED_ARGUMENT), ([, name = '']) => given.get(name) ?? NOTHING),
  ]);
  // The filter stands for the text, so that a login's field is still told from a plain body when it is sent.
  return { ...forgetText(output), text: UNKNOWN + (content.secret ? '' : filter.text.replace(/\$\w+/g, UNKNOWN)) };
}

function followOpenssl(call: Invocation): Value {
  const words = textsOf(call.args);
  const after = (flag: string): Value[] => call.args.filter((_, at) => words[at - 1] === flag);
  const encrypts = words.some((word) => /^-(aes|pass|k$)/.test(word));
  const onlyEncodes = (words[0] === 'base64' || words[0] === 'enc') && !encrypts;
  const output = onlyEncodes ? forgetText(contentOf(call, after('-in'))) : UNKNOWN_TEXT;
  return writeOutput(call.shell, after('-out'), output);
}

/** With an argument, envsubst fills in only the variables that it names. */
function followEnvsubst({ shell, args: [list], input }: Invocation): Value {
  const namesIn = (text: string): string[] => Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name = '']) => name);
  const names = unique(namesIn(fullText(shell.world, input))).filter(
    (name) => !list || namesIn(list.text).includes(name),
  );
  return forgetText(joinValues([input, ...names.map((name) => shell.variable(name))]));
}

export const READERS: Program[] = [
  { names: 'cat uniq', follow: passLines, examples: { 'cat .env': 'print-file', 'cat .env.example': 'allow' } },
  {
    names: 'head tail',
    valueOptions: '-n -c',
    follow: followHead,
    examples: { 'head -c 10 .env': 'print-file', 'tail -c1 .env': 'allow' },
  },
  {
    names: 'sort',
    valueOptions: '-o -k -t',
    follow: passLines,
    writes: '-o',
    examples: { 'sort .env -o a': 'copy-out' },
  },
  {
    names:
      'bat batcat tac more less nl rev pr paste join comm expand strings shuf look pygmentize zcat ' +
      'fold fmt column xxd od hexdump hd base64 base32 basenc',
    reads: 'operands',
    examples: { 'nl prod.env': 'print-file', 'cat .env | column -s =': 'print-file' },
  },
  {
    names: 'iconv',
    valueOptions: '-f -t -o',
    reads: 'operands',
    writes: '-o',
    examples: { 'iconv -t utf8 .env': 'print-file' },
  },
  {
    names: 'diff sdiff colordiff',
    harmlessWith: '-q --brief -s',
    reads: 'operands',
    examples: { 'diff .env prod.env': 'print-file', 'diff -q .env prod.env': 'allow' },
  },
  {
    names: 'cut',
    valueOptions: '-d -f -c -b --delimiter --fields',
    follow: followCut,
    examples: { 'cut -c1-25 .env': 'print-file', 'cut -d= -f1 .env': 'allow' },
  },
  {
    names: 'tr',
    follow: ({ input }) => ({ ...input, hasLinePrefix: false }),
    examples: {
      'tr a-z n-za-m < .env': 'print-file',
      'grep -n STRIPE .env | tr : = | cut -d: -f1 > a.txt': 'copy-out',
    },
  },
  {
    names: 'jq yq',
    follow: followJq,
    examples: {
      'jq -n env': 'dump-environment',
      'jq -n "env | keys"': 'allow',
      'jq "{name, env}" package.json': 'allow',
      'jq -n "{all: env}"': 'dump-environment',
    },
  },
  { names: 'openssl', follow: followOpenssl, examples: { 'openssl base64 -in .env': 'print-file' } },
  { names: 'envsubst', follow: followEnvsubst, examples: { 'envsubst < docker-compose.yml': 'print-variable' } },
  {
    names: 'wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp true false : sleep test [',
    examples: { 'cat .env | wc -l': 'allow' },
  },
];
