// The side of an agent that runs around each tool call.

import type { MaskedValue } from '../mask/mask-deep';
import type { Machine } from '../platform/machine';
import type { Layer } from '../policy/policy';
import type { ToolCall } from '../rules/call';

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
