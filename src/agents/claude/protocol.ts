import { join } from 'node:path';
import { asList, asText, dig } from '../../core/json';
import { readJson } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { markSeen, sessionWitness } from '../../state/activity';
import { commandsIn, namesCommand, upFrom } from '../command-rules';
import { blockWith, denyToolUse, folderOf, type Protocol, unknownEvent } from '../protocol';
import { toolCall } from '../tool-call';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
};

export const claudeHome = ({ env, home }: Machine): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');

export const managedPath = ({ platform }: Machine): string =>
  join(MANAGED_FOLDERS[platform] ?? '/etc/claude-code', 'managed-settings.json');

function restrictedCommands(machine: Machine, folder: string): string[] {
  const inProject = upFrom(folder, '.claude/settings.json', '.claude/settings.local.json');
  const settings = [join(claudeHome(machine), 'settings.json'), managedPath(machine), ...inProject].map(readJson);
  const rules = settings.flatMap((one) => ['deny', 'ask'].flatMap((list) => asList(dig(one, 'permissions', list))));
  return commandsIn(rules, /^(Bash|PowerShell)$/);
}

export const claude: Protocol = {
  id: 'claude',
  offSwitches: [
    {
      file: /\/(\.claude[^/]*\/settings(\.local)?|managed-settings)\.json$/i,
      text: /(disableAllHooks|allowManaged\w+Only)\W+true|serein@skills-dir\W+false/i,
    },
  ],
  answer(payload, guard) {
    const folder = folderOf(payload);
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return void guard.begin(folder);
      case 'UserPromptSubmit':
        // The mod has masked the prompt by now, so this refuses only where the mod is not loaded.
        return blockWith(guard.refusalOfText(asText(payload.prompt), { folder, name: 'prompt' }));
      case 'PreToolUse': {
        // Only Claude Code itself loads the mod, so a hook that is run by hand says nothing about it.
        if (guard.machine.env.CLAUDE_CODE_ENTRYPOINT) markSeen(guard.machine, sessionWitness('claude'));
        const reason = guard.refusal(toolCall(payload.tool_name, payload.tool_input, folder), {
          isRestricted: (words) => namesCommand(restrictedCommands(guard.machine, folder), words),
        });
        return reason ? denyToolUse(reason) : undefined;
      }
      case 'PostToolUse': {
        const { value } = guard.mask(payload.tool_response, { folder, name: 'tool output', input: payload.tool_input });
        if (value === payload.tool_response) return undefined;
        return { hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: value } };
      }
      default:
        return unknownEvent();
    }
  },
};
