// The calls that may be changing files now. One guard can serve several conversations, as behind Codex's daemon.
import type { Origin } from '../agents/event';

export interface RunningCall {
  readonly id: string | undefined;
  readonly text: string;
  readonly conversation: string | undefined;
  readonly turn: string | undefined;
}

export interface EndedCall extends Pick<RunningCall, 'id' | 'conversation'> {
  /** A command that goes on in the background counts as running until the next turn. */
  readonly goesOn: boolean;
}

/** In place of a call's id, so that no later result ends it. */
const IN_BACKGROUND = 'in the background';
/** No event says that a conversation was closed. After this long, another one's prompt ends its calls too. */
const LONGEST_CALL_MILLISECONDS = 10 * 60_000;

/** An event that names no conversation may belong to any. */
export const mayBeSameConversation = (one: string | undefined, other: string | undefined): boolean =>
  !one || !other || one === other;

export class RunningCalls {
  #calls: (RunningCall & { readonly startedAt: number })[] = [];

  get all(): readonly RunningCall[] {
    return this.#calls;
  }

  start(call: RunningCall): void {
    this.#calls.push({ ...call, startedAt: Date.now() });
  }

  end({ id, conversation, goesOn }: EndedCall): void {
    // Without an id, only the conversation tells two calls apart.
    const at = this.#calls.findIndex(
      (call) => call.id === id && (id !== undefined || mayBeSameConversation(call.conversation, conversation)),
    );
    const [ended] = at >= 0 ? this.#calls.splice(at, 1) : [];
    if (ended && goesOn) this.#calls.push({ ...ended, id: IN_BACKGROUND });
  }

  /** A new turn means that the conversation's earlier calls are over, also one whose end was never reported. */
  endEarlierTurns({ conversation, turn }: Origin): void {
    const oldestStart = Date.now() - LONGEST_CALL_MILLISECONDS;
    this.#calls = this.#calls.filter((call) =>
      mayBeSameConversation(call.conversation, conversation)
        ? turn !== undefined && call.turn === turn
        : call.startedAt > oldestStart,
    );
  }
}
