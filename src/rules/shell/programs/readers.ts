// Programs that print what they read, whole or in part.
import {
  doubtful,
  isKnown,
  joined,
  NOTHING,
  namesOnly,
  OPAQUE,
  secretValue,
  transformed,
  UNKNOWN,
  type Value,
} from '../../value';
import { judgeWrite } from '../../writing';
import { inputOf, named, Options, type Program, texts } from './invocation';

const reader: Program = (call) => {
  const options = new Options(
    call.args,
    call.name === 'head' || call.name === 'tail' ? '-n -c' : call.name === 'sort' ? '-o -k -t' : '',
  );
  const content = inputOf(
    call,
    options.operands.filter(({ text }) => !/^\+?\d+$/.test(text)),
  );
  // A look at the byte-order mark, or at the last line end.
  if (/^[1-3]$/.test(options.value('-c') ?? '')) return doubtful(content);
  const isWhole = call.name === 'cat' && options.operands.length === call.args.length;
  const output = {
    ...(/^(cat|sort|uniq|head|tail)$/.test(call.name) ? content : transformed(content)),
    keeps: isWhole ? content.keeps : undefined,
  };
  const target = options.value('-o');
  if (!target) return output;
  judgeWrite(call.shell.judge, call.shell.path(target), output);
  return NOTHING;
};

const compare: Program = (call) => {
  const options = new Options(call.args);
  return options.has('-q --brief -s') ? OPAQUE : transformed(inputOf(call, options.operands));
};

const cut: Program = (call) => {
  const options = new Options(call.args, '-d -f -c -b --delimiter --fields');
  const content = inputOf(call, options.operands);
  const showsNames =
    options.value('-d --delimiter') === '=' && options.value('-f --fields') === '1' && !options.has('--complement');
  return showsNames ? namesOnly(content) : transformed(content);
};

const jq: Program = (call) => {
  const givesArgument = (at: number): boolean => /^--arg(json)?$/.test(call.args[at]?.text ?? '');
  const given = new Map(
    call.args.flatMap((value, at) => (givesArgument(at - 2) ? [[call.args[at - 1]?.text, value]] : [])),
  );
  const [filter = NOTHING, ...files] = new Options(
    call.args.filter((_, at) => !givesArgument(at - 1) && !givesArgument(at - 2)),
  ).operands;
  const code = filter.text.replace(/"[^"\\]*"/g, '');
  const environment = [
    ...code.matchAll(/(?<![.\w$])(?:env|\$ENV)\b(?! *:| *\| *(?:keys|has|length))(?:\.(\w+))?/g),
  ].map(([, name]) => (name ? call.shell.variable(name) : secretValue({ environment: true })));
  // An argument is shown where it is put into the result, and not where it is compared.
  const placed = Array.from(code.matchAll(/(?:(?<![=!<>])=|:) *\$(\w+)/g), ([, name]) => given.get(name) ?? NOTHING);
  const content = inputOf(call, files);
  const output = joined([/^keys(\[\])?$/.test(code) ? namesOnly(content) : content, ...environment, ...placed]);
  // The filter stands for the text, so that a login's field is still told from a plain body.
  return { ...transformed(output), text: UNKNOWN + (content.secret ? '' : filter.text.replace(/\$\w+/g, UNKNOWN)) };
};

const openssl: Program = (call) => {
  const words = texts(call.args);
  const after = (flag: string): Value[] =>
    words.includes(flag) ? call.args.slice(words.indexOf(flag) + 1).slice(0, 1) : [];
  const encodes = /^(base64|enc)$/.test(words[0] ?? '') && !words.some((word) => /^-(aes|pass|k$)/.test(word));
  const output = encodes ? transformed(inputOf(call, after('-in'))) : OPAQUE;
  for (const { text } of after('-out')) judgeWrite(call.shell.judge, call.shell.path(text), output);
  return words.includes('-out') ? NOTHING : output;
};

const READERS =
  'cat bat batcat tac head tail more less nl sort uniq rev fold fmt pr column paste join comm expand strings shuf look ' +
  'xxd od hexdump hd base64 base32 basenc iconv zcat pygmentize';

export const readers: Record<string, Program> = {
  ...named(READERS, reader),
  ...named('diff sdiff colordiff', compare),
  ...named('jq yq', jq),
  cut,
  openssl,
  tr: ({ input }) => (isKnown(input) ? input : transformed(input)),
  ...named('wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp true false :', () => OPAQUE),
};
