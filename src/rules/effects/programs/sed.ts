// sed. Its plainest scripts are tried on the lines that hold secrets. Any other is taken to show all of its input.
import { UNKNOWN } from '../../parse/syntax';
import type { World } from '../../world';
import {
  compilePattern,
  cutAfterNames,
  filterFor,
  filterLines,
  type LineFilter,
  matchesLine,
  mayKeepLine,
  picksSecrets,
  type Syntax,
} from '../line-filter';
import { secretLines, secretsOf } from '../secrets';
import type { Shell } from '../shell';
import { asUncertain, forgetText, joinValues, type Value } from '../value';
import { Options } from './options';
import { contentOf, editInPlace, type Invocation, type Program, splitScriptFromFiles } from './program';

interface Substitution {
  readonly pattern: string;
  readonly replacement: string;
}

const SCRIPT_OPTIONS = '-e -f --expression';
const UP_TO_DELIMITER = String.raw`((?:\\.|(?!\1)[^\\])*)\1`;
/** `s/PATTERN/REPLACEMENT/` with any delimiter, at the start of a command or after an address. */
const SUBSTITUTES = new RegExp(String.raw`(?:^|[;\n{/] *)s([^\w\s])${UP_TO_DELIMITER}${UP_TO_DELIMITER}`, 'g');
/** `$a TEXT`, `1i TEXT` or `/PATTERN/a TEXT`. */
const INSERTS = /^(?:\d+|\$|\/[^/]+\/) *[ia](?:\\\n?| )(.*)$/;
/** `/PATTERN/d`. */
const DELETES = /^\/(.+)\/d$/;
/** `/PATTERN/p` or `s/PATTERN/…/p`. */
const PRINTS = /^(?:\/(.+)\/|s(.)(.+?)\2.*\2)p$/;
/** A pattern that ends in `=.*`, `=).*` or `=.+`. */
const ENDS_IN_WHOLE_VALUE = /^[^.]*=(\\?\))?\.(\*|\\?\+)\$?$/;
/** `.{8}` or `....` keeps the first few characters of a value, which are too few for masking to know. */
const COUNTS_CHARACTERS = /\{\d|\.\./;
const REDACTION_MARK = /\*{3}|xxx|redacted|hidden|masked/i;

const substitutionsIn = (script: string): Substitution[] =>
  Array.from(script.matchAll(SUBSTITUTES), ([, , pattern = '', replacement = '']) => ({ pattern, replacement }));

const cutsValueOff = ({ pattern }: Substitution): boolean =>
  ENDS_IN_WHOLE_VALUE.test(pattern.replace(/\[[^\]]*\]/g, 'x'));

const redacts = ({ pattern, replacement }: Substitution): boolean =>
  REDACTION_MARK.test(replacement) && !COUNTS_CHARACTERS.test(pattern);

/** The output of a script that may cut values off after the `=`, or put a mark in place of their secret part. */
function followSubstitutions(world: World, script: string, syntax: Syntax, content: Value): Value {
  const steps = substitutionsIn(script);
  const filterOf = (some: Substitution[]): LineFilter => ({
    patterns: some.map(({ pattern }) => compilePattern(pattern, syntax)),
  });
  const keepsMatch = steps.some(({ replacement }) => replacement.includes('&'));
  if (!content.secret || steps.length === 0 || keepsMatch) return forgetText(content);
  const lines = secretLines(world, content.secret) ?? [];
  if (lines.length > 0 && !picksSecrets(world, content, filterOf(steps))) return forgetText(content);

  const cuts = filterOf(steps.filter(cutsValueOff));
  if (cuts.patterns.length === 0) return steps.every(redacts) ? asUncertain(content) : forgetText(content);
  const assignments = lines.filter((line) => /^[^=]{1,80}=./.test(line));
  return assignments.every((line) => mayKeepLine(cuts, line)) ? cutAfterNames(world, content) : asUncertain(content);
}

