// The payloads and answers that most agents have taken over from Claude Code.
import { asText } from '../core/json';
import type { Hook, HookRun } from './adapter';
import type { CallEvent, ResultEvent, TextEvent } from './event';
import { toolCalls } from './tool-calls';
import type { ToolTable } from './tools';

const callId = ({ payload }: HookRun): string | undefined => asText(payload.tool_use_id) || undefined;

export function callEvent(run: HookRun, tools: ToolTable): CallEvent & { folder: string } {
  const { payload, folder, guard } = run;
  const calls = toolCalls(tools, payload.tool_name, payload.tool_input, { folder, machine: guard.machine });
  return { kind: 'call', folder, id: callId(run), calls };
}

/** Without `value` where the agent cannot replace the output. */
export const resultEvent = (run: HookRun, value?: unknown): ResultEvent & { folder: string } => ({
  kind: 'result',
  folder: run.folder,
  id: callId(run),
  input: run.payload.tool_input,
  value,
});

/** A prompt that the agent can hold back, but not change. */
export const promptEvent = ({ payload, folder }: HookRun): TextEvent & { folder: string } => ({
  kind: 'text',
  folder,
  channel: 'prompt',
  value: asText(payload.prompt),
  canReplace: false,
  startsTurn: true,
});

export const denyToolUse = (reason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

export const blockWith = (reason: string | undefined): object | undefined =>
  reason === undefined ? undefined : { decision: 'block', reason };

/** Tells the model something beside a call's result. */
export const addContext = (hookEventName: string, additionalContext: string | undefined): object | undefined =>
  additionalContext === undefined ? undefined : { hookSpecificOutput: { hookEventName, additionalContext } };

export const withNotice = (text: string, notice: string | undefined): string =>
  notice ? `${text}\n\n${notice}` : text;

/** For agents that present a replaced output as an error. The notice goes first, since a long text is cut. */
export function replacedOutput(text: string, notice: string | undefined): string {
  const note =
    '[Serein: the call did run. This is its output, with secrets masked. Do not run it again because of this note.]';
  return `${withNotice(note, notice)}\n${text}`;
}

export const sessionStart: Hook = {
  decode: ({ folder }) => [{ kind: 'start', folder }],
  encode: () => undefined,
};

export const blockingPrompt: Hook = {
  decode: (run) => [promptEvent(run)],
  encode: ({ refusal }) => blockWith(refusal),
};
