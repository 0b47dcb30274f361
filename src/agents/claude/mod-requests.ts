// Answers what the mod sends: each text that Claude Code is about to add to the conversation.
import { textsIn } from '../../mask/mask-deep';
import { markSeen, modSignal } from '../../state/activity';
import { answerHook } from '../dispatch';
import type { ChannelName, Guard } from '../event';
import { type OutputFrame, printedInside } from '../output-frame';
import { toolCalls } from '../tool-calls';
import { CLAUDE_TOOLS, guardsWithMod } from './adapter';

/** The mod stands in for a hook, or has a text to mask. */
export type ModRequest = { readonly hookPayload: unknown } | TextRequest;

interface TextRequest {
  readonly folder: string;
  readonly name: ChannelName;
  readonly value: unknown;
  readonly startsTurn?: boolean;
  /** The rest is set for the result of a tool call. */
  readonly id?: string;
  readonly tool?: string;
  readonly input?: unknown;
  readonly isError?: boolean;
}

/** Claude Code's three ways to say that a deny rule has stopped a call. */
const DENIAL =
  /^Permission to use \w+ [\s\S]*has been denied|was blocked by a deny rule|denied by your permission settings/;

const FAILURE_FRAME: OutputFrame = { before: /^Exit code \d+\n/ };

const withNote = (content: unknown, note: string): unknown =>
  Array.isArray(content) ? [...content, { type: 'text', text: note }] : `${content}\n\n${note}`;

/**
 * The answer goes below the denial, rather than ahead of the rules: a handler for tool calls would have to guess what
 * they deny, would cost every call a round trip, and stops Claude Code from moving a web fetch to the background.
 */
async function adviceOn(
  { folder, tool, input, isError, value }: TextRequest,
  guard: Guard,
): Promise<string | undefined> {
  if (!isError || !tool || !textsIn(value).some((text) => DENIAL.test(text))) return undefined;
  const calls = toolCalls(CLAUDE_TOOLS, tool, input, { folder, machine: guard.machine });
  return (await guard.handle({ kind: 'denial', folder, calls })).refusal;
}

/** `value` is absent where nothing changes. */
async function answerText(request: TextRequest, guard: Guard): Promise<{ value?: unknown }> {
  const { folder, name, value, startsTurn, id, input } = request;
  const { masked, notice } = await guard.handle(
    id
      ? { kind: 'result', folder, id, input, value, printed: printedInside(FAILURE_FRAME, value) }
      : { kind: 'text', folder, channel: name, input, value, startsTurn },
  );
  const notes = [notice, await adviceOn(request, guard).catch(() => undefined)].filter(Boolean).join('\n');
  return { value: notes ? withNote(masked ?? value, notes) : masked };
}

export async function answerMod(request: ModRequest, guard: Guard): Promise<object> {
  markSeen(guard.machine, modSignal('claude'));
  guardsWithMod.add(guard);
  if (!('hookPayload' in request)) return answerText(request, guard);
  return (await answerHook('claude', request.hookPayload, () => guard)) ?? {};
}
