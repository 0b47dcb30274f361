// awk. A script shows all of its input, unless it plainly prints names only or picks lines by one pattern.
import { cutAfterNames, filterFor, filterLines } from '../line-filter';
import { joinValues, UNKNOWN_TEXT, type Value } from '../value';
import { contentOf, editInPlace, type Invocation, type Program, splitScriptFromFiles } from './program';

/** `ENVIRON["NAME"]`, or any other use of ENVIRON but a loop over its names. */
const READS_ENVIRONMENT = /(?<! in )ENVIRON(?:\["(\w+)"\])?/g;
/** A field that is only measured or compared, as in `length($2)` or `$2 == ""`. */
const UNSHOWN_FIELD = /length\(\$\w+\)|\$\w+ *([=!]=|!?~)/g;
/** A bare `print`, any field but the first, or a closing `1`. */
const PRINTS_VALUES = /print *[;}]|\$([02-9]|NF|\()|\} *1$/;
/** One rule, for the lines that match `/PATTERN/` or `$1 == "NAME"`. */
const SINGLE_RULE = /^(?:\/([^/]+)\/|\$1 *== *"(\w+)") *(\{[^{}]*\})?$/;

function printsOnlyNames(script: string, separator: string | undefined): boolean {
  const code = script.replace(UNSHOWN_FIELD, '');
  const splitsAtEquals = separator === '=' || /FS *= *"="/.test(code);
  return code.includes('print') && !PRINTS_VALUES.test(code) && (splitsAtEquals || !code.includes('$1'));
}

function followAwk(call: Invocation): Value {
  const { shell, options } = call;
  const { script, files } = splitScriptFromFiles(options.has('-f') ? [UNKNOWN_TEXT] : [], options.operands);
  if (options.lastText('-i') === 'inplace') return editInPlace(shell, files, script);
  const content = contentOf(call, files);
  const [, pattern, name] = SINGLE_RULE.exec(script.text.trim()) ?? [];
  const lines = printsOnlyNames(script.text, options.lastText('-F'))
    ? cutAfterNames(shell.world, content)
    : filterLines(shell.world, content, filterFor(pattern ?? name, 'extended'));
  return joinValues([lines, ...shell.variablesIn(script.text, READS_ENVIRONMENT)]);
}

export const AWK: Program = {
  names: 'awk gawk mawk',
  valueOptions: '-F -v -f -i',
  follow: followAwk,
  examples: { "awk -F= '{print $2}' .env": 'print-file', 'awk -F= \'$1=="PORT" {print $2}\' .env': 'allow' },
};
