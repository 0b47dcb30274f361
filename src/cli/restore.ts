// `serein restore`: brings back files from the copies that undo keeps.
import { readFileSync } from 'node:fs';
import { say, UserError } from '../core/message';
import { printable, unique } from '../core/text';
import { askGuardsToLook } from '../guard/transport/look-request';
import { minute } from '../install/wording';
import { attempt, realPath, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { childOf, isInside, relativeTo, resolvePath } from '../platform/paths';
import { type Choice, copiesToRestore } from '../restore/choice';
import { restoreChoice, undoneNames } from '../restore/restore';
import { projectRoot } from '../sources/walk';
import { hasBytes, type KeptCopy, keptCopies } from '../state/kept-copies';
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
  returned: 'its values came back',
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
  !!statOf(copy.path)?.isFile() && !!attempt(() => hasBytes(machine, copy, readFileSync(copy.path)));

function restoreOne(machine: Machine, choice: Choice): void {
  const { path } = choice.copy;
  try {
    restoreChoice(machine, choice);
  } catch (error) {
    if (error instanceof UserError) throw error;
    // Most likely the store is read-only. Any other cause makes the second try fail too.
    if (statOf(path)) requireGuardToKeep(machine, path);
    restoreChoice(machine, choice, false);
  }
}

/** One file that cannot come back does not hold up the others. Gives those that did. */
function restoreAll(machine: Machine, choices: readonly Choice[]): Choice[] {
  return choices.filter((choice) => {
    try {
      restoreOne(machine, choice);
      return true;
    } catch (error) {
      const cause = (error as NodeJS.ErrnoException).code;
      warn(error instanceof UserError ? error.message : `${choice.copy.path} could not be written (${cause}).`);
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

/** What is printed once the file is back. It looks at the file as it is before that. */
function reportOf(machine: Machine, choice: Choice, folder: string): string[] {
  const { copy, remaining } = choice;
  const lines = [`${relativeTo(folder, copy.path)} is back as it was at ${minute(copy.time)}.`];
  const undone = undoneNames(machine, choice);
  const stillLost = unique(remaining.flatMap(({ names }) => names));
  if (stillLost.length > 0)
    lines.push(`  Another copy holds the former ${stillLost.join(', ')}. Restore this file again to get that one.`);
  if (undone.length > 0)
    lines.push(`  That undid later changes to ${undone.join(', ')}. Set them again, or see \`restore --list\`.`);
  return lines;
}

async function requireConsent(machine: Machine, choices: readonly Choice[], folder: string): Promise<void> {
  const copies = choices.map(({ copy }) => copy);
  for (const row of rowsOf(copies, folder)) console.error(printable(row));
  const undone = unique(choices.flatMap((choice) => undoneNames(machine, choice)));
  if (undone.length > 0)
    console.error(printable(`This undoes later changes to ${undone.join(', ')}. What it replaces is kept.`));
  if (!(await confirm('Restore these files?', 'Pass --yes or --list.')))
    throw new UserError(say('Nothing was changed.'));
}

/** A project that was moved or removed leaves its copies under its former path, where no project's list shows them. */
function printList(copies: readonly KeptCopy[], all: readonly KeptCopy[], folder: string, isForProject: boolean): void {
  if (copies.length > 0) print(...rowsOf(copies, folder));
  else if (!isForProject) print('No copy is kept for that file.');
  else if (all.length === 0) print('No copy is kept for this project.');
  else print('No copy is kept for this project. These are kept for others:', ...rowsOf(all, folder));
}

export async function restore(machine: Machine, files: readonly string[], options: RestoreOptions): Promise<number> {
  const folder = workingFolder();
  const listCommand = `${sereinCommand(machine)} restore --list`;
  const isForProject = files.length === 0;
  const named = files.map((file) => realPath(resolvePath(folder, file)));
  const isNamed = ({ path }: KeptCopy): boolean => named.includes(realPath(path));
  const isInNamedPlace = ({ path }: KeptCopy): boolean => named.some((place) => isInside(realPath(path), place));
  await askGuardsToLook(machine);
  const all = keptCopies(machine);
  const copies = all.filter(isForProject ? belongsToProjectAt(machine, folder) : isInNamedPlace);
  if (options.list) {
    if (options.json) printJson({ copies });
    else printList(copies, all, folder, isForProject);
    return 0;
  }
  if (named.some((place) => !copies.some(({ path }) => isInside(realPath(path), place))))
    throw new UserError(say('No copy of that file is kept. See `{0}`.', listCommand));

  const candidates = copies.filter((copy) => isNamed(copy) || isRestoredByDefault(copy));
  const chosen = copiesToRestore(machine, candidates).filter(({ copy }) => !isRestoredAlready(machine, copy));
  if (chosen.length > 0 && !options.yes) await requireConsent(machine, chosen, folder);
  const reports = new Map(chosen.map((choice) => [choice, reportOf(machine, choice, folder)]));
  const restored = restoreAll(machine, chosen);

  const lines = restored.flatMap((choice) => reports.get(choice) ?? []);
  if (chosen.length === 0) lines.push('There is nothing to restore.');
  if (copies.length === 0 && all.length > 0)
    lines.push(`Copies are kept for other folders, such as a project's former name: see \`${listCommand}\`.`);
  if (copies.some((copy) => copy.reason === 'changed' && !candidates.includes(copy)))
    lines.push(`Older changes by set or unset come back only by name: see \`${listCommand}\`.`);
  else if (copies.some(({ path }) => !statOf(path) && !chosen.some(({ copy }) => copy.path === path)))
    lines.push(`A copy of a file that is gone comes back by name: see \`${listCommand}\`.`);
  if (options.json) printJson({ restored: restored.map(({ copy }) => copy.path) });
  else print(...lines);
  return restored.length === chosen.length ? 0 : 1;
}
