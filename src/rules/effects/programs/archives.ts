// Programs that pack files. Unpacking is left to undo.
import { asExclusions } from '../search';
import { forgetText, NOTHING, textsOf, UNKNOWN_TEXT, type Value, valuesOf } from '../value';
import { linesOfLists, scopeOfCopy, secretsWithin } from './folder-contents';
import { splitList } from './listers';
import { Options } from './options';
import { contentOf, type Invocation, type Program, writeOutput } from './program';

const TAR_VALUE_OPTIONS = '-f -C -T -X --file --directory --files-from --exclude --exclude-from';

function followTar(given: Invocation): Value {
  const [first = NOTHING, ...rest] = given.args;
  // In the old style, as in `tar cfz a.tgz`, the first word is a cluster with no dash, and `f` may stand anywhere.
  const cluster = first.text.startsWith('-') ? first : { text: `-${first.text.replace(/f(.+)/, '$1f')}` };
  const options = new Options([cluster, ...rest], TAR_VALUE_OPTIONS);
  if (!options.has('-c -r -u --create --append --update')) return UNKNOWN_TEXT;
  const call = { ...given, options };
  const listed = valuesOf(linesOfLists(call, '-T --files-from'));
  const scope = options.has('--no-recursion') ? undefined : scopeOfCopy(call);
  const inner = call.shell.fork(options.lastText('-C --directory'));
  const content = secretsWithin(inner, [...options.operands, ...listed], scope);
  return writeOutput(call.shell, options.values('-f --file'), content);
}

function followZip({ shell, args, input }: Invocation): Value {
  // All that follows -x is a pattern to leave out.
  const excludedAt = [...textsOf(args), '-x'].indexOf('-x');
  const options = new Options(args.slice(0, excludedAt));
  const [archive = NOTHING, ...named] = options.operands;
  const files = options.has('-@') ? [...named, ...splitList(input)] : named;
  const globs = asExclusions(textsOf(args.slice(excludedAt + 1)));
  const scope = options.has('-r -R --recurse-paths') ? { globs } : undefined;
  return writeOutput(shell, [archive], secretsWithin(shell, files, scope));
}

function followGzip(call: Invocation): Value {
  const { options } = call;
  const prints = options.has('-c --stdout') || options.operands.length === 0;
  return prints ? forgetText(contentOf(call, options.operands)) : NOTHING;
}

export const ARCHIVES: Program[] = [
  {
    names: 'tar',
    follow: followTar,
    examples: {
      'tar czf a.tgz .': 'copy-out',
      'tar czf a.tgz -X README.md apps': 'copy-out',
      'tar czf a.tgz -X .gitignore apps': 'allow',
      'cp .env README.md /tmp/pack/ && tar czf a.tgz -C /tmp pack': 'copy-out',
      'cp -r . /tmp/pack && rm -f /tmp/pack/.env* && tar czf a.tgz /tmp/pack': 'allow',
      'tar czf a.tgz src': 'allow',
      'git ls-files | tar czf a.tgz -T -': 'allow',
    },
  },
  {
    names: 'zip',
    harmlessWith: '-d',
    follow: followZip,
    examples: {
      'zip -r a.zip apps': 'copy-out',
      'ls -a | zip a.zip -@': 'copy-out',
      "zip -r a.zip apps -x '*/.env*'": 'allow',
    },
  },
  { names: 'gzip bzip2 xz', follow: followGzip, examples: { 'gzip -c .env | base64': 'print-file' } },
];
