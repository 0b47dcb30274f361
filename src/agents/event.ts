// What adapters and the guard say to each other, whatever the agent.
import type { Machine } from '../platform/machine';
import type { Layer } from '../policy/policy';
import type { ToolCall } from '../rules/call';

/** The ways by which text reaches the model, as the activity log names them. */
export type ChannelName = 'tool output' | 'prompt' | 'request' | 'summary';

export interface StartEvent {
  readonly kind: 'start';
}

/** A tool is about to run. */
export interface CallEvent {
  readonly kind: 'call';
  /** One tool call can hold several commands or files. */
  readonly calls: readonly ToolCall[];
  /** The agent's id for the tool call, where it gives one. */
  readonly id?: string;
  /** False where the agent cannot replace this call's output. */
  readonly canMask?: boolean;
  /** Whether the user's own rules in the agent deny a command, or ask about it. */
  readonly isRestricted?: (words: readonly string[]) => boolean;
}

/** A tool has ended, well or not. The guard masks its output, and looks for secrets that it has destroyed. */
export interface ResultEvent {
  readonly kind: 'result';
  readonly id?: string;
  /** The arguments of the call. They lead to more secret files, and tell a command that prints a secret. */
  readonly input?: unknown;
  /** The output, in any JSON shape. Absent where the agent cannot replace it. */
  readonly value?: unknown;
  /** What each command itself has printed, where the agent puts lines of its own around that. */
  readonly printed?: readonly string[];
  /** True where the agent throws this result away, so that a notice must wait for the next. */
  readonly isDiscarded?: boolean;
}

/** Any other text on its way to the model. */
export interface TextEvent {
  readonly kind: 'text';
  readonly channel: ChannelName;
  readonly value: unknown;
  readonly input?: unknown;
  /** False where the agent can hold the text back but not change it. A secret then gives a refusal. */
  readonly canReplace?: boolean;
  /** True for a person's message to an idle agent. The earlier calls of that conversation are then taken to be over. */
  readonly startsTurn?: boolean;
}

/** The agent's own deny rules have stopped a call. The refusal, if any, says why and names a way that works. */
export interface DenialEvent {
  readonly kind: 'denial';
  readonly calls: readonly ToolCall[];
}

/** Where an event comes from. */
export interface Origin {
  readonly folder: string;
  /** The agent's id for the conversation, where one process can hold several. */
  readonly conversation?: string;
  /** Codex's id for the turn. A message that is sent while the agent works has that of the running calls. */
  readonly turn?: string;
}

export type GuardEvent = Origin & (StartEvent | CallEvent | ResultEvent | TextEvent | DenialEvent);

/** Empty when the guard has nothing to say. */
export interface Outcome {
  /** Why the call or the text is stopped, and a way that works. */
  readonly refusal?: string;
  /** The event's value in the same shape, with masks. Absent when nothing in it changed. */
  readonly masked?: unknown;
  /** The texts in `masked` are withheld, as they could not be checked. Another try may succeed. */
  readonly isWithheld?: boolean;
  /** What the model must be told with this result: that the call has removed secrets, and how to get them back. */
  readonly notice?: string;
}

export interface Guard {
  readonly machine: Machine;
  isOn(layer: Layer): boolean;
  /** It never rejects: a failure refuses the call or withholds the text. */
  handle(event: GuardEvent): Promise<Outcome>;
  /** Keeps what the running calls have destroyed so far. It never rejects: the next event meets the same fault. */
  lookForLosses(): Promise<void>;
}
