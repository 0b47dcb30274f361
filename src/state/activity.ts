// The local record of what Serein stopped, and of when each agent last called it.
import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as v from 'valibot';
import { isTextList, parseOrUndefined } from '../core/json';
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

/** A log of this size is set aside, and replaces the one that was set aside before. */
const LARGEST_LOG_BYTES = 256 * 1024;
const MOST_FILES = 10;
const MOST_VARIABLES = 20;
/** The list in `"variables":["A","B"]`. */
const VARIABLES_LIST = /(?<="variables":)\[[^\]]*\]/g;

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
    files: files.slice(0, MOST_FILES),
    variables: variables.slice(0, MOST_VARIABLES),
  };
  const stats = statOf(path);
  if (stats && !stats.isFile()) return;
  if (stats && stats.size > LARGEST_LOG_BYTES) attempt(() => renameSync(path, `${path}.1`));
  attempt(() => appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 }));
}

export const logPaths = (machine: Machine): string[] => [`${activityPath(machine)}.1`, activityPath(machine)];

/** Version 0.1.0 could mistake a value for a variable's name, and log it. This takes such names out of a log. */
export function withoutValues(log: string, isValue: (name: string) => boolean): string {
  const clean = memoize((list: string) => {
    const names = parseOrUndefined(list);
    return isTextList(names) && names.some(isValue) ? JSON.stringify(names.filter((name) => !isValue(name))) : list;
  });
  return log.replace(VARIABLES_LIST, (list) => clean(list));
}

/** Oldest first. A damaged line is left out. */
export function readActivity(machine: Machine): Activity[] {
  const schema: v.GenericSchema<Activity> = v.object({
    time: v.string(),
    agent: v.string(),
    project: v.string(),
    action: v.picklist(['refused', 'masked', 'kept']),
    rule: v.string(),
    program: v.optional(v.string()),
    files: v.array(v.string()),
    variables: v.array(v.string()),
  });
  const lines = logPaths(machine).flatMap((file) => readText(file)?.split('\n') ?? []);
  return lines.map(parseOrUndefined).filter((entry) => v.is(schema, entry));
}

/** The time of this file is when the caller last called. A caller is an agent's id, or one of the two names below. */
const seenPath = (machine: Machine, caller: string): string => statePath(machine, 'seen', caller);

/** The caller that stands for the process which an agent holds open for masking: Claude Code's mod. */
export const modSignal = (agent: string): string => `${agent}-held`;

/** The caller that stands for a session's hook calls. If these come and the mod's do not, masking is not loaded. */
export const sessionSignal = (agent: string): string => `${agent}-session`;

export function markSeen(machine: Machine, caller: string): void {
  if (machine.env[SELF_TEST_VARIABLE]) return;
  const path = seenPath(machine, caller);
  try {
    // Once the file exists, setting its time costs a tenth of writing it.
    utimesSync(path, new Date(), new Date());
  } catch {
    attempt(() => {
      if (!statOf(dirname(path))) mkdirSync(dirname(path), { mode: 0o700 });
      writeFileSync(path, '\n', { mode: 0o600 });
    });
  }
}

export const lastSeen = (machine: Machine, caller: string): Date | undefined =>
  statOf(seenPath(machine, caller))?.mtime;

export const forgetSeen = (machine: Machine, caller: string): void =>
  rmSync(seenPath(machine, caller), { force: true });
