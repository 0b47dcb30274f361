// The former versions of files that lost secrets. This is the one place where Serein stores values.
import { chmodSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import { jsonFile } from '../core/json';
import { say, UserError } from '../core/message';
import { attempt, entriesOf, readJson, writeState } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';

export interface KeptCopy {
  readonly id: string;
  readonly time: string;
  /** Where the file really was, behind any link. */
  readonly path: string;
  readonly project: string;
  readonly mode: number;
  readonly folderMode?: number;
  /**
   * `lost`: to an agent's call. `changed`: by `serein set` or `unset`. `replaced`: by a restore.
   * `returned`: it was lost or changed, and the file has had its values again since.
   */
  readonly reason: 'lost' | 'changed' | 'replaced' | 'returned';
  /** The variables that lost their values. */
  readonly names: readonly string[];
  readonly agent?: string;
}

/** A copy is a folder with the files `content` and `about.json`. This is the second. */
const ABOUT: v.GenericSchema<Omit<KeptCopy, 'id'>> = v.object({
  time: v.string(),
  path: v.string(),
  project: v.string(),
  mode: v.number(),
  folderMode: v.optional(v.number()),
  reason: v.picklist(['lost', 'changed', 'replaced', 'returned']),
  names: v.array(v.string()),
  agent: v.optional(v.string()),
});

export type FormerFile = Omit<KeptCopy, 'id' | 'time'> & { readonly bytes: Buffer };

export const undoFolder = (machine: Machine): string => statePath(machine, 'undo');

const contentPath = (machine: Machine, { id }: KeptCopy): string => join(undoFolder(machine), id, 'content');

export const bytesOf = (machine: Machine, copy: KeptCopy): Buffer => readFileSync(contentPath(machine, copy));

/** False too where the copy cannot be read, or there are no bytes to compare. */
export const hasBytes = (machine: Machine, copy: KeptCopy, bytes: Buffer | undefined): boolean =>
  bytes !== undefined && attempt(() => bytesOf(machine, copy).equals(bytes)) === true;

/** Oldest first. */
export function keptCopies(machine: Machine): KeptCopy[] {
  const copies = entriesOf(undoFolder(machine)).flatMap(({ name: id }) => {
    const about = readJson(join(undoFolder(machine), id, 'about.json'));
    return v.is(ABOUT, about) ? [{ ...about, id }] : [];
  });
  return copies.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

/**
 * A copy with the same bytes and reason that was kept `since` then is of the same change, and is given instead. Any other
 * with those bytes tells of another change, and makes way. Throws where the copy cannot be written.
 */
export function keepCopy(machine: Machine, { bytes, ...about }: FormerFile, since?: Date): KeptCopy {
  const twin = keptCopies(machine).findLast((copy) => copy.path === about.path && hasBytes(machine, copy, bytes));
  if (twin?.reason === about.reason && since && new Date(twin.time) >= since) return twin;

  const time = new Date().toISOString();
  mkdirSync(undoFolder(machine), { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(undoFolder(machine), `${time.slice(0, 10)}-`));
  try {
    writeFileSync(join(folder, 'content'), bytes, { mode: 0o600, flush: true });
    // Last: a copy is listed by this file, so a half-written one never is.
    writeFileSync(join(folder, 'about.json'), jsonFile({ version: 1, time, ...about }), { mode: 0o600, flush: true });
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  if (twin) discardCopy(machine, twin);
  return { ...about, time, id: basename(folder) };
}

/** The copy stays, but comes back only on request. In an agent's sandbox the store is read-only, and nothing changes. */
export function markReturned(machine: Machine, { id, ...about }: KeptCopy): void {
  const path = join(undoFolder(machine), id, 'about.json');
  if (readJson(path)) attempt(() => writeState(path, jsonFile({ ...about, reason: 'returned' })));
}

export function discardCopy(machine: Machine, { id }: KeptCopy): void {
  rmSync(join(undoFolder(machine), id), { recursive: true, force: true });
}

export function holdsEveryLine(whole: Buffer, part: Buffer): boolean {
  const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').split('\n');
  const lines = new Set(linesOf(whole));
  return linesOf(part).every((line) => lines.has(line));
}

function writeBack({ path, mode, folderMode }: KeptCopy, bytes: Buffer): void {
  const isNewFolder = mkdirSync(dirname(path), { recursive: true }) !== undefined;
  if (isNewFolder && folderMode) chmodSync(dirname(path), folderMode & 0o7777);
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, bytes, { mode: 0o600, flag: 'wx', flush: true });
    chmodSync(temporary, mode & 0o7777);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

interface RestoreOptions {
  readonly keepsReplaced: boolean;
  /** The variables whose present values the restore takes out. */
  readonly undoneNames: readonly string[];
}

/** Brings the file back byte for byte, with its mode and folder, and keeps what stood there. */
export function restoreCopy(machine: Machine, copy: KeptCopy, { keepsReplaced, undoneNames }: RestoreOptions): void {
  const { path, project } = copy;
  const bytes = bytesOf(machine, copy);
  // A link that has taken the file's place is replaced. Following it would overwrite another file.
  const found = attempt(() => lstatSync(path));
  const stats = found?.isSymbolicLink() ? undefined : found;
  if (stats && !stats.isFile()) throw new UserError(say('{0} is now no regular file. Move it away first.', path));
  const present = stats && readFileSync(path);
  if (stats && present?.length && !present.equals(bytes) && keepsReplaced)
    keepCopy(machine, { path, project, mode: stats.mode, reason: 'replaced', names: undoneNames, bytes: present });
  writeBack(copy, bytes);

  // The copies that hold nothing more have done their job. In an agent's sandbox the store is read-only, and they stay.
  const isRedundant = (other: KeptCopy): boolean =>
    other.path === path && holdsEveryLine(bytes, bytesOf(machine, other));
  attempt(() => {
    for (const restored of keptCopies(machine).filter(isRedundant)) discardCopy(machine, restored);
  });
}
