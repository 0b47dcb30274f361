// The record of what Serein installed. It is what lets removal take out Serein's entries and no others.
import { isObject } from '../core/json';
import { say, UserError } from '../core/message';
import { readJson } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';

/** An agent that the user agreed to protect. It stays listed while it is switched off. */
export interface Install {
  readonly agent: string;
  readonly folder: string;
  readonly since: string;
}

/** Items of one JSON array. */
export interface ArrayItems {
  readonly at: readonly string[];
  readonly values: readonly unknown[];
}

/** What is Serein's in one file: all of it, a marked block, or some JSON entries. */
export interface OwnedContent {
  readonly kind: 'file' | 'block' | 'entries';
  readonly agents: readonly string[];
  readonly slots: readonly ArrayItems[];
  /** The JSON containers that Serein added. */
  readonly containers: readonly (readonly string[])[];
  /** The text that Serein began with, where the file did not exist. */
  readonly createdAs?: string;
}

export interface InstallRecord {
  readonly version: 1;
  readonly installs: readonly Install[];
  readonly files: Readonly<Record<string, OwnedContent>>;
  /** The folders that Serein added. */
  readonly folders: readonly string[];
}

/** The launcher, from the home. */
export const LAUNCHER = '/.serein/bin/serein';

/** Tells Serein's hook command even without the record. A user's own rule or hook may name the launcher too. */
export const holdsHookCommand = (text: string | null | undefined): boolean =>
  /\/\.serein\/bin\/serein\S* hook /.test(text ?? '');

export const recordPath = (machine: Machine): string => statePath(machine, 'installed.json');

/** A damaged record counts as none: Serein's entries are then recognised by their marks. */
export function readRecord(machine: Machine): InstallRecord {
  const stored = readJson(recordPath(machine));
  if (isObject(stored) && Number(stored.version) > 1) {
    throw new UserError(say('~/.serein/installed.json comes from a newer Serein. Update Serein.'));
  }
  const valid = isObject(stored) && isObject(stored.files) && [stored.installs, stored.folders].every(Array.isArray);
  return valid ? (stored as unknown as InstallRecord) : { version: 1, installs: [], files: {}, folders: [] };
}
