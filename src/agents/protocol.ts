// The side of an agent that runs around each tool call.

import type { JsonObject } from '../core/json';
import type { MaskedValue } from '../mask/mask-deep';
import type { Machine } from '../platform/machine';
import type { Layer } from '../policy/policy';
import type { ToolCall } from '../rules/call';
import type { OffSwitch } from '../rules/world';

export interface Channel {
  readonly folder: string;
  readonly name: 'tool output' | 'prompt' | 'request' | 'summary';
  /** The arguments of the tool call, whose paths lead to more secret files. */
  readonly input?: unknown;
}

export interface CallSetting {
  /** False where the agent cannot replace this call's output. */
  readonly canMask?: boolean;
  /** Whether the user's own rules in the agent deny a command, or ask about it. */
  readonly isRestricted?: (words: readonly string[]) => boolean;
}

/** Serein's services to a protocol. None of them throws: a failure refuses the call or withholds the text. */
export interface Guard {
  readonly machine: Machine;
  isOn(layer: Layer): boolean;
  /** A conversation starts in this folder. */
  begin(folder: string): void;
  /** What to tell the agent if the call is refused. */
  refusal(call: ToolCall, setting?: CallSetting): string | undefined;
  /** The value itself is returned when nothing in it changed. */
  mask<T>(value: T, channel: Channel): MaskedValue<T>;
  /** For text that the agent can hold back but not change. */
  refusalOfText(text: string, channel: Channel): string | undefined;
}

export interface Protocol {
  readonly id: string;
  /** Settings with which an agent could switch its hooks off. */
  readonly offSwitches: readonly OffSwitch[];
  /** Some agents also run another agent's hooks, with payloads of their own. */
  readonly recognises?: (payload: JsonObject) => boolean;
  /** For agents that run a command: the JSON to print, or nothing. Throws on a payload that it cannot read. */
  readonly answer?: (payload: JsonObject, guard: Guard) => object | undefined;
  /** For agents that load Serein into their own process. */
  readonly attach?: (host: never, guard: Guard) => unknown;
}

/** For agents that present a replaced output as an error. */
export const replacedOutput = (text: string): string =>
  `[Serein: the call did run. This is its output, with secrets masked. Do not run it again because of this note.]\n${text}`;

export const denyToolUse = (reason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
});

export const blockWith = (reason: string | undefined): object | undefined =>
  reason === undefined ? undefined : { decision: 'block', reason };

export function folderOf(payload: JsonObject): string {
  return typeof payload.cwd === 'string' && payload.cwd ? payload.cwd : process.cwd();
}

export function unknownEvent(): never {
  throw new Error('The payload names no known event.');
}
