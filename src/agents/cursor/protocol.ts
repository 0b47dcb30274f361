// Built from Cursor's documentation, and never run against it.
import { join } from 'node:path';
import { INSTRUCTION } from '../../core/instruction';
import { asList, asText, dig, type JsonObject, parseOrUndefined } from '../../core/json';
import { readJson } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { resolvePath } from '../../platform/paths';
import { commandsIn, namesCommand, upFrom } from '../command-rules';
import { folderOf, type Protocol, unknownEvent } from '../protocol';
import { toolCall } from '../tool-call';

export const deny = (reason: string): object => ({ permission: 'deny', user_message: reason, agent_message: reason });

/** Cursor expects JSON from a fail-closed hook. This answer decides nothing, so Cursor's own approvals still apply. */
const NO_OBJECTION = {};

function deniedCommands({ home }: Machine, folder: string): string[] {
  const settings = [join(home, '.cursor', 'cli-config.json'), ...upFrom(folder, '.cursor/cli.json')].map(readJson);
  return commandsIn(
    settings.flatMap((one) => asList(dig(one, 'permissions', 'deny'))),
    /^Shell$/,
  );
}

function projectOf(payload: JsonObject): string {
  // On Windows a root is written /c:/Users.
  const root = asText(dig(payload, 'workspace_roots', 0)).replace(/^\/(?=[a-z]:)/i, '');
  return resolvePath(root || folderOf(payload), asText(payload.cwd) || '.');
}

export const cursor: Protocol = {
  id: 'cursor',
  offSwitches: [],
  // Cursor runs Claude Code's hooks too, with its own payload. The answer depends on the payload alone.
  recognises: (payload) => 'cursor_version' in payload,
  answer(payload, guard) {
    const folder = projectOf(payload);
    const answer = (reason: string | undefined): object => (reason ? deny(reason) : NO_OBJECTION);
    switch (asText(payload.hook_event_name).toLowerCase()) {
      case 'sessionstart':
        guard.begin(folder);
        return guard.isOn('instructions') ? { additional_context: INSTRUCTION } : NO_OBJECTION;
      case 'pretooluse':
        return answer(
          guard.refusal(toolCall(payload.tool_name, payload.tool_input, folder), {
            canMask: false,
            isRestricted: (words) => namesCommand(deniedCommands(guard.machine, folder), words),
          }),
        );
      case 'beforereadfile':
      case 'beforetabfileread': {
        const path = asText(payload.file_path);
        const channel = { folder, name: 'tool output', input: path } as const;
        return answer(
          guard.refusal({ kind: 'read', folder, paths: [path] }) ??
            guard.refusalOfText(asText(payload.content), channel),
        );
      }
      case 'beforesubmitprompt':
      case 'userpromptsubmit': {
        const reason = guard.refusalOfText(asText(payload.prompt), { folder, name: 'prompt' });
        return reason ? { continue: false, user_message: reason } : { continue: true };
      }
      case 'posttooluse': {
        // Only the output of an MCP tool can be replaced. It arrives as JSON text.
        if (!/^mcp/i.test(asText(payload.tool_name))) return NO_OBJECTION;
        const output = parseOrUndefined(asText(payload.tool_output)) ?? payload.tool_output;
        const { value } = guard.mask(output, { folder, name: 'tool output', input: payload.tool_input });
        return value === output ? NO_OBJECTION : { updated_mcp_tool_output: value };
      }
      default:
        return unknownEvent();
    }
  },
};
