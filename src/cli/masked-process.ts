// Runs a command with its output masked as it comes, and all else as if Serein were not there.

import type { ChildProcess } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { attempt, statOf } from '../platform/files';
import type { Machine } from '../platform/machine';
import { type StartOptions, startTypedCommand } from '../platform/programs';
import { isWindows } from '../platform/system';
import { handOver } from './hand-over';
import { warn } from './output';
import type { OutputMasking } from './output-masking';
import { Relay } from './relay';

/**
 * After the command ends, its last output is on its way for a moment. A pipe that stays open longer has another
 * writer.
 */
const LINGER_MILLISECONDS = 400;
const LINGER_ROUNDS = 8;
/** Unheard, SIGUSR1 would open Node's debugger on this process. */
const FORWARDED_SIGNALS: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
/** A terminal sends these to the command itself, and a second one would cut its shutdown short. */
const KEYBOARD_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
/** A shell's exit status for a program that it cannot find. */
export const NOT_FOUND = 127;

/** Which streams are masked. */
export interface Streams {
  readonly stdout: boolean;
  readonly stderr: boolean;
}

export interface Ending {
  readonly status: number;
  readonly signal?: NodeJS.Signals;
}

const isInTerminal = (): boolean => [0, 1, 2].some((descriptor) => isatty(descriptor));

/** Whether standard output and standard error go to the same place. One pipe then keeps their order. */
function haveSameDestination(): boolean {
  const [out, error] = [1, 2].map((descriptor) => attempt(() => fstatSync(descriptor)));
  return Boolean(out?.ino && out.ino === error?.ino && out.dev === error.dev);
}

/**
 * Node's pipes are sockets, on which `> /dev/stderr` fails in Linux, so a real pipe and a `cat` go between. A coprocess
 * gives one without /dev/fd, which sandboxes deny. macOS needs none, and its bash 3.2 has no coprocesses.
 */
const throughRealPipe = (descriptor: number): string =>
  `[ "$BASH_VERSINFO" -lt 4 ] || eval '
    exec {serein_to}>&${descriptor}
    { coproc { trap "" INT QUIT TERM HUP; PATH=/bin:/usr/bin:$PATH exec cat >&$serein_to; }; } 2>/dev/null
    exec ${descriptor}>&\${COPROC[1]} {serein_to}>&-'`;

/** The command, wrapped so that its masked streams are real pipes. */
function wrapInBash(command: readonly string[], { stdout, stderr }: Streams, isJoined: boolean): string[] {
  const script = [
    // For a program that is missing, the shell's usual message is kept.
    'type -t -- "$1" >/dev/null || { "$@"; exit; }',
    stdout ? throughRealPipe(1) : '',
    isJoined ? 'exec 2>&1' : '',
    stderr && !isJoined ? throughRealPipe(2) : '',
    // exec keeps the process id, so signals and the exit status are the command's own.
    'exec -- "$@"',
  ];
  // -p keeps bash from reading BASH_ENV and SHELLOPTS.
  return ['/bin/bash', '--norc', '-p', '-c', script.join('\n'), '/bin/bash', ...command];
}

/** False when the pipe is still open after all that the command itself wrote has been passed on. */
async function closesSoon(relay: Relay): Promise<boolean> {
  const linger = async (): Promise<false> => {
    // In several rounds: time that goes to masking, or to a slow reader, does not count.
    for (let round = 0; round < LINGER_ROUNDS; round++) {
      await relay.caughtUp();
      await sleep(LINGER_MILLISECONDS / LINGER_ROUNDS, undefined, { ref: false });
    }
    return false;
  };
  return Promise.race([relay.closed.then(() => true), linger()]);
}

function endingOf(child: ChildProcess): Promise<Ending> {
  return new Promise((resolve) => {
    child.on('error', () => {
      warn('The command could not be started.');
      resolve({ status: NOT_FOUND });
    });
    child.on('exit', (status, signal) =>
      resolve(signal ? { status: 128 + constants.signals[signal], signal } : { status: status ?? 1 }),
    );
  });
}

export async function runMasked(
  machine: Machine,
  command: readonly string[],
  env: Machine['env'],
  masking: OutputMasking,
  streams: Streams,
): Promise<Ending> {
  const hasBash = !isWindows(machine) && statOf('/bin/bash');
  const isJoined = streams.stdout && streams.stderr && haveSameDestination();
  const stdio: StartOptions['stdio'] = [
    'inherit',
    streams.stdout ? 'pipe' : 'inherit',
    streams.stderr ? 'pipe' : 'inherit',
  ];
  // On a terminal Python prints each line at once. On the pipe that takes its place, a server would seem to be silent.
  const unbuffered = streams.stdout && isatty(1) && { PYTHONUNBUFFERED: '1' };
  const options = { env: { ...unbuffered, ...env }, stdio };
  const child = startTypedCommand(hasBash ? wrapInBash(command, streams, isJoined) : command, options);
  if (!child) {
    warn('The command was not found.');
    return { status: NOT_FOUND };
  }
  const forward = (signal: NodeJS.Signals): void => {
    if (!(isInTerminal() && KEYBOARD_SIGNALS.includes(signal))) child.kill(signal);
  };
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  const relays = [
    child.stdout && { descriptor: 1, relay: new Relay(child.stdout, process.stdout, masking) },
    child.stderr && { descriptor: 2, relay: new Relay(child.stderr, process.stderr, masking) },
  ].filter((one) => one !== null);
  // The search for values starts now, while the command warms up. If it fails, the relays say so.
  masking.currentMasker().catch(() => {});
  const ending = await endingOf(child);
  await Promise.all(
    relays.map(async ({ relay, descriptor }) =>
      (await closesSoon(relay)) ? relay.finish() : handOver(machine, relay, descriptor, masking),
    ),
  );
  for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  const writeError = relays.map(({ relay }) => relay.writeError).find(Boolean);
  if (!writeError) return ending;
  warn(`The command's output could not be written (${writeError}).`);
  return { status: 1 };
}
