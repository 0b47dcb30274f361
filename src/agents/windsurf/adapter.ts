// Windsurf's default agent, Devin, runs Claude Code's hooks by itself. Built from its documentation, and never run.
import { asText, dig } from '../../core/json';
import { systemDialect } from '../../platform/system';
import type { HookAdapter } from '../adapter';
import { addContext, blockingPrompt, blockWith, callEvent, resultEvent, sessionStart } from '../common-hooks';
import { editTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';

const PATH = ['file_path', 'path'];

const TOOLS: ToolTable = {
  exec: shellTool(systemDialect, ['workdir', 'cwd']),
  read: readTool(PATH),
  grep: searchTool({ pattern: 'pattern', path: PATH, glob: ['glob', 'glob_pattern'] }),
  write: writeTool(PATH, 'content'),
  edit: editTool({ path: PATH, before: 'old_string', after: 'new_string' }),
};

export const windsurf: HookAdapter = {
  // It has no hooks of its own to switch, so it follows Claude Code's.
  id: 'claude',
  offSwitches: [],
  // Claude Code always sends its folder, also when it was started from Devin's shell.
  recognises: (payload, { env }) => payload.tool_name === 'exec' || (!payload.cwd && Boolean(env.DEVIN_PROJECT_DIR)),
  folderOf: (payload, { env }) => env.DEVIN_PROJECT_DIR || asText(dig(payload, 'tool_input', 'workdir')),
  hooks: {
    SessionStart: sessionStart,
    UserPromptSubmit: blockingPrompt,
    PreToolUse: {
      decode: (run) => [{ ...callEvent(run, TOOLS), canMask: false }],
      encode: ({ refusal }) => blockWith(refusal),
    },
    PostToolUse: {
      decode: (run) => [resultEvent(run)],
      encode: ({ notice }) => addContext('PostToolUse', notice),
    },
  },
};
