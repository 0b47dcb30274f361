// Ends a guard that is no longer needed, or that is stuck. The sh client cannot put a time limit on a read, so a stuck
// guard has to end itself. Its clients then start another.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Machine } from '../../platform/machine';
import { sweepRunFolder } from './run-folder';

/** Two stuck guards in a row still end within the 30 seconds that agents give a hook. */
const STUCK_SECONDS = 12;
const WATCH_SECONDS = 4;
const CHECK_MILLISECONDS = 2000;

/**
 * A thread that kills the process when the main thread stops counting heartbeats. It counts its own checks rather than
 * the clock, so that a laptop's sleep is not taken for a hang.
 */
const WATCHDOG_THREAD = `
  const beats = require('node:worker_threads').workerData;
  for (let missed = 0; missed < ${STUCK_SECONDS / WATCH_SECONDS}; ) {
    const seen = Atomics.load(beats, 0);
    Atomics.wait(beats, 1, 0, ${WATCH_SECONDS * 1000});
    missed = Atomics.load(beats, 0) === seen ? missed + 1 : 0;
  }
  process.kill(process.pid, 'SIGKILL');`;

/** Gives the function that the main thread has to call every few seconds. */
function startWatchdog(): () => void {
  const beats = new Int32Array(new SharedArrayBuffer(8));
  new Worker(WATCHDOG_THREAD, { eval: true, workerData: beats }).on('error', () => {}).unref();
  return () => Atomics.add(beats, 0, 1);
}

/** Resolves once `isNeeded`, which is asked every two seconds, says no. */
export async function whileNeeded(machine: Machine, isNeeded: () => Promise<boolean>): Promise<void> {
  // These can wait until the agent's first calls are served.
  await sleep(CHECK_MILLISECONDS);
  sweepRunFolder(machine);
  // Otherwise V8 lets 30 MB of garbage gather. Set before the bytecode is saved, the option would void it.
  setFlagsFromString('--optimize-for-size');
  const heartbeat = startWatchdog();
  while (await isNeeded()) {
    heartbeat();
    await sleep(CHECK_MILLISECONDS);
  }
}
