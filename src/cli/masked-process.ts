// Runs a command with its output masked as it comes, and all else as if Serein were not there.
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import { unique } from '../core/text';
import type { Masker } from '../mask/masker';
import { MaskingStream } from '../mask/stream';
import { attempt, statOf } from '../platform/files';
import { findProgram } from '../platform/find-program';
import { type Machine, thisMachine } from '../platform/machine';
import { startable } from '../platform/programs';

const PAUSE_MILLISECONDS = 60;
/** After the command ends, how long to wait for output from something that it left running. */
const LINGER_MILLISECONDS = 400;
const FORWARDED: NodeJS.Signals[] = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGUSR2'];

export interface Streams {
  readonly stdout: boolean;
  readonly stderr: boolean;
}

/** Where both go to the same place, one pipe keeps their order. */
function shareDestination(): boolean {
  const [out, error] = [1, 2].map((descriptor) => attempt(() => fstatSync(descriptor)));
  return Boolean(out?.ino && out.ino === error?.ino && out.dev === error.dev);
}

function start(command: string[], env: Machine['env'], { stdout, stderr }: Streams): ChildProcess {
  const stdio: StdioOptions = ['inherit', stdout ? 'pipe' : 'inherit', stderr ? 'pipe' : 'inherit'];
  if (process.platform === 'win32' || !statOf('/bin/bash')) {
    const [name = '', ...rest] = command;
    const { file, args, options } = startable([findProgram({ ...thisMachine(), env }, name) ?? name, ...rest]);
    return spawn(file, args, { ...options, env, stdio });
  }
  // Node's pipes are sockets, on which `> /dev/stderr` fails, so real pipes go between. exec keeps the process id.
  const relay = "trap '' INT QUIT TERM HUP; PATH=/bin:/usr/bin:$PATH exec cat";
  const errors = stdout && shareDestination() ? '2>&1' : `2> >(${relay} >&2)`;
  // For a program that is missing, the shell's usual message is kept.
  const script = `type -t -- "$1" >/dev/null || { "$@"; exit; }; exec -- "$@" ${stdout ? `> >(${relay})` : ''} ${stderr ? errors : ''}`;
  // -p keeps bash from reading BASH_ENV and SHELLOPTS.
  return spawn('/bin/bash', ['--norc', '-p', '-c', script, '/bin/bash', ...command], { env, stdio });
}

/** Bytes are read as characters, so that whatever is not masked comes out byte for byte. */
function relay(source: Readable, destination: NodeJS.WriteStream, stream: MaskingStream): Promise<void> {
  const write = (text: string): void => {
    if (!text || destination.write(text, 'latin1')) return;
    source.pause();
    destination.once('drain', () => source.resume());
  };
  const pause = setTimeout(() => source.isPaused() || write(stream.idle()), PAUSE_MILLISECONDS);
  // As with `| head`: the command learns that nobody reads on.
  destination.on('error', () => source.destroy());
  source.setEncoding('latin1').on('resume', () => pause.refresh());
  source.on('data', (chunk: string) => {
    write(stream.push(chunk));
    pause.refresh();
  });
  return new Promise((resolve) => {
    source.on('close', () => {
      clearTimeout(pause);
      destination.write(stream.end(), 'latin1', () => resolve());
    });
  });
}

/** A daemon that the command started can hold the pipe open for ever. */
function closeWhenQuiet(source: Readable): void {
  const deadline = Date.now() + 10 * LINGER_MILLISECONDS;
  const timer = setTimeout(() => (source.isPaused() ? timer.refresh() : source.destroy()), LINGER_MILLISECONDS);
  source
    .on('data', () => (Date.now() < deadline || source.isPaused()) && timer.refresh())
    .on('close', () => clearTimeout(timer));
}

export interface Ending {
  readonly status: number;
  readonly signal?: NodeJS.Signals;
  readonly names: string[];
}

export async function runMasked(
  command: string[],
  env: Machine['env'],
  masker: Masker,
  streams: Streams,
): Promise<Ending> {
  const child = start(command, env, streams);
  // A terminal sends Ctrl-C to the command itself, and a second one would cut its shutdown short.
  const forward = (signal: NodeJS.Signals): unknown => (isatty(0) && /INT|QUIT/.test(signal)) || child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  const pairs = [[child.stdout, process.stdout] as const, [child.stderr, process.stderr] as const];
  const relays = pairs.flatMap(([source, destination]) => {
    const stream = new MaskingStream(masker);
    return source ? [{ source, stream, done: relay(source, destination, stream) }] : [];
  });
  const ending = await new Promise<Omit<Ending, 'names'>>((resolve) => {
    child.on('error', () => {
      console.error('serein: The command could not be started.');
      resolve({ status: 127 });
    });
    child.on('exit', (status, signal) =>
      resolve(signal ? { status: 128 + constants.signals[signal], signal } : { status: status ?? 1 }),
    );
  });
  for (const { source } of relays) if (!source.closed) closeWhenQuiet(source);
  await Promise.all(relays.map(({ done }) => done));
  for (const signal of FORWARDED) process.off(signal, forward);
  return { ...ending, names: unique(relays.flatMap(({ stream }) => [...stream.names])) };
}
