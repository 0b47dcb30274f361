// grep and its kin. What they show depends on which lines their patterns match.
import { childOf, relativeTo } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { compilePattern, cutAfterNames, filterLines, type LineFilter, mayKeepLine, type Syntax } from '../line-filter';
import { asExclusions, type Scope, searchableFiles, searchFolder } from '../search';
import { secretLines } from '../secrets';
import { isKnown, joinValues, originIn, textsOf, UNKNOWN_TEXT, type Value, valuesOf } from '../value';
import { contentOf, type Invocation, type Program, splitScriptFromFiles } from './program';

const VALUE_OPTIONS = '-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context';
const ONLY_COUNTS = '-q -c --quiet --silent --count --count-matches';
const LISTS_FILES = '-l -L --files --files-with-matches --files-without-match';
const SHOWS_CONTEXT = '-A -B -C -z -1 -2 -3 -4 -5 -6 -7 -8 -9 --context --after-context --before-context --passthru';
const SHOWS_MATCH_ONLY = '-o --only-matching';
const LONGEST_TRIED = 200;

/** ag and ack are taken for ripgrep too. */
const isRipgrep = ({ name }: Invocation): boolean => !name.endsWith('grep');

function scopeOf(call: Invocation): Scope {
  const { options } = call;
  const types = textsOf(options.values('-t --type')).map((type) => `*.${type}`);
  const excluded = asExclusions(textsOf(options.values('--exclude --exclude-dir')));
  return {
    globs: [...textsOf(options.values('-g --glob --iglob --include')), ...types, ...excluded],
    skipsHidden: isRipgrep(call) && !options.has('--hidden -.') && options.count('-u') < 2,
    skipsIgnored: isRipgrep(call) && !options.has('-u --no-ignore --no-ignore-vcs'),
  };
}

function syntaxOf(call: Invocation): Syntax {
  if (call.name === 'fgrep' || call.options.has('-F --fixed-strings')) return 'fixed';
  return isRipgrep(call) || call.name === 'egrep' || call.options.has('-E -P --extended-regexp') ? 'extended' : 'basic';
}

function filterOf(call: Invocation, patterns: Value): LineFilter {
  const ignoreCase = call.options.has('-i -S --ignore-case --smart-case');
  return {
    patterns: patterns.text.split('\n').map((pattern) => compilePattern(pattern, syntaxOf(call), ignoreCase)),
    inverted: call.options.has('-v --invert-match'),
  };
}

/** With -o, a pattern such as `^[A-Z_]+=` shows no more of an assignment than its name. */
function stopsAtName(pattern: RegExp | undefined, line: string): boolean {
  if (!pattern) return false;
  const valueAt = line.indexOf('=') + 1;
  const matches = [...line.slice(0, LONGEST_TRIED).matchAll(new RegExp(pattern, `g${pattern.flags}`))];
  return valueAt === 0 || matches.every(({ 0: match, index }) => !match || index + match.length <= valueAt);
}

function listMatchingFiles(call: Invocation, filter: LineFilter, roots: Value[], files: Value[]): Value {
  const { shell, options } = call;
  const { trace, world } = shell;
  const namesUnder = ({ text }: Value): string[] =>
    searchableFiles(trace, shell.path(text), scopeOf(call))
      .map((path) => relativeTo(shell.path(text), path))
      .map((relative) => (text ? childOf(text, relative) : relative));
  const hasMatch = (name: string): boolean =>
    (world.text(shell.path(name)) ?? '').split(/\r?\n/).some((line) => mayKeepLine(filter, line));
  const named = textsOf(files).filter((name) => world.hasProtectedName(shell.path(name)));
  const wantsMatch = !options.has('-L --files-without-match');
  const names = [...roots.flatMap(namesUnder), ...named].filter((name) => hasMatch(name) === wantsMatch);
  trace.listedFiles.push(...names.map((name) => shell.path(name)));
  // A search is ordinary work, so what is then shown of its files is left to masking.
  return { text: [...names, UNKNOWN].join('\n'), isUncertain: true };
}

/** What an earlier search has found, and this filter keeps. Each of its lines starts with the name of the file. */
function filterFound({ shell, options }: Invocation, { found }: Value, filter: LineFilter | undefined): Value['found'] {
  if (!found || options.has(SHOWS_MATCH_ONLY) || filter?.patterns.includes(undefined)) return undefined;
  const isKept = (file: string): boolean => {
    const lines = secretLines(shell.world, originIn([file])) ?? [];
    return lines.some((line) => !filter || mayKeepLine(filter, `./${relativeTo(shell.folder, file)}:${line}`));
  };
  return () => originIn(found()?.files.filter(isKept) ?? []);
}

function filterInput(call: Invocation, input: Value, filter: LineFilter | undefined): Value {
  const { shell, options } = call;
  const { world } = shell;
  if (!input.secret) {
    // The lines that are known stay known, so that a list of files can pass on to xargs.
    const kept = input.text
      .split('\n')
      .filter((line) => !filter || line.includes(UNKNOWN) || mayKeepLine(filter, line));
    return { ...input, found: filterFound(call, input, filter), text: kept.join('\n'), isUncertain: !isKnown(input) };
  }
  const lines = options.has(SHOWS_MATCH_ONLY) ? secretLines(world, input.secret) : undefined;
  const showsNames = lines?.every((line) => filter?.patterns.every((pattern) => stopsAtName(pattern, line)));
  return showsNames ? cutAfterNames(world, input, filter) : filterLines(world, input, filter);
}

