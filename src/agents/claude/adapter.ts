import { join } from 'node:path';
import { asList, dig } from '../../core/json';
import { readJson } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { markSeen, sessionSignal } from '../../state/activity';
import type { HookAdapter } from '../adapter';
import { commandsIn, namesCommand, pathsInAncestors } from '../command-rules';
import { blockingPrompt, callEvent, denyToolUse, promptEvent, resultEvent, sessionStart } from '../common-hooks';
import type { Guard } from '../event';
import { offSwitch } from '../off-switches';
import { editTool, fetchTool, readTool, searchTool, shellTool, type ToolTable, writeTool } from '../tools';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
};

export const claudeHome = ({ env, home }: Machine): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');

export const managedPath = ({ platform }: Machine): string =>
  join(MANAGED_FOLDERS[platform] ?? '/etc/claude-code', 'managed-settings.json');

function restrictedCommands(machine: Machine, folder: string): string[] {
  const inProject = pathsInAncestors(folder, '.claude/settings.json', '.claude/settings.local.json');
  const settings = [join(claudeHome(machine), 'settings.json'), managedPath(machine), ...inProject].map(readJson);
  const rules = settings.flatMap((one) => ['deny', 'ask'].flatMap((list) => asList(dig(one, 'permissions', list))));
  return commandsIn(rules, /^(Bash|PowerShell)$/);
}

const edit = editTool({ path: 'file_path', before: 'old_string', after: 'new_string', list: 'edits' });

export const CLAUDE_TOOLS: ToolTable = {
  // On Windows too, where it is Git Bash.
  Bash: shellTool('posix'),
  PowerShell: shellTool('powershell'),
  // It can watch a socket instead of a command.
  Monitor: (input, caller) => ('command' in input ? shellTool('posix')(input, caller) : []),
  Read: readTool('file_path'),
  Grep: searchTool({ pattern: 'pattern', path: 'path', glob: 'glob' }),
  Write: writeTool('file_path', 'content'),
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: editTool({ path: 'notebook_path', after: 'new_source' }),
  ReadMcpResourceTool: fetchTool('uri'),
};

const SETTINGS = /\/(\.claude[^/]*\/settings(\.local)?|managed-settings)\.json$/i;
const MANAGED_SETTINGS = /\/managed-settings\.json$/i;

/** The guards that have heard from the mod. Unlike a hook, it can tell which prompts start a turn. */
export const guardsWithMod = new WeakSet<Guard>();

export const claude: HookAdapter = {
  id: 'claude',
  offSwitches: [
    offSwitch(SETTINGS, ['disableAllHooks'], true),
    offSwitch(SETTINGS, ['enabledPlugins', 'serein@skills-dir'], false, ['masking']),
    offSwitch(MANAGED_SETTINGS, ['allowManagedHooksOnly'], true),
    offSwitch(MANAGED_SETTINGS, ['allowManagedModsOnly'], true, ['masking']),
    offSwitch(MANAGED_SETTINGS, ['allowManagedPermissionRulesOnly'], true, ['denyRules']),
  ],
  hooks: {
    SessionStart: sessionStart,
    // The mod has masked the prompt by now, so this refuses only where the mod is not loaded.
    UserPromptSubmit: {
      ...blockingPrompt,
      decode: (run) => [{ ...promptEvent(run), startsTurn: !guardsWithMod.has(run.guard) }],
    },
    PreToolUse: {
      decode(run) {
        const { machine } = run.guard;
        // Only Claude Code itself loads the mod, so a hook that is run by hand says nothing about it.
        if (machine.env.CLAUDE_CODE_ENTRYPOINT) markSeen(machine, sessionSignal('claude'));
        const isRestricted = (words: readonly string[]): boolean =>
          namesCommand(restrictedCommands(machine, run.folder), words);
        return [{ ...callEvent(run, CLAUDE_TOOLS), isRestricted }];
      },
      encode: ({ refusal }) => (refusal ? denyToolUse(refusal) : undefined),
    },
    // For the calls that succeed. The mod sends it in the hook's place, where Claude Code lets it.
    PostToolUse: {
      decode: (run) => [resultEvent(run, run.payload.tool_response)],
      encode: ({ masked, notice }) =>
        masked === undefined && !notice
          ? undefined
          : {
              hookSpecificOutput: {
                hookEventName: 'PostToolUse',
                updatedToolOutput: masked,
                additionalContext: notice,
              },
            },
    },
  },
};
