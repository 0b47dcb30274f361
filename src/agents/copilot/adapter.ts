// One file of hooks serves the CLI, the editor's Copilot engine, and the editor's Local engine.
import { asText, dig, type JsonObject } from '../../core/json';
import type { HookAdapter } from '../adapter';
import {
  addContext,
  blockWith,
  callEvent,
  denyToolUse,
  promptEvent,
  resultEvent,
  sessionStart,
  withNotice,
} from '../common-hooks';
import { offWhen } from '../off-switches';
import { CLI_TOOLS, LOCAL_TOOLS } from './tools';

/** The Local engine cannot replace output or prompts. */
const isLocalEngine = (payload: JsonObject): boolean =>
  'tool_use_id' in payload || 'transcript_path' in payload || Object.hasOwn(LOCAL_TOOLS, asText(payload.tool_name));

/** The Local engine reads only the nested form. */
export const deny = (reason: string): object => ({
  permissionDecision: 'deny',
  permissionDecisionReason: reason,
  ...denyToolUse(reason),
});

const outputOf = (payload: JsonObject): unknown => dig(payload, 'tool_result', 'text_result_for_llm');

const CLI_SETTINGS = /\/(\.copilot\/(settings|config)|(\.github\/copilot|\.claude)\/settings(\.local)?)\.json$/i;
const EDITOR_SETTINGS = /\/(\.vscode|User|Machine)\/settings\.json$/i;

export const copilot: HookAdapter = {
  id: 'copilot',
  offSwitches: [offWhen(CLI_SETTINGS, ['disableAllHooks'], true), offWhen(EDITOR_SETTINGS, ['chat.useHooks'], false)],
  // With chat.useClaudeHooks, the editor runs Claude Code's hooks too.
  recognises: (payload) =>
    'timestamp' in payload && /^(P\w+ToolUse|UserPromptSubmit)$/.test(asText(payload.hook_event_name)),
  // This event exists only in the spelling whose payloads carry no event name.
  eventOf: (payload) => ('transformedPrompt' in payload ? 'userPromptTransformed' : asText(payload.hook_event_name)),
  hooks: {
    SessionStart: sessionStart,
    userPromptTransformed: {
      decode: ({ payload, folder }) => [{ kind: 'text', folder, channel: 'prompt', value: payload.transformedPrompt }],
      encode: ({ masked }) => (masked === undefined ? undefined : { modifiedTransformedPrompt: masked }),
    },
    UserPromptSubmit: {
      decode: (run) => (isLocalEngine(run.payload) ? [promptEvent(run)] : []),
      encode: ({ refusal }) => blockWith(refusal),
    },
    PreToolUse: {
      decode: (run) => [
        isLocalEngine(run.payload) ? { ...callEvent(run, LOCAL_TOOLS), canMask: false } : callEvent(run, CLI_TOOLS),
      ],
      encode: ({ refusal }) => (refusal ? deny(refusal) : undefined),
    },
    PostToolUse: {
      decode: (run) => [resultEvent(run, outputOf(run.payload))],
      encode({ masked, notice }, { payload }) {
        if (isLocalEngine(payload)) return addContext('PostToolUse', notice);
        if (masked === undefined && !notice) return undefined;
        const textResultForLlm = withNotice(asText(masked ?? outputOf(payload)), notice);
        return { modifiedResult: { resultType: 'success', textResultForLlm } };
      },
    },
    // Only the CLI has it. Its text cannot be replaced.
    PostToolUseFailure: {
      decode: (run) => [resultEvent(run)],
      encode: ({ notice }) => (notice ? { additionalContext: notice } : undefined),
    },
  },
};
