// Puts work off, or in order.
import type * as vscode from 'vscode';

import { showError } from './dialogs';

/** Editors and programs write a file in several steps. */
export const SETTLE_MILLISECONDS = 300;

/** Call it to ask for the work. Disposing of it drops a request that is waiting. */
export type Trigger = (() => void) & vscode.Disposable;

/** Runs `work` once the requests have stopped for a moment. */
export function debounce(work: () => unknown): Trigger {
  let timer: NodeJS.Timeout | undefined;
  const dispose = (): void => clearTimeout(timer);
  const trigger = (): void => {
    dispose();
    timer = setTimeout(work, SETTLE_MILLISECONDS);
  };
  return Object.assign(trigger, { dispose });
}

/** Runs `work` some time after the first request, however many follow. */
export function throttle(work: () => unknown, milliseconds: () => number): Trigger {
  let timer: NodeJS.Timeout | undefined;
  const run = (): void => {
    timer = undefined;
    work();
  };
  const trigger = (): void => {
    timer ??= setTimeout(run, milliseconds());
  };
  return Object.assign(trigger, { dispose: () => clearTimeout(timer) });
}

/** Runs tasks one after the other. A failure is shown, and does not stop the next task. */
export class TaskQueue {
  #last: Promise<void> = Promise.resolve();

  add(task: () => Promise<void>): Promise<void> {
    this.#last = this.#last.then(task).catch(showError);
    return this.#last;
  }
}
