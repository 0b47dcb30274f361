// Plans the change to one of the user's files, with its backup.
import { basename, dirname } from 'node:path';
import type { HandMade } from '../agents/agent';
import { say, UserError } from '../core/message';
import { giveItemsBack, giveLinesBack, type Removal } from '../edits/give-back';
import { attempt, isWritable, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import type { OwnedContent } from '../state/record';
import { type Backups, backupChanges, readBackups } from './backups';
import { type Change, exactText, textOrNull } from './change';
import { presumedOwnership, type Reconciled, reconcile } from './reconcile';
import { isLink, type Target } from './targets';

export interface FilePlan {
  readonly path: string;
  readonly change?: Change;
  /** To write before the change, and to delete after it. */
  readonly backups: Change[];
  readonly cleanup: Change[];
  /** What is Serein's in the file before the change. */
  readonly ownedBefore?: OwnedContent;
  /** What the record says during the write. A hand-made rule that equals one of Serein's is still the user's then. */
  readonly claimed?: OwnedContent;
  readonly ownedAfter?: OwnedContent;
}

const OWNER_MAY_WRITE = 0o200;

function assertWritable({ path, real }: Target): void {
  const stats = statOf(real);
  if (!stats && isLink(path)) throw new UserError(say('it is a link to a file that does not exist'));
  // The system lets root write to anything, so the mode is looked at too.
  if (stats && !(isWritable(real) && stats.mode & OWNER_MAY_WRITE)) throw new UserError(say('it is read-only'));
}

export const untouchedFile = ({ path, recorded }: Target): FilePlan => ({
  path,
  backups: [],
  cleanup: [],
  ownedBefore: recorded,
  ownedAfter: recorded,
});

/** A file at the place of one of Serein's, which the user wrote, or has since put in its stead. */
function isUsersOwnFile({ path, recorded, possible }: Target, text: string | null): boolean {
  if (!text?.trim() || /serein/i.test(text)) return false;
  // Some of a plugin's files, such as its list of modules, do not name Serein, but their folder does.
  if (recorded && /serein/i.test(path.split(/[\\/]/).slice(-3).join('/'))) return false;
  return !possible.some((part) => part.kind === 'file' && part.content === text);
}

/** What is Serein's in the file now: by the record, or else by the look of its text. */
function ownedContentOf({ path, recorded, possible }: Target, text: string | null): OwnedContent {
  const [part] = possible;
  const asCreated = { kind: 'block', createdAs: part?.initial ?? '' } as const;
  // Version 0.1.0 recorded the instruction's own files as wholly Serein's.
  if (recorded) return recorded.kind === 'file' && part?.kind === 'block' ? { ...recorded, ...asCreated } : recorded;
  const isNamedForSerein = part?.kind === 'block' && /serein/.test(basename(dirname(path)) + basename(path));
  return {
    ...presumedOwnership(text, possible),
    ...(isNamedForSerein && text?.includes('serein:start') && asCreated),
    agents: [],
  };
}

/** What a plan does about the user's hand-made set-up in one file. With neither member, it stays as it is. */
export interface HandMadeStep {
  readonly takeOut?: HandMade;
  readonly givesBack?: boolean;
}

const giveBack = (kind: OwnedContent['kind'], text: string, removal: Removal): string =>
  kind === 'entries' ? giveItemsBack(text, removal) : giveLinesBack(text, removal);

/** Version 0.1.0 kept a replaced set-up in `original` alone: it is what that holds and the installed file lacks. */
function withEarlierReplacement(backups: Backups, owned: OwnedContent, current: string | null): Backups {
  const { original, installed, replaced } = backups;
  if (replaced || original === null || installed === null || owned.kind === 'file') return backups;
  const removal = attempt(() => ({ before: original, after: reconcile(installed, owned, []).text ?? '' }));
  const isLacking = (text: string | null): boolean =>
    Boolean(removal && text && attempt(() => giveBack(owned.kind, text, removal) !== text));
  return removal && isLacking(installed) && isLacking(current)
    ? { installed, original: removal.after, replaced: removal }
    : backups;
}

/** The user's own text after the step, and what must be kept in order to undo it. */
function applyHandMadeStep(
  { takeOut, givesBack }: HandMadeStep,
  kind: OwnedContent['kind'],
  text: string | null,
  replaced: Removal | undefined,
): { text: string | null; replaced?: Removal } {
  const withSetUp = (): string => (replaced ? giveBack(kind, text ?? '', replaced) : (text ?? ''));
  if (givesBack && replaced) return { text: withSetUp() };
  if (!takeOut || text === null || takeOut.without(text) === text) return { text, replaced };
  return { text: takeOut.without(text), replaced: { before: withSetUp(), after: takeOut.without(text) } };
}

/** A file that holds nothing of Serein's is not in the way of removal, whatever state it is in. */
function hasNothingToRemove({ real, recorded }: Target, step: HandMadeStep, backups: Backups): boolean {
  const hasHandMadeWork = step.takeOut || (step.givesBack && backups.replaced);
  return !recorded && !hasHandMadeWork && !/serein/i.test(attempt(() => textOrNull(real)) ?? '');
}

/**
 * The file as it would be without Serein: the backup while that still fits, or else the text with Serein's parts
 * out.
 */
function withoutSerein(target: Target, text: string | null, owned: OwnedContent, backups: Backups): Reconciled {
  // A removal that was stopped after giving the file back must not take the user's rules for Serein's.
  const isGivenBack = text === backups.replaced?.before;
  const stripped = reconcile(text, isGivenBack ? { ...owned, slots: [], containers: [] } : owned, []);
  const isAsInstalled = text !== null && backups.installed === text;
  if (isAsInstalled && backups.original !== null) return { ...stripped, text: backups.original };
  const holdsSerein = target.wanted.length === 0 || target.recorded || text?.includes('serein');
  return holdsSerein ? stripped : { ...stripped, text };
}

/** Throws a UserError, and so leaves the file alone, when it cannot be changed safely. */
export function planFile(machine: Machine, target: Target, step: HandMadeStep): FilePlan {
  const { path, real, wanted } = target;
  const stored = readBackups(machine, path);
  const isRemoval = wanted.length === 0;
  if (isRemoval && hasNothingToRemove(target, step, stored)) return untouchedFile(target);

  const before = exactText(real);
  const ownedBefore = ownedContentOf(target, before);
  const { kind } = ownedBefore;
  if (kind === 'file' && isUsersOwnFile(target, before)) {
    if (isRemoval) return { path, backups: [], cleanup: [] };
    throw new UserError(say('it holds text that Serein did not write; move or rename it'));
  }

  const backups = withEarlierReplacement(stored, ownedBefore, before);
  const stripped = withoutSerein(target, before, ownedBefore, backups);
  const users = applyHandMadeStep(step, kind, stripped.text, backups.replaced);
  // Where the user's own text stays the same, Serein's entries stay where they are.
  const inPlace = reconcile(before, ownedBefore, wanted);
  const result = users.text === stripped.text ? inPlace : reconcile(users.text, stripped.owned, wanted);
  const ownedIn = ({ owned }: Reconciled): OwnedContent | undefined =>
    isRemoval ? undefined : { ...owned, agents: [...target.wantedBy].sort() };

  let after = isRemoval ? users.text : result.text;
  // The user has since moved the file that Serein made behind a link. Deleting it would leave the link dangling.
  if (after === null && before !== null && isLink(path) && kind !== 'file') after = ownedBefore.createdAs ?? '';
  const change = after === before ? undefined : { path: real, before, after, internal: false };
  if (change) assertWritable(target);

  let copies: Backups = backups;
  if (isRemoval) copies = { original: null, installed: null };
  else if (change && kind !== 'file') copies = { original: users.text, installed: after };
  return {
    path,
    change,
    ...backupChanges(machine, path, { ...copies, replaced: users.replaced }),
    ownedBefore,
    claimed: ownedIn(inPlace),
    ownedAfter: ownedIn(result),
  };
}
