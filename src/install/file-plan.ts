// Plans the change to one of the user's files, with its backup.
import { accessSync, constants } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { HandMade } from '../agents/agent';
import { say, UserError } from '../core/message';
import { attempt, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';
import { pathKey } from '../platform/paths';
import type { Owned } from '../state/record';
import { type Change, exactText, stateChange, stateText } from './change';
import { presumedOwnership, reconcile } from './reconcile';
import { isLink, type Target } from './targets';

export interface FilePlan {
  readonly path: string;
  readonly change?: Change;
  /** To write before the change, and to delete after it. */
  readonly backups: Change[];
  readonly cleanup: Change[];
  readonly ownedBefore?: Owned;
  readonly ownedAfter?: Owned;
}

function assertWritable({ path, real }: Target): void {
  const stats = statOf(real);
  if (!stats && isLink(path)) throw new UserError(say('it is a link to a file that does not exist'));
  const writable = attempt(() => accessSync(real, constants.W_OK) ?? true);
  if (stats && !(writable && stats.mode & 0o200)) throw new UserError(say('it is read-only'));
}

export const untouchedFile = ({ path, recorded }: Target): FilePlan => ({
  path,
  backups: [],
  cleanup: [],
  ownedBefore: recorded,
  ownedAfter: recorded,
});

function ownership({ path, recorded, possible }: Target, text: string | null): Owned {
  const [part] = possible;
  const asCreated = { kind: 'block', createdAs: part?.initial ?? '' } as const;
  // Earlier builds recorded the instruction's own files as wholly Serein's.
  if (recorded) return recorded.kind === 'file' && part?.kind === 'block' ? { ...recorded, ...asCreated } : recorded;
  const isNamedForSerein = part?.kind === 'block' && /serein/.test(basename(dirname(path)) + basename(path));
  if (part?.kind === 'file' && text && text !== part.content && !/serein/i.test(text))
    throw new UserError(say('it holds text that Serein did not write; move or rename it'));
  return {
    ...presumedOwnership(text, possible),
    ...(isNamedForSerein && text?.includes('serein:start') && asCreated),
    agents: [],
  };
}

/** Throws a UserError, and so leaves the file alone, when it cannot be changed safely. */
export function planFile(machine: Machine, target: Target, handMade?: HandMade): FilePlan {
  const { path, real, recorded, wanted } = target;
  // A file that holds nothing of Serein's is not in the way of removal, whatever state it is in.
  if (wanted.length === 0 && !recorded && !/serein/i.test(attempt(() => stateText(real)) ?? ''))
    return untouchedFile(target);

  const before = exactText(real);
  const ownedBefore = ownership(target, before);
  const stripped = (): string | null => reconcile(before, ownedBefore, []).text;
  const replaced = handMade && before !== null ? handMade.without(stripped() ?? before) : before;
  const result = reconcile(replaced, ownedBefore, wanted);
  const owned = { ...result.owned, agents: [...target.wantedBy].sort() };

  // Two copies: the user's file without Serein, and the file as Serein left it. While the second still matches,
  // removal puts the first back byte for byte.
  const backup = statePath(machine, 'backups', `${pathKey(path)}-${basename(path)}`);
  const written = `${backup}.installed`;
  const untouched = before !== null && stateText(written) === before;
  const removing = wanted.length === 0;
  let after = (removing && untouched ? stateText(backup) : null) ?? result.text;
  // The user has since moved the file that Serein made behind a link.
  if (after === null && before !== null && isLink(path) && owned.kind !== 'file') after = ownedBefore.createdAs ?? '';

  const change = after === before ? undefined : { path: real, before, after, internal: false };
  if (change) assertWritable(target);
  const isBackedUp = change && !removing && owned.kind !== 'file';
  const original = (): string | null => (recorded || before?.includes('serein') ? stripped() : before);
  return {
    path,
    change,
    backups: isBackedUp ? [...(untouched ? [] : stateChange(backup, original())), ...stateChange(written, after)] : [],
    cleanup: removing ? [...stateChange(written, null), ...stateChange(backup, null)] : [],
    ownedBefore,
    ownedAfter: removing ? undefined : owned,
  };
}
