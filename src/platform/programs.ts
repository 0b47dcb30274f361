// The one place that starts programs. Each starts by its full path, so that a project cannot supply it.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { attempt } from './files';
import { findProgram, findTypedProgram } from './find-program';
import type { Machine } from './machine';
import { isWindows } from './system';

export interface StartOptions extends Omit<SpawnOptions, 'cwd' | 'env' | 'shell'> {
  readonly cwd?: string;
  readonly env: Machine['env'];
}

function spawnByFullPath(path: string, args: readonly string[], options: StartOptions): ChildProcess {
  // Loaded here: it would add a tenth to the start of every run that needs no program.
  const spawn = require('cross-spawn') as typeof import('cross-spawn');
  // cross-spawn starts batch files through this variable, and without it by the bare name cmd.exe.
  if (isWindows(process)) process.env.ComSpec ||= join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  return spawn(path, args, { windowsHide: true, ...options });
}

/** Starts a program that Serein itself needs, by name or by full path. Undefined when it is not installed. */
export function startProgram([name = '', ...args]: readonly string[], options: StartOptions): ChildProcess | undefined {
  const path = findProgram(options, name);
  // npm's batch files call `node` by name, which cmd.exe would look for in the current folder.
  const safeSearch = isWindows(process) && { NoDefaultCurrentDirectoryInExePath: '1' };
  return path ? spawnByFullPath(path, args, { ...options, env: { ...options.env, ...safeSearch } }) : undefined;
}

/** Starts a command that the user typed, found as their shell would find it. Undefined when there is no such program. */
export function startTypedCommand(
  [word = '', ...args]: readonly string[],
  options: StartOptions,
): ChildProcess | undefined {
  const path = findTypedProgram(options, word, options.cwd ?? attempt(() => process.cwd()) ?? '/');
  return path ? spawnByFullPath(path, args, options) : undefined;
}

export interface Outcome {
  /** Null when the program is missing, could not start, or was ended. */
  readonly status: number | null;
  /** What it printed, as far as it got. */
  readonly stdout: string;
  readonly stdoutBytes: Buffer;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: Machine['env'];
  readonly input?: string;
  /** In milliseconds. */
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

/** A program that prints more than this is ended. */
const OUTPUT_LIMIT = 256 * 1024 * 1024;

type Printed = Record<'stdout' | 'stderr', Buffer[]>;

/** Adds the program's output to `printed` as it comes, and gives its exit status. */
function collectOutput(child: ChildProcess, printed: Printed, timeout: number): Promise<number | null> {
  return new Promise((resolve) => {
    // Something that the program started may hold its pipes open, so they are closed from this side.
    const giveUp = (): void => {
      clearTimeout(timer);
      child.kill();
      for (const stream of child.stdio) stream?.destroy();
      resolve(null);
    };
    const timer = setTimeout(giveUp, timeout);
    let size = 0;
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]?.on('data', (chunk: Buffer) => {
        printed[name].push(chunk);
        size += chunk.length;
        if (size > OUTPUT_LIMIT) giveUp();
      });
    }
    child.on('error', giveUp).on('close', (code) => {
      clearTimeout(timer);
      resolve(code);
    });
  });
}

/** Runs a program to its end. It never rejects, and never waits past the timeout. */
export async function runProgram(argv: readonly string[], settings: RunOptions): Promise<Outcome> {
  const { input = '', timeout = 15_000, ...options } = settings;
  const printed: Printed = { stdout: [], stderr: [] };
  const child = attempt(() => startProgram(argv, options));
  // A program may end without reading its input.
  child?.stdin?.on('error', () => {}).end(input);
  const status = child ? await collectOutput(child, printed, timeout) : null;
  const stdoutBytes = Buffer.concat(printed.stdout);
  return { status, stdout: stdoutBytes.toString(), stdoutBytes, stderr: Buffer.concat(printed.stderr).toString() };
}
