import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MILLISECONDS = 8;

/** Shares the thread during long work, and says when its time is up. */
export class Pace {
  readonly #deadline: number;
  #sliceEnd = performance.now() + SLICE_MILLISECONDS;

  constructor(milliseconds = Number.POSITIVE_INFINITY) {
    this.#deadline = performance.now() + milliseconds;
  }

  get isLate(): boolean {
    return performance.now() > this.#deadline;
  }

  get needsPause(): boolean {
    return performance.now() > this.#sliceEnd;
  }

  async pause(): Promise<void> {
    await nextTurn();
    this.#sliceEnd = performance.now() + SLICE_MILLISECONDS;
  }
}
