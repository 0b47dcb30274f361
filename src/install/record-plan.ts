// The record claims an entry before it is written, and gives it up only once it is gone.
import { dirname } from 'node:path';
import { jsonFile, sameJson } from '../core/json';
import { unique } from '../core/text';
import { statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isInside, withSlashes } from '../platform/paths';
import { type Install, type InstallRecord, type OwnedContent, recordPath } from '../state/record';
import { type Change, stateChange, stateText } from './change';
import type { FilePlan } from './file-plan';
import { realFile } from './targets';

const distinctJson = <T>(items: readonly T[]): T[] =>
  items.filter((item, at) => items.findIndex((other) => sameJson(other, item)) === at);

/** What may be Serein's in a file if the installer is stopped half-way. */
function eitherOwned({ ownedBefore: before, claimed: after }: FilePlan): OwnedContent | undefined {
  if (!before || !after) return before ?? after;
  const slots = [...before.slots, ...after.slots];
  const valuesAt = (at: readonly string[]): unknown[] =>
    distinctJson(slots.flatMap((slot) => (sameJson(slot.at, at) ? slot.values : [])));
  return {
    ...after,
    agents: unique([...before.agents, ...after.agents]),
    containers: distinctJson([...before.containers, ...after.containers]),
    slots: distinctJson(slots.map(({ at }) => at)).map((at) => ({ at, values: valuesAt(at) })),
  };
}

const missingFolders = (path: string): string[] =>
  statOf(dirname(path)) ? [] : [...missingFolders(dirname(path)), dirname(path)];

export interface RecordPlan {
  /** To write before the files, and after them. */
  readonly claim: Change[];
  readonly settle: Change[];
  /** False once nothing is installed. */
  readonly isNeeded: boolean;
}

export function planRecord(
  machine: Machine,
  record: InstallRecord,
  installs: readonly Install[],
  files: readonly FilePlan[],
): RecordPlan {
  const path = recordPath(machine);
  const edits = files.flatMap(({ change }) => change ?? []);
  const kept = files.filter(({ ownedAfter }) => ownedAfter);
  const made = unique([...record.folders, ...edits.flatMap((edit) => missingFolders(edit.path))]);
  const isInUse = (folder: string): boolean =>
    kept.some((file) => isInside(withSlashes(realFile(file.path)), withSlashes(folder)));
  const text = (owned: (file: FilePlan) => OwnedContent | undefined, folders: string[]): string =>
    jsonFile({
      version: 1,
      installs,
      files: Object.fromEntries(files.map((file) => [file.path, owned(file)]).sort()),
      folders,
    });

  const isNeeded = installs.length > 0 || kept.length > 0;
  const meanwhile = edits.length > 0 ? text(eitherOwned, made) : stateText(path);
  const final = isNeeded ? text(({ ownedAfter }) => ownedAfter, made.filter(isInUse)) : null;
  const prunes = made.filter((folder) => !isInUse(folder)).sort((a, b) => b.length - a.length);
  return {
    isNeeded,
    claim: stateChange(path, meanwhile),
    settle: stateChange(path, final, meanwhile).map((change) => ({ ...change, prunes })),
  };
}
