// When a command outlasts its call, Copilot's CLI reads its last output by itself, past every hook. So the output of
// such a line goes through the filter.
import { join } from 'node:path';
import { asText, dig, type JsonObject } from '../../core/json';
import { shellWord } from '../../core/text';
import { attempt } from '../../platform/files';
import { findProgram } from '../../platform/find-program';
import { launcherPath, type Machine, statePath } from '../../platform/machine';
import { isWindows } from '../../platform/system';
import { LINE_FILTER_NAME, lineMayRunLong, withLineFilter, withoutLineFilter } from '../../rules/shell/line-filter';
import type { HookRun } from '../adapter';
import { writeScript } from '../output-filter';

/**
 * The filter goes on in the background, so that a server which keeps the pipe open does not keep the call open too.
 * The script ends when the filter closes descriptor 3.
 */
const scriptFor = (machine: Machine): string => `#!/bin/sh
exec 4<&0 5>&1
: "$(${shellWord(launcherPath(machine))} filter 3>&1 <&4 >&5 4<&- 5>&- &)"
`;

/** Inside braces, bash would read the later lines before such an option is set. */
const CHANGES_SYNTAX = /\bshopt\b/;

const commandOf = (payload: JsonObject): string => withoutLineFilter(asText(dig(payload, 'tool_input', 'command')));
const inputWith = (payload: JsonObject, command: string): object => ({ ...(payload.tool_input as object), command });

/** The same call as the guard should see it, with no filter around its command. */
export function unfiltered(run: HookRun): HookRun {
  const { payload } = run;
  const command = payload.tool_name === 'Bash' && commandOf(payload);
  return command ? { ...run, payload: { ...payload, tool_input: inputWith(payload, command) } } : run;
}

export function filterOutput({ guard, payload }: HookRun): object | undefined {
  const { machine } = guard;
  if (payload.tool_name !== 'Bash' || isWindows(machine) || !guard.isOn('masking')) return undefined;
  const line = commandOf(payload);
  const isInBackground = dig(payload, 'tool_input', 'mode') === 'async';
  if (CHANGES_SYNTAX.test(line)) return undefined;
  if (!isInBackground && !lineMayRunLong(line, (name) => findProgram(machine, name))) return undefined;
  const folder = statePath(machine, 'filters', 'line');
  return attempt(() => {
    writeScript(join(folder, LINE_FILTER_NAME), scriptFor(machine));
    // With no decision beside it, Copilot still asks for the user's approval.
    const updatedInput = inputWith(payload, withLineFilter(line, folder));
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput } };
  });
}
