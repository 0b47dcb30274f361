// sed and awk, which print or rewrite a file line by line.
import { compiled, type LineFilter, mayKeep } from '../../matching';
import { filtered, passesSecretsOn, sparesSecrets } from '../../search';
import { doubtful, joined, NOTHING, namesOnly, OPAQUE, secretValue, transformed, type Value } from '../../value';
import { judgeRewrite, judgeWrite } from '../../writing';
import type { Shell } from '../shell';
import { inputOf, named, Options, type Program, texts } from './invocation';

type Patterns = LineFilter['patterns'];

const SUBSTITUTION = /(?:^|[;\n{/] *)s([^\w\s])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1/g;
const INSERTION = /^(?:\d+|\$|\/[^/]+\/) *[ia](?:\\\n?| )(.*)$/;

/** The lines that a script changes. Only plain substitutions, deletions and insertions can be followed. */
export function changedLines(script: string, syntax: 'basic' | 'extended'): Patterns {
  if (INSERTION.test(script)) return [];
  const steps = script.split(/[;\n]/).map((step) => /^\s*(?:s(.)(.+?)(?<!\\)\1.*\1[gi]*|\/(.+)\/d)\s*$/.exec(step));
  return steps.map((step) => (step ? compiled(step[2] ?? step[3] ?? '', syntax, true) : undefined));
}

export function editInPlace(shell: Shell, files: readonly Value[], script: string, changed: Patterns): Value {
  const { judge } = shell;
  for (const path of texts(files).map((file) => shell.path(file))) {
    const secrets = judge.isFilled(path) || judge.written.has(path) ? judge.read(path) : NOTHING;
    judgeRewrite(judge, path, script, sparesSecrets(judge, secrets, changed));
  }
  return NOTHING;
}

const awk: Program = (call) => {
  const options = new Options(call.args, '-F -v -f -i');
  const [script = NOTHING, ...files] = options.has('-f') ? [OPAQUE, ...options.operands] : options.operands;
  if (options.value('-i') === 'inplace') return editInPlace(call.shell, files, script.text, [undefined]);
  const environment = [...script.text.matchAll(/ENVIRON(?:\["(\w+)"\])?/g)].map(([, name]) =>
    name ? call.shell.variable(name) : secretValue({ environment: true }),
  );
  const content = inputOf(call, files);
  const [, changed] = /^\/([^/]+)\/ *\{[^{}]*\} *(?:1|\{ *print *\})$/.exec(script.text.trim()) ?? [];
  if (changed && passesSecretsOn(call.shell.judge, content, [compiled(changed, 'extended', false)])) return content;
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

/** The output of a script that cuts values off after the `=`, or puts a marker in place of their secret part. */
function blanked(shell: Shell, script: string, content: Value, syntax: 'basic' | 'extended'): Value | undefined {
  const steps = Array.from(script.matchAll(SUBSTITUTION), ([, , pattern = '', replacement = '']) => ({
    pattern,
    replacement,
  }));
  if (!content.secret || steps.length === 0 || steps.some(({ replacement }) => replacement.includes('&')))
    return undefined;
  const cuts = steps.filter(({ pattern }) =>
    /^[^.]*=(\\?\))?\.(\*|\\?\+)\$?$/.test(pattern.replace(/\[[^\]]*\]/g, 'x')),
  );
  const patterns = cuts.map(({ pattern }) => compiled(pattern, syntax, false));
  const assignments = shell.judge.secretLines(content.secret)?.filter((line) => /^[^=]{1,80}=./.test(line)) ?? [];
  if (cuts.length > 0 && assignments.every((line) => mayKeep({ patterns }, line))) return namesOnly(content);
  // A counted repeat keeps the first few characters, which are too few for masking to know.
  const marks = steps.every(
    ({ pattern, replacement }) => /\*{3}|xxx|redacted|hidden|masked/i.test(replacement) && !/\{\d|\.\./.test(pattern),
  );
  return cuts.length > 0 || marks ? { ...doubtful(content), redacted: content.secret } : undefined;
}

const sed: Program = (call) => {
  const { shell } = call;
  // BSD sed takes the backup suffix as an argument of its own, most often an empty one.
  const args = call.args
    .filter(({ text }, at) => text || call.args[at - 1]?.text !== '-i')
    .map((arg) => (/^-i./.test(arg.text) && !/^-i[Ener]$/.test(arg.text) ? { text: '-i' } : arg));
  const options = new Options(args, '-e -f --expression');
  const given = options.values('-e -f --expression');
  const [first = NOTHING, ...others] = options.operands;
  const [script, files] = given.length > 0 ? [joined(given, '\n'), options.operands] : [first, others];
  const syntax = options.has('-E -r') ? 'extended' : 'basic';
  const isQuiet = options.has('-n --quiet');
  const changed = isQuiet ? [undefined] : changedLines(script.text, syntax);
  if (options.has('-i --in-place')) {
    const inserted = INSERTION.exec(script.text)?.[1];
    const added = inserted === undefined ? transformed(script) : { ...script, text: inserted };
    for (const file of script.secret || inserted ? texts(files) : [])
      judgeWrite(shell.judge, shell.path(file), added, { append: true });
    return editInPlace(shell, files, script.text, changed);
  }
  const content = joined([inputOf(call, files), { ...script, text: '' }]);
  if (passesSecretsOn(shell.judge, content, changed)) return content;
  const printed = isQuiet ? /^(?:\/(.+)\/|s(.)(.+?)\2.*\2)p$/.exec(script.text) : null;
  const filter = printed ? { patterns: [compiled(printed[1] ?? printed[3] ?? '', syntax, false)] } : undefined;
  const shown = filtered(shell.judge, content, filter);
  return (shown.secret && !script.secret && blanked(shell, script.text, content, syntax)) || shown;
};

export const lineEditors: Record<string, Program> = { ...named('awk gawk mawk', awk), ...named('sed gsed', sed) };
