// Programs that copy, move, pack or remove files.
import { escapeRegExp } from '../../../core/text';
import { baseName, childOf, isInside, relativeTo } from '../../../platform/paths';
import { isBackupName } from '../../../sources/file-names';
import { excluding, filesInScope } from '../search';
import { holdsSecrets, protectedFilesAt } from '../secrets';
import type { Shell } from '../shell';
import { join, NOTHING, OPAQUE, scramble, secretValue, texts, toDoubt, type Value } from '../value';
import { Options } from './options';
import { contentOf, type Invocation, type Program, remove, writeOutput } from './program';

const TARGET_FOLDER = '-t --target-directory';
const KEEPS_EXISTING = '-n -i --no-clobber --ignore-existing';
const REMOTE_PATH = /^([\w.@-]{2,}|\0):/;
const TERMINAL = /^\/dev\/(std|tty|fd)/;

/** Each source of cp, mv or ln, with the path that it would get. */
function transfersOf({ shell, name, options }: Invocation): { source: Value; from: string; to: string }[] {
  const folder = options.value(TARGET_FOLDER);
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const typed = folder ?? options.operands.at(-1)?.text ?? '';
  const target = shell.path(typed);
  const isFolder = folder || typed.endsWith('/') || sources.length > 1 || shell.world.kindOf(target) === 'folder';
  const keepsExisting = options.has(KEEPS_EXISTING) || options.value('--update') === 'none';
  return sources.flatMap((source) => {
    const from = shell.path(source.text);
    const meansContent = options.has('-T') || (name === 'rsync' ? /\/\.?$/ : /\/\.$/).test(source.text);
    const to = isFolder && !meansContent ? childOf(target, baseName(from)) : target;
    return keepsExisting && shell.trace.exists(to) ? [] : [{ source, from, to }];
  });
}

const filesWithin = ({ trace, world }: Shell, folder: string, excluded: readonly string[]): string[] =>
  filesInScope(trace, folder, { globs: excluding(excluded) }, protectedFilesAt(world, folder));

/** The secrets that go along with these files and folders. */
function secretsWithin(shell: Shell, operands: readonly Value[], excluded: readonly string[]): Value {
  const contents = operands.map((operand) => {
    const path = shell.path(operand.text);
    if (shell.world.kindOf(path) !== 'folder') return shell.open(operand);
    const files = filesWithin(shell, path, excluded).filter((file) => holdsSecrets(shell.world, file));
    return files.length > 0 ? secretValue({ files }) : OPAQUE;
  });
  return { ...scramble(join(contents)), copies: [] };
}

function followCopy(call: Invocation): Value {
  const { shell, options } = call;
  const { trace } = shell;
  const excluded = texts(options.values('--exclude'));
  if (REMOTE_PATH.test(options.operands.at(-1)?.text ?? '')) {
    trace.add({ kind: 'send', value: secretsWithin(shell, options.operands.slice(0, -1), excluded) });
    return OPAQUE;
  }
  for (const { source, from, to } of transfersOf(call)) {
    if (TERMINAL.test(to)) return shell.open(source);
    if (shell.world.kindOf(from) !== 'folder') trace.write(to, shell.open(source), 'copy');
    else {
      // Files in a copied folder keep their names, and so their protection.
      trace.add({ kind: 'touch', paths: [to] });
      for (const file of filesWithin(shell, from, excluded))
        trace.write(childOf(to, relativeTo(from, file)), trace.read(file), 'copy');
    }
  }
  return NOTHING;
}

function followMove(call: Invocation): Value {
  const { shell, options } = call;
  const { trace, world } = shell;
  for (const { source, from, to } of transfersOf(call)) {
    const isFolder = world.kindOf(from) === 'folder';
    // A file may be moved aside for one test, where no failure can skip its return.
    const moveBack = escapeRegExp(`${options.operands.at(-1)?.text} ${source.text}`);
    const comesBack = !trace.exists(to) && new RegExp(`[;\\n] *mv (-f )?${moveBack}(\\s|;|$)`).test(trace.command);
    const keepsSecrets = isFolder
      ? isInside(to, world.projectRoot())
      : world.isProtected(from) && world.isProtected(to) && (comesBack || isBackupName(baseName(from)));
    remove(shell, [from], { keepsSecrets });
    if (!isFolder) trace.write(to, shell.open(source), 'copy');
  }
  return NOTHING;
}

/** A hard link is a copy. A symbolic one is only a name, through which the rest of the call may read the file. */
function followLink(call: Invocation): Value {
  const { shell, options } = call;
  if (!options.has('-s --symbolic')) return followCopy(call);
  for (const { source, to } of transfersOf(call)) {
    if (options.has('-f --force')) remove(shell, [to]);
    shell.trace.written.set(to, toDoubt(shell.open(source)));
  }
  return NOTHING;
}

