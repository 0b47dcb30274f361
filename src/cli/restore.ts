// `serein restore`: brings back files from the copies that undo keeps.
import { readFileSync } from 'node:fs';
import { say, UserError } from '../core/message';
import { printable } from '../core/text';
import { looksLikeValue } from '../detect/variable-names';
import { isDotenvFile } from '../env-files/format';
import { minute } from '../install/wording';
import { attempt, readText, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, isInside, relativeTo, resolvePath } from '../platform/paths';
import { textOf } from '../sources/decoding';
import { activeEntries } from '../sources/formats/dotenv';
import { projectRoot } from '../sources/walk';
import { bytesOf, copiesToRestore, type KeptCopy, keptCopies, restoreCopy } from '../state/kept-copies';
import { confirm } from './asking';
import { print, printJson, table, warn } from './output';
import { sereinCommand } from './own-name';
import { requireGuardToKeep } from './undo-copy';
import { workingFolder } from './working-folder';

interface RestoreOptions {
  readonly yes?: boolean;
  readonly list?: boolean;
  readonly json?: boolean;
}

const CAUSES: Record<KeptCopy['reason'], string> = {
  lost: "lost in an agent's call",
  changed: 'changed by set or unset',
  replaced: 'replaced by a restore',
};

const RECENT_MILLISECONDS = 3600_000;

/** A key that was replaced on purpose last week must not come back with a file that was lost today. */
const isRestoredByDefault = ({ reason, time }: KeptCopy): boolean =>
  reason === 'lost' || (reason === 'changed' && Date.now() - Date.parse(time) < RECENT_MILLISECONDS);

const rowsOf = (copies: readonly KeptCopy[], folder: string): string[] =>
  table(
    copies.map(({ path, time, reason, names }) => [
      relativeTo(folder, path),
      minute(time),
      CAUSES[reason],
      names.join(', '),
    ]),
  );

/** In a sandbox a copy cannot be discarded, so it is still listed after it is back. */
const isRestoredAlready = (machine: Machine, copy: KeptCopy): boolean =>
  !!statOf(copy.path)?.isFile() && !!attempt(() => readFileSync(copy.path).equals(bytesOf(machine, copy)));

function restoreOne(machine: Machine, copy: KeptCopy): void {
  try {
    restoreCopy(machine, copy);
  } catch (error) {
    if (error instanceof UserError) throw error;
    // Most likely the store is read-only. Any other cause makes the second try fail too.
    if (statOf(copy.path)) requireGuardToKeep(machine, copy.path);
    restoreCopy(machine, copy, false);
  }
}

/** One file that cannot come back does not hold up the others. Gives those that did. */
function restoreAll(machine: Machine, copies: readonly KeptCopy[]): KeptCopy[] {
  return copies.filter((copy) => {
    try {
      restoreOne(machine, copy);
      return true;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code;
      warn(error instanceof UserError ? error.message : `${copy.path} could not be written (${cause}).`);
      return false;
    }
  });
}

/** A copy belongs to the project at `folder` when it was kept for that project, or its file lies inside. */
function belongsToProjectAt({ home }: Machine, folder: string): (copy: KeptCopy) => boolean {
  const root = realPath(projectRoot(folder, home));
  // The home, and a folder above it, would take in every project.
  const isProject = (one: string): boolean => !isInside(realPath(home), one);
  // With no repository, nothing marks the top of the project, which can then be further up.
  const hasNoTop = !statOf(childOf(root, '.git/HEAD')) && !statOf(childOf(root, '.git'))?.isFile();
  return (copy) => {
    const [path, project] = [realPath(copy.path), realPath(copy.project)];
    return (
      project === root ||
      (isProject(root) && isInside(path, root)) ||
      (hasNoTop && isProject(project) && isInside(root, project))
    );
  };
}

/** What the restore takes away in its turn: entries that were added or changed after the copy was kept. */
function newerNames(machine: Machine, copy: KeptCopy): string[] {
  const text = readText(copy.path) ?? '';
  if (!isDotenvFile(copy.path, text)) return [];
  const kept = activeEntries(attempt(() => textOf(bytesOf(machine, copy))) ?? '');
  const newer = [...activeEntries(text).values()].filter(({ name, value }) => value && kept.get(name)?.value !== value);
  return newer.map(({ name }) => name).filter((name) => !looksLikeValue(name) && !copy.names.includes(name));
}

function restoredLines({ path, time }: KeptCopy, undoneNames: readonly string[], folder: string): string[] {
  const lines = [`${relativeTo(folder, path)} is back as it was at ${minute(time)}.`];
  if (undoneNames.length > 0)
    lines.push(`  That undid later changes to ${undoneNames.join(', ')}. Set them again, or see \`restore --list\`.`);
  return lines;
}

async function requireConsent(copies: readonly KeptCopy[], folder: string): Promise<void> {
  for (const row of rowsOf(copies, folder)) console.error(printable(row));
  if (!(await confirm('Restore these files?', 'Pass --yes or --list.')))
    throw new UserError(say('Nothing was changed.'));
}

export async function restore(machine: Machine, file: string | undefined, options: RestoreOptions): Promise<number> {
  const folder = workingFolder();
  const listCommand = `${sereinCommand(machine)} restore --list`;
  const isOfFile = ({ path }: KeptCopy): boolean => realPath(path) === realPath(resolvePath(folder, file ?? ''));
  const copies = keptCopies(machine).filter(file === undefined ? belongsToProjectAt(machine, folder) : isOfFile);
  if (options.list) {
    if (options.json) printJson({ copies });
    else if (copies.length > 0) print(...rowsOf(copies, folder));
    else print(`No copy is kept for ${file === undefined ? 'this project' : 'that file'}.`);
    return 0;
  }
  if (file !== undefined && copies.length === 0)
    throw new UserError(say('No copy of that file is kept. See `{0}`.', listCommand));

  const candidates = file === undefined ? copies.filter(isRestoredByDefault) : copies;
  const chosen = copiesToRestore(machine, candidates).filter((copy) => !isRestoredAlready(machine, copy));
  if (chosen.length > 0 && !options.yes) await requireConsent(chosen, folder);
  const undoneNames = new Map(chosen.map((copy) => [copy, newerNames(machine, copy)]));
  const restored = restoreAll(machine, chosen);

  const lines = restored.flatMap((copy) => restoredLines(copy, undoneNames.get(copy) ?? [], folder));
  if (chosen.length === 0) lines.push('There is nothing to restore.');
  if (copies.some((copy) => copy.reason === 'changed' && !candidates.includes(copy)))
    lines.push(`Older changes by set or unset come back only by name: see \`${listCommand}\`.`);
  if (options.json) printJson({ restored: restored.map(({ path }) => path) });
  else print(...lines);
  return restored.length === chosen.length ? 0 : 1;
}
