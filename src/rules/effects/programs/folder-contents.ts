// Which secret files go along when a folder is copied, packed or sent.
import { escapeGlob } from '../../../core/glob';
import { isInside, parentOf } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { asExclusions, filesInScope, type Scope } from '../search';
import { fullText, holdsSecrets, protectedFilesAt } from '../secrets';
import type { Shell } from '../shell';
import type { Trace } from '../trace';
import { forgetText, joinValues, secretFrom, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import { contentOf, type Invocation } from './program';

/** The lines that can be known of the lists that these options name. */
export function linesOfLists(call: Invocation, flags: string): string[] {
  const texts = call.options.values(flags).map((file) => fullText(call.shell.world, contentOf(call, [file])));
  return texts.flatMap((text) => text.replaceAll(UNKNOWN, '\n').split(/\r?\n/)).filter(Boolean);
}

/** What tar, rsync and their kin are told to leave out. */
export function scopeOfCopy(call: Invocation): Scope {
  const { shell, options } = call;
  const fromFiles = linesOfLists(call, '-X --exclude-from').filter((line) => !/^[#!]/.test(line));
  // A list that a command makes is most often that of the files which git ignores.
  const isListMade = shell.paths(options.values('-X --exclude-from')).some((path) => !shell.world.kindOf(path));
  const filtersByGitignore = options.lastText('--filter')?.includes('.gitignore');
  return {
    globs: asExclusions([...textsOf(options.values('--exclude')), ...fromFiles]),
    skipsIgnored: isListMade || filtersByGitignore || options.has('--exclude-vcs-ignores'),
  };
}

/** For rsync and its kin, where `--include` overrules an exclusion and `--files-from` picks among a folder's files. */
export function scopeOfSync(call: Invocation): Scope {
  const { shell, options } = call;
  const included = textsOf(options.values('--include')).map((glob) => shell.path(glob.replace(/\*$/, '')));
  if (included.some(shell.world.hasProtectedName)) return { globs: [] };
  const scope = scopeOfCopy(call);
  if (!options.has('--files-from')) return scope;
  return { globs: [...scope.globs, UNKNOWN, ...linesOfLists(call, '--files-from').map(escapeGlob)] };
}

export const filesWithin = ({ trace, world }: Shell, folder: string, scope: Scope): string[] =>
  filesInScope(trace, folder, scope, protectedFilesAt(world, folder));

/** The secret files that the call has just put into a folder. A later removal is taken to have cleared them out. */
function filesCopiedInto({ effects }: Trace, folder: string): string[] {
  const recent = effects.slice(effects.findLastIndex(({ kind }) => kind === 'remove') + 1);
  const paths = recent.flatMap((effect) => (effect.kind === 'write' && effect.content.secret ? effect.path : []));
  return paths.filter((path) => path !== folder && isInside(path, folder));
}

function secretsAt(shell: Shell, operand: Value, scope: Scope | undefined): Value {
  const { trace, world } = shell;
  const path = shell.path(operand.text);
  const copied = filesCopiedInto(trace, path);
  if (world.kindOf(path) !== 'folder' && copied.length === 0) {
    // A file that is named may be left out all the same, as in `tar c --exclude='*.env' *`.
    const isLeftOut = scope && filesInScope(trace, parentOf(path), { globs: scope.globs }, [path]).length === 0;
    return isLeftOut ? UNKNOWN_TEXT : shell.open(operand);
  }
  if (!scope) return UNKNOWN_TEXT;
  const files = filesWithin(shell, path, scope).filter((file) => holdsSecrets(world, file));
  const copies = filesInScope(trace, path, scope, copied).map((file) => trace.read(file));
  return joinValues([files.length > 0 ? secretFrom({ files }) : UNKNOWN_TEXT, ...copies]);
}

/** The secrets in these files and folders. With no scope, a folder goes without what it holds. */
export function secretsWithin(shell: Shell, operands: readonly Value[], scope: Scope | undefined): Value {
  const contents = operands.map((operand) => secretsAt(shell, operand, scope));
  return { ...forgetText(joinValues(contents)), copies: [] };
}
