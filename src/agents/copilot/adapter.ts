// One file of hooks serves the CLI, the editor's Copilot engine, which is the CLI's, and the editor's Local engine.
import { asText, dig, isObject, type JsonObject } from '../../core/json';
import { HOOK_LAYERS } from '../../policy/policy';
import type { Hook, HookAdapter } from '../adapter';
import { blockWith, callEvent, denyToolUse, promptEvent, resultEvent, sessionStart, withNotice } from '../common-hooks';
import { offSwitch, type Switch } from '../off-switches';
import { type OutputFrame, printedInside } from '../output-frame';
import { isLocalEngine, LOCAL_HOOKS } from './local-engine';
import { filterOutput, unfiltered } from './output';
import { CLI_TOOLS } from './tools';

/** In the forms of both engines. */
export const deny = (reason: string): object => ({
  permissionDecision: 'deny',
  permissionDecisionReason: reason,
  ...denyToolUse(reason),
});

const outputOf = (payload: JsonObject): unknown => dig(payload, 'tool_result', 'text_result_for_llm');

/** `<shellId: 1 completed with exit code 0>`. */
const SHELL_FRAME: OutputFrame = { after: /\n<[^<>\n]* exit code \d+>$/ };

/** A subagent's prompt is the model's own text, and a notification is Copilot's. */
const isFromUser = (payload: JsonObject): boolean =>
  !payload.parent_agent_id && !asText(payload.prompt).startsWith('<system_notification>');

/** Copilot wakes the model with such a prompt when a command in the background has ended. */
const COMMAND_ENDED = /^<system_notification>\n[^\n]*\(shellId: /;

const CLI_HOOKS = {
  // A mask would not last: when Copilot sums up a long conversation, it sends the user's prompts again as they were typed.
  // userPromptTransformed masks its own notifications, and what an editor attaches.
  UserPromptSubmit: {
    decode(run) {
      if (COMMAND_ENDED.test(asText(run.payload.prompt))) return [resultEvent(run)];
      return isFromUser(run.payload) ? [promptEvent(run)] : [];
    },
    encode: ({ refusal, notice }, { payload }) =>
      notice ? { modifiedPrompt: withNotice(asText(payload.prompt), notice) } : blockWith(refusal),
  },
  PreToolUse: {
    decode: (run) => [callEvent(unfiltered(run), CLI_TOOLS)],
    encode: ({ refusal }, run) => (refusal ? deny(refusal) : filterOutput(run)),
  },
  PostToolUse: {
    decode(run) {
      const value = outputOf(run.payload);
      return [{ ...resultEvent(unfiltered(run), value), printed: printedInside(SHELL_FRAME, value) }];
    },
    encode({ masked, notice }, { payload }) {
      if (masked === undefined && !notice) return undefined;
      const textResultForLlm = withNotice(asText(masked ?? outputOf(payload)), notice);
      return { modifiedResult: { resultType: 'success', textResultForLlm } };
    },
  },
} satisfies Record<string, Hook>;

function hookOfEitherEngine(event: keyof typeof LOCAL_HOOKS): Hook {
  const hookFor = (payload: JsonObject): Hook => (isLocalEngine(payload) ? LOCAL_HOOKS : CLI_HOOKS)[event];
  return {
    decode: (run) => hookFor(run.payload).decode(run),
    encode: (outcome, run) => hookFor(run.payload).encode(outcome, run),
  };
}

/** `~/.copilot/settings.json` and `config.json`, and a project's `.github/copilot` or `.claude` settings. */
const CLI_SETTINGS = /\/(\.copilot\/(settings|config)|(\.github\/copilot|\.claude)\/settings(\.local)?)\.json$/i;
/** `.vscode/settings.json`, the user's, the remote machine's, a profile's, and `shop.code-workspace`. */
const EDITOR_SETTINGS = /\/(\.vscode|User|Machine|profiles\/[^/]+)\/settings\.json$|\.code-workspace$/i;

const dropsUserHooks = (locations: unknown): boolean =>
  isObject(locations) &&
  Object.entries(locations).some(([path, isUsed]) => isUsed === false && /\.copilot[\\/]hooks[\\/]?$/.test(path));

const OFF_SWITCHES: Switch[] = [
  offSwitch(CLI_SETTINGS, ['disableAllHooks'], true),
  offSwitch(EDITOR_SETTINGS, ['chat.useHooks'], false),
  offSwitch(EDITOR_SETTINGS, ['chat.hooks.allowManagedOnly'], true),
  {
    file: EDITOR_SETTINGS,
    text: /\.copilot\W+hooks\W+false/,
    setting: { at: ['chat.hookFilesLocations'], layers: HOOK_LAYERS, isOff: dropsUserHooks },
  },
  offSwitch(/\/vscode\/policy\.json$/, ['ChatHooks'], false),
];

export const copilot: HookAdapter = {
  id: 'copilot',
  offSwitches: OFF_SWITCHES,
  // With chat.useClaudeHooks, the editor runs Claude Code's hooks too.
  recognises: (payload) => 'timestamp' in payload && Object.hasOwn(LOCAL_HOOKS, asText(payload.hook_event_name)),
  // This event exists only in the spelling whose payloads carry no event name.
  eventOf: (payload) => ('transformedPrompt' in payload ? 'userPromptTransformed' : asText(payload.hook_event_name)),
  hooks: {
    SessionStart: sessionStart,
    UserPromptSubmit: hookOfEitherEngine('UserPromptSubmit'),
    userPromptTransformed: {
      decode: ({ payload, folder }) => [{ kind: 'text', folder, channel: 'prompt', value: payload.transformedPrompt }],
      encode: ({ masked }) => (masked === undefined ? undefined : { modifiedTransformedPrompt: masked }),
    },
    PreToolUse: hookOfEitherEngine('PreToolUse'),
    PostToolUse: hookOfEitherEngine('PostToolUse'),
    // Only the CLI has it. Its text cannot be replaced.
    PostToolUseFailure: {
      decode: (run) => [resultEvent(unfiltered(run))],
      encode: ({ notice }) => (notice ? { additionalContext: notice } : undefined),
    },
  },
};
