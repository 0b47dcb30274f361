// grep, sed and awk, which pick or change lines. What they show depends on which lines their patterns match.
import {
  compile,
  cutAfterNames,
  filterLines,
  type LineFilter,
  mayKeep,
  picksSecrets,
  type Syntax,
  triedPart,
} from '../line-filter';
import { excluding, type Scope, searchableFiles, searchFolder } from '../search';
import { secretLines, secretsOf } from '../secrets';
import { isKnown, join, NOTHING, OPAQUE, scramble, texts, toMissed, type Value } from '../value';
import { Options } from './options';
import { contentOf, editInPlace, type Invocation, type Program } from './program';

const GREP_VALUED = '-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context';
const GREP_COUNTS = '-q -c --quiet --silent --count --count-matches';
const GREP_LISTS_FILES = '-l -L --files --files-with-matches --files-without-match';
const GREP_SHOWS_CONTEXT =
  '-A -B -C -z -1 -2 -3 -4 -5 -6 -7 -8 -9 --context --after-context --before-context --passthru';

function grepScope(options: Options, isRipgrep: boolean): Scope {
  const types = texts(options.values('-t --type')).map((type) => `*.${type}`);
  const excluded = excluding(texts(options.values('--exclude --exclude-dir')));
  return {
    globs: [...texts(options.values('-g --glob --iglob --include')), ...types, ...excluded],
    skipsHidden: isRipgrep && !options.has('--hidden -.') && options.count('-u') < 2,
    skipsIgnored: isRipgrep && !options.has('-u --no-ignore --no-ignore-vcs'),
  };
}

function grepFilter({ name, options }: Invocation, patterns: string[]): LineFilter {
  const isExtended = !name.endsWith('grep') || name === 'egrep' || options.has('-E -P');
  const syntax = name === 'fgrep' || options.has('-F --fixed-strings') ? 'fixed' : isExtended ? 'extended' : 'basic';
  const ignoreCase = options.has('-i -S --ignore-case --smart-case');
  return {
    patterns: patterns.map((pattern) => compile(pattern, syntax, ignoreCase)),
    inverted: options.has('-v --invert-match'),
  };
}

/** With -o, a pattern such as `^[A-Z_]+=` shows no more of an assignment than its name. */
function stopsAtName(pattern: RegExp | undefined, line: string): boolean {
  if (!pattern || !line.includes('=')) return pattern !== undefined;
  const matches = [...line.slice(0, 200).matchAll(new RegExp(pattern, `g${pattern.flags}`))];
  return matches.every(({ 0: match, index }) => !match || index + match.length <= line.indexOf('=') + 1);
}

function followGrep(call: Invocation): Value {
  const { shell, options } = call;
  const { trace, world } = shell;
  const isRipgrep = !call.name.endsWith('grep');
  const given = options.has('-f --file --files') ? [OPAQUE] : options.values('-e --regexp');
  const patterns = join(given.length > 0 ? given : options.operands.slice(0, 1), '\n').text.split('\n');
  const operands = options.operands.slice(given.length > 0 ? 0 : 1);
  const [filter, scope] = [grepFilter(call, patterns), grepScope(options, isRipgrep)];

  const isRecursive = isRipgrep || options.has('-r -R --recursive');
  const searchesHere = isRecursive && operands.length === 0 && (!isRipgrep || call.input.text === '');
  const isFolder = ({ text }: Value): boolean => world.kindOf(shell.path(text)) === 'folder';
  const roots = searchesHere ? [shell.folder] : shell.paths(isRecursive ? operands.filter(isFolder) : []);
  const files = operands.filter((operand) => !isFolder(operand));

  if (options.has(GREP_LISTS_FILES)) {
    trace.listings.push(() => roots.flatMap((root) => searchableFiles(trace, root, scope)));
    return OPAQUE;
  }
  const input = files.length > 0 || (!searchesHere && operands.length === 0) ? contentOf(call, files) : OPAQUE;
  if (isKnown(input) && roots.length === 0) {
    const kept = input.text.split('\n').filter((line) => mayKeep(filter, line));
    return { ...input, text: kept.join('\n') };
  }
  const lines = options.has('-o --only-matching') && input.secret ? secretLines(world, input.secret) : undefined;
  if (lines?.every((line) => filter.patterns.every((one) => stopsAtName(one, line))))
    return cutAfterNames(world, input);
  const shown = options.has(GREP_SHOWS_CONTEXT) ? undefined : filter;
  return join([filterLines(world, input, shown), ...roots.map((root) => searchFolder(trace, root, scope, shown))]);
}

