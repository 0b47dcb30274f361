// The record claims an entry before it is written, and gives it up only once it is gone.
import { dirname } from 'node:path';
import { jsonFile, sameJson } from '../core/json';
import { unique } from '../core/text';
import { statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { isInside } from '../platform/paths';
import { type Install, type InstallRecord, type OwnedContent, recordPath } from '../state/record';
import { type Change, ownFileChange, textOrNull } from './change';
import type { FilePlan } from './file-plan';
import { realFile } from './targets';

const distinctJson = <T>(items: readonly T[]): T[] =>
  items.filter((item, at) => items.findIndex((other) => sameJson(other, item)) === at);

/** What may be Serein's in a file if the installer is stopped half-way. */
function ownedMeanwhile({ ownedBefore: before, claimed: after }: FilePlan): OwnedContent | undefined {
  if (!before || !after) return before ?? after;
  const arrays = [...before.slots, ...after.slots];
  const valuesAt = (at: readonly string[]): unknown[] =>
    distinctJson(arrays.flatMap((array) => (sameJson(array.at, at) ? array.values : [])));
  return {
    ...after,
    agents: unique([...before.agents, ...after.agents]),
    containers: distinctJson([...before.containers, ...after.containers]),
    slots: distinctJson(arrays.map(({ at }) => at)).map((at) => ({ at, values: valuesAt(at) })),
  };
}

/** The folders that writing this file would create, the outermost first. */
const missingFolders = (path: string): string[] =>
  statOf(dirname(path)) ? [] : [...missingFolders(dirname(path)), dirname(path)];

export interface RecordPlan {
  /** To write before the files. */
  readonly claim: Change[];
  /** To write after them. */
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
  const addedFolders = unique([...record.folders, ...edits.flatMap((edit) => missingFolders(edit.path))]);
  const isInUse = (folder: string): boolean => kept.some((file) => isInside(realFile(file.path), folder));
  const recordText = (owned: (file: FilePlan) => OwnedContent | undefined, folders: string[]): string =>
    jsonFile({
      version: 1,
      installs,
      files: Object.fromEntries(files.map((file) => [file.path, owned(file)]).sort()),
      folders,
    });

  const isNeeded = installs.length > 0 || kept.length > 0;
  const meanwhile = edits.length > 0 ? recordText(ownedMeanwhile, addedFolders) : textOrNull(path);
  const final = isNeeded ? recordText(({ ownedAfter }) => ownedAfter, addedFolders.filter(isInUse)) : null;
  const prunes = addedFolders.filter((folder) => !isInUse(folder)).sort((a, b) => b.length - a.length);
  return {
    isNeeded,
    claim: ownFileChange(path, meanwhile),
    settle: ownFileChange(path, final, meanwhile).map((change) => ({ ...change, prunes })),
  };
}
