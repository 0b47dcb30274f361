// Has the running guards look for losses now. A call that the user interrupts reports no end, so its guard has not looked.
import { closeSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, entriesOf, statOf } from '../../platform/files';
import type { Machine } from '../../platform/machine';
import { openToWrite, runFolder } from './run-folder';

/** A pipe in a guard's folder. Whatever is written to it makes the guard look. */
export const LOOK_PIPE = 'look';
/** A file beside it, which the guard removes when it has looked. */
const WAITING_SIGN = 'looking';
const PATIENCE_MILLISECONDS = 3000;

/** False where no guard listens there, and in a sandbox that lets nothing be written. */
function ask(guardFolder: string): boolean {
  const pipe = openToWrite(join(guardFolder, LOOK_PIPE));
  if (pipe === undefined) return false;
  const written = attempt(() => {
    writeFileSync(join(guardFolder, WAITING_SIGN), '', { mode: 0o600 });
    return writeSync(pipe, '\n');
  });
  closeSync(pipe);
  return written !== undefined;
}

export async function askGuardsToLook(machine: Machine): Promise<void> {
  const asked = entriesOf(runFolder(machine))
    .map(({ name }) => join(runFolder(machine), name))
    .filter(ask);
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (asked.some((folder) => statOf(join(folder, WAITING_SIGN))) && Date.now() < deadline) await sleep(5);
}

/** The guard's side. `pipe` is the descriptor by which it holds that pipe. */
export function answerLookRequests(guardFolder: string, pipe: number, look: () => Promise<void>): void {
  new Socket({ fd: pipe, readable: true, writable: false }).on('data', async () => {
    await look();
    attempt(() => rmSync(join(guardFolder, WAITING_SIGN)));
  });
}