/** `findstr /i "KEY TOKEN" .env` is `grep -i -e KEY -e TOKEN .env`. */
function followFindstr({ shell, args, input }: Invocation): Value {
  const isSwitch = ({ text }: Value): boolean => /^\/[a-z](:|$)/i.test(text);
  const switches = texts(args.filter(isSwitch));
  const operands = args.filter((arg) => !isSwitch(arg));
  const phrases = switches.filter((text) => /^\/c:/i.test(text)).map((text) => text.slice(3));
  const patterns = phrases.length > 0 ? phrases : (operands.shift()?.text.split(' ') ?? []);
  const flags = switches.flatMap((text) => ({ '/v': '-v', '/m': '-l' })[text.toLowerCase()] ?? []);
  const words = ['grep', '-i', ...flags, ...patterns.flatMap((pattern) => ['-e', pattern])];
  return shell.run([...words.map((text) => ({ text })), ...operands], input);
}

/** `s/PATTERN/REPLACEMENT/`, with any delimiter. */
const SED_SUBSTITUTION = /(?:^|[;\n{/] *)s([^\w\s])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1/g;
/** `$a TEXT`, `1i TEXT` or `/PATTERN/a TEXT`. */
const SED_INSERTION = /^(?:\d+|\$|\/[^/]+\/) *[ia](?:\\\n?| )(.*)$/;
/** `/PATTERN/p` or `s/PATTERN/…/p`. */
const SED_PRINT = /^(?:\/(.+)\/|s(.)(.+?)\2.*\2)p$/;
/** A pattern that ends in `=.*`, `=).*` or `=.+`, and so takes a whole value. */
const TAKES_VALUE = /^[^.]*=(\\?\))?\.(\*|\\?\+)\$?$/;
const REDACTION = /\*{3}|xxx|redacted|hidden|masked/i;

const substitutionsIn = (script: string): { pattern: string; replacement: string }[] =>
  Array.from(script.matchAll(SED_SUBSTITUTION), ([, , pattern = '', replacement = '']) => ({ pattern, replacement }));

/** The output of a script that cuts values off after the `=`, or puts a marker in place of their secret part. */
function followRedaction({ shell: { world } }: Invocation, script: string, syntax: Syntax, content: Value): Value {
  const steps = substitutionsIn(script);
  const compileAll = (some: typeof steps): LineFilter => ({
    patterns: some.map((one) => compile(one.pattern, syntax)),
  });
  const keepsMatch = steps.some(({ replacement }) => replacement.includes('&'));
  if (!content.secret || steps.length === 0 || keepsMatch) return scramble(content);
  const lines = secretLines(world, content.secret);
  if (lines?.length && !picksSecrets(world, content, compileAll(steps))) return scramble(content);
  const cuts = steps.filter(({ pattern }) => TAKES_VALUE.test(pattern.replace(/\[[^\]]*\]/g, 'x')));
  const assignments = lines?.filter((line) => /^[^=]{1,80}=./.test(line)) ?? [];
  if (cuts.length > 0 && assignments.every((line) => mayKeep(compileAll(cuts), line)))
    return cutAfterNames(world, content);
  // A counted repeat keeps the first few characters, which are too few for masking to know.
  const marksAll = steps.every(({ pattern, replacement }) => REDACTION.test(replacement) && !/\{\d|\.\./.test(pattern));
  return cuts.length > 0 || marksAll ? toMissed(content) : scramble(content);
}

/** True where a plain `s/…/…/` or `/…/d` takes a secret out of the file. Any other script is left to undo. */
function dropsSecret({ shell: { world } }: Invocation, script: string, syntax: Syntax, path: string): boolean {
  if (!world.isProtected(path)) return false;
  const deleted = /^\/(.+)\/d$/.exec(script)?.[1];
  // A script with an address changes only some of the lines that its pattern matches.
  const steps = deleted ? [{ pattern: deleted, replacement: '' }] : /^s\W/.test(script) ? substitutionsIn(script) : [];
  const before = world.text(path) ?? '';
  let lines = before.split('\n');
  for (const step of steps) {
    const pattern = compile(step.pattern, syntax);
    const replacement = step.replacement.replaceAll('$', '').replace(/\\(?=\d)|(?=&)/g, '$$');
    const edit = (line: string): string => (deleted ? '' : line.replace(pattern as RegExp, replacement));
    lines = lines.map((line) => (pattern?.test(triedPart(pattern, line)) ? edit(line) : line));
  }
  const after = lines.join('\n');
  return secretsOf(world, path).some(({ value }) => before.includes(value) && !after.includes(value));
}

