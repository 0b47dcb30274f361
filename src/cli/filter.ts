// `serein filter`: passes on, masked, what a whole shell line prints. A script starts it in the background.
import { closeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Machine } from '../platform/machine';
import { LINE_VARIABLE, withoutLineFilter } from '../rules/shell/line-filter';
import { OutputMasking } from './output-masking';
import { Relay } from './relay';
import { workingFolder } from './working-folder';

/** The script, and so the line, cannot end before this descriptor is closed. */
const WAITING_DESCRIPTOR = 3;
/** A quick line has ended by then. A slower one does not wait for the filter, which can now keep up with it. */
const QUICK_LINE_MILLISECONDS = 1000;

export async function filter(machine: Machine): Promise<number> {
  const line = withoutLineFilter(machine.env[LINE_VARIABLE] ?? '');
  // The line may hold a secret, which the search for values would otherwise find in the environment.
  const env = { ...machine.env, [LINE_VARIABLE]: undefined };
  const masking = new OutputMasking({ ...machine, env }, { folder: workingFolder(), line, texts: [], secrets: [] });
  const relay = new Relay(process.stdin, process.stdout, masking);
  const finished = relay.finish();
  // If the search fails, the relay says so.
  await masking.currentMasker().catch(() => {});
  await Promise.race([finished, sleep(QUICK_LINE_MILLISECONDS, undefined, { ref: false })]);
  await relay.caughtUp();
  closeSync(WAITING_DESCRIPTOR);
  await finished;
  masking.log();
  return 0;
}
