// The one place that starts programs. Each starts by its full path, so that a project cannot supply it.
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { findProgram, findTypedProgram } from './find-program';
import type { Machine } from './machine';

export interface StartOptions extends Omit<SpawnOptions, 'cwd' | 'env' | 'shell'> {
  readonly cwd?: string;
  readonly env: Machine['env'];
}

function spawnByFullPath(path: string, args: readonly string[], options: StartOptions): ChildProcess {
  // Loaded here: it would add a tenth to the start of every run that needs no program.
  const spawn = require('cross-spawn') as typeof import('cross-spawn');
  // cross-spawn starts batch files through this variable, and without it by the bare name cmd.exe.
  if (process.platform === 'win32')
    process.env.ComSpec ||= join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  return spawn(path, args, { windowsHide: true, ...options });
}

/** Starts a program that Serein itself needs, by name or by full path. Undefined when it is not installed. */
export function startProgram([name = '', ...args]: readonly string[], options: StartOptions): ChildProcess | undefined {
  const path = findProgram(options, name);
  // npm's batch files call `node` by name, which cmd.exe would look for in the current folder.
  const safeSearch = process.platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' };
  return path ? spawnByFullPath(path, args, { ...options, env: { ...options.env, ...safeSearch } }) : undefined;
}

/** Starts a command that the user typed, found as their shell would find it. Undefined when there is no such program. */
export function startTypedCommand(
  [word = '', ...args]: readonly string[],
  options: StartOptions,
): ChildProcess | undefined {
  const path = findTypedProgram(options, word, options.cwd ?? process.cwd());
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

/** Runs a program to its end. It never rejects, and never waits past the timeout. */
export async function runProgram(argv: readonly string[], settings: RunOptions): Promise<Outcome> {
  const { input = '', timeout = 15_000, ...options } = settings;
  const printed: Record<'stdout' | 'stderr', Buffer[]> = { stdout: [], stderr: [] };
  const status = await new Promise<number | null>((resolve) => {
    const child = startProgram(argv, options);
    if (!child) return resolve(null);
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
    child.stdin?.on('error', () => {}).end(input);
  }).catch(() => null);
  const stdoutBytes = Buffer.concat(printed.stdout);
  return { status, stdout: stdoutBytes.toString(), stdoutBytes, stderr: Buffer.concat(printed.stderr).toString() };
}