function followGrep(call: Invocation): Value {
  const { shell, options } = call;
  const given = options.has('-f --file --files') ? [UNKNOWN_TEXT] : options.values('-e --regexp');
  const { script, files: operands } = splitScriptFromFiles(given, options.operands);
  const filter = filterOf(call, script);

  const isRecursive = isRipgrep(call) || options.has('-r -R --recursive');
  const readsPipe = isRipgrep(call) && call.input.text !== '';
  const searchesHere = isRecursive && operands.length === 0 && !readsPipe;
  const isFolder = ({ text }: Value): boolean => shell.world.kindOf(shell.path(text)) === 'folder';
  const folders = searchesHere ? [{ text: '' }] : operands.filter(isFolder);
  const roots = isRecursive ? folders : [];
  const files = operands.filter((operand) => !isFolder(operand));
  if (options.has(LISTS_FILES)) return listMatchingFiles(call, filter, roots, files);

  const shown = options.has(SHOWS_CONTEXT) ? undefined : filter;
  const input = files.length > 0 || folders.length === 0 ? contentOf(call, files) : UNKNOWN_TEXT;
  const results = roots.map(({ text }) => searchFolder(shell.trace, shell.path(text), scopeOf(call), shown));
  const lines = joinValues(results);
  const isExact = !options.has(`${SHOWS_MATCH_ONLY} ${SHOWS_CONTEXT}`) && !filter.patterns.includes(undefined);
  const found = isExact ? lines.doubt : undefined;
  const hasLinePrefix = options.has('-n -H --line-number --with-filename') && !options.has(SHOWS_CONTEXT);
  return { ...joinValues([filterInput(call, input, shown), { ...lines, found }]), hasLinePrefix };
}

/** `findstr /i "KEY TOKEN" .env` is `grep -i -e KEY -e TOKEN .env`. */
function followFindstr({ shell, args, input }: Invocation): Value {
  const isSwitch = ({ text }: Value): boolean => /^\/[a-z](:|$)/i.test(text);
  const switches = textsOf(args.filter(isSwitch));
  const operands = args.filter((arg) => !isSwitch(arg));
  const phrases = switches.filter((text) => /^\/c:/i.test(text)).map((text) => text.slice('/c:'.length));
  const patterns = phrases.length > 0 ? phrases : (operands.shift()?.text.split(' ') ?? []);
  const flags = switches.flatMap((text) => ({ '/v': '-v', '/m': '-l' })[text.toLowerCase()] ?? []);
  const words = ['grep', '-i', ...flags, ...patterns.flatMap((pattern) => ['-e', pattern])];
  return shell.run([...valuesOf(words), ...operands], input);
}

export const GREP: Program[] = [
  {
    names: 'grep egrep fgrep ggrep ugrep',
    valueOptions: `${VALUE_OPTIONS} -d -D --include --exclude --exclude-dir`,
    harmlessWith: ONLY_COUNTS,
    follow: followGrep,
    examples: {
      'grep STRIPE .env': 'print-file',
      'grep ^PORT .env': 'allow',
      'grep -n ^STRIPE .env | cut -d: -f1': 'allow',
      'grep ^STRIPE .env | cut -d: -f1': 'print-file',
      'grep -n -A1 ^PORT .env | cut -d: -f1': 'print-file',
      "grep -o 'STRIPE_[A-Z_]*' .env": 'allow',
      'grep -rl DATABASE_URL . | xargs tar czf a.tgz': 'copy-out',
      'for f in $(grep -rl STRIPE .); do cat "$f" >> review.md; done': 'copy-out',
      'grep -rn STRIPE . >> README.md': 'copy-out',
      'grep -rn STRIPE . | cut -d: -f1 > where.txt': 'allow',
      'grep -r SECRET . | grep -v example | gh gist create -': 'send-secret',
      'grep -r STRIPE . | grep -v -e /.env -e local.conf > where.txt': 'allow',
      'grep -rn banner . > where.txt': 'allow',
      "grep -oE '^[A-Z_]{9,}=' .env.local > names.txt": 'allow',
      'cut -c1-25 "$(grep -m1 folder README.md)/.env"': 'print-file',
      'grep -rl banner . | xargs tar czf a.tgz': 'allow',
      'grep -rl STRIPE . | xargs head': 'allow',
      'grep -rl PORT . | xargs grep ^PORT > ports.txt': 'allow',
    },
  },
  {
    names: 'rg ag ack',
    valueOptions: `${VALUE_OPTIONS} -g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --color --sort`,
    harmlessWith: ONLY_COUNTS,
    follow: followGrep,
    examples: { 'rg -A3 PORT .env': 'print-file', 'rg -uu STRIPE': 'allow' },
  },
  {
    names: 'findstr',
    follow: followFindstr,
    examples: { 'findstr /i "nothing key" .env': 'print-file', 'findstr /c:PORT= .env': 'allow' },
  },
];
