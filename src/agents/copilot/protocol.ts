// One file of hooks serves the CLI, the editor's Copilot engine, and the editor's older Local engine.
import { asText, dig, type JsonObject } from '../../core/json';
import { blockWith, denyToolUse, folderOf, type Protocol, unknownEvent } from '../protocol';
import { toolCall } from '../tool-call';

/** The Local engine cannot replace output or prompts. Its tools have names of their own. */
const LOCAL_TOOLS = /^(read_file|grep_search|semantic_search|run_in_terminal|get_terminal_output|terminal_\w+)$/;

const isLocalEngine = (payload: JsonObject): boolean =>
  'tool_use_id' in payload || LOCAL_TOOLS.test(asText(payload.tool_name)) || 'transcript_path' in payload;

/** The Local engine reads only the nested form. */
export const deny = (reason: string): object => ({
  permissionDecision: 'deny',
  permissionDecisionReason: reason,
  ...denyToolUse(reason),
});

export const copilot: Protocol = {
  id: 'copilot',
  offSwitches: [
    {
      file: /\/(\.copilot\/(settings|config)|\.github\/copilot\/settings(\.local)?)\.json$/i,
      text: /disableAllHooks\W+true/,
    },
    { file: /\/(\.vscode|User)\/settings\.json$/i, text: /chat\.useHooks\W+false/ },
  ],
  // With chat.useClaudeHooks, the editor runs Claude Code's hooks too.
  recognises: (payload) =>
    'timestamp' in payload && /^(P\w+ToolUse|UserPromptSubmit)$/.test(asText(payload.hook_event_name)),
  answer(payload, guard) {
    const folder = folderOf(payload);
    // This event exists only in the spelling whose payloads carry no event name.
    if (typeof payload.transformedPrompt === 'string') {
      const { value } = guard.mask(payload.transformedPrompt, { folder, name: 'prompt' });
      return value === payload.transformedPrompt ? undefined : { modifiedTransformedPrompt: value };
    }
    switch (payload.hook_event_name) {
      case 'SessionStart':
        return void guard.begin(folder);
      case 'UserPromptSubmit':
        if (!isLocalEngine(payload)) return undefined;
        return blockWith(guard.refusalOfText(asText(payload.prompt), { folder, name: 'prompt' }));
      case 'PreToolUse': {
        const reason = guard.refusal(toolCall(payload.tool_name, payload.tool_input, folder), {
          canMask: !isLocalEngine(payload),
        });
        return reason ? deny(reason) : undefined;
      }
      case 'PostToolUse': {
        const output = dig(payload, 'tool_result', 'text_result_for_llm');
        const { value } = guard.mask(output, { folder, name: 'tool output', input: payload.tool_input });
        return value === output ? undefined : { modifiedResult: { resultType: 'success', textResultForLlm: value } };
      }
      default:
        return unknownEvent();
    }
  },
};
