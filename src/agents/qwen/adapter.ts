import { join } from 'node:path';
import { asList, asText, dig, isObject, type JsonObject } from '../../core/json';
import { unique } from '../../core/text';
import { textsIn } from '../../mask/mask-deep';
import { readJson } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { expandHome } from '../../platform/paths';
import type { Dialect } from '../../rules/call';
import type { Hook, HookAdapter, HookRun } from '../adapter';
import { blockChat, refusalOfChat } from '../blocked-chats';
import { commandsIn, namesCommand, pathsInAncestors } from '../command-rules';
import {
  addContext,
  blockWith,
  callEvent,
  denyToolUse,
  promptEvent,
  replacedOutput,
  resultEvent,
  sessionStart,
} from '../common-hooks';
import type { GuardEvent } from '../event';
import { disabledExtension } from '../gemini/extension';
import { offSwitch } from '../off-switches';
import { filteredCommand } from '../output-filter';
import { type OutputFrame, printedInside } from '../output-frame';
import { toolCalls } from '../tool-calls';
import { editTool, fetchTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';

export const qwenHome = ({ env, home }: Machine): string => expandHome(env.QWEN_HOME || join(home, '.qwen'), home);

/** On Windows it runs Git Bash if it was started from there. Otherwise cmd, whose commands PowerShell shares. */
const dialectOf = ({ platform, env }: Machine): Dialect =>
  platform !== 'win32' || /^(MINGW|MSYS)/.test(env.MSYSTEM ?? '') || /msys|cygwin/.test(env.TERM ?? '')
    ? 'posix'
    : 'powershell';

const TOOLS: ToolTable = {
  run_shell_command: shellTool(dialectOf, 'directory'),
  monitor: shellTool(dialectOf, 'directory'),
  read_file: readTool('file_path'),
  grep_search: searchTool({ pattern: 'pattern', path: 'path', glob: 'glob' }),
  write_file: writeTool('file_path', 'content'),
  edit: editTool({ path: 'file_path', before: 'old_string', after: 'new_string' }),
  notebook_edit: editTool({ path: 'notebook_path', after: 'new_source' }),
  read_mcp_resource: fetchTool('uri'),
  // The way to MCP tools, and to the built-in tools that are loaded on demand.
  tool_call: (input, caller) => toolCalls(TOOLS, asText(input.name), input.arguments, caller),
};

const SHELL_FRAME: OutputFrame = {
  // Code mode leaves the command out.
  before: /^(?:Command: [\s\S]*?\n)?Directory: .*\nOutput: /,
  after: /\nError: .*\nExit Code: .*\nSignal: .*\nProcess Group PGID: /,
};

function restrictedCommands(machine: Machine, folder: string): string[] {
  const settings = [join(qwenHome(machine), 'settings.json'), ...pathsInAncestors(folder, '.qwen/settings.json')].map(
    readJson,
  );
  const rules = settings.flatMap((one) =>
    [dig(one, 'permissions', 'deny'), dig(one, 'permissions', 'ask'), dig(one, 'tools', 'exclude')].flatMap(asList),
  );
  return commandsIn(rules, /bash|shell/i);
}

/** The one answer that replaces a result, whichever event it is given to. The run goes on. */
export const replaceResult = (text: string): object => ({ continue: false, stopReason: text, reason: text });

const joinTexts = (value: unknown): string => unique(textsIn(value)).join('\n');

/** What a monitor or a background command prints reaches the model in a notification, which passes no hook. */
const runsInBackground = ({ tool_name, tool_input }: JsonObject): boolean =>
  tool_name === 'monitor' || dig(tool_input, 'is_background') === true;

/** Why no hook may be able to mask this call's output. */
function openOutput(payload: JsonObject): { rule: string; what: string } | undefined {
  if (runsInBackground(payload)) return { rule: 'unmasked-background', what: 'a background command' };
  // Only the last failure of a batch can be replaced, and nothing holds a subagent's next request back.
  return payload.agent_id ? { rule: 'unmasked-subagent', what: "a subagent's failing command" } : undefined;
}

/** Qwen Code lets no hook rewrite a call, so the model is asked to add the filter. */
function refusalOfUnfiltered(run: HookRun): string | undefined {
  const open = openOutput(run.payload);
  const command = open && filteredCommand(callEvent(run, TOOLS).calls[0], run.guard);
  if (!open || !command) return undefined;
  return `Serein refused this call (${open.rule}), because secrets in the output of ${open.what} cannot be masked. Instead, start it the same way as: ${command}`;
}

function failureEvent(
  { tool_input: input, tool_response: response }: JsonObject,
  folder: string,
): GuardEvent & { kind: 'text' } {
  const value = asList(dig(response, 'response_parts')).map((part) => dig(part, 'functionResponse', 'response'));
  return { kind: 'text', folder, channel: 'tool output', input, value };
}

/**
 * A failed call's result can be replaced only here, and only if it is the last of its batch.
 * With a secret in an earlier one, the chat is blocked: UserPromptSubmit comes next, and holds the results back.
 */
const afterBatch: Hook = {
  decode({ payload, folder }) {
    const calls = asList(payload.tool_calls).filter(isObject);
    return calls.flatMap((call, at) =>
      call.status === 'success' ? [] : { ...failureEvent(call, folder), canReplace: at === calls.length - 1 },
    );
  },
  encode({ refusal, masked }, { guard, payload }) {
    if (!refusal) return masked === undefined ? undefined : blockWith(replacedOutput(joinTexts(masked), undefined));
    blockChat(guard, asText(payload.session_id));
    // A subagent goes on all the same, and the last result has not been checked.
    return blockWith('[Serein withheld this result, because an earlier call of its batch failed with a secret.]');
  },
};

export const qwen: HookAdapter = {
  id: 'qwen',
  offSwitches: [offSwitch(/\/\.qwen\/settings\.json$/i, ['disableAllHooks'], true), disabledExtension('.qwen')],
  hooks: {
    SessionStart: sessionStart,
    UserPromptSubmit: {
      // It also fires after each batch of tools, with an empty prompt.
      decode: (run) => (run.payload.prompt ? [promptEvent(run)] : []),
      encode: ({ refusal }, { guard, payload }) =>
        blockWith(refusal ?? refusalOfChat(guard, asText(payload.session_id))),
    },
    PreToolUse: {
      decode: (run) => [
        {
          ...callEvent(run, TOOLS),
          canMask: !runsInBackground(run.payload),
          isRestricted: (words) => namesCommand(restrictedCommands(run.guard.machine, run.folder), words),
        },
      ],
      encode({ refusal }, run) {
        const reason = refusal ?? refusalOfUnfiltered(run);
        return reason ? denyToolUse(reason) : undefined;
      },
    },
    PostToolUse: {
      decode(run) {
        const value = dig(run.payload, 'tool_response', 'llmContent');
        return [{ ...resultEvent(run, value), printed: printedInside(SHELL_FRAME, value) }];
      },
      encode: ({ masked, notice }) =>
        masked === undefined
          ? addContext('PostToolUse', notice)
          : replaceResult(replacedOutput(joinTexts(masked), notice)),
    },
    PostToolUseFailure: {
      // What the guard learns here is masked in PostToolBatch.
      decode: (run) => [
        {
          ...resultEvent(run),
          printed: printedInside(SHELL_FRAME, run.payload.error),
          isDiscarded: run.payload.is_interrupt === true,
        },
      ],
      encode: ({ notice }) => addContext('PostToolUseFailure', notice),
    },
    PostToolBatch: afterBatch,
  },
};
