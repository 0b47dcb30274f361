// How a `serein` command reaches the guards that run. It works from inside Codex's sandbox too.
import { closeSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Secret } from '../detect/secret';
import { attempt, entriesOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { hasReader, INBOX_ENDING, openToWrite, runFolder } from './transport/run-folder';

const inboxes = (machine: Machine): string[] =>
  entriesOf(runFolder(machine))
    .filter(({ name }) => name.endsWith(INBOX_ENDING))
    .map(({ name }) => join(runFolder(machine), name));

export const isGuardRunning = (machine: Machine): boolean => inboxes(machine).some(hasReader);

/** A command cannot tell which agent started it, so every guard of this user learns the values. It never blocks. */
export function tellGuards(machine: Machine, secrets: readonly Secret[]): void {
  for (const inbox of secrets.length > 0 ? inboxes(machine) : []) {
    const descriptor = openToWrite(inbox);
    if (descriptor === undefined) continue;
    // One write for each, as a short write to a pipe is never mixed with another's.
    for (const secret of secrets) attempt(() => writeSync(descriptor, `\n${JSON.stringify(secret)}\n`));
    closeSync(descriptor);
  }
}
