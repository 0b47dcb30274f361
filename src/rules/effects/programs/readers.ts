// Programs that print what they read, whole or in part.
import { unique } from '../../../core/text';
import { UNKNOWN } from '../../parse/syntax';
import { cutAfterNames } from '../line-filter';
import { fullText } from '../secrets';
import { join, NOTHING, OPAQUE, scramble, texts, toDoubt, type Value } from '../value';
import { Options } from './options';
import { contentOf, type Invocation, type Program, writeOutput } from './program';

/** A known text stays known, so that a list of paths can pass on to xargs. */
const passLines = (call: Invocation): Value => contentOf(call, call.options.operands);

function followCut(call: Invocation): Value {
  const { options, shell } = call;
  const showsNames =
    options.value('-d --delimiter') === '=' && options.value('-f --fields') === '1' && !options.has('--complement');
  return showsNames ? cutAfterNames(shell.world, passLines(call)) : scramble(passLines(call));
}

/** `env` or `env.NAME` in a filter, but not `env | keys` and its kin. */
const JQ_ENVIRONMENT = /(?<![.\w$])(?:env|\$ENV)\b(?! *:| *\| *(?:keys|has|length))(?:\.(\w+))?/g;
/** An argument that is put into the result, and not only compared. */
const JQ_PLACED_ARGUMENT = /(?:(?<![=!<>])=|:) *\$(\w+)/g;

function followJq(call: Invocation): Value {
  const { shell, args } = call;
  const isArgOption = (at: number): boolean => /^--arg(json)?$/.test(args[at]?.text ?? '');
  const given = new Map(args.flatMap((value, at) => (isArgOption(at - 2) ? [[args[at - 1]?.text, value]] : [])));
  const others = args.filter((_, at) => !isArgOption(at - 1) && !isArgOption(at - 2));
  const [filter = NOTHING, ...files] = new Options(others).operands;
  const code = filter.text.replace(/"[^"\\]*"/g, '');
  const content = contentOf(call, files);
  const output = join([
    /^keys(\[\])?$/.test(code) ? cutAfterNames(shell.world, content) : content,
    ...Array.from(code.matchAll(JQ_ENVIRONMENT), ([, name]) => (name ? shell.variable(name) : shell.environment())),
    ...Array.from(code.matchAll(JQ_PLACED_ARGUMENT), ([, name]) => given.get(name) ?? NOTHING),
  ]);
  // The filter stands for the text, so that a login's field is still told from a plain body when it is sent.
  return { ...scramble(output), text: UNKNOWN + (content.secret ? '' : filter.text.replace(/\$\w+/g, UNKNOWN)) };
}

function followOpenssl(call: Invocation): Value {
  const words = texts(call.args);
  const after = (flag: string): Value[] => call.args.filter((_, at) => words[at - 1] === flag);
  const onlyEncodes = /^(base64|enc)$/.test(words[0] ?? '') && !words.some((word) => /^-(aes|pass|k$)/.test(word));
  return writeOutput(call.shell, after('-out'), onlyEncodes ? scramble(contentOf(call, after('-in'))) : OPAQUE);
}

function followEnvsubst({ shell, args: [list], input }: Invocation): Value {
  const namesIn = (text: string): string[] => Array.from(text.matchAll(/\$\{?(\w+)/g), ([, name = '']) => name);
  const names = unique(namesIn(fullText(shell.world, input))).filter(
    (name) => !list || namesIn(list.text).includes(name),
  );
  return scramble(join([input, ...names.map((name) => shell.variable(name))]));
}

export const READERS: Program[] = [
  { names: 'cat uniq', follow: passLines, examples: { 'cat .env': 'print-file', 'cat .env.example': 'allow' } },
  {
    names: 'head tail',
    valued: '-n -c',
    // Three bytes are a look at the byte-order mark, or at the last line end.
    follow: (call) => (/^[1-3]$/.test(call.options.value('-c') ?? '') ? toDoubt(passLines(call)) : passLines(call)),
    examples: { 'head -c 10 .env': 'print-file', 'tail -c1 .env': 'allow' },
  },
  { names: 'sort', valued: '-o -k -t', follow: passLines, writes: '-o', examples: { 'sort .env -o a': 'copy-out' } },
  {
    names:
      'bat batcat tac more less nl rev pr paste join comm expand strings shuf look pygmentize zcat ' +
      'fold fmt column xxd od hexdump hd base64 base32 basenc',
    reads: 'operands',
    examples: { 'nl prod.env': 'print-file', 'cat .env | column -s =': 'print-file' },
  },
  {
    names: 'iconv',
    valued: '-f -t -o',
    reads: 'operands',
    writes: '-o',
    examples: { 'iconv -t utf8 .env': 'print-file' },
  },
  {
    names: 'diff sdiff colordiff',
    unless: '-q --brief -s',
    reads: 'operands',
    examples: { 'diff .env prod.env': 'print-file', 'diff -q .env prod.env': 'allow' },
  },
  {
    names: 'cut',
    valued: '-d -f -c -b --delimiter --fields',
    follow: followCut,
    examples: { 'cut -c1-25 .env': 'print-file', 'cut -d= -f1 .env': 'allow' },
  },
  { names: 'tr', follow: ({ input }) => input, examples: { 'tr a-z n-za-m < .env': 'print-file' } },
  { names: 'jq yq', follow: followJq, examples: { 'jq -n env': 'dump-environment', 'jq -n "env | keys"': 'allow' } },
  { names: 'openssl', follow: followOpenssl, examples: { 'openssl base64 -in .env': 'print-file' } },
  { names: 'envsubst', follow: followEnvsubst, examples: { 'envsubst < docker-compose.yml': 'print-variable' } },
  {
    names: 'wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp true false : sleep test [',
    examples: { 'cat .env | wc -l': 'allow' },
  },
];
