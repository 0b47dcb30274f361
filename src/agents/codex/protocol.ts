import { asText } from '../../core/json';
import { once } from '../../core/text';
import { findProgram } from '../../platform/find-program';
import { launcherPath } from '../../platform/machine';
import type { ToolCall } from '../../rules/call';
import { withFilter } from '../../rules/shell/filter';
import { blockWith, denyToolUse, folderOf, type Guard, type Protocol, replacedOutput, unknownEvent } from '../protocol';
import { toolCall } from '../tool-call';
import { isRestricted, matchesRule, userRules } from './rules';

function beforeTool(call: ToolCall, guard: Guard): object | undefined {
  const rules = once(() => userRules(guard.machine, call.folder));
  const reason = guard.refusal(call, { isRestricted: (words) => isRestricted(rules(), words) });
  if (reason) return denyToolUse(reason);
  if (call.kind !== 'shell' || call.dialect !== 'posix' || !guard.isOn('masking')) return undefined;
  // What a command prints while it still runs never reaches PostToolUse.
  const command = withFilter(call.command, {
    launcher: launcherPath(guard.machine),
    hasRule: (words) => matchesRule(rules(), words),
    locate: (name) => findProgram(guard.machine, name),
  });
  if (command === call.command) return undefined;
  // Codex takes a rewritten command only beside an "allow". Its sandbox and approvals still apply.
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput: { command } },
  };
}

export const codex: Protocol = {
  id: 'codex',
  offSwitches: [
    {
      file: /\/\.codex[^/]*\/([^/]+\.)?config\.toml$/i,
      text: /hooks\s*=\s*false|\bhooks\.state\b/,
      needs: 'trusted_hash',
    },
  ],
  answer(payload, guard) {
    const folder = folderOf(payload);
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return void guard.begin(folder);
      case 'UserPromptSubmit':
        return blockWith(guard.refusalOfText(asText(payload.prompt), { folder, name: 'prompt' }));
      case 'PreToolUse': {
        const call = toolCall(payload.tool_name, payload.tool_input, folder);
        // Codex calls every shell Bash.
        const inPowerShell = call.kind === 'shell' && guard.machine.platform === 'win32';
        return beforeTool(inPowerShell ? { ...call, dialect: 'powershell' } : call, guard);
      }
      case 'PostToolUse': {
        const { value } = guard.mask(payload.tool_response, { folder, name: 'tool output', input: payload.tool_input });
        if (value === payload.tool_response) return undefined;
        // In code mode, only a block replaces the output.
        return blockWith(replacedOutput(typeof value === 'string' ? value : JSON.stringify(value)));
      }
      default:
        return unknownEvent();
    }
  },
};
