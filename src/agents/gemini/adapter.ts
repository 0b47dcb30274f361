import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { unique } from '../../core/text';
import { textsIn } from '../../mask/mask-deep';
import type { Machine } from '../../platform/machine';
import { systemDialect } from '../../platform/system';
import { HOOK_LAYERS } from '../../policy/policy';
import type { HookAdapter } from '../adapter';
import { pathsInAncestors } from '../command-rules';
import { addContext, callEvent, promptEvent, replacedOutput, resultEvent, sessionStart } from '../common-hooks';
import type { Switch } from '../off-switches';
import { type OutputFrame, printedInside } from '../output-frame';
import { editTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';
import { disabledExtension } from './extension';
import { isRestrictedBy } from './user-rules';

const denyWith = (reason: string | undefined): object | undefined =>
  reason ? { decision: 'deny', reason } : undefined;

export const geminiHome = ({ env, home }: Machine): string => join(env.GEMINI_CLI_HOME || home, '.gemini');

const search = searchTool({ pattern: 'pattern', path: 'dir_path', glob: ['include_pattern', 'include'] });

const TOOLS: ToolTable = {
  run_shell_command: shellTool(systemDialect, 'dir_path'),
  read_file: readTool(['file_path', 'absolute_path']),
  read_many_files: readTool(['include', 'paths']),
  grep_search: search,
  search_file_content: search,
  write_file: writeTool('file_path', 'content'),
  replace: editTool({ path: 'file_path', before: 'old_string', after: 'new_string' }),
};

const SHELL_FRAME: OutputFrame = {
  before: /^(?:<untrusted_context>\n)?Output: /,
  after: /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*){1,4}(?:\n<\/untrusted_context>)?$/,
};

/** After Esc, the hook still gets the command's result, and the model only that the call was cancelled. */
const CANCELLED = /^(?:<untrusted_context>\n)?Command was cancelled by user/;

/** Gemini CLI keeps this much of the start and of the end of a long output. But a replaced one it sends whole. */
const [KEPT_START, KEPT_END] = [8000, 32_000];
const TOOLS_THAT_ARE_CUT = /^run_shell_command$|^mcp_/;

function withoutMiddle(text: string): string {
  const omitted = text.length - KEPT_START - KEPT_END;
  if (omitted <= 0) return text;
  const note = `[${omitted} characters are left out here. For those, send the output to a file and search it.]`;
  return `${text.slice(0, KEPT_START)}\n${note}\n${text.slice(-KEPT_END)}`;
}

const SETTINGS = /\/\.gemini\/settings\.json$/i;

const OFF_SWITCHES: Switch[] = [
  {
    file: SETTINGS,
    text: /hooksConfig[^}]*enabled\W+false/i,
    setting: { at: ['hooksConfig', 'enabled'], layers: HOOK_LAYERS, isOff: (value) => value === false },
  },
  {
    file: SETTINGS,
    text: /hooksConfig[^}]*serein/i,
    setting: {
      at: ['hooksConfig', 'disabled'],
      layers: HOOK_LAYERS,
      isOff: (names) => asList(names).includes('serein'),
    },
  },
  disabledExtension('.gemini'),
];

export const gemini: HookAdapter = {
  id: 'gemini',
  offSwitches: OFF_SWITCHES,
  hooks: {
    SessionStart: sessionStart,
    BeforeAgent: { decode: (run) => [promptEvent(run)], encode: ({ refusal }) => denyWith(refusal) },
    // The editor's selection and the output of the user's own !command join the conversation outside any prompt.
    BeforeModel: {
      decode: ({ payload, folder }) => [
        { kind: 'text', folder, channel: 'request', value: dig(payload, 'llm_request', 'messages') },
      ],
      encode: ({ masked: messages }) =>
        messages === undefined
          ? undefined
          : { hookSpecificOutput: { hookEventName: 'BeforeModel', llm_request: { messages } } },
    },
    BeforeTool: {
      decode: (run) => [
        {
          ...callEvent(run, TOOLS),
          isRestricted: (words) =>
            isRestrictedBy([geminiHome(run.guard.machine), ...pathsInAncestors(run.folder, '.gemini')], words),
        },
      ],
      encode: ({ refusal }) => denyWith(refusal),
    },
    AfterTool: {
      decode(run) {
        const response = run.payload.tool_response;
        const content = dig(response, 'llmContent');
        // A failed call sends its error in place of the content.
        const value = [content, dig(response, 'error', 'message')];
        const isDiscarded = CANCELLED.test(asText(content));
        return [{ ...resultEvent(run, value), printed: printedInside(SHELL_FRAME, content), isDiscarded }];
      },
      encode({ masked, notice }, { payload }) {
        if (masked === undefined) return addContext('AfterTool', notice);
        const text = unique(textsIn(masked)).join('\n');
        const isCut = TOOLS_THAT_ARE_CUT.test(asText(payload.tool_name));
        return denyWith(replacedOutput(isCut ? withoutMiddle(text) : text, notice));
      },
    },
  },
};
