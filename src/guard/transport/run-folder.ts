// ~/.serein/run holds the named pipes (FIFOs) of the running guards. It is private to the user, and holds no data.
import { closeSync, constants, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, entriesOf, readText, statOf } from '../../platform/files';
import { findProgram } from '../../platform/find-program';
import { type Machine, statePath } from '../../platform/machine';
import { isRunning } from '../../platform/processes';
import { runProgram } from '../../platform/programs';
import { pipeNamedIn } from './windows-pipes';

/** A pipe that a guard holds open in its folder for as long as it lives. Whatever is written to it ends the guard. */
export const LIFE_SIGN = 'alive';
export const INBOX_ENDING = '.inbox';

/** A folder that is younger than this may belong to a guard that is still setting it up. */
const SET_UP_MILLISECONDS = 60_000;

export const runFolder = (machine: Machine): string => statePath(machine, 'run');

/** On Windows, the file that names the pipe of this agent's guard. The guard ends when it goes. */
export const pipeFile = (machine: Machine, agentProcess: number): string =>
  join(runFolder(machine), `${agentProcess}.pipe`);

/** Throws where Serein is not installed, so that a guard never brings ~/.serein back. */
export function makeRunFolder(machine: Machine): string {
  if (!statOf(runFolder(machine))) attempt(() => mkdirSync(runFolder(machine), { mode: 0o700 }));
  if (!statOf(runFolder(machine))) throw new Error('The folder for the guards could not be made.');
  return runFolder(machine);
}

/** Node has no call of its own for this. */
export async function makePipes(machine: Machine, paths: readonly string[]): Promise<void> {
  const program = findProgram({ env: { PATH: `/usr/bin:/bin:${machine.env.PATH}` } }, 'mkfifo') ?? 'mkfifo';
  const { status } = await runProgram([program, '-m', '600', ...paths], { cwd: machine.home, env: {} });
  if (status !== 0) throw new Error('The pipes could not be made.');
}

/** Opened at both ends, a pipe never blocks, never reports its end, and never breaks. */
export const holdPipe = (path: string): number => openSync(path, constants.O_RDWR | constants.O_NONBLOCK);

/** Undefined when nobody reads the pipe. It works through a read-only mount too, as in Codex's sandbox. */
export function openToWrite(path: string): number | undefined {
  const pipe = statOf(path)?.isFIFO() ? path : pipeNamedIn(path);
  return pipe ? attempt(() => openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK)) : undefined;
}

export function hasReader(path: string): boolean {
  const descriptor = openToWrite(path);
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor !== undefined;
}

/** Removes what guards that were killed have left. */
export function sweepRunFolder(machine: Machine): void {
  for (const entry of entriesOf(runFolder(machine))) {
    const path = join(runFolder(machine), entry.name);
    if (Date.now() - (statOf(path)?.mtimeMs ?? 0) < SET_UP_MILLISECONDS) continue;
    // The note of a conversation on Windows holds its agent's process id.
    const agentProcess = entry.name.endsWith('.session') ? Number(readText(path)) : 0;
    const isInUse = agentProcess
      ? isRunning(agentProcess)
      : hasReader(entry.isDirectory() ? join(path, LIFE_SIGN) : path);
    if (!isInUse) attempt(() => rmSync(path, { recursive: true }));
  }
}

/** Resolves once the guards have gone, or after three seconds. Those inside an agent go with that agent. */
export async function endGuards(machine: Machine): Promise<void> {
  const lifeSigns = entriesOf(runFolder(machine)).flatMap(
    ({ name }) => openToWrite(join(runFolder(machine), name, LIFE_SIGN)) ?? [],
  );
  // On Windows a guard ends by itself once its file is gone, which starts with its process id.
  const windowsGuards = entriesOf(runFolder(machine))
    .filter(({ name }) => name.endsWith('.pipe'))
    .map(({ name }) => Number.parseInt(readText(join(runFolder(machine), name)) ?? '', 10));
  const deadline = Date.now() + 3000;
  for (const descriptor of lifeSigns) {
    // A write fails once the reader has exited.
    while (attempt(() => writeSync(descriptor, 'end\n')) && Date.now() < deadline) await sleep(10);
    closeSync(descriptor);
  }
  await rm(runFolder(machine), { recursive: true, force: true, maxRetries: 5 });
  while (windowsGuards.some(isRunning) && Date.now() < deadline) await sleep(20);
}