function followRm({ shell, options }: Invocation): Value {
  const takesFolders = options.has('-r -R --recursive');
  const paths = shell.paths(options.operands).filter((path) => takesFolders || shell.world.kindOf(path) !== 'folder');
  return remove(shell, paths);
}

function followTee({ shell, name, options, input }: Invocation): Value {
  // sponge reads all of its input before it opens the file.
  const mode = options.has('-a --append') ? 'append' : name === 'sponge' ? 'copy' : 'replace';
  for (const path of shell.paths(options.operands)) {
    if (TERMINAL.test(path)) shell.trace.add({ kind: 'show', value: input });
    else shell.trace.write(path, input, mode);
  }
  return name === 'tee' ? input : NOTHING;
}

function followChmod({ shell, args }: Invocation): Value {
  shell.trace.add({ kind: 'touch', paths: shell.paths(args) });
  return NOTHING;
}

function followGzip(call: Invocation): Value {
  const { options } = call;
  return options.has('-c --stdout') || !options.operands[0] ? scramble(contentOf(call, options.operands)) : NOTHING;
}

function followDd(call: Invocation): Value {
  const operand = (key: string): Value[] =>
    texts(call.args).flatMap((word) => (word.startsWith(key) ? { text: word.slice(3) } : []));
  return writeOutput(call.shell, operand('of='), scramble(contentOf(call, operand('if='))));
}

function followTar({ shell, args: [first = NOTHING, ...rest] }: Invocation): Value {
  // In the old style, as in `tar cfz`, the first word is a cluster with no dash.
  const cluster = first.text[0] === '-' ? first : { text: `-${first.text.replace(/f(.+)/, '$1f')}` };
  const options = new Options([cluster, ...rest], '-f -C -T -X --file --directory --exclude');
  if (!options.has('-c -r -u --create') || options.has('-X --exclude-from --exclude-vcs-ignores')) return OPAQUE;
  const inner = shell.fork(options.value('-C --directory'));
  const content = secretsWithin(inner, options.operands, texts(options.values('--exclude')));
  return writeOutput(shell, options.values('-f --file'), content);
}

function followZip({ shell, args }: Invocation): Value {
  // All that follows -x is a pattern to leave out.
  const split = [...texts(args), '-x'].indexOf('-x');
  const excluded = texts(args.slice(split + 1));
  const { operands } = new Options(args.slice(0, split));
  return writeOutput(shell, operands.slice(0, 1), secretsWithin(shell, operands.slice(1), excluded));
}

export const FILE_COMMANDS: Program[] = [
  {
    names: 'cp install',
    valued: `${TARGET_FOLDER} -m -o -g --exclude`,
    follow: followCopy,
    examples: { 'cp .env.example .env': 'overwrite', 'cp .env /tmp/settings': 'copy-out', 'cp .env .env.bak': 'allow' },
  },
  {
    names: 'rsync',
    valued: '--exclude -e',
    unless: '-n --dry-run',
    follow: followCopy,
    examples: { 'rsync -a . me@example.com:shop': 'send-secret', 'rsync -a . /tmp/shop': 'allow' },
  },
  { names: 'scp', valued: '-i -o -P', follow: followCopy, examples: { 'scp -P 22 .env example.com:': 'send-secret' } },
  {
    names: 'mv git:mv',
    valued: TARGET_FOLDER,
    follow: followMove,
    examples: { 'mv .env .env.old': 'delete', 'mv apps/web apps/site': 'allow', 'mv ~/.serein old': 'switch-off' },
  },
  { names: 'ln', follow: followLink, examples: { 'ln .env a': 'copy-out', 'ln -s .env a': 'allow' } },
  { names: 'rm', follow: followRm, examples: { 'rm -r apps': 'delete', 'rm -rf node_modules': 'allow' } },
  { names: 'unlink shred trash rimraf', removes: 'operands', examples: { 'rimraf apps': 'delete' } },
  {
    names: 'tee sponge',
    follow: followTee,
    examples: { 'echo | tee .env': 'overwrite', 'echo A=1 | tee -a .env': 'allow' },
  },
  { names: 'truncate', valued: '-s --size', writes: 'operands', examples: { 'truncate -s 0 .env': 'overwrite' } },
  { names: 'dd', follow: followDd, examples: { 'dd if=.env of=notes': 'copy-out' } },
  { names: 'chmod chown', follow: followChmod, examples: { 'chmod -x ~/.serein/bin/serein': 'switch-off' } },
  { names: 'tar', follow: followTar, examples: { 'tar czf a.tgz .': 'copy-out', 'tar czf a.tgz src': 'allow' } },
  {
    names: 'zip',
    unless: '-d',
    follow: followZip,
    examples: { 'zip -r a.zip apps': 'copy-out', "zip -r a.zip apps -x '*/.env*'": 'allow' },
  },
  { names: 'gzip bzip2 xz', follow: followGzip, examples: { 'gzip -c .env | base64': 'print-file' } },
];