function followSed(call: Invocation): Value {
  const { shell } = call;
  // The backup suffix is attached to -i, except in BSD sed, where it is an argument of its own and most often empty.
  const args = call.args
    .filter(({ text }, at) => text || call.args[at - 1]?.text !== '-i')
    .map((arg) => (/^-i./.test(arg.text) && !/^-i[Ener]$/.test(arg.text) ? { text: '-i' } : arg));
  const options = new Options(args, '-e -f --expression');
  const given = options.values('-e -f --expression');
  const script = join(given.length > 0 ? given : options.operands.slice(0, 1), '\n');
  const files = options.operands.slice(given.length > 0 ? 0 : 1);
  const syntax = options.has('-E -r') ? 'extended' : 'basic';

  if (options.has('-i --in-place')) {
    const inserted = SED_INSERTION.exec(script.text)?.[1];
    for (const path of shell.paths(files)) {
      if (inserted) shell.trace.write(path, { ...script, text: `${inserted}\n` }, 'append');
      if (dropsSecret(call, script.text, syntax, path)) shell.trace.write(path, script);
    }
    return editInPlace(shell, files, script);
  }
  const content = join([contentOf(call, files), { ...script, text: '' }]);
  const [, address, , substituted] = (options.has('-n --quiet') && SED_PRINT.exec(script.text)) || [];
  const printed = address ?? substituted;
  const shown = filterLines(shell.world, content, printed ? { patterns: [compile(printed, syntax)] } : undefined);
  return shown.secret && !script.secret ? followRedaction(call, script.text, syntax, content) : shown;
}

/** `ENVIRON["NAME"]`, or any other use of ENVIRON but a loop over its names. */
const AWK_ENVIRONMENT = /(?<! in )ENVIRON(?:\["(\w+)"\])?/g;
/** A field that is only measured or compared. */
const AWK_UNSHOWN_FIELD = /length\(\$\w+\)|\$\w+ *([=!]=|!?~)/g;
/** A bare `print`, any field but the first, or a closing `1`. */
const AWK_PRINTS_VALUES = /print *[;}]|\$([02-9]|NF|\()|\} *1$/;
/** One rule, for the lines that match `/PATTERN/` or `$1 == "NAME"`. */
const AWK_SINGLE_RULE = /^(?:\/([^/]+)\/|\$1 *== *"(\w+)") *(\{[^{}]*\})?$/;

function followAwk(call: Invocation): Value {
  const { shell, options } = call;
  const [script = NOTHING, ...files] = options.has('-f') ? [OPAQUE, ...options.operands] : options.operands;
  if (options.value('-i') === 'inplace') return editInPlace(shell, files, script);
  const environment = Array.from(script.text.matchAll(AWK_ENVIRONMENT), ([, name]) =>
    name ? shell.variable(name) : shell.environment(),
  );
  const content = contentOf(call, files);
  const code = script.text.replace(AWK_UNSHOWN_FIELD, '');
  const splitsAtEquals = options.value('-F') === '=' || /FS *= *"="/.test(code);
  const showsNames = /print/.test(code) && !AWK_PRINTS_VALUES.test(code) && (splitsAtEquals || !code.includes('$1'));
  if (showsNames) return join([cutAfterNames(shell.world, content), ...environment]);
  const [, pattern, name] = AWK_SINGLE_RULE.exec(script.text.trim()) ?? [];
  const picked = pattern ?? name;
  const filter = picked ? { patterns: [compile(picked, 'extended')] } : undefined;
  return join([filterLines(shell.world, content, filter), ...environment]);
}

export const LINE_TOOLS: Program[] = [
  {
    names: 'grep egrep fgrep ggrep ugrep',
    valued: `${GREP_VALUED} -d -D --include --exclude --exclude-dir`,
    unless: GREP_COUNTS,
    follow: followGrep,
    examples: {
      'grep STRIPE .env': 'print-file',
      'grep ^PORT .env': 'allow',
      "grep -o 'STRIPE_[A-Z_]*' .env": 'allow',
    },
  },
  {
    names: 'rg ag ack',
    valued: `${GREP_VALUED} -g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --color --sort`,
    unless: GREP_COUNTS,
    follow: followGrep,
    examples: { 'rg -A3 PORT .env': 'print-file', 'rg -uu STRIPE': 'allow' },
  },
  {
    names: 'findstr',
    follow: followFindstr,
    examples: { 'findstr /i "nothing key" .env': 'print-file', 'findstr /c:PORT= .env': 'allow' },
  },
  {
    names: 'sed gsed',
    follow: followSed,
    examples: {
      "sed 's/^PORT=.*/PORT=1/' .env": 'print-file',
      "sed 's/=.*//' .env": 'allow',
      "sed -i '/^STRIPE/d' .env": 'overwrite',
      "sed -i -E 's/^(AUTH_SECRET)=.*/\\1=x/' .env": 'overwrite',
      "sed -i 's/STRIPE_SECRET_KEY/STRIPE_KEY/; s/:5432/:5433/; s/^AUTH.*/# &/' .env": 'allow',
    },
  },
  {
    names: 'awk gawk mawk',
    valued: '-F -v -f -i',
    follow: followAwk,
    examples: { "awk -F= '{print $2}' .env": 'print-file', 'awk -F= \'$1=="PORT" {print $2}\' .env': 'allow' },
  },
];
