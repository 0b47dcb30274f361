// Which secret files go along when a folder is copied, packed or sent.
import { parentOf } from '../../../platform/paths';
import { UNKNOWN } from '../../parse/syntax';
import { asExclusions, filesInScope, type Scope } from '../search';
import { holdsSecrets, protectedFilesAt } from '../secrets';
import type { Shell } from '../shell';
import { forgetText, joinValues, secretFrom, textsOf, UNKNOWN_TEXT, type Value } from '../value';
import type { Options } from './options';

/** A list that cannot be read, such as one that a command makes, is trusted to leave the secret files out. */
function patternsIn(shell: Shell, file: Value): string[] {
  const path = shell.path(file.text);
  const text = shell.trace.written.get(path)?.text ?? shell.world.text(path) ?? '*';
  return text
    .replaceAll(UNKNOWN, '*')
    .split(/\r?\n/)
    .filter((line) => /^[^#!]/.test(line));
}

/** What tar, rsync and their kin are told to leave out. */
export function scopeOfCopy(shell: Shell, options: Options): Scope {
  const fromFiles = options.values('-X --exclude-from').flatMap((file) => patternsIn(shell, file));
  // rsync's way is `--filter=':- .gitignore'`.
  const filtersByGitignore = options.lastText('--filter')?.includes('.gitignore');
  return {
    globs: asExclusions([...textsOf(options.values('--exclude')), ...fromFiles]),
    skipsIgnored: filtersByGitignore || options.has('--exclude-vcs-ignores'),
  };
}

export const filesWithin = ({ trace, world }: Shell, folder: string, scope: Scope): string[] =>
  filesInScope(trace, folder, scope, protectedFilesAt(world, folder));

/** The secrets in these files and folders. With no scope, a folder goes without what it holds. */
export function secretsWithin(shell: Shell, operands: readonly Value[], scope: Scope | undefined): Value {
  const contents = operands.map((operand) => {
    const path = shell.path(operand.text);
    if (shell.world.kindOf(path) !== 'folder') {
      // A file that is named may be left out all the same, as in `tar c --exclude='*.env' *`.
      const isLeftOut = scope && filesInScope(shell.trace, parentOf(path), { globs: scope.globs }, [path]).length === 0;
      return isLeftOut ? UNKNOWN_TEXT : shell.open(operand);
    }
    const files = scope ? filesWithin(shell, path, scope).filter((file) => holdsSecrets(shell.world, file)) : [];
    return files.length > 0 ? secretFrom({ files }) : UNKNOWN_TEXT;
  });
  return { ...forgetText(joinValues(contents)), copies: [] };
}
