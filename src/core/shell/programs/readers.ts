// Programs that print what they read, whole or in part.
import { compiled, mayKeep } from '../../matching';
import { filtered } from '../../search';
import {
  doubtful,
  isKnown,
  joined,
  NOTHING,
  namesOnly,
  OPAQUE,
  origin,
  secretValue,
  transformed,
  UNKNOWN,
  type Value,
} from '../../value';
import { judgeRewrite, judgeWrite } from '../../writing';
import { type Invocation, inputOf, named, Options, type Program, texts } from './invocation';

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
  const output = /^(cat|sort|uniq|head|tail)$/.test(call.name) ? content : transformed(content);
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

const awk: Program = (call) => {
  const options = new Options(call.args, '-F -v -f -i');
  const [script = NOTHING, ...files] = options.has('-f') ? [OPAQUE, ...options.operands] : options.operands;
  if (options.value('-i') === 'inplace') return editInPlace(call, files, script.text, false);
  const environment = [...script.text.matchAll(/ENVIRON(?:\["(\w+)"\])?/g)].map(([, name]) =>
    name ? call.shell.variable(name) : secretValue({ environment: true }),
  );
  const content = inputOf(call, files);
  const shown = script.text.replace(/length\(\$\w+\)|\$\w+ *([=!]=|!?~)/g, '');
  const printsLines = !/print/.test(shown) || /print *[;}]|\$([02-9]|NF|\()|\} *1$/.test(shown);
  const splitsAtEquals = options.value('-F') === '=' || /FS *= *"="/.test(shown);
  const [, linePattern, firstField] =
    /^(?:\/([^/]+)\/|\$1 *== *"(\w+)") *(\{[^{}]*\})?$/.exec(script.text.trim()) ?? [];
  const onlyPattern = linePattern ?? firstField;
  if (!printsLines && (splitsAtEquals || !shown.includes('$1'))) return joined([namesOnly(content), ...environment]);
  const filter = onlyPattern === undefined ? undefined : { patterns: [compiled(onlyPattern, 'extended', false)] };
  return joined([filtered(call.shell.judge, content, filter), ...environment]);
};

function editInPlace({ shell }: Invocation, files: readonly Value[], script: string, extended: boolean): Value {
  // Only plain substitutions and deletions can be shown to leave the lines with secrets alone.
  const patterns = script.split(/[;\n]/).map((step) => /^\s*(?:s(.)(.+?)(?<!\\)\1.*\1[gi]*|\/(.+)\/d)\s*$/.exec(step));
  const filter = {
    patterns: patterns.map((step) =>
      step ? compiled(step[2] ?? step[3] ?? '', extended ? 'extended' : 'basic', true) : undefined,
    ),
  };
  for (const path of texts(files).map((file) => shell.path(file))) {
    const lines = shell.judge.isFilled(path) ? shell.judge.secretLines(origin({ files: [path] })) : [];
    judgeRewrite(
      shell.judge,
      path,
      script,
      lines?.every((line) => !mayKeep(filter, line)),
    );
  }
  return NOTHING;
}

/** Tells a script that cuts each value off after the `=`, or puts a marker in place of the secret part. */
function shapeOfScript(script: string): 'names' | 'redacted' | undefined {
  const steps = Array.from(script.matchAll(/(?:^|[;\n{/] *)s([^\w\s])((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1/g));
  const dropsValue = ([, , pattern = '', replacement = '']: RegExpExecArray): boolean =>
    /^[^.]*=(\\?\))?\.(\*|\\?\+)\$?$/.test(pattern.replace(/\[[^\]]*\]/g, 'x')) && !replacement.includes('&');
  // A counted repeat keeps the first few characters, which are too few for masking to know.
  const redacts = ([, , pattern = '', replacement = '']: RegExpExecArray): boolean =>
    /\*{3}|xxx|redacted|hidden|masked/i.test(replacement) && !replacement.includes('&') && !/\{\d|\.\./.test(pattern);
  if (steps.some(dropsValue)) return 'names';
  return steps.length > 0 && steps.every(redacts) ? 'redacted' : undefined;
}

const sed: Program = (call) => {
  // BSD sed takes the backup suffix as an argument of its own, most often an empty one.
  const args = call.args
    .filter(({ text }, at) => text || call.args[at - 1]?.text !== '-i')
    .map((arg) => (/^-i./.test(arg.text) && !/^-i[Ener]$/.test(arg.text) ? { text: '-i' } : arg));
  const options = new Options(args, '-e -f --expression');
  const given = options.values('-e -f --expression');
  const [first = NOTHING, ...others] = options.operands;
  const [scripts, files] = given.length > 0 ? [joined(given, '\n'), options.operands] : [first, others];
  const extended = options.has('-E -r');
  if (options.has('-i --in-place')) {
    for (const file of scripts.secret ? texts(files) : [])
      judgeWrite(call.shell.judge, call.shell.path(file), transformed(scripts), { append: true });
    return editInPlace(call, files, scripts.text, extended);
  }
  const content = joined([inputOf(call, files), { ...scripts, text: '' }]);
  const shape = scripts.secret ? undefined : shapeOfScript(scripts.text);
  if (shape === 'names') return namesOnly(content);
  if (shape === 'redacted') return doubtful(content);
  const printed = options.has('-n') ? /^(?:\/(.+)\/|s(.)(.+?)\2.*\2)p$/.exec(scripts.text) : null;
  const filter = printed
    ? { patterns: [compiled(printed[1] ?? printed[3] ?? '', extended ? 'extended' : 'basic', false)] }
    : undefined;
  return filtered(call.shell.judge, content, filter);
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
  ...named('awk gawk mawk', awk),
  ...named('sed gsed', sed),
  ...named('jq yq', jq),
  cut,
  openssl,
  tr: ({ input }) => (isKnown(input) ? input : transformed(input)),
  ...named('wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp true false :', () => OPAQUE),
};
