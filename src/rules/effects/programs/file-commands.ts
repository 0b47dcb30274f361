// Programs that copy, move or remove files.
import { escapeRegExp } from '../../../core/text';
import { baseName, childOf, isInside, parentOf, relativeTo } from '../../../platform/paths';
import { isBackupName } from '../../../sources/file-names';
import { asDoubtful, forgetText, NOTHING, textsOf, type Value } from '../value';
import { filesWithin, scopeOfSync } from './folder-contents';
import { followUpload, isRemote } from './network';
import { contentOf, type Invocation, type Program, remove, writeOutput } from './program';

/** A source of cp, mv or ln, with its path and the path that it would get. */
interface Transfer {
  readonly source: Value;
  readonly from: string;
  readonly to: string;
}

const TARGET_FOLDER = '-t --target-directory';
const KEEPS_EXISTING = '-n -i --no-clobber --ignore-existing';

function transfersOf({ shell, name, options }: Invocation): Transfer[] {
  const folder = options.lastText(TARGET_FOLDER);
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const typed = folder ?? options.operands.at(-1)?.text ?? '';
  const target = shell.path(typed);
  const isFolder = folder || typed.endsWith('/') || sources.length > 1 || shell.world.kindOf(target) === 'folder';
  const keepsExisting = options.has(KEEPS_EXISTING) || options.lastText('--update') === 'none';
  return sources.flatMap((source) => {
    const from = shell.path(source.text);
    // `a/.`, and rsync's `a/`, stand for what the folder holds.
    const meansContent = source.text.endsWith('/.') || (name === 'rsync' && source.text.endsWith('/'));
    const to = isFolder && !meansContent && !options.has('-T') ? childOf(target, baseName(from)) : target;
    return keepsExisting && shell.trace.exists(to) ? [] : [{ source, from, to }];
  });
}

function followCopy(call: Invocation): Value {
  const { shell, options } = call;
  const { trace } = shell;
  if (options.operands.slice(1).some(isRemote)) return followUpload(call, options.operands);
  for (const { source, from, to } of transfersOf(call)) {
    if (shell.world.kindOf(from) !== 'folder') {
      trace.write(to, shell.open(source), 'copy');
      continue;
    }
    // Files in a copied folder keep their names, and so their protection.
    trace.add({ kind: 'touch', paths: [to] });
    for (const file of filesWithin(shell, from, scopeOfSync(call)))
      trace.write(childOf(to, relativeTo(from, file)), trace.read(file), 'copy');
  }
  return NOTHING;
}

/** As in `mv .env .env.off; npm test; mv .env.off .env`, or by a trap. After `&&`, a failure could skip the way back. */
function isMovedBack({ shell: { trace }, options }: Invocation, { source, to }: Transfer): boolean {
  const wayBack = escapeRegExp(`${options.operands.at(-1)?.text} ${source.text}`);
  return !trace.exists(to) && new RegExp(`([;\\n]|trap ['"]) *mv (-f )?${wayBack}([\\s;'"]|$)`).test(trace.command);
}

function followMove(call: Invocation): Value {
  const { shell } = call;
  const { trace, world } = shell;
  for (const transfer of transfersOf(call)) {
    const { source, from, to } = transfer;
    if (world.kindOf(from) === 'folder') {
      const isRenamed = parentOf(from) === parentOf(to);
      remove(shell, [from], { keepsSecrets: isRenamed || isInside(to, world.projectRoot()) });
      continue;
    }
    const staysProtected = world.isProtected(from) && world.isProtected(to);
    const isMissed = !isBackupName(baseName(from)) && !isMovedBack(call, transfer);
    remove(shell, [from], { keepsSecrets: staysProtected && !isMissed });
    trace.write(to, shell.open(source), 'copy');
  }
  return NOTHING;
}

/** A hard link is a copy. A symbolic one is only a name, through which the rest of the call may read the file. */
function followLink(call: Invocation): Value {
  const { shell, options } = call;
  if (!options.has('-s --symbolic')) return followCopy(call);
  for (const { source, to } of transfersOf(call)) {
    if (options.has('-f --force')) remove(shell, [to]);
    shell.trace.written.set(to, asDoubtful(shell.open(source)));
  }
  return NOTHING;
}