/** What a plain `s/…/…/` or `/…/d` makes of a text. Any other script leaves it as it is, and is left to undo. */
function applyScript(text: string, script: string, syntax: Syntax): string {
  let lines = text.split('\n');
  const deleted = DELETES.exec(script)?.[1];
  if (deleted) {
    const pattern = compilePattern(deleted, syntax);
    return lines.filter((line) => !matchesLine(pattern, line)).join('\n');
  }
  // A script that starts with an address changes only some of the lines that its pattern matches.
  for (const step of /^s\W/.test(script) ? substitutionsIn(script) : []) {
    const pattern = compilePattern(step.pattern, syntax);
    // sed's `\1` and `&` are JavaScript's `$1` and `$&`.
    const replacement = step.replacement.replaceAll('$', '').replace(/\\(?=\d)|(?=&)/g, '$$');
    lines = lines.map((line) => (pattern && matchesLine(pattern, line) ? line.replace(pattern, replacement) : line));
  }
  return lines.join('\n');
}

/** A list of files stays one, as after `find . | sed 's|^./||'`. */
function editList(list: Value, script: string, syntax: Syntax): Value {
  const edited = applyScript(list.text, script, syntax);
  return edited === list.text ? forgetText(list) : { ...asUncertain(list), text: `${edited}\n${UNKNOWN}` };
}

function dropsSecret(world: World, path: string, script: string, syntax: Syntax): boolean {
  if (!world.isProtected(path)) return false;
  const before = world.text(path) ?? '';
  const after = applyScript(before, script, syntax);
  return secretsOf(world, path).some(({ value }) => before.includes(value) && !after.includes(value));
}

function followEdit(shell: Shell, files: readonly Value[], script: Value, syntax: Syntax): Value {
  const inserted = INSERTS.exec(script.text)?.[1];
  for (const path of shell.paths(files)) {
    if (inserted) shell.trace.write(path, { ...script, text: `${inserted}\n` }, 'append');
    if (dropsSecret(shell.world, path, script.text, syntax)) shell.trace.write(path, script);
  }
  return editInPlace(shell, files, script);
}

/** The backup's suffix is attached to -i, except in BSD sed, where it is an argument of its own and most often empty. */
const withoutBackupSuffix = (args: readonly Value[]): Value[] =>
  args
    .filter(({ text }, at) => text || args[at - 1]?.text !== '-i')
    .map((arg) => (/^-i./.test(arg.text) && !/^-i[Ener]$/.test(arg.text) ? { text: '-i' } : arg));

function followSed(call: Invocation): Value {
  const { shell } = call;
  const options = new Options(withoutBackupSuffix(call.args), SCRIPT_OPTIONS);
  const { script, files } = splitScriptFromFiles(options.values(SCRIPT_OPTIONS), options.operands);
  const syntax = options.has('-E -r') ? 'extended' : 'basic';
  if (options.has('-i --in-place')) return followEdit(shell, files, script, syntax);

  const content = joinValues([contentOf(call, files), { ...script, text: '' }]);
  if (!content.secret && !options.has('-n --quiet')) return editList(content, script.text, syntax);
  const [, address, , substituted] = (options.has('-n --quiet') && PRINTS.exec(script.text)) || [];
  const shown = filterLines(shell.world, content, filterFor(address ?? substituted, syntax));
  return shown.secret && !script.secret ? followSubstitutions(shell.world, script.text, syntax, content) : shown;
}

export const SED: Program = {
  names: 'sed gsed',
  follow: followSed,
  examples: {
    "sed 's/^PORT=.*/PORT=1/' .env": 'print-file',
    "find . -type f | sed 's|^./||' | xargs tar czf a.tgz": 'copy-out',
    "sed 's/=.*//' .env": 'allow',
    "sed -i '/^STRIPE/d' .env": 'overwrite',
    "sed -i -E 's/^(AUTH_SECRET)=.*/\\1=x/' .env": 'overwrite',
    "sed -i 's/STRIPE_SECRET_KEY/STRIPE_KEY/; s/:5432/:5433/; s/^AUTH.*/# &/' .env": 'allow',
  },
};
