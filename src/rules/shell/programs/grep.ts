import { isSecretName } from '../../../detect/variable-names';
import { compiled, type LineFilter, mayKeep } from '../../matching';
import { filesInScope, filtered, passesSecretsOn, type Scope, searched } from '../../search';
import { isKnown, joined, namesOnly, OPAQUE, transformed, type Value } from '../../value';
import { type Invocation, inputOf, named, Options, type Program, texts } from './invocation';

const COMMON = '-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context';
const VALUED = {
  grep: `${COMMON} -d -D --include --exclude --exclude-dir`,
  rg: `${COMMON} -g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --color --sort`,
};

function scopeOf(options: Options, isRipgrep: boolean): Scope {
  const globs = texts(options.values('-g --glob --iglob --include'));
  const types = texts(options.values('-t --type')).map((type) => `*.${type}`);
  return {
    include: [...globs.filter((glob) => glob[0] !== '!'), ...types],
    exclude: [
      ...globs.filter((glob) => glob[0] === '!').map((glob) => glob.slice(1)),
      ...texts(options.values('--exclude --exclude-dir')),
    ],
    skipsHidden: isRipgrep && !options.has('--hidden -.') && options.count('-u') < 2,
    skipsIgnored: isRipgrep && !options.has('-u --no-ignore --no-ignore-vcs'),
  };
}

function filterOf(program: string, options: Options, patterns: string[]): LineFilter {
  const isExtended = !program.endsWith('grep') || program === 'egrep' || options.has('-E -P');
  const isFixed = program === 'fgrep' || options.has('-F --fixed-strings');
  const syntax = isFixed ? 'fixed' : isExtended ? 'extended' : 'basic';
  const ignoreCase = options.has('-i -S --ignore-case --smart-case');
  return {
    patterns: patterns.map((pattern) => compiled(pattern, syntax, ignoreCase)),
    inverted: options.has('-v --invert-match'),
  };
}

/** A list of paths stays known through a filter, for xargs to use. */
const keptLines = (input: Value, filter: LineFilter): Value => ({
  ...input,
  text: input.text
    .split('\n')
    .filter((line) => mayKeep(filter, line))
    .join('\n'),
});

/** With -o, a pattern such as `^[A-Z_]+=` shows no more of an assignment than its name. */
function stopsAtNames({ patterns }: LineFilter, lines: readonly string[] | undefined): boolean {
  const stopsAtName = (pattern: RegExp, line: string): boolean =>
    [...line.slice(0, 200).matchAll(new RegExp(pattern, `g${pattern.flags}`))].every(
      ({ 0: match, index }) => !match || index + match.length <= line.indexOf('=') + 1,
    );
  return patterns.every(
    (pattern) => pattern && lines?.every((line) => !line.includes('=') || stopsAtName(pattern, line)),
  );
}

function grep(call: Invocation): Value {
  const { shell, name } = call;
  const { judge } = shell;
  const isRipgrep = !name.endsWith('grep');
  const options = new Options(call.args, VALUED[isRipgrep ? 'rg' : 'grep']);
  const given = options.has('-f --file --files') ? [OPAQUE] : options.values('-e --regexp');
  const patterns = texts(given.length > 0 ? given : options.operands.slice(0, 1)).flatMap((pattern) =>
    pattern.split('\n'),
  );
  const operands = options.operands.slice(given.length > 0 ? 0 : 1);
  const filter = filterOf(name, options, patterns);

  const recursive = isRipgrep || options.has('-r -R --recursive');
  const searchesHere = recursive && operands.length === 0 && (!isRipgrep || call.input.text === '');
  const isFolder = ({ text }: Value): boolean => judge.world.kindOf(shell.path(text)) === 'folder';
  const folders = recursive ? texts(operands.filter(isFolder)) : [];
  const roots = (searchesHere ? ['.'] : folders).map((text) => shell.path(text));
  const files = operands.filter((operand) => !isFolder(operand));
  const scope = scopeOf(options, isRipgrep);

  if (options.has('-q -c --quiet --silent --count --count-matches')) return OPAQUE;
  // Which files match is left open, and what reads them is masked.
  if (options.has('-l -L --files --files-with-matches --files-without-match')) {
    return judge.world.masks
      ? OPAQUE
      : { text: [...texts(files), ...roots.flatMap((root) => filesInScope(judge, root, scope))].join('\n') };
  }

  const input = files.length > 0 || (roots.length === 0 && operands.length === 0) ? inputOf(call, files) : OPAQUE;
  if (isKnown(input) && roots.length === 0) return keptLines(input, filter);
  const showsNames =
    options.has('-o --only-matching') && input.secret && stopsAtNames(filter, judge.secretLines(input.secret));
  if (showsNames) return namesOnly(input);
  const showsContext =
    options.has('-A -B -C -z --context --after-context --before-context --passthru') ||
    texts(call.args).some((arg) => /^-\d/.test(arg));
  const lines = showsContext ? undefined : filter;
  if (filter.inverted && !options.has('-m -o') && passesSecretsOn(judge, input, filter.patterns)) return input;
  // The agent's shell can hold variables that the hook does not see.
  const seeksSecrets =
    input.secret?.environment &&
    !filter.inverted &&
    patterns.some((pattern) => pattern.split(/\W+/).some((word) => isSecretName(`X_${word}`)));
  return joined([
    seeksSecrets ? transformed(input) : filtered(judge, input, lines),
    ...roots.map((root) => searched(judge, root, scope, lines)),
  ]);
}

export const greps: Record<string, Program> = named('grep egrep fgrep ggrep ugrep rg ag ack', grep);