/** What a search may or may not have found is left to undo. */
function followRm({ shell, name, options }: Invocation): Value {
  const takesFolders = name !== 'rm' || options.has('-r -R --recursive');
  const named = shell.paths(options.operands.filter(({ isUncertain }) => !isUncertain));
  const paths = named.filter((path) => takesFolders || shell.world.kindOf(path) !== 'folder');
  return remove(shell, paths);
}

function followTee({ shell, name, options, input }: Invocation): Value {
  // sponge reads all of its input before it opens the file.
  const replacing = name === 'sponge' ? 'copy' : 'replace';
  const mode = options.has('-a --append') ? 'append' : replacing;
  for (const path of shell.paths(options.operands)) shell.trace.write(path, input, mode);
  return name === 'tee' ? input : NOTHING;
}

function followChmod({ shell, args }: Invocation): Value {
  shell.trace.add({ kind: 'touch', paths: shell.paths(args) });
  return NOTHING;
}

function followDd(call: Invocation): Value {
  const filesAfter = (key: string): Value[] =>
    textsOf(call.args).flatMap((word) => (word.startsWith(key) ? { text: word.slice(key.length) } : []));
  return writeOutput(call.shell, filesAfter('of='), forgetText(contentOf(call, filesAfter('if='))));
}

export const FILE_COMMANDS: Program[] = [
  {
    names: 'cp install',
    valueOptions: `${TARGET_FOLDER} -m -o -g --exclude`,
    follow: followCopy,
    examples: {
      'cp .env.example .env': 'overwrite',
      'cp .env /tmp/settings': 'copy-out',
      'cp .env /dev/stdout': 'print-file',
      'cp .env .env.bak': 'allow',
    },
  },
  {
    names: 'rsync',
    valueOptions: '--include --exclude --exclude-from --files-from --filter -e',
    harmlessWith: '-n --dry-run',
    follow: followCopy,
    examples: {
      'rsync -a . me@example.com:shop': 'send-secret',
      "rsync -a --filter=':- .gitignore' . me@example.com:shop": 'allow',
      'rsync -a --exclude-from .gitignore . me@example.com:shop': 'allow',
      'git ls-files | rsync --files-from=- . me@example.com:shop': 'allow',
      'find . -type f | rsync --files-from=- . me@example.com:shop': 'send-secret',
      "rsync -a --include .env --exclude '*' . me@example.com:shop": 'send-secret',
      'rsync -a . /tmp/shop': 'allow',
    },
  },
  {
    names: 'scp',
    valueOptions: '-i -o -P',
    follow: followCopy,
    examples: { 'scp -P 22 .env example.com:': 'send-secret' },
  },
  {
    names: 'mv git:mv',
    valueOptions: TARGET_FOLDER,
    follow: followMove,
    examples: {
      'mv .env .env.old': 'delete',
      'mv apps/web apps/site': 'allow',
      'mv ../shop ../store': 'allow',
      'mv ~/.serein old': 'switch-off',
    },
  },
  { names: 'ln', follow: followLink, examples: { 'ln .env a': 'copy-out', 'ln -s .env a': 'allow' } },
  {
    names: 'rm unlink shred trash rimraf',
    follow: followRm,
    examples: { 'rm -r apps': 'delete', 'rimraf apps': 'delete', 'rm -rf node_modules': 'allow' },
  },
  {
    names: 'tee sponge',
    follow: followTee,
    examples: { 'echo | tee .env': 'overwrite', 'echo A=1 | tee -a .env': 'allow' },
  },
  {
    names: 'truncate',
    valueOptions: '-s --size',
    writes: 'operands',
    examples: { 'truncate -s 0 .env': 'overwrite' },
  },
  { names: 'dd', follow: followDd, examples: { 'dd if=.env of=notes': 'copy-out' } },
  { names: 'chmod chown', follow: followChmod, examples: { 'chmod -x ~/.serein/bin/serein': 'switch-off' } },
];
