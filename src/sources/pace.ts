// Keeps a long search from holding the thread, and from outlasting the hook that waits for it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { say, UserError } from '../core/message';

const SLICE_MILLISECONDS = 8;
/** On a slow disk, the folders that are not checked again by then wait for the next call. */
const RECHECK_MILLISECONDS = 3000;
/** Most agents give a hook 30 seconds, and some then let the call through. */
const DEADLINE_MILLISECONDS = 10_000;

/** In milliseconds. The first use of `performance` would cost a short command 2 ms. */
const now = (): number => process.uptime() * 1000;

/** The time that one look at the files may take. */
export class Pace {
  readonly #start = now();
  #sliceEnd = this.#start + SLICE_MILLISECONDS;

  constructor(private readonly hasDeadline: boolean) {}

  get hasTimeForRechecks(): boolean {
    return now() - this.#start < RECHECK_MILLISECONDS;
  }

  get needsPause(): boolean {
    return now() > this.#sliceEnd;
  }

  /** Lets other calls be served. Past the deadline it throws, since half a search would let values through. */
  async pause(): Promise<void> {
    if (this.hasDeadline && now() - this.#start > DEADLINE_MILLISECONDS)
      throw new UserError(say('It is still searching this project for secrets. Try again: each try carries on.'));
    await nextTurn();
    this.#sliceEnd = now() + SLICE_MILLISECONDS;
  }
}
