// Turns Codex's hook payloads into the guard's events, and the guard's answers into what Codex takes.
import { asText } from '../../core/json';
import { once } from '../../core/text';
import { systemDialect } from '../../platform/system';
import type { HookAdapter, HookRun } from '../adapter';
import {
  addContext,
  blockingPrompt,
  blockWith,
  callEvent,
  denyToolUse,
  replacedOutput,
  resultEvent,
  sessionStart,
} from '../common-hooks';
import { filteredCommand } from '../output-filter';
import { fetchTool, patchTool, readTool, shellTool, type ToolTable } from '../tools';
import { isAllowedByName, isRestricted, matchesRule, userRules } from './rules';
import { usersShell } from './shell-snapshot';
import { makeStandIn } from './stand-ins';

const TOOLS: ToolTable = {
  // Codex calls every shell Bash.
  Bash: shellTool(systemDialect),
  apply_patch: patchTool(['command', 'input']),
  view_image: readTool('path'),
  read_mcp_resource: fetchTool('uri'),
};

/** What a command prints while it still runs never reaches PostToolUse, so it goes through the filter. */
function filterOutput(run: HookRun): object | undefined {
  const { guard, payload } = run;
  const [call] = callEvent(run, TOOLS).calls;
  if (!call) return undefined;
  const rules = once(() => userRules(guard.machine, call.folder));
  const takesStandIn = (words: readonly string[]): boolean => isAllowedByName(guard.machine, rules(), words);
  const command = filteredCommand(call, guard, {
    ...usersShell(guard.machine, asText(payload.session_id)),
    hasRule: (words) => matchesRule(rules(), words) && !takesStandIn(words),
    standIn: (words, option) => (takesStandIn(words) ? makeStandIn(guard.machine, words[0] ?? '', option) : undefined),
  });
  if (command === undefined) return undefined;
  // Codex takes a rewritten command only beside an "allow". Its sandbox and approvals still apply.
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput: { command } },
  };
}

export const codex: HookAdapter = {
  id: 'codex',
  // These keep an agent from writing such a setting. The status does not use them: it asks Codex which hooks it runs.
  offSwitches: [
    {
      // `.codex/config.toml`, or a profile such as `.codex-work/fast.config.toml`.
      file: /\/\.codex[^/]*\/([^/]+\.)?config\.toml$/i,
      text: /hooks\s*=\s*false|\bhooks\.state\b/,
      needs: 'trusted_hash',
    },
  ],
  hooks: {
    SessionStart: sessionStart,
    UserPromptSubmit: blockingPrompt,
    PreToolUse: {
      decode(run) {
        const rules = once(() => userRules(run.guard.machine, run.folder));
        return [{ ...callEvent(run, TOOLS), isRestricted: (words) => isRestricted(rules(), words) }];
      },
      encode({ refusal }, run) {
        if (refusal) return denyToolUse(refusal);
        return run.payload.tool_name === 'Bash' ? filterOutput(run) : undefined;
      },
    },
    PostToolUse: {
      decode: (run) => [resultEvent(run, run.payload.tool_response)],
      encode({ masked, notice }) {
        if (masked === undefined) return addContext('PostToolUse', notice);
        // In code mode, only a block replaces the output.
        return blockWith(replacedOutput(typeof masked === 'string' ? masked : JSON.stringify(masked), notice));
      },
    },
  },
};
