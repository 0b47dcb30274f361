import { execFile } from 'node:child_process';
import type { Machine } from './machine';

/** One argument for a batch file: quoted for the program behind it, then escaped for both readings by cmd.exe. */
const batchArgument = (text: string): string =>
  `"${text.replace(/(\\*)("|$)/g, (_, slashes, quote) => `${slashes}${slashes}${quote && '\\"'}`)}"`.replace(
    /[()[\]%!^"`<>&|;, *?]/g,
    '^^^$&',
  );

/** What to pass to spawn. On Windows npm installs programs as batch files, which only cmd.exe can start. */
export function startable([file = '', ...args]: readonly string[]): { file: string; args: string[]; options: object } {
  if (!/\.(cmd|bat)$/i.test(file)) return { file, args, options: { windowsHide: true } };
  const line = [`"${file}"`, ...args.map(batchArgument)].join(' ');
  return {
    file: 'cmd.exe',
    args: ['/d', '/s', '/c', `"${line}"`],
    options: { windowsHide: true, windowsVerbatimArguments: true },
  };
}

export interface Outcome {
  /** Null when the program could not start, or was ended. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: Machine['env'];
  readonly input?: string;
  readonly timeout?: number;
  readonly signal?: AbortSignal;
}

/** Runs a program to its end. It never rejects. */
export function runProgram(argv: readonly string[], settings: RunOptions): Promise<Outcome> {
  const { file, args, options } = startable(argv);
  const { input = '', timeout = 15_000, ...rest } = settings;
  return new Promise((resolve) => {
    const child = execFile(
      file,
      args,
      { ...options, ...rest, timeout, maxBuffer: 1 << 26 },
      (error, stdout, stderr) => {
        const failure = typeof error?.code === 'number' ? error.code : null;
        resolve({ status: error ? failure : 0, stdout, stderr });
      },
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
