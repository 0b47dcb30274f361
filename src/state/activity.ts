// The local record of what Serein stopped, and of when each agent last called it.
import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isObject, isTextList, parseOrUndefined } from '../core/json';
import { memoize } from '../core/text';
import { attempt, readText, statOf } from '../platform/files';
import { type Machine, statePath } from '../platform/machine';

export interface Activity {
  readonly time: string;
  readonly agent: string;
  readonly project: string;
  readonly action: 'refused' | 'masked' | 'kept';
  /** The rule that refused, the channel that was masked, or `undo`. */
  readonly rule: string;
  /** Never its arguments, which may hold tokens that Serein does not know. */
  readonly program?: string;
  readonly files: readonly string[];
  readonly variables: readonly string[];
}

/** The log is this file and the one before it. */
const FILE_CAP = 256 * 1024;

export const activityPath = (machine: Machine): string => statePath(machine, 'activity.jsonl');

/** Serein's own checks call the hook too, and are no sign that an agent does. */
export const SELF_TEST_VARIABLE = 'SEREIN_SELF_TEST';

/** One append of one line, so parallel hooks do not mix. A failure never changes a verdict. */
export function logActivity(machine: Machine, activity: Omit<Activity, 'time'>): void {
  if (machine.env[SELF_TEST_VARIABLE]) return;
  const path = activityPath(machine);
  const { files, variables } = activity;
  const entry = {
    time: new Date().toISOString(),
    ...activity,
    files: files.slice(0, 10),
    variables: variables.slice(0, 20),
  };
  const stats = statOf(path);
  if (stats && !stats.isFile()) return;
  if (stats && stats.size > FILE_CAP) attempt(() => renameSync(path, `${path}.1`));
  attempt(() => appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 }));
}

export const logPaths = (machine: Machine): string[] => [`${activityPath(machine)}.1`, activityPath(machine)];

/** Version 0.1.0 could take a key for the name of the next one, and log it. This takes such names out of a log. */
export function withoutValues(log: string, isValue: (name: string) => boolean): string {
  const clean = memoize((list: string) => {
    const names = parseOrUndefined(list);
    return isTextList(names) && names.some(isValue) ? JSON.stringify(names.filter((name) => !isValue(name))) : list;
  });
  return log.replace(/(?<="variables":)\[[^\]]*\]/g, (list) => clean(list));
}

/** Oldest first. */
export function readActivity(machine: Machine): Activity[] {
  const lines = logPaths(machine).flatMap((file) => readText(file)?.split('\n') ?? []);
  return lines.map(parseOrUndefined).filter((entry) => isObject(entry) && 'rule' in entry) as unknown as Activity[];
}

/** `witness` is an agent's id, or a name for one of its channels. */
export function markSeen(machine: Machine, witness: string): void {
  if (machine.env[SELF_TEST_VARIABLE]) return;
  const path = statePath(machine, 'seen', witness);
  // Once the file exists, setting its time costs a tenth of writing it.
  if (attempt(() => utimesSync(path, new Date(), new Date()) ?? true)) return;
  attempt(() => {
    if (!statOf(dirname(path))) mkdirSync(dirname(path), { mode: 0o700 });
    writeFileSync(path, '\n', { mode: 0o600 });
  });
}

export const lastSeen = (machine: Machine, witness: string): Date | undefined =>
  statOf(statePath(machine, 'seen', witness))?.mtime;

/** The witness of the process that an agent holds open for masking. */
export const modSignal = (agent: string): string => `${agent}-held`;

/** The witness of calls that the held process should have seen first. */
export const sessionSignal = (agent: string): string => `${agent}-session`;

export const forgetSeen = (machine: Machine, witness: string): void =>
  rmSync(statePath(machine, 'seen', witness), { force: true });
