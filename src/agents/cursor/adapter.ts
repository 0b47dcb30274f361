// Built from Cursor's documentation and its SDK, and never run against it.
import { join } from 'node:path';
import { INSTRUCTION } from '../../core/instruction';
import { asList, asText, dig, type JsonObject, parseOrUndefined } from '../../core/json';
import { readJson } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { resolvePath } from '../../platform/paths';
import type { Hook, HookAdapter } from '../adapter';
import { commandsIn, namesCommand, upFrom } from '../command-rules';
import { callEvent, promptEvent, resultEvent, sessionStart } from '../common-hooks';
import type { Outcome } from '../event';
import { fetchTool, readTool, searchTool, shellTool, systemDialect, type ToolTable, writeTool } from '../tools';

const PATH = ['file_path', 'path'];

const TOOLS: ToolTable = {
  Shell: shellTool(systemDialect, ['cwd', 'working_directory']),
  Read: readTool(PATH),
  Grep: searchTool({ pattern: 'pattern', path: PATH, glob: 'glob' }),
  // An edit arrives as the whole new file.
  Write: writeTool(PATH, ['content', 'contents']),
  Delete: writeTool(PATH),
  FetchMcpResource: fetchTool('uri'),
};

export const deny = (reason: string): object => ({ permission: 'deny', user_message: reason, agent_message: reason });

/** Cursor expects JSON from a fail-closed hook. `{}` decides nothing, so Cursor's own approvals still apply. */
const permission = ({ refusal }: Outcome): object => (refusal ? deny(refusal) : {});

function deniedCommands({ home }: Machine, folder: string): string[] {
  const settings = [join(home, '.cursor', 'cli-config.json'), ...upFrom(folder, '.cursor/cli.json')].map(readJson);
  return commandsIn(
    settings.flatMap((one) => asList(dig(one, 'permissions', 'deny'))),
    /^Shell$/,
  );
}

function folderOf(payload: JsonObject): string | undefined {
  // On Windows a root is written /c:/Users.
  const root = asText(dig(payload, 'workspace_roots', 0)).replace(/^\/(?=[a-z]:)/i, '');
  return root && resolvePath(root, asText(payload.cwd) || '.');
}

const beforeRead: Hook = {
  decode({ payload, folder }) {
    const path = asText(payload.file_path);
    return [
      { kind: 'call', folder, calls: [{ kind: 'read', folder, paths: [path] }] },
      { kind: 'text', folder, channel: 'tool output', value: asText(payload.content), input: path, canReplace: false },
    ];
  },
  encode: permission,
};

const beforePrompt: Hook = {
  decode: (run) => [promptEvent(run)],
  encode: ({ refusal }) => (refusal ? { continue: false, user_message: refusal } : { continue: true }),
};

export const cursor: HookAdapter = {
  id: 'cursor',
  // Cursor documents no setting that turns user hooks off.
  offSwitches: [],
  // Cursor runs Claude Code's hooks too, with its own payload, and may spell the event either way.
  recognises: (payload) => 'cursor_version' in payload,
  eventOf: (payload) => asText(payload.hook_event_name).replace(/^./, (first) => first.toLowerCase()),
  folderOf,
  hooks: {
    sessionStart: {
      decode: sessionStart.decode,
      encode: (_, { guard }) => (guard.isOn('instructions') ? { additional_context: INSTRUCTION } : {}),
    },
    beforeSubmitPrompt: beforePrompt,
    userPromptSubmit: beforePrompt,
    preToolUse: {
      decode: (run) => [
        {
          ...callEvent(run, TOOLS),
          canMask: false,
          isRestricted: (words) => namesCommand(deniedCommands(run.guard.machine, run.folder), words),
        },
      ],
      encode: permission,
    },
    beforeReadFile: beforeRead,
    beforeTabFileRead: beforeRead,
    postToolUse: {
      decode(run) {
        // Only the output of an MCP tool can be replaced. It arrives as JSON text.
        const { tool_name, tool_output } = run.payload;
        if (!/^mcp/i.test(asText(tool_name))) return [resultEvent(run)];
        return [resultEvent(run, parseOrUndefined(asText(tool_output)) ?? tool_output)];
      },
      encode: ({ masked, notice }) => ({ updated_mcp_tool_output: masked, additional_context: notice }),
    },
  },
};
