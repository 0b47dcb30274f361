// The record of what Serein installed. It is what lets removal take out Serein's entries and no others.
import * as v from 'valibot';
import { dig } from '../core/json';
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
  /** The keys that lead to the array, such as `['permissions', 'deny']`. */
  readonly at: readonly string[];
  readonly values: readonly unknown[];
}

/** What is Serein's in one file: all of it, a marked block, or some JSON entries. */
export interface OwnedContent {
  readonly kind: 'file' | 'block' | 'entries';
  readonly agents: readonly string[];
  /** For `entries`, Serein's items in each array. The name is part of the stored format. */
  readonly slots: readonly ArrayItems[];
  /** The keys of each JSON object and array that Serein added to hold them. */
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

const texts = v.array(v.string());

const STORED_RECORD: v.GenericSchema<InstallRecord> = v.object({
  version: v.literal(1),
  installs: v.array(v.object({ agent: v.string(), folder: v.string(), since: v.string() })),
  files: v.record(
    v.string(),
    v.object({
      kind: v.picklist(['file', 'block', 'entries']),
      agents: texts,
      slots: v.array(v.object({ at: texts, values: v.array(v.unknown()) })),
      containers: v.array(texts),
      createdAs: v.optional(v.string()),
    }),
  ),
  folders: texts,
});

const EMPTY_RECORD: InstallRecord = { version: 1, installs: [], files: {}, folders: [] };

/** The launcher's path below the home. */
export const LAUNCHER = '/.serein/bin/serein';

/** As in `~/.serein/bin/serein.cmd hook claude`. The launcher alone is no sign: a user's own rule may name it. */
const HOOK_COMMAND = /\/\.serein\/bin\/serein\S* hook /;

/** Recognises Serein's hook command, even without the record. */
export const holdsHookCommand = (text: string | null | undefined): boolean => HOOK_COMMAND.test(text ?? '');

export const recordPath = (machine: Machine): string => statePath(machine, 'installed.json');

/** A damaged record counts as none: Serein's entries are then recognised by its hook command. */
export function readRecord(machine: Machine): InstallRecord {
  const stored = readJson(recordPath(machine));
  if (Number(dig(stored, 'version')) > 1)
    throw new UserError(say('~/.serein/installed.json comes from a newer Serein. Update Serein.'));
  // The stored value, and not valibot's copy: that would put the keys in another order, which a plan sees as a change.
  return v.is(STORED_RECORD, stored) ? stored : EMPTY_RECORD;
}
